"""Leagues: their settings, their matches, and penalties and bonuses."""

from collections.abc import Mapping
from typing import Any

from flask import request
from marshmallow import Schema, fields, post_load
from marshmallow.validate import Length, Range
from msgspec.structs import asdict

from events.games import read_game_name
from events.league.book import Adjusted, Book, League
from events.league.scoring import Points, System, Ties, read_tie_breaks
from events.match.values import Name, Score, Text, as_number
from events.store import books, leagues, players
from events.store.roles import Role
from service import access
from service.api.blueprint import Blueprint
from service.api.schemas import NameField, ReadBy, day, list_of, whole
from service.context import tablelog

routes = Blueprint("leagues", "Leagues: settings, matches, penalties and bonuses")

_POINTS = {
    "type": ["string", "array", "object"],
    "description": '"linear", points by place, or such a list for each table size',
}


class ScoringSchema(Schema):
    points = ReadBy(Points.read, _POINTS)
    ties = fields.Enum(Ties, by_value=True)
    best = whole(1, 10**6, "Count only this many results. null counts all", allow_none=True)
    tiebreak = fields.List(fields.String())
    rating = fields.Enum(System, by_value=True, allow_none=True)
    elo_k = ReadBy(Score.read, Score.schema, validate=Range(0, 1000, min_inclusive=False))

    @post_load
    def _read(self, data: dict[str, Any], **_: Any) -> dict[str, Any]:
        return (
            data | {"tiebreak": read_tie_breaks(data["tiebreak"])} if "tiebreak" in data else data
        )


class LeagueSchema(Schema):
    id = fields.String(dump_only=True)
    club = fields.String(dump_only=True)
    name = NameField(required=True)
    starts = day(allow_none=True)
    ends = day(allow_none=True)
    games = fields.List(
        ReadBy(read_game_name, Name.schema),
        validate=Length(max=100),
        metadata={"description": "Empty for every game"},
    )
    scoring = fields.Nested(ScoringSchema)
    published = fields.Boolean(metadata={"description": "Anyone may read it, and its matches"})

    @post_load
    def _read(self, data: dict[str, Any], **_: Any) -> dict[str, Any]:
        return data | {"games": tuple(map(str, data["games"]))} if "games" in data else data


class LeagueChangesSchema(LeagueSchema):
    name = NameField()


class LeaguesSchema(Schema):
    leagues = list_of(LeagueSchema)


class LeaguesQuery(Schema):
    club = NameField(metadata={"description": "List this club's published leagues"})


class AdjustmentSchema(Schema):
    id = NameField(metadata={"description": "Your own key, which makes a retry harmless"})
    player = NameField(required=True, metadata={"description": "An id or a name"})
    player_id = fields.String(dump_only=True)
    points = ReadBy(
        Score.read, Score.schema | {"description": "Negative for a penalty"}, required=True
    )
    reason = ReadBy(Text.read, Text.schema, required=True, validate=Length(min=1))
    day = day("From when it counts. Today by default", data_key="date")
    revoked = fields.Boolean(dump_only=True)


class AdjustmentsSchema(Schema):
    adjustments = list_of(AdjustmentSchema)


@routes.route("/leagues")
@routes.open_if_published(access.visitor)
@routes.query(LeaguesQuery)
@routes.response(200, LeaguesSchema)
def list_leagues(club: str | None = None) -> dict[str, Any]:
    """List leagues"""
    if club is None:
        access.require(Role.VIEWER)
        club = access.holder().club_id
    with tablelog().database.reading() as connection:
        book, published = books.read(connection, club), leagues.published_by(connection, club)
    listed = [one for one in book.leagues.values() if one.id in published or access.is_member(club)]
    return {"leagues": [_league(one, club, one.id in published) for one in listed]}


@routes.route("/leagues", methods=["POST"])
@routes.needs(Role.ORGANISER)
@routes.arguments(LeagueSchema, as_kwargs=True)
@routes.response(201, LeagueSchema)
def found_league(published: bool = False, **settings: Any) -> dict[str, Any]:
    """Found a league"""
    with tablelog().clerk.open(access.holder().recorder) as desk:
        league = leagues.found(desk, **settings)
        leagues.publish(desk.connection, league.id, published)
    return _league(league, desk.club_id, published)


