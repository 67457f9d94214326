"""Keeping a league: its settings, its matches, and penalties and bonuses."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from typing import Annotated, Any, Literal, TypedDict, cast

from msgspec.structs import asdict

from events.club.circuits import ending_of
from events.club.events import Adjusted
from events.club.reasons import as_shown
from events.club.roles import Role
from events.club.state import ClubState, League
from events.commands.club import publishing
from events.commands.leagues import leagues
from events.commands.leagues.leagues import LeagueRecord
from events.commands.players import players
from events.league.scoring import RankBy, System, Ties
from events.match.values import as_number
from events.messages import about
from projections.engine.bookmarks import LEAGUES_BOOKMARK
from projections.leagues import standings
from projections.queries import match_list
from projections.queries.match_list import MatchFilter, MatchJson
from service.application.leagues.league_inputs import (
    AdjustmentSchema,
    LeagueChangesSchema,
    LeagueSchema,
)
from service.application.use_case import ANYONE, use_case
from service.auth.access import Caller


class ScoringJson(TypedDict):
    points: str
    ties: Ties
    best: int | None
    tiebreak: list[str]
    rating: System | None
    elo_k: float
    rank_by: RankBy
    min_played: int
    draw_points: float | None
    active_days: int | None


class LeagueJson(TypedDict):
    id: str
    club: str
    name: str
    starts: date | None
    ends: date | None
    games: list[str]
    scoring: ScoringJson
    published: bool
    all_imports: bool
    kind: Literal["league", "tournament", "circuit"]
    tournament_game: str | None
    ended: Annotated[date | None, about("When its table was fixed")]
    archived: bool


class AdjustmentJson(TypedDict):
    id: str
    player: str
    player_id: str
    points: float
    reason: str
    public: bool
    date: date
    revoked: bool


class OfferedMatch(MatchJson):
    counts: bool


@use_case(ANYONE)
def listing(caller: Caller, club: str | None = None, archived: bool = False) -> list[LeagueJson]:
    """Lists leagues, tournaments and circuits. A stranger gets those that are published."""
    with caller.reading(caller.club_or_own(club)) as repo:
        published = leagues.published_by(repo.connection, repo.club_id)
        sees_all = caller.has_role_in(repo.club_id)
        return [
            _league(repo.club, LeagueRecord(id, repo.club_id, id in published))
            for id in (repo.club.leagues if sees_all or published else ())
            if (sees_all or id in published) and (id in repo.club.archived) == archived
        ]


@use_case(Caller.readable_league)
def settings(caller: Caller, league_id: str) -> LeagueJson:
    """Reads a league's settings."""
    record = caller.readable_league(league_id)
    return _league(caller.club(record.club_id), record)


@use_case(Role.VIEWER)
def own(caller: Caller, league_id: str) -> League:
    """Finds a league of the caller's own club. Another club has no forms for a published one."""
    return leagues.get(caller.club(), league_id)


@use_case(Role.ORGANISER, LeagueSchema)
def found(caller: Caller, /, published: bool = False, **settings: Any) -> str:
    """Founds a league."""
    with caller.deciding() as transaction:
        league = leagues.found(transaction, **settings)
        publishing.publish_league(transaction, league.id, published)
    return league.id


@use_case(Role.ORGANISER, LeagueChangesSchema)
def change(
    caller: Caller, /, league_id: str, published: bool | None = None, **changes: Any
) -> None:
    """Changes some of a league's settings, or publishes it."""
    with caller.deciding() as transaction:
        leagues.change(transaction, league_id, **changes)
        publishing.publish_league(transaction, league_id, published)


@use_case(Role.ORGANISER)
def archive(caller: Caller, league_id: str, archived: bool) -> None:
    with caller.deciding() as transaction:
        publishing.archive(transaction, league_id, archived)


@use_case(Role.ORGANISER)
def count_match(caller: Caller, league_id: str, match_id: str, counts: bool) -> None:
    with caller.deciding() as transaction:
        leagues.count_match(transaction, league_id, match_id, counts)


@use_case(Role.ORGANISER)
def latest_matches(
    caller: Caller, /, league_id: str, limit: int, **filters: Any
) -> list[OfferedMatch]:
    """Lists the club's finished matches, each with whether it counts in this league."""
    caller.tablelog.caught_up(caller.club_id, LEAGUES_BOOKMARK)
    with caller.reading() as repo:
        found = match_list.page(repo, replace(MatchFilter(**filters), status="finished"), limit)
        counted = standings.counting(repo.connection, league_id, [match["id"] for match in found])
    return [{**match, "counts": match["id"] in counted} for match in found]


@use_case(Caller.readable_league)
def adjustments(caller: Caller, league_id: str) -> list[AdjustmentJson]:
    """Lists penalties and bonuses, revoked ones too."""
    with caller.reading_league(league_id) as repo:
        names, official = players.told_apart(repo), caller.is_an_official(repo.club_id)
    given = (one for one in repo.club.adjustments.values() if one.league == league_id)
    return [_adjustment(repo.club, names, as_shown(one, official)) for one in given]


@use_case(Role.REFEREE, AdjustmentSchema)
def adjust(caller: Caller, /, league_id: str, **details: Any) -> AdjustmentJson:
    """Gives a penalty or a bonus, with its reason."""
    with caller.deciding() as transaction:
        adjustment = leagues.adjust(transaction, league_id, **details)
        names = players.names(transaction)
    return _adjustment(transaction.club, names, adjustment)


@use_case(Role.REFEREE)
def revoke(caller: Caller, league_id: str, adjustment_id: str) -> None:
    """Revokes a penalty or a bonus. It stays in the history."""
    with caller.deciding() as transaction:
        leagues.revoke(transaction, league_id, adjustment_id)


def _league(club: ClubState, record: LeagueRecord) -> LeagueJson:
    id, league, day = record.id, club.leagues[record.id].settings, club.tournaments.get(record.id)
    exact = {"points": str(league.scoring.scheme), "elo_k": as_number(league.scoring.elo_k or 32)}
    if league.scoring.draw_points is not None:
        exact["draw_points"] = as_number(league.scoring.draw_points)
    return {
        "id": id,
        "club": record.club_id,
        "name": league.name,
        "starts": league.starts,
        "ends": league.ends,
        "games": list(league.games),
        "scoring": cast(ScoringJson, asdict(league.scoring) | exact),
        "published": record.published,
        "all_imports": league.all_imports,
        "kind": "tournament" if day else "circuit" if id in club.circuits else "league",
        "tournament_game": day.plan.game if day else None,
        "ended": ending.day if (ending := ending_of(club, id)) else None,
        "archived": id in club.archived,
    }


def _adjustment(club: ClubState, names: Mapping[str, str], adjustment: Adjusted) -> AdjustmentJson:
    return {
        "id": adjustment.id,
        "player": names[person := club.person(adjustment.player)],
        "player_id": person,
        "points": as_number(adjustment.points),
        "reason": adjustment.reason,
        "public": adjustment.public,
        "date": adjustment.day,
        "revoked": adjustment.id in club.revoked,
    }


@use_case(Role.ORGANISER)
def id_of(caller: Caller, name: str) -> str:
    """Finds a league by its name or its id."""
    if not (league := leagues.called(caller.club(), name)):
        raise leagues.no_such_league()
    return league.id
