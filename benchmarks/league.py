"""A league of 500 players, at ten times the matches: its page, and what changes it."""

import time
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.ground import KINDS, databases, processor_seconds
from benchmarks.results_files import simulated_results
from events.messages import Json
from tests.support.servers import FreshServer, run_tablelog

SIZES = (1_000, 10_000)
TURNS = 9


class Season:
    def __init__(self, server: FreshServer) -> None:
        self._server, self._turns = server, count()
        self._path = f"/leagues/{server.api('/leagues')['leagues'][0]['id']}"

    def _send(self, path: str, body: object, method: str = "POST") -> Any:
        answer = self._server.api(path, body, method)
        assert "detail" not in answer, answer
        return answer

    def _row(self, player_id: str) -> Json:
        table = self._server.api(f"{self._path}/standings?brief=true&wait=false")
        assert table["current"]
        return next(row for row in table["standings"] if row["player_id"] == player_id)

    def _id_of(self, name: str) -> str:
        found = self._server.api(f"/players?name={name.replace(' ', '+')}")["players"]
        return str(next(player["id"] for player in found if player["name"] == name))

    def _play(self, names: list[str]) -> None:
        start = {"type": "start", "game": "Unnamed game", "players": names}
        places = {name: place for place, name in enumerate(names, 1)}
        self._send("/matches", [start, {"type": "result", "places": places}])

    def _until_it_shows(self, player_id: str, change: Callable[[], object]) -> float:
        """The standings and the ratings are written together, and one rating is quick to read."""
        waiting = f"{self._path}/ratings?player={player_id}"
        self._server.api(waiting)
        before, began = self._row(player_id), time.perf_counter()
        change()
        assert self._server.api(waiting)["current"]
        taken = time.perf_counter() - began
        assert self._row(player_id) != before
        return taken

    def result(self) -> float:
        names = [f"Player {4 * next(self._turns) + seat}" for seat in range(4)]
        return self._until_it_shows(self._id_of(names[0]), lambda: self._play(names))

    def ruling(self) -> float:
        [match] = self._server.api(f"/matches?limit=1&before={4 + next(self._turns) * 2}")[
            "matches"
        ]
        winner = next(player for player in match["players"] if player["place"] == 1)
        ruling = {"type": "ruling", "reason": "Seen", "remedies": [{"forfeit": winner["label"]}]}
        path = f"/matches/{match['id']}/events"
        return self._until_it_shows(winner["id"], lambda: self._send(path, ruling))

    def merge(self) -> float:
        """Of a name that was misspelt in the latest match."""
        name = f"Player {next(self._turns)}"
        self._play([f"{name}x", "Player 499"])
        path, into = f"/players/{self._id_of(f'{name}x')}/merge", self._id_of(name)
        return self._until_it_shows(into, lambda: self._send(path, {"into": into}, "PUT"))

    def clock(self) -> float:
        plan = {"name": f"Open {next(self._turns)}", "game": "jungle-speed"}
        path = f"/tournaments/{self._send('/tournaments', plan)['id']}"
        people = {"change": "check_in", "players": [f"Player {n}" for n in range(8)]}
        for command, given in (("people", people), ("seating", {}), ("start", {})):
            self._send(f"{path}/{command}", given)
        self._server.api(f"{self._path}/standings?brief=true")
        began = time.perf_counter()
        self._send(f"{path}/clock", {"running": False})
        self._server.api(path)
        return time.perf_counter() - began

    def page(self) -> tuple[float, int]:
        """The server's processor time for a page that nobody has asked for yet, and its size."""
        turn = next(self._turns)
        hosts = [f"host{turn}-{n}" for n in range(40)]  # Each host has its own copy.
        used = processor_seconds(self._server.process.pid)
        pages = [self._server.open(self._path, Host=host).read() for host in hosts]
        return (processor_seconds(self._server.process.pid) - used) / len(hosts), len(pages[0])


def _costs(server: FreshServer) -> tuple[dict[str, float], int]:
    season = Season(server)
    season.result()  # The worker loads the league once after it starts.
    season.page()
    page, size = season.page()
    works = {
        "a new result": season.result,
        "a ruling on one of the first matches": season.ruling,
        "a merge": season.merge,
        "a tournament's clock": season.clock,
    }
    taken = {name: median(work() for _ in range(TURNS)) for name, work in works.items()}
    return {"its page, in processor time": page} | taken, size


def measure(folder: Path) -> Iterator[str]:
    for kind in KINDS:
        found = []
        for matches in SIZES:
            (file := folder / "results.csv").write_bytes(
                simulated_results(4 * matches).write("csv")
            )
            with databases(kind) as new:
                data, url = folder / f"{kind} {matches}", new()
                run_tablelog("import", file, "--league", "Big", "--data", data, database_url=url)
                with FreshServer(data, database_url=url) as server:
                    found.append(_costs(server))
        (small, _), (large, _) = found
        yield f"{kind}, at {SIZES[0]:,} and {SIZES[1]:,} matches"
        for work, cost in large.items():
            both = f"{small[work] * 1000:.0f} and {cost * 1000:.0f} ms"
            yield f"  {work}: {both}, {cost / small[work]:.1f}x"
        yield f"  its page, not compressed: {' and '.join(f'{n / 1000:.0f}' for _, n in found)} KB"
