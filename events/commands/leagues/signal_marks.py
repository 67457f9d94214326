"""A referee's word that they have looked at a fair-play signal."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from events.club.roles import Recorder, Role
from events.club.state import ClubState
from events.fair_play.check import SignalJson
from events.fair_play.signals import SignalKind
from events.match.values import fold
from events.messages import Message, say
from events.stamps import now
from events.store.repository import Repository
from events.store.schema import leagues, signal_marks


class Mark(NamedTuple):
    note: str
    recorder: str
    evidence: int
    time: int

    def covers(self, signal: SignalJson) -> bool:
        return weight_of(signal) <= self.evidence


def weight_of(signal: SignalJson) -> int:
    """Counts its evidence. A penalty is in no match, so an official's acts are counted."""
    if signal["kind"] == SignalKind.OFFICIAL:
        return signal["chart"][0]["hits"]
    return sum(len(one["events"]) for one in signal["evidence"])


def read(connection: Connection, league_id: str) -> dict[str, Mark]:
    query = select(signal_marks.c.signal, *signal_marks.c[Mark._fields])
    rows = connection.execute(query.filter_by(league_id=league_id))
    return {signal: Mark(*rest) for signal, *rest in rows}


def why_not(club: ClubState, recorder: Recorder, name: str, signal: SignalJson) -> Message | None:
    """Says why this official may not mark a signal. One who plays may have no linked phone."""
    own = recorder.player and club.person(recorder.player)
    plays = own in signal["player_ids"] or fold(name) in map(fold, signal["players"])
    if plays or signal["by_id"] == recorder.id:
        return say("This concerns you, so another official must look at it.")
    if signal["kind"] == SignalKind.OFFICIAL and not recorder.role.includes(Role.ORGANISER):
        return say("This concerns an official, so an organiser must look at it.")
    return None


def mark(
    repo: Repository, recorder: Recorder, league_id: str, signal: SignalJson, note: str, seen: int
) -> None:
    """`seen` is the weight of the evidence that the referee was shown."""
    key = {"league_id": league_id, "signal": signal["id"]}
    made = Mark(note, recorder.id, min(seen, weight_of(signal)), now())
    repo.connection.execute(delete(signal_marks).filter_by(**key))
    row = key | made._asdict() | {"people": " ".join(signal["player_ids"])}
    repo.connection.execute(insert(signal_marks), row)


def erase(repo: Repository, records: Collection[str], mentions: Callable[[str], bool]) -> None:
    """Takes the notes that are about a player, or that name them."""
    own = signal_marks.c.league_id.in_(select(leagues.c.id).filter_by(club_id=repo.club_id))
    for row in repo.connection.execute(select(signal_marks).where(own)).all():
        if mentions(row.note) or not set(records).isdisjoint(row.people.split()):
            theirs = update(signal_marks).filter_by(league_id=row.league_id, signal=row.signal)
            repo.connection.execute(theirs.values(note=""))
