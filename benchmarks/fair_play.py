"""The fair-play check on simulated championships, with real people's reaction times."""

import csv
import json
import os
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from multiprocessing import Pool
from pathlib import Path
from random import Random
from statistics import median, quantiles

import msgspec

from benchmarks.commands import run
from benchmarks.ground import seconds
from events.fair_play.check import SignalJson, check
from events.fair_play.field import Field
from events.formats.logs import read_log
from events.games.jungle_speed.timed_simulator import play_timed
from events.history.matches import MatchHistory
from events.messages import Json
from tests.support.servers import FreshServer

CLEAN, PLANTED, FOR_A_SIZE = int(os.environ.get("CLEAN", "400")), 100, 30
PLAYERS, ROUNDS = 32, 6
SUSPECT, FRIEND = "P0", "P1"
REACTIONS = Path(os.environ.get("REACTIONS", "../shared/fair-play/reactions.csv"))

Plant = Callable[[Random, str, Sequence[str], int, int], float]
"""Takes a player, their rivals, their seat from 0 and their honest time. It gives their time."""


@cache
def people() -> list[list[int]]:
    times = defaultdict(list)
    for row in csv.DictReader(REACTIONS.read_text().splitlines()):
        times[row["person"]].append(int(row["ms"]))
    return list(times.values())


def honest(random: Random, player: str, rivals: Sequence[str], seat: int, ms: int) -> float:
    return ms


def quick(mean: float, random: Random, player: str, rivals: object, seat: int, ms: int) -> float:
    return random.gauss(mean, 30) if player == SUSPECT else ms


def even(spread: float, random: Random, player: str, rivals: object, seat: int, ms: int) -> float:
    return random.gauss(420, spread) if player == SUSPECT else ms


def thrown(
    by: float, random: Random, player: str, rivals: Sequence[str], seat: int, ms: int
) -> float:
    return ms + by * random.uniform(2 / 3, 4 / 3) * (player == SUSPECT and FRIEND in rivals)


def seated(by: float, random: Random, player: str, rivals: object, seat: int, ms: int) -> float:
    return ms - by * (seat == 1)