@routes.route("/leagues/<league_id>")
@routes.open_if_published(access.readable_league)
@routes.response(200, LeagueSchema)
def get_league(league_id: str) -> dict[str, Any]:
    """Read a league's settings"""
    record = access.readable_league(league_id)
    with tablelog().database.reading() as connection:
        league = books.read(connection, record.club_id).leagues[league_id]
    return _league(league, record.club_id, record.published)


@routes.route("/leagues/<league_id>", methods=["PATCH"])
@routes.needs(Role.ORGANISER)
@routes.arguments(LeagueChangesSchema, as_kwargs=True)
@routes.response(200, LeagueSchema)
def change_league(league_id: str, published: bool | None = None, **settings: Any) -> dict[str, Any]:
    """Change some of a league's settings, or publish it"""
    with tablelog().clerk.open(access.holder().recorder) as desk:
        league = leagues.change(desk, league_id, **settings)
        if published is not None:
            leagues.publish(desk.connection, league_id, published)
        published = league_id in leagues.published_by(desk.connection, desk.club_id)
    return _league(league, desk.club_id, published)


@routes.route("/leagues/<league_id>/matches/<match_id>", methods=["PUT", "DELETE"])
@routes.needs(Role.ORGANISER)
@routes.response(204)
def choose_match(league_id: str, match_id: str) -> None:
    """Add a match (PUT) or remove it (DELETE), whatever the league's dates and games"""
    with tablelog().clerk.open(access.holder().recorder) as desk:
        leagues.count_match(desk, league_id, match_id, request.method == "PUT")


@routes.route("/leagues/<league_id>/adjustments")
@routes.open_if_published(access.readable_league)
@routes.response(200, AdjustmentsSchema)
def list_adjustments(league_id: str) -> dict[str, Any]:
    """List penalties and bonuses, revoked ones too"""
    club_id = access.readable_league(league_id).club_id
    with tablelog().database.reading() as connection:
        book, names = books.read(connection, club_id), players.names(connection, club_id)
    own = [one for one in book.adjustments.values() if one.league == league_id]
    return {"adjustments": [_adjustment(book, names, one) for one in own]}


@routes.route("/leagues/<league_id>/adjustments", methods=["POST"])
@routes.needs(Role.REFEREE)
@routes.arguments(AdjustmentSchema, as_kwargs=True)
@routes.response(201, AdjustmentSchema)
def adjust(league_id: str, **details: Any) -> dict[str, Any]:
    """Give a penalty or a bonus, with its reason"""
    with tablelog().clerk.open(access.holder().recorder) as desk:
        adjustment = leagues.adjust(desk, league_id, **details)
        return _adjustment(desk.book, players.names(desk.connection, desk.club_id), adjustment)


@routes.route("/leagues/<league_id>/adjustments/<path:adjustment_id>", methods=["DELETE"])
@routes.needs(Role.REFEREE)
@routes.response(204)
def revoke_adjustment(league_id: str, adjustment_id: str) -> None:
    """Revoke a penalty or a bonus. It stays in the history"""
    with tablelog().clerk.open(access.holder().recorder) as desk:
        leagues.revoke(desk, league_id, adjustment_id)


def _league(league: League, club_id: str, published: bool) -> dict[str, Any]:
    scoring = league.settings.scoring
    in_full = asdict(scoring) | {
        "points": str(scoring.scheme),
        "elo_k": as_number(scoring.elo_k or 32),
    }
    own = {"id": league.id, "club": club_id, "published": published, "scoring": in_full}
    return asdict(league.settings) | own


def _adjustment(book: Book, names: Mapping[str, str], adjustment: Adjusted) -> dict[str, Any]:
    person = book.person(adjustment.player)
    return asdict(adjustment) | {
        "player": names[person],
        "player_id": person,
        "points": as_number(adjustment.points),
        "revoked": adjustment.id in book.revoked,
    }
