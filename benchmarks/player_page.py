"""A player's pages, with a simulated history of 70 matches and with one of 700."""

from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.ground import KINDS, installations, seconds
from events.games.simulation import NAMES, simulate
from service.app import create_app
from service.wiring import Tablelog
from tests.support.clients import Club
from tests.support.forms import Browser
from tests.support.leagues import found, played, player, standings

HISTORIES, TURNS = (70, 700), 25
GAMES = ("jungle-speed", "speedy-pickers", "Azul")


def _pages(tablelog: Tablelog, matches: int) -> tuple[Browser, dict[str, str]]:
    """One league holds the whole history, and two thirds of it have every move."""
    club, chance = Club(app := create_app(tablelog), tablelog), Random(1)
    league, (own, *others) = found(club), NAMES
    for number in range(matches):
        game, table = GAMES[number % len(GAMES)], chance.sample([own, *chance.sample(others, 3)], 4)
        log = played(" ".join(table)) if game == "Azul" else simulate(game, number, table)
        log[0]["played"] = str(date(2020, 1, 1) + timedelta(weeks=number // 4))
        assert club.organiser.post("/matches", log).status_code == 201
    standings(club, league)
    id = player(club, own)
    pages = {"in the club": f"/players/{id}", "in a league": f"{league}/players/{id}"}
    return Browser(app, club.viewer), pages


def measure(folder: Path) -> Iterator[str]:
    for kind in KINDS:
        with installations(kind, folder, len(HISTORIES)) as running:
            clubs = list(map(_pages, running, HISTORIES))
            for name in clubs[0][1]:
                assert all("Duels won and lost" in own.reads(pages[name]) for own, pages in clubs)
                reads = [partial(own.get, pages[name]) for own, pages in clubs]
                times = [seconds(read) for _ in range(TURNS) for read in reads]
                short, long = median(times[::2]) * 1000, median(times[1::2]) * 1000
                yield f"{kind}, {name}: {short:.0f} and {long:.0f} ms, {long / short:.1f}x"
