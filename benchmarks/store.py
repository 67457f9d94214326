"""Importing, replaying, appending and checking, beside the peer and the floor, in turns."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from statistics import median

from benchmarks.floor import Floor
from benchmarks.ground import KINDS, as_lines, databases, seconds, simulated
from benchmarks.peer import Peer
from events.formats.lines import Line
from events.match.report import Report
from events.store import log, matches
from service.cli.installation import at_the_console
from service.settings import Settings
from service.upkeep.checking import check_log
from service.wiring import Tablelog, wire

TURNS = 9
MATCHES_A_TURN = 100


class Ours:
    """The product's own path, with no worker: the peer has no projections either."""

    def __init__(self, tablelog: Tablelog) -> None:
        self._tablelog, self._recorder = tablelog, at_the_console(tablelog)

    def store(self, logs: Sequence[Sequence[Line]]) -> list[str]:
        return [self._tablelog.scribe.start(self._recorder, lines).match_id for lines in logs]

    def replay(self, ids: Sequence[str]) -> None:
        for id in ids:
            with self._tablelog.database.reading() as connection:
                assert Report(matches.load(connection, id)).scoreboard

    def append(self, id: str, moves: Sequence[Line]) -> None:
        for line in moves:
            self._tablelog.scribe.append(self._recorder, id, [line])

    def check(self) -> None:
        with self._tablelog.database.snapshot() as connection:
            check_log(connection, self._tablelog.notary.keys, self._recorder.club_id)

    def leaves(self, id: str) -> Sequence[bytes]:
        with self._tablelog.database.reading() as connection:
            return log.leaves(connection, id)


def measure(folder: Path) -> Iterator[str]:
    for kind in KINDS:
        with (
            databases(kind) as new,
            wire(Settings(folder / kind, new())) as tablelog,
            closing(Peer(folder, new())) as peer,
            closing(Floor(folder, new())) as floor,
        ):
            floor.create()
            rates = defaultdict(list)
            for turn in range(TURNS):
                for work, sides in _turn(tablelog, peer, floor, turn):
                    rates[work].append(sides)
        for work, turns in rates.items():
            beside = (
                f"{median(t['ours'] / t[side] for t in turns):.2f}x the {side}'s "
                f"{median(t[side] for t in turns):,.0f}"
                for side in list(turns[0])[1:]
            )
            own = median(t["ours"] for t in turns)
            yield f"{kind}, {work}: {own:,.0f} events/s, {', '.join(beside)}"


def _turn(
    tablelog: Tablelog, peer: Peer, floor: Floor, turn: int
) -> Iterator[tuple[str, dict[str, float]]]:
    ours, logs = Ours(tablelog), simulated(MATCHES_A_TURN)
    events, first = sum(map(len, logs)), turn * (MATCHES_A_TURN + 1)
    lines, own_ids, peer_ids = list(map(as_lines, logs)), [], []

    def rates(count: int, **sides: float) -> dict[str, float]:
        return {side: count / taken for side, taken in sides.items()}

    own = seconds(lambda: own_ids.extend(ours.store(lines)))
    theirs = seconds(lambda: peer_ids.extend(peer.store(logs)))
    stored = dict(enumerate(map(ours.leaves, own_ids), first))
    bare = seconds(lambda: [floor.write(*stream) for stream in stored.items()])
    yield "import", rates(events, ours=own, peer=theirs, floor=bare)

    own, theirs = seconds(ours.replay, own_ids), seconds(peer.replay, peer_ids)
    bare = seconds(lambda: list(map(floor.read, stored)))
    yield "replay", rates(events, ours=own, peer=theirs, floor=bare)

    start, *moves = max(logs, key=len)
    [own_id], [peer_id] = ours.store([as_lines([start])]), peer.store([[start]])
    own, theirs = (
        seconds(ours.append, own_id, as_lines(moves)),
        seconds(peer.append, peer_id, moves),
    )
    each = list(enumerate(ours.leaves(own_id)))
    bare = seconds(lambda: [floor.write(first + MATCHES_A_TURN, [one], n) for n, one in each])
    yield "append", rates(len(moves), ours=own, peer=theirs, floor=bare)

    tablelog.notary.sweep()
    yield "hash check", rates(floor.check(), ours=seconds(ours.check), floor=seconds(floor.check))
