"""Keeping a league: its settings, its matches, and penalties and bonuses."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from msgspec.structs import asdict

from events.club.circuits import ending_of
from events.club.events import Adjusted
from events.club.reasons import as_shown
from events.club.roles import Role
from events.club.state import ClubState, League
from events.commands import club_states, leagues, players, publishing
from events.match.values import as_number
from events.messages import Json
from projections.engine.runner import LEAGUES_BOOKMARK
from projections.leagues import standings
from projections.queries import match_list
from projections.queries.match_list import MatchFilter
from service.application.league_inputs import AdjustmentSchema, LeagueChangesSchema, LeagueSchema
from service.application.use_case import ANYONE, use_case
from service.auth.access import Caller

_MATCHES_OFFERED = 50


@use_case(ANYONE)
def listing(caller: Caller, club: str | None = None, archived: bool = False) -> list[Json]:
    """Tournaments too. A stranger gets those that are published."""
    club = caller.club_or_own(club)
    with caller.reading() as connection:
        if not ((published := leagues.published_by(connection, club)) or caller.is_member(club)):
            return []
        book = club_states.read(connection, club)
    games = {id: tournament.plan.game for id, tournament in book.tournaments.items()}
    return [
        _league(book, id, club, id in published)
        | {"tournament_game": games.get(id), "archived": archived}
        for id in book.leagues
        if (id in published or caller.is_member(club)) and (id in book.archived) == archived
    ]


@use_case(Caller.readable_league)
def settings(caller: Caller, league_id: str) -> Json:
    record = caller.readable_league(league_id)
    with caller.reading() as connection:
        book = club_states.read(connection, record.club_id)
    archived = {"archived": league_id in book.archived}
    return _league(book, league_id, record.club_id, record.published) | archived


@use_case(Role.VIEWER)
def own(caller: Caller, league_id: str) -> League:
    """Another club may read a published league, but has no forms for it."""
    with caller.reading() as connection:
        return leagues.get(club_states.read(connection, caller.club_id), league_id)


@use_case(Role.ORGANISER, LeagueSchema)
def found(caller: Caller, /, published: bool = False, **settings: Any) -> Json:
    with caller.deciding() as desk:
        league = leagues.found(desk, **settings)
        publishing.publish_league(desk, league.id, published)
    return _league(desk.book, league.id, desk.club_id, published)


@use_case(Role.ORGANISER, LeagueChangesSchema)
def change(
    caller: Caller, /, league_id: str, published: bool | None = None, **changes: Any
) -> Json:
    with caller.deciding() as desk:
        league = leagues.change(desk, league_id, **changes)
        publishing.publish_league(desk, league_id, published)
        published = league_id in leagues.published_by(desk.connection, desk.club_id)
    return _league(desk.book, league.id, desk.club_id, published)


@use_case(Role.ORGANISER)
def archive(caller: Caller, league_id: str, archived: bool) -> None:
    with caller.deciding() as desk:
        publishing.archive(desk, league_id, archived)


@use_case(Role.ORGANISER)
def count_match(caller: Caller, league_id: str, match_id: str, counts: bool) -> None:
    with caller.deciding() as desk:
        leagues.count_match(desk, league_id, match_id, counts)


@use_case(Role.ORGANISER)
def latest_matches(
    caller: Caller, /, league_id: str, limit: int = _MATCHES_OFFERED, **filters: Any
) -> list[Json]:
    """The club's finished matches, each with whether it `counts`. Only a league can choose any."""
    caller.tablelog.caught_up(caller.club_id, LEAGUES_BOOKMARK)
    with caller.reading() as connection:
        book = club_states.read(connection, caller.club_id)
        if kind_of(book, leagues.get(book, league_id).id) != "league":
            return []
        wanted = replace(MatchFilter(**filters), status="finished")
        found = match_list.page(connection, caller.club_id, wanted, limit)
        counted = standings.counting(connection, league_id, [match["id"] for match in found])
    return [match | {"counts": match["id"] in counted} for match in found]


@use_case(Caller.readable_league)
def adjustments(caller: Caller, league_id: str) -> list[Json]:
    club_id = caller.readable_league(league_id).club_id
    with caller.reading() as connection:
        book = club_states.read(connection, club_id)
        names = players.told_apart(connection, book, club_id)
    given = (one for one in book.adjustments.values() if one.league == league_id)
    official = caller.is_an_official(club_id)
    return [_adjustment(book, names, as_shown(one, official)) for one in given]


@use_case(Role.REFEREE, AdjustmentSchema)
def adjust(caller: Caller, /, league_id: str, **details: Any) -> Json:
    with caller.deciding() as desk:
        adjustment = leagues.adjust(desk, league_id, **details)
        return _adjustment(desk.book, players.names(desk.connection, desk.club_id), adjustment)


@use_case(Role.REFEREE)
def revoke(caller: Caller, league_id: str, adjustment_id: str) -> None:
    with caller.deciding() as desk:
        leagues.revoke(desk, league_id, adjustment_id)


def kind_of(book: ClubState, league_id: str) -> str:
    if league_id in book.tournaments:
        return "tournament"
    return "circuit" if league_id in book.circuits else "league"


def _league(book: ClubState, league_id: str, club_id: str, published: bool) -> Json:
    league, ending = book.leagues[league_id], ending_of(book, league_id)
    scoring = league.settings.scoring
    in_full = asdict(scoring) | {
        "points": str(scoring.scheme),
        "elo_k": as_number(scoring.elo_k or 32),
    }
    own: Json = {"id": league.id, "club": club_id, "published": published, "scoring": in_full}
    own |= {"kind": kind_of(book, league_id), "ended": ending and ending.day}
    return asdict(league.settings) | own


def _adjustment(book: ClubState, names: Mapping[str, str], adjustment: Adjusted) -> Json:
    person = book.person(adjustment.player)
    return asdict(adjustment) | {
        "player": names[person],
        "player_id": person,
        "points": as_number(adjustment.points),
        "revoked": adjustment.id in book.revoked,
    }
