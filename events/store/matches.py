"""Finds matches through their index."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date
from heapq import nlargest
from operator import attrgetter

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    String,
    and_,
    bindparam,
    or_,
    select,
    true,
    union_all,
)

from events.club.events import Imported
from events.club.game_list import keys_of
from events.club.sources import Sources
from events.club.state import ClubState, League
from events.league.outcomes import UNNAMED_GAME
from events.messages import say
from events.refusals import NotFound
from events.store.driver import Prepared
from events.store.schema import matches

ID = matches.c.id
_MOST_IMPORTS_LEFT_OUT = 50
_FIND = Prepared(select(matches.c.club_id, matches.c.published).filter_by(id=bindparam("id")))
_DAY = Prepared(select(matches.c.day).filter_by(id=bindparam("id")))
_STARTED_WITH = Prepared(
    select(matches.c.id).filter_by(club_id=bindparam("club"), start_id=bindparam("id"))
)


@dataclass(frozen=True, slots=True)
class MatchRecord:
    id: str
    club_id: str
    published: bool


def no_such_match() -> NotFound:
    return NotFound(
        "This club has no match with that id. Look it up in the list of matches.",
        on_a_page=say("This club has no such match."),
    )


def find(connection: Connection, match_id: str) -> MatchRecord | None:
    for club_id, published in _FIND.rows(connection, id=match_id):
        return MatchRecord(match_id, club_id, bool(published))
    return None


def has_a_mended_start(connection: Connection, match_id: str) -> bool:
    return _DAY.value(connection, id=match_id) is None


def with_a_mended_start(club_id: str) -> Select[str]:
    return select(ID).filter_by(club_id=club_id, day=None)


def among(connection: Connection, stream_ids: Collection[str]) -> set[str]:
    return set(connection.scalars(select(matches.c.id).where(matches.c.id.in_(stream_ids))))


def latest_of(connection: Connection, match_ids: Collection[str]) -> str | None:
    query = select(matches.c.id).where(matches.c.id.in_(match_ids))
    match_id: str | None = connection.scalar(query.order_by(matches.c.position.desc()))
    return match_id


def started_with(connection: Connection, club_id: str, start_id: str) -> str | None:
    match_id: str | None = _STARTED_WITH.value(connection, club=club_id, id=str(start_id))
    return match_id


def rematch_of(connection: Connection, club_id: str, match_id: str) -> str | None:
    found: str | None = connection.scalar(
        select(ID).filter_by(club_id=club_id, rematch_of=match_id)
    )
    return found


def origin_of(connection: Connection, match_id: str) -> tuple[str | None, int | None]:
    """Gives the match whose rematch this is, and its table at a club night."""
    query = select(matches.c.rematch_of, matches.c.night_table).filter_by(id=match_id)
    return tuple(connection.execute(query).one())


def one_of(match_ids: Iterable[str]) -> ColumnElement[bool]:
    # The ids are written into the statement, because a database takes only so many parameters.
    return matches.c.id.in_(bindparam(None, sorted(match_ids), String, literal_execute=True))


def not_withdrawn(club: ClubState) -> ColumnElement[bool]:
    if not (withdrawn := club.withdrawn_imports()):
        return true()
    sources = Sources(club)
    stand_ins = (id for id in club.stands_in_for if sources.is_withdrawn(id, 0))

    def its_own(one: Imported) -> ColumnElement[bool]:
        also = sources.also if one.id in club.sparing else ()
        spared = (id for id in also if sources.holding(id, one.first))
        return matches.c.position.between(one.first, one.last) & ~one_of(spared)

    return ~or_(one_of(stand_ins), *map(its_own, filter(attrgetter("matches"), withdrawn)))


def near_a_league(club: ClubState, club_id: str, league: League) -> ColumnElement[bool]:
    """Narrows a search to the matches that may count in a league. `Membership` says which do."""
    if tournament := club.tournaments.get(league.id):
        return one_of(tournament.matches)
    if league.id in club.fixed or league.id in club.circuits:
        return one_of(club.fixed.get(league.id, ()))
    settings, imports = league.settings, club.imports.values()
    others = [i for i in imports if i.league not in (None, league.id) and not settings.all_imports]
    largest = nlargest(_MOST_IMPORTS_LEFT_OUT, others, attrgetter("matches"))
    offered = and_(true(), *(~matches.c.position.between(i.first, i.last) for i in largest))
    offered |= one_of(id for one in imports if one.league in (None, league.id) for id in one.also)
    fitting = select(ID).where(matches.c.club_id == club_id, offered)
    if settings.games:
        names = [*settings.games, UNNAMED_GAME]
        fitting = fitting.where(matches.c.game_key.in_(keys_of(club.games, names)))
    on_its_days = fitting.where(around(settings.starts or date.min, settings.ends or date.max))
    by_hand = select(ID).where(one_of(map(club.standing, league.chosen)))
    return ID.in_(union_all(on_its_days, fitting.where(matches.c.day.is_(None)), by_hand))


def since_about(club_id: str, first: date) -> ColumnElement[bool]:
    """Narrows a search to the matches that may have been played on that day or later."""
    own = select(ID).filter_by(club_id=club_id)
    return ID.in_(union_all(own.where(around(first, date.max)), with_a_mended_start(club_id)))


def around(first: date, last: date, margin: int = 2) -> ColumnElement[bool]:
    """Narrows a search to some days. No two clocks are further apart than two days."""
    ends = first.toordinal() - margin, last.toordinal() + margin
    low, high = (date.fromordinal(min(max(day, 1), date.max.toordinal())) for day in ends)
    return matches.c.day.between(str(low), str(high))
