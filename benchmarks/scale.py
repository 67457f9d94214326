"""The same requests at 10,000 and at 100,000 stored matches. It needs 30 GB and an hour."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.commands import run
from benchmarks.ground import KINDS, as_lines, databases, seconds, simulated
from events.club.roles import Role, console_of
from events.store import log
from service.app import create_app
from service.auth import tokens
from service.settings import Settings
from service.wiring import Tablelog, wire

SIZES = (10_000, 100_000)
TURNS = 400


def measure(folder: Path) -> Iterator[str]:
    for kind in KINDS:
        with databases(kind) as new, ExitStack() as stack:
            requests = []
            for size in SIZES:
                settings = Settings(folder / f"{kind}-{size}", new(), rate_limit=0)
                tablelog = stack.enter_context(wire(settings))
                requests.append(_requests(tablelog, _fill(tablelog, size)))
                yield f"{kind}, {size:,} matches: {_weight(tablelog)}"
            taken = defaultdict(list)
            for turn in range(TURNS):
                # Whichever goes second finds the processor's caches warm.
                order = 1 if turn % 2 else -1
                for name in requests[0]:
                    taken[name].append([seconds(one[name]) for one in requests[::order]][::order])
            for name, turns in taken.items():
                small, large = map(median, zip(*turns, strict=True))
                both = f"{small * 1e3:.2f} and {large * 1e3:.2f} ms"
                yield f"{kind}, {name}: {both}, {large / small:.2f}x"


def _fill(tablelog: Tablelog, size: int) -> list[str]:
    logs, recorder = (
        islice(cycle(map(as_lines, simulated(500))), size),
        console_of(tablelog.first_club.id),
    )
    ids = [tablelog.match_writer.start(recorder, lines).match_id for lines in logs]
    tablelog.sweep()
    return ids


def _weight(tablelog: Tablelog) -> str:
    sqlite = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    query = sqlite if tablelog.database.sqlite else "SELECT pg_database_size(current_database())"
    with tablelog.database.reading() as connection:
        events = log.head(connection, tablelog.first_club.id)
        each = connection.exec_driver_sql(query).scalar_one() / events
    settings = tablelog.settings
    cost = run("rebuild", "--data", settings.data, database_url=settings.database_url)
    return (
        f"{events:,} events, {each:.0f} bytes each. "
        f"A rebuild takes {cost.seconds:.0f} s and {cost.megabytes:.0f} MB"
    )


def _requests(tablelog: Tablelog, ids: list[str]) -> dict[str, Callable[[], object]]:
    """Through the whole application, but not through a socket. Matches are picked at random."""
    with tablelog.database.writing() as connection:
        token = tokens.issue(connection, tablelog.first_club.id, Role.SCORER)
    client, random = create_app(tablelog).test_client(), Random(1)
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"

    def ask(path: str, body: object = None) -> dict[str, str]:
        answer = client.open(f"/api/v1/matches{path}", method="POST" if body else "GET", json=body)
        assert answer.status_code < 300, answer.text
        return dict(answer.get_json())

    running = ask("", {"type": "start", "game": "jungle-speed", "players": ["Ana", "Ben"]})["id"]
    return {
        "an append": lambda: ask(f"/{running}/events", {"type": "knock"}),
        "a replay": lambda: ask(f"/{ids[random.randrange(len(ids) // 500) * 500]}/replay"),
        "a scoreboard": lambda: ask(f"/{random.choice(ids)}/scoreboard"),
        "a page of matches": lambda: ask(f"?before={random.randrange(10_000, len(ids) * 150)}"),
    }
