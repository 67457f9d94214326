"""What the benchmarks share: simulated matches, both kinds of database, and a stopwatch."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from subprocess import DEVNULL

import msgspec

from events.formats.lines import SourceLine
from events.games.simulation import SIMULATORS, simulate
from events.messages import Json
from service.settings import Settings
from service.wiring import Tablelog, wire
from tests.support.servers import TABLELOG, FreshServer, Process, Redis, environment, postgresql

KINDS = ("SQLite", "PostgreSQL")


def simulated(matches: int) -> list[list[Json]]:
    """Half of each game."""
    return [simulate(game, seed) for seed in range(matches // 2) for game in SIMULATORS]


def as_lines(events: Sequence[Json]) -> list[SourceLine]:
    return list(enumerate(map(msgspec.json.encode, events), 1))


@contextmanager
def databases(kind: str) -> Iterator[Callable[[], str | None]]:
    """Makes the URLs of empty databases. For SQLite that is None, and a folder says where."""
    if kind == "SQLite":
        yield lambda: None
    else:
        with postgresql() as server:
            yield server.new_database


@contextmanager
def serving(data: Path, database_url: str | None) -> Iterator[FreshServer]:
    """On PostgreSQL it has Redis, and a worker of its own."""
    with ExitStack() as stack:
        settings = {"database_url": database_url}
        if database_url:
            settings["broker_url"] = stack.enter_context(Redis()).url
            command = [TABLELOG, "worker", "--data", data]
            stack.enter_context(Process(command, env=environment(**settings), stdout=DEVNULL))
        yield stack.enter_context(FreshServer(data, **settings))


def seconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def processor_seconds(pid: int) -> float:
    """Of a process and its children, on Linux."""
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return (int(user) + int(system)) / 100 + sum(processor_seconds(int(n)) for n in children)


@contextmanager
def installations(kind: str, folder: Path, count: int) -> Iterator[list[Tablelog]]:
    """Runs that many side by side, each with its own database and its projections kept up."""
    with databases(kind) as new, ExitStack() as stack:
        every = (Settings(folder / f"{kind} {n}", new(), rate_limit=0) for n in range(count))
        running = [stack.enter_context(wire(settings)) for settings in every]
        for tablelog in running:
            stack.enter_context(tablelog.projecting())
        yield running
