"""Finished matches, read from their projections for a league or a player."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from heapq import nlargest
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, func, select, true

from events.club.circuits import stages_played
from events.club.game_list import listed_name
from events.club.membership import Membership
from events.club.reports import outcome_of, when_played
from events.club.state import ClubState, League
from events.commands.matches import not_withdrawn, one_of
from events.commands.tables import matches
from events.league.outcomes import Outcome
from events.match.play import AGAINST_BOTS
from events.match.report import Report, Status
from projections.matches.placings import placings
from projections.matches.scoreboards import scoreboards

_MATCH = (matches.c.id, matches.c.position, matches.c.game, matches.c.recorded)
_BOARD = (scoreboards.c.played, scoreboards.c.lowest_wins, scoreboards.c.needs_referee)
_SEAT = (placings.c.player_index, placings.c.player_id, placings.c.place, placings.c.score)
_WITHOUT_BOTS = (
    func.substr(func.coalesce(matches.c.start_id, ""), 1, len(AGAINST_BOTS)) != AGAINST_BOTS
)
_FIRST_STAMPED_DAY = date(1970, 1, 1).toordinal()
_MOST_IMPORTS_LEFT_OUT = 50
_HEAD = len(_MATCH) + len(_BOARD)


class Logged(NamedTuple):
    outcome: Outcome
    position: int


def finished(
    connection: Connection, book: ClubState, club_id: str, *conditions: ColumnElement[bool]
) -> list[Logged]:
    """In the order recorded."""
    return _finished(connection, book, matches.c.club_id == club_id, *conditions)


def among(connection: Connection, book: ClubState, match_ids: Iterable[str]) -> list[Logged]:
    """As `finished`. Given the club too, SQLite would walk through all of its matches."""
    return _finished(connection, book, one_of(match_ids))


def _finished(
    connection: Connection, book: ClubState, *conditions: ColumnElement[bool]
) -> list[Logged]:
    query = (
        select(*_MATCH, *_BOARD, *_SEAT)
        .join_from(matches, scoreboards)
        .join(placings, placings.c.match_id == matches.c.id)
        .where(scoreboards.c.status == str(Status.FINISHED))
        .where(not_withdrawn(book), _WITHOUT_BOTS, *conditions)
    )
    rows = sorted(connection.execute(query), key=itemgetter(1, _HEAD))
    return list(_logged(book, rows))


def near(connection: Connection, book: ClubState, club_id: str, league: League) -> list[Logged]:
    """The finished matches that may be this league's. `of_league` says which are."""
    if tournament := book.tournaments.get(league.id):
        return among(connection, book, tournament.matches)
    if league.id in book.fixed or league.id in book.circuits:
        return among(connection, book, book.fixed.get(league.id, ()))
    own = [one for one in book.imports.values() if one.league in (None, league.id)]
    others = [one for one in book.imports.values() if one.league not in (None, league.id)]
    others = [] if league.settings.all_imports else others
    largest = nlargest(_MOST_IMPORTS_LEFT_OUT, others, attrgetter("matches"))
    unimported = and_(true(), *(~matches.c.position.between(i.first, i.last) for i in largest))
    offered = unimported | one_of(id for one in own for id in one.also)
    by_hand = one_of(map(book.standing, league.chosen))
    return finished(connection, book, club_id, by_hand | (offered & _about_its_dates(league)))


def _about_its_dates(league: League) -> ColumnElement[bool]:
    """Time zones can move a match by up to two days."""
    starts, ends = league.settings.starts or date.min, league.settings.ends or date.max
    first, last = max(starts.toordinal() - 2, 1), min(ends.toordinal() + 3, date.max.toordinal())
    since, until = ((day - _FIRST_STAMPED_DAY) * 86_400_000 for day in (first, last))
    undated = scoreboards.c.played.is_(None) & matches.c.recorded.between(since, until)
    day = func.substr(scoreboards.c.played, 1, 10)
    return undated | day.between(str(date.fromordinal(first)), str(date.fromordinal(last)))


def if_it_were(
    connection: Connection, book: ClubState, match_id: str, report: Report
) -> list[Logged]:
    """The match as this report has it. Empty unless it is finished."""
    match = connection.execute(select(*_MATCH).where(matches.c.id == match_id)).one()
    outcome = outcome_of(book, match_id, match.recorded, report)
    return [Logged(outcome, match.position)] if outcome else []


def _logged(book: ClubState, rows: Iterable[Sequence[Any]]) -> Iterator[Logged]:
    for _, group in groupby(rows, itemgetter(0)):
        seats = list(group)
        match_id, position, game, recorded, played, lowest_wins, needs_referee = seats[0][:_HEAD]
        finishes = [
            book.finish(match_id, index, link, place, Decimal(score) if score else None)
            for index, link, place, score in (seat[_HEAD:] for seat in seats)
        ]
        when, game = when_played(book, played, recorded), listed_name(book.games, game)
        yield Logged(
            Outcome(match_id, game, when, finishes, lowest_wins, not needs_referee), position
        )


def of_league(
    book: ClubState, league: League, logged: Iterable[Logged], until: date | None = None
) -> list[Outcome]:
    return [
        outcome
        for outcome in Membership(book, league).counted(logged)
        if not (until and outcome.played and outcome.played.date() > until)
    ]


def counted_in(
    connection: Connection, book: ClubState, club_id: str, league: League, until: date | None = None
) -> list[Outcome]:
    """A league's matches, or a circuit's stages."""
    if league.id in book.circuits:
        return [one for one in stages_played(book, league.id) if one.day <= (until or date.max)]
    return of_league(book, league, near(connection, book, club_id, league), until)