def championship(
    seed: int,
    plant: Plant = honest,
    size: int = PLAYERS,
    form: float = 0,
    times: Sequence[Sequence[int]] = (),
) -> list[list[Json]]:
    """The suspect meets the friend three times. `form` is how a player varies between matches."""
    random, logs = Random(seed), []
    names = [f"P{number}" for number in range(size)]
    times = times or people()
    every = [*times] * (size // len(times) + 1)
    own = dict(zip(names, random.sample(every, size), strict=True))
    for round_ in range(ROUNDS):
        order = random.sample(names[2:], size - 2)
        order[:0] = [SUSPECT]
        order.insert(1 if round_ % 2 else 4, FRIEND)
        for first in range(0, size, 4):
            table = random.sample(order[first : first + 4], 4)
            today = {name: random.gauss(0, form) for name in table}

            def react(player: str, rivals: Sequence[str], at: list[str] = table) -> int:
                ms = round(random.choice(own[player]) + today[player])  # noqa: B023
                return max(1, round(plant(random, player, rivals, at.index(player), ms)))

            start = {"type": "start", "game": "jungle-speed", "players": table}
            logs.append([start, *play_timed(random, table, react)])
    return logs


def signals(plant: Plant, form: float, seed: int) -> list[SignalJson]:
    encode = msgspec.json.Encoder().encode_lines
    logs = [read_log(encode(log)) for log in championship(seed, plant, form=form)]
    matches = [MatchHistory.in_a_file(str(n), log, log.audit()) for n, log in enumerate(logs)]
    return check(Field.of_logs(matches, lambda sitter: sitter.label))["signals"]


PLANTS = {
    "Reacts in {} ± 30 ms": (quick, "reaction", [SUSPECT], [170, 185, 190, 195, 200]),
    "Reacts in 420 ± {} ms": (even, "reaction", [SUSPECT], [8, 11, 13, 15, 17]),
    "About {} ms slower with a friend": (thrown, "pair", [SUSPECT, FRIEND], [450, 250, 200, 150]),
    "A seat is {} ms quicker": (seated, "seat", [], [60, 40, 30, 25, 20]),
}


def measure(folder: Path) -> Iterator[str]:
    with Pool() as pool:
        for form, count in ((0, CLEAN), (30, CLEAN // 2)):
            found = pool.map(partial(signals, honest, form), range(count))
            kinds = Counter(str(signal["kind"]) for own in found for signal in own)
            alarms = sum(map(bool, found))
            yield f"Clean, form ± {form} ms: {alarms} of {count} have a signal {dict(kinds)}"
        for words, (plant, kind, who, sizes) in PLANTS.items():
            for size, count in zip(sizes, [PLANTED, *[FOR_A_SIZE] * len(sizes)], strict=False):
                found = pool.map(
                    partial(signals, partial(plant, size), 0), range(1000, 1000 + count)
                )
                named = [[(s["kind"], s["players"]) for s in own] for own in found]
                hits = sum((kind, who) in own for own in named)
                wrongly = sum(any(one != (kind, who) for one in own) for own in named)
                yield f"{words.format(size)}: found in {hits} of {count}, another in {wrongly}"
    yield from _timed(folder)
    yield from _served(folder)


def _timed(folder: Path) -> Iterator[str]:
    for size in (52, 512):
        logs, encode = championship(1, size=size), msgspec.json.Encoder().encode_lines
        files = [folder / f"{size}-{number}.jsonl" for number in range(len(logs))]
        for file, log in zip(files, logs, strict=True):
            file.write_bytes(encode(log))
        cost = min((run("fair-play", *files) for _ in range(3)), key=lambda one: one.seconds)
        events = sum(map(len, logs))
        yield f"{size} players, {len(logs)} matches, {events:,} events: {cost.seconds:.2f} s"


def _served(folder: Path) -> Iterator[str]:
    """Times the route from a cold start, and a scoreboard while the worker checks."""
    logs = championship(1, size=512)
    with FreshServer(folder / "data") as server:
        plan = {"name": "Large", "game": "jungle-speed", "detail": "moves", "rounds": ROUNDS + 1}
        id = server.api("/tournaments", plan)["id"]
        everyone = [f"P{number}" for number in range(512)]
        server.api(f"/tournaments/{id}/people", {"change": "check_in", "players": everyone})
        for _ in range(ROUNDS):
            server.api(f"/tournaments/{id}/seating", {"override": "Simulated"})
            for table in server.api(f"/tournaments/{id}/start", {})["rounds"][-1]["tables"]:
                start, *moves = logs.pop()
                text = json.dumps(moves)
                for name, seat in zip(start["players"], table["seats"], strict=True):
                    text = text.replace(f'"{name}"', f'"@{seat["player"]}"')
                server.api(f"/matches/{table['match']}/events", json.loads(text.replace("@", "")))
        server.api(f"/leagues/{id}/standings?brief=true")
        last = f"/matches/{table['match']}/events"
    with FreshServer(folder / "data", token=server.token) as server:
        other = server.api(
            "/matches",
            {"type": "start", "game": "jungle-speed", "detail": "summary", "players": ["A", "B"]},
        )["id"]

        def scoreboard() -> None:
            count = server.api(f"/matches/{other}/events", {"type": "foul", "player": "A"})[
                "events"
            ]
            server.api(f"/matches/{other}/scoreboard?wait_for={count}")

        def waits(for_seconds: float) -> str:
            until, found = time.monotonic() + for_seconds, []
            while time.monotonic() < until:
                found.append(1000 * seconds(scoreboard))
                time.sleep(0.02)
            return (
                f"median {median(found):.0f} ms, 99th percentile {quantiles(found, n=100)[-1]:.0f}"
            )

        for name in ("fair-play", "fair-play", "timeline?limit=60&before=999999"):
            scoreboard()
            yield f"GET {name}: {seconds(server.api, f'/leagues/{id}/{name}'):.2f} s"
        time.sleep(12)
        yield f"A scoreboard after a move, at rest: {waits(8)}"
        server.api(last, {"type": "ruling", "reason": "Seen", "remedies": [{"annul": True}]})
        time.sleep(1)
        yield f"The same while the worker checks: {waits(8)}"
