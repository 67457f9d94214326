"""Importing, replaying, appending and checking, beside the peer and the floor, in turns."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from statistics import median

from benchmarks.floor import Floor
from benchmarks.ground import KINDS, as_lines, databases, seconds, simulated
from benchmarks.peer import Peer
from events.club.roles import console_of
from events.formats.lines import SourceLine
from events.match.report import Report
from events.store import log
from events.store.repository import Repository
from service.settings import Settings
from service.upkeep.checking import check_log
from service.wiring import Tablelog, wire

TURNS = 9
MATCHES_A_TURN = 100


class Ours:
    """The product's own path, with no worker: the peer has no projections either."""

    def __init__(self, tablelog: Tablelog) -> None:
        self._tablelog, self._recorder = tablelog, console_of(tablelog.first_club.id)

    def store(self, logs: Sequence[Sequence[SourceLine]]) -> list[str]:
        return [self._tablelog.match_writer.start(self._recorder, lines).match_id for lines in logs]

    def replay(self, ids: Sequence[str]) -> None:
        for id in ids:
            with self._tablelog.database.reading() as connection:
                assert Report(Repository(connection, self._recorder.club_id).match(id)).scoreboard

    def append(self, id: str, moves: Sequence[SourceLine]) -> None:
        for line in moves:
            self._tablelog.match_writer.append(self._recorder, id, [line])

    def check(self) -> None:
        with self._tablelog.database.snapshot() as connection:
            check_log(connection, self._tablelog.signer.keys, self._recorder.club_id)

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

    def rates(count: int, **sides: Callable[[], object]) -> dict[str, float]:
        """The sides take turns to go first."""
        taken = {side: seconds(sides[side]) for side in sorted(sides, reverse=bool(turn % 2))}
        return {side: count / taken[side] for side in sides}

    imported = rates(
        events,
        ours=lambda: own_ids.extend(ours.store(lines)),
        peer=lambda: peer_ids.extend(peer.store(logs)),
    )
    stored = dict(enumerate(map(ours.leaves, own_ids), first))
    imported |= rates(events, floor=lambda: [floor.write(*one) for one in stored.items()])
    yield "import", imported

    replayed = rates(events, ours=lambda: ours.replay(own_ids), peer=lambda: peer.replay(peer_ids))
    yield "replay", replayed | rates(events, floor=lambda: list(map(floor.read, stored)))

    start, *moves = max(logs, key=len)
    [own_id], [peer_id] = ours.store([as_lines([start])]), peer.store([[start]])
    each, stream = as_lines(moves), first + MATCHES_A_TURN
    appended = rates(
        len(moves), ours=lambda: ours.append(own_id, each), peer=lambda: peer.append(peer_id, moves)
    )
    opening, *later = ours.leaves(own_id)
    floor.write(stream, [opening])
    appended |= rates(
        len(later), floor=lambda: [floor.write(stream, [one], n) for n, one in enumerate(later, 2)]
    )
    yield "append", appended

    tablelog.signer.sweep()
    yield "hash check", rates(floor.check(), ours=ours.check, floor=floor.check)
