"""The costliest match that the limits allow, and another table's appends beside it."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from events.match import limits
from events.messages import Json
from tests.support.servers import FreshServer


def worst_log(challenge: str) -> list[Json]:
    """Every undo, ruling and proposed change costs a replay, so they all come last."""
    players = [f"Player {n}" for n in range(10)]
    foul = {"type": "claim", "player": players[0], "as": "wrong", "irregular": True}
    log = [{"type": "start", "game": "jungle-speed", "players": players}]
    log += [foul | {"player": players[n % 2]} for n in range(limits.PLAY_EVENTS - 1)]
    inserts = [{"insert_after": 2, "event": foul}] * (limits.INSERTED_EVENTS // limits.RULINGS)
    log += [{"type": "ruling", "reason": "Seen", "changes": inserts}] * limits.RULINGS
    dispute = {"type": "dispute", "by": players[0], "reason": "No"}
    for n in range(limits.UNDOS_AND_DISPUTES):
        proposal = dispute | {"event": 2 + n, "changes": [{"void": 2 + n}]}
        log.append(proposal if challenge == "dispute" else {"type": "undo", "event": 5000 - n})
    return log


def measure(folder: Path) -> Iterator[str]:
    with FreshServer(folder) as server, ThreadPoolExecutor(1) as pool:

        def timed(path: str, body: object = None) -> tuple[Json, float]:
            began = time.perf_counter()
            answer = server.api(path, body)
            assert "detail" not in answer, answer
            return answer, time.perf_counter() - began

        def worst(challenge: str) -> tuple[float, float]:
            stored, storing = timed("/matches", worst_log(challenge))
            return storing, timed(f"/matches/{stored['id']}/replay")[1]

        for challenge in ("undo", "dispute"):
            busy, appends, scoreboards = pool.submit(worst, challenge), [], []
            while not busy.done():
                other, seconds = timed("/matches", worst_log(challenge)[0])
                appends.append(seconds)
                scoreboards.append(timed(f"/matches/{other['id']}/scoreboard?wait_for=1")[1])
                time.sleep(0.2)
            yield (
                "200 of {}: stored in {:.1f} s, replayed in {:.1f} s. ".format(
                    challenge, *busy.result()
                )
                + f"Another table's slowest append: {max(appends):.2f} s, "
                f"and scoreboard: {max(scoreboards):.2f} s"
            )
