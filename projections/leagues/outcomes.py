"""Finished matches, read from their projections for a league or a player."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, select

from events.club.membership import Membership
from events.club.reports import outcome_of, when_played
from events.club.state import ClubState, League
from events.commands.matches import not_withdrawn
from events.commands.tables import matches
from events.league.outcomes import Outcome
from events.match.report import Report, Status
from projections.matches.placings import placings
from projections.matches.scoreboards import scoreboards

_MATCH = (matches.c.id, matches.c.position, matches.c.game, matches.c.recorded)
_BOARD = (scoreboards.c.played, scoreboards.c.lowest_wins, scoreboards.c.needs_referee)
_SEAT = (placings.c.player_index, placings.c.player_id, placings.c.place, placings.c.score)
_HEAD = len(_MATCH) + len(_BOARD)


class Logged(NamedTuple):
    outcome: Outcome
    position: int


def finished(
    connection: Connection, book: ClubState, club_id: str, *conditions: ColumnElement[bool]
) -> list[Logged]:
    """In the order recorded."""
    query = (
        select(*_MATCH, *_BOARD, *_SEAT)
        .join_from(matches, scoreboards)
        .join(placings, placings.c.match_id == matches.c.id)
        .where(matches.c.club_id == club_id, scoreboards.c.status == str(Status.FINISHED))
        .where(not_withdrawn(book), *conditions)
        .order_by(matches.c.position, placings.c.player_index)
    )
    return list(_logged(book, connection.execute(query).all()))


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
        when = when_played(book, played, recorded)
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
