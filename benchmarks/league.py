"""A ruling on an old match of a large league, until the standings and ratings show it."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.ground import KINDS, databases, seconds
from benchmarks.results_files import simulated_results
from tests.servers import Server, run_tablelog

MATCHES = 10_000


def measure(folder: Path) -> Iterator[str]:
    (file := folder / "results.csv").write_bytes(simulated_results(4 * MATCHES).write("csv"))
    for kind in KINDS:
        with databases(kind) as new:
            data, url = folder / kind, new()
            run_tablelog("import", file, "--league", "Big", "--data", data, database_url=url)
            with Server(data, database_url=url) as server:
                taken = [_ruling(server, position) for position in range(4, 16, 2)]
        yield (
            f"{kind}, a ruling on one of the first of {MATCHES:,} matches reaches the standings "
            f"and ratings in {median(taken):.2f} s, and in {max(taken):.2f} s at worst"
        )


def _ruling(server: Server, before: int) -> float:
    [league] = server.api("/leagues")["leagues"]
    [match] = server.api(f"/matches?limit=1&before={before}")["matches"]
    winner = next(player for player in match["players"] if player["place"] == 1)
    standings = f"/leagues/{league['id']}/standings?brief=true"

    def row() -> dict[str, float]:
        return next(r for r in server.api(standings)["standings"] if r["player_id"] == winner["id"])

    def rule() -> None:
        ruling = {"type": "ruling", "reason": "Seen", "remedies": [{"forfeit": winner["label"]}]}
        server.api(f"/matches/{match['id']}/events", ruling)
        assert row()["points"] < points

    points = row()["points"]
    return seconds(rule)
