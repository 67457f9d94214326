"""Work that concerns only today, in a simulated club of one year and in one of ten."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from itertools import count
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.ground import KINDS, installations, seconds
from service.app import create_app
from service.wiring import Tablelog
from tests.support.clients import Club
from tests.support.forms import Browser
from tests.support.leagues import end, found, played

YEARS = (1, 10)
MATCHES_A_YEAR, MEMBERS, NEWCOMERS_A_YEAR = 500, 60, 20
GAMES = ("Azul", "Hive", "Carcassonne", "Splendor", "Patchwork", "Cascadia")
TURNS = 15


class OldClub:
    """Every year is a published season. All but the last have ended."""

    def __init__(self, tablelog: Tablelog, years: int) -> None:
        app, chance, self._turns = create_app(tablelog), Random(1), count()
        self._club = club = Club(app, tablelog)
        self._season = ""
        for year in range(years):
            if self._season:
                assert end(club, self._season).status_code < 300
            first = date.today() - timedelta(days=365 * (years - year) - 1)  # noqa: DTZ011
            last = first + timedelta(days=364)
            self._season = found(club, name=f"Year {year}", starts=str(first), ends=str(last))
            assert club.organiser.patch(self._season, {"published": True}).status_code == 200
            members = [f"Player{NEWCOMERS_A_YEAR * year + n}" for n in range(MEMBERS)]
            for number in range(MATCHES_A_YEAR):
                day = str(first + timedelta(days=number * 360 // MATCHES_A_YEAR))
                log = played(" ".join(chance.sample(members, 4)), day, chance.choice(GAMES))
                assert club.organiser.post("/matches", log).status_code == 201
        self._member = club.viewer.get(f"/players?name={members[-1]}").json["players"][0]["id"]
        self._organiser, self._stranger = Browser(app, club.organiser), Browser(app)
        self._settle()

    def _settle(self) -> None:
        assert self._club.viewer.get(f"{self._season}/ratings?player={self._member}").json[
            "current"
        ]

    def _until_projected(self, method: str, path: str, body: object = None) -> float:
        def work() -> None:
            assert self._club.organiser.call(method, path, body).status_code < 300
            self._settle()

        return seconds(work)

    def end_a_season(self) -> float:
        taken = self._until_projected("PUT", f"{self._season}/end")
        self._until_projected("DELETE", f"{self._season}/end")
        return taken

    def merge(self) -> float:
        added = self._club.organiser.post("/players", {"name": f"Typo {next(self._turns)}"}).json
        self._settle()
        return self._until_projected("PUT", f"/players/{added['id']}/merge", {"into": self._member})

    def alias(self) -> float:
        game = {"name": GAMES[0], "aliases": [f"Tiles {next(self._turns)}"]}
        return self._until_projected("POST", "/games", game)

    def front_page(self, browser: Browser) -> float:
        def work() -> None:
            assert "Year" in browser.get("/").text

        return seconds(work)

    def works(self) -> dict[str, Callable[[], float]]:
        return {
            "ending a season": self.end_a_season,
            "merging a player with no matches": self.merge,
            "adding a game's alias": self.alias,
            "an organiser's front page": lambda: self.front_page(self._organiser),
            "a stranger's front page": lambda: self.front_page(self._stranger),
        }


def measure(folder: Path) -> Iterator[str]:
    for kind in KINDS:
        with installations(kind, folder, len(YEARS)) as running:
            clubs = list(map(OldClub, running, YEARS))
            taken = defaultdict(list)
            for _ in range(TURNS):
                for club in clubs:
                    for name, work in club.works().items():
                        taken[name].append(work())
        for name, times in taken.items():
            young, old = median(times[::2]) * 1000, median(times[1::2]) * 1000
            yield f"{kind}, {name}: {young:.0f} and {old:.0f} ms, {old / young:.1f}x"
