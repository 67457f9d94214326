"""Finished matches, read from their projections for a league or a player."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, select

from events.club.circuits import stages_played
from events.club.game_list import listed_name
from events.club.membership import Membership
from events.club.reports import outcome_of, when_played
from events.club.state import ClubState, League
from events.commands.players.identities import matches_of
from events.league.outcomes import Outcome
from events.match.report import Report, Status
from events.store.matches import near_a_league, not_withdrawn, one_of
from events.store.repository import Repository
from events.store.schema import matches
from projections.matches.placings import placings
from projections.matches.scoreboards import scoreboards

_MATCH = (matches.c.id, matches.c.position, matches.c.game, matches.c.recorded, matches.c.bots)
_BOARD = tuple(scoreboards.c["played", "lowest_wins", "needs_referee", "lost"])
_SEAT = tuple(placings.c["player_index", "player_id", "place", "score", "side"])
_HEAD = len(_MATCH) + len(_BOARD)


class Logged(NamedTuple):
    outcome: Outcome
    position: int


def finished(repo: Repository, *conditions: ColumnElement[bool]) -> list[Logged]:
    return _finished(repo, matches.c.club_id == repo.club_id, *conditions)


def of_players(repo: Repository, player_ids: Sequence[str]) -> list[Logged]:
    return finished(repo, matches.c.id.in_(matches_of(repo.club, *player_ids)))


def among(repo: Repository, match_ids: Iterable[str]) -> list[Logged]:
    # As `finished`. Given the club too, SQLite would walk through all of its matches.
    return _finished(repo, one_of(match_ids))


def _finished(repo: Repository, *conditions: ColumnElement[bool]) -> list[Logged]:
    query = (
        select(*_MATCH, *_BOARD, *_SEAT)
        .join_from(matches, scoreboards)
        .join(placings, placings.c.match_id == matches.c.id)
        .where(scoreboards.c.status == str(Status.FINISHED))
        .where(not_withdrawn(repo.club), *conditions)
    )
    rows = sorted(repo.connection.execute(query), key=itemgetter(1, _HEAD))
    return list(_logged(repo.club, rows))


def near(repo: Repository, league: League) -> list[Logged]:
    """Gives the finished matches that may be this league's. `of_league` says which are."""
    return _finished(repo, near_a_league(repo.club, repo.club_id, league))


def if_it_were(repo: Repository, match_id: str, report: Report) -> list[Logged]:
    """Gives the match as this report has it, or nothing unless it is finished."""
    match = repo.connection.execute(select(*_MATCH).where(matches.c.id == match_id)).one()
    outcome = outcome_of(repo.club, match_id, match.recorded, report)
    return [Logged(outcome, match.position)] if outcome else []


def _logged(club: ClubState, rows: Iterable[Sequence[Any]]) -> Iterator[Logged]:
    for _, group in groupby(rows, itemgetter(0)):
        seats = list(group)
        id, position, game, recorded, bots, played, lowest, disputed, lost = seats[0][:_HEAD]
        finishes = [club.finish(id, *seat[_HEAD:]) for seat in seats]
        when, game = when_played(club, played, recorded), listed_name(club.games, game)
        outcome = Outcome(id, game, when, finishes, lowest, not disputed, None, bots, lost=lost)
        yield Logged(outcome, position)


def of_league(
    club: ClubState, league: League, logged: Iterable[Logged], until: date | None = None
) -> list[Outcome]:
    return [
        outcome
        for outcome in Membership(club, league).counted(logged)
        if not (until and outcome.played and outcome.played.date() > until)
    ]


def counted_in(repo: Repository, league: League, until: date | None = None) -> list[Outcome]:
    """Lists a league's matches, or a circuit's stages."""
    if league.id in repo.club.circuits:
        return [
            one for one in stages_played(repo.club, league.id) if one.day <= (until or date.max)
        ]
    return of_league(repo.club, league, near(repo, league), until)
