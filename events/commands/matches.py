"""Stored matches."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter

from sqlalchemy import ColumnElement, Connection, String, bindparam, or_, select, true, update

from events.club.events import Imported
from events.club.roles import Recorder
from events.club.sources import Sources
from events.club.state import ClubState
from events.commands.tables import entrants, matches
from events.formats.leaf import Leaf, LeafReader, replay
from events.formats.logs import Log
from events.games import game_key
from events.match.match import Match
from events.match.play import Event
from events.match.rules import RULES_VERSION
from events.messages import say
from events.refusals import NotFound
from events.stamps import new_id
from events.store import log
from events.store.driver import Prepared, insert_all
from events.store.log import PendingEvents

_FIND = Prepared(select(matches.c.club_id, matches.c.published).filter_by(id=bindparam("id")))
_STARTED_WITH = Prepared(
    select(matches.c.id).filter_by(club_id=bindparam("club"), start_id=bindparam("id"))
)


@dataclass(frozen=True, slots=True)
class MatchRecord:
    id: str
    club_id: str
    published: bool


class NewMatch:
    """A judged match, ready to be stored. Its players are linked to the club's."""

    __slots__ = ("entries", "id", "links", "record")

    def __init__(self, sent: Log, judged: Sequence[Event], id: str | None = None) -> None:
        start = sent.start
        self.id = id or new_id()
        self.entries = PendingEvents(self.id, 0)
        self.entries.add([start, *judged])
        self.entries.opening = self.entries.writer.opening(sent.game, sent.roster)
        self.links = [player.link for player in sent.roster.players]
        self.record = {
            "id": self.id,
            "start_id": start.id and str(start.id),
            "game": str(start.game),
            "game_key": game_key(start.game),
        }


def write(connection: Connection, recorder: Recorder, new: Sequence[NewMatch]) -> None:
    time = log.append(connection, recorder, *(match.entries for match in new))
    common = {
        "club_id": recorder.club_id,
        "rules_version": RULES_VERSION,
        "recorded": time,
        "published": False,
    }
    records = ({**match.record, **common, "position": match.entries.position} for match in new)
    insert_all(connection, matches, records)
    seats = (
        {"match_id": match.id, "player_index": index, "player_id": link}
        for match in new
        for index, link in enumerate(match.links)
    )
    insert_all(connection, entrants, seats)


def no_such_match() -> NotFound:
    return NotFound(say("This club has no match with that id. Look it up in the list of matches."))


def find(connection: Connection, match_id: str) -> MatchRecord | None:
    for club_id, published in _FIND.rows(connection, id=match_id):
        return MatchRecord(match_id, club_id, bool(published))
    return None


def records(connection: Connection, match_ids: Collection[str]) -> dict[str, MatchRecord]:
    query = select(*matches.c["id", "club_id", "published"]).where(matches.c.id.in_(match_ids))
    return {row.id: MatchRecord(*row) for row in connection.execute(query)}


def among(connection: Connection, stream_ids: Collection[str]) -> set[str]:
    """Those that are matches."""
    return set(connection.scalars(select(matches.c.id).where(matches.c.id.in_(stream_ids))))


def latest_of(connection: Connection, match_ids: Collection[str]) -> str | None:
    query = select(matches.c.id).where(matches.c.id.in_(match_ids))
    match_id: str | None = connection.scalar(query.order_by(matches.c.position.desc()))
    return match_id


def started_with(connection: Connection, club_id: str, start_id: str) -> str | None:
    match_id: str | None = _STARTED_WITH.value(connection, club=club_id, id=str(start_id))
    return match_id


def load(connection: Connection, match_id: str, at: int | None = None) -> Match:
    """The match after `at` events, or after all."""
    leaves = log.leaves(connection, match_id, last=at)
    return replay(leaves, log.texts_of(connection, match_id))


def recorded(
    connection: Connection, match_id: str, after: int = 0, limit: int | None = None
) -> Sequence[Leaf[Event]]:
    leaves = log.leaves(connection, match_id, after + 1, None if limit is None else after + limit)
    if not leaves:
        return []
    [first] = log.leaves(connection, match_id, last=1) if after else leaves[:1]
    return LeafReader(first, log.texts_of(connection, match_id)).read(leaves)


def publish(connection: Connection, match_id: str, published: bool) -> None:
    """Sets the index alone. `publishing.publish_match` also records the event."""
    connection.execute(update(matches).where(matches.c.id == match_id).values(published=published))


def require(connection: Connection, club_id: str, match_id: str) -> MatchRecord:
    if not (match := find(connection, match_id)) or match.club_id != club_id:
        raise no_such_match()
    return match


def one_of(match_ids: Iterable[str]) -> ColumnElement[bool]:
    """The ids are written into the statement, because a database takes only so many parameters."""
    return matches.c.id.in_(bindparam(None, sorted(match_ids), String, literal_execute=True))


def not_withdrawn(book: ClubState) -> ColumnElement[bool]:
    if not (withdrawn := book.withdrawn_imports()):
        return true()
    sources = Sources(book)
    stand_ins = (id for id in book.stands_in_for if sources.is_withdrawn(id, 0))

    def its_own(one: Imported) -> ColumnElement[bool]:
        also = sources.also if one.id in book.sparing else ()
        spared = (id for id in also if sources.holding(id, one.first))
        return matches.c.position.between(one.first, one.last) & ~one_of(spared)

    return ~or_(one_of(stand_ins), *map(its_own, filter(attrgetter("matches"), withdrawn)))
