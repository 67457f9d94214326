"""One more decision in a club that has made 20,000, on SQLite."""

import resource
import statistics
import time
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from events.club.events import Adjusted
from events.club.roles import Role, console_of
from events.match.values import Score, Text
from service.app import create_app
from service.auth import tokens
from service.settings import Settings
from service.wiring import wire

HISTORY, CALLS = 20_000, 200


def measure(folder: Path) -> Iterator[str]:
    with wire(Settings(folder, rate_limit=0)) as tablelog:
        with tablelog.database.writing() as connection:
            token = tokens.issue(connection, tablelog.first_club.id, Role.ORGANISER)
        client = create_app(tablelog).test_client()
        client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"
        league = client.post("/api/v1/leagues", json={"name": "Spring"}).get_json()["id"]
        player = client.post("/api/v1/players", json={"name": "Ana"}).get_json()["id"]
        late = {"league": league, "player": player, "points": Score(-1), "day": date(2026, 3, 5)}
        with tablelog.deciding(console_of(tablelog.first_club.id)) as transaction:
            for number in range(HISTORY):
                transaction.record(Adjusted(id=str(number), reason=Text("Late"), **late))

        def penalise() -> float:
            began = time.perf_counter()
            penalty = {"player": player, "points": -1, "reason": "Late"}
            assert (
                client.post(f"/api/v1/leagues/{league}/adjustments", json=penalty).status_code
                == 201
            )
            assert client.get(f"/api/v1/leagues/{league}").status_code == 200
            return time.perf_counter() - began

        penalise()
        before = _megabytes()
        seconds = statistics.median(penalise() for _ in range(CALLS))
        yield f"A penalty, and then reading its league: {seconds * 1000:.1f} ms"
        yield f"Peak memory over {CALLS} of them: from {before} to {_megabytes()} MB"


def _megabytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
