"""A club night: who is here, who is free to play, and its recap."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta

from marshmallow import Schema, fields
from marshmallow.validate import Length
from sqlalchemy import Connection

from events.club.nights import Night, night_of
from events.club.roles import Role
from events.commands import club_states, nights, players
from events.formats.tables import in_table_order, write_table
from events.games import game_called, read_game_name
from events.league.scoring import Scoring
from events.match.errors import Malformed
from events.match.report import Status
from events.match.values import Name, fold
from events.messages import Json, say
from events.refusals import Conflict, NotAllowed
from events.store import log
from events.tournament.draws import tables_needed
from events.tournament.seating import MOST_PLAYERS, Seating, seat
from projections.leagues import outcomes
from projections.queries import match_list
from projections.queries.match_list import MatchFilter
from service.application.fields import NameField, ReadBy, whole
from service.application.use_case import use_case
from service.auth.access import Caller

_MOST_MATCHES = 5_000
_FEW_ENOUGH = Length(max=MOST_PLAYERS)


class PresenceSchema(Schema):
    arrived = fields.List(
        NameField(), validate=_FEW_ENOUGH, metadata={"description": "Ids or names"}
    )
    left = fields.List(NameField(), validate=_FEW_ENOUGH)


class DrawSchema(Schema):
    game = ReadBy(read_game_name, Name.schema, required=True)
    table_size = whole(2, 64, "The most at one table", required=True)


class DrawnSchema(Schema):
    game = ReadBy(read_game_name, Name.schema, required=True)
    tables = fields.List(
        fields.List(NameField(), validate=Length(2, 64)),
        required=True,
        validate=Length(1, MOST_PLAYERS // 2),
        metadata={"description": "Players' ids"},
    )
    numbers = fields.List(
        whole(1, 9_999), required=True, metadata={"description": "One for each table"}
    )
    after = whole(0, 2**53, "As the draw gave it", required=True)


@use_case(Role.VIEWER)
def tonight(caller: Caller) -> Json:
    """Who is `here`, which of them are `free`, and the night's matches."""
    caller.tablelog.caught_up(caller.club_id)
    with caller.reading() as connection:
        book = club_states.read(connection, caller.club_id)
        played = _matches_of(connection, caller.club_id, day := nights.tonight(book))
        names = players.told_apart(connection, book, caller.club_id)
    running = [one for one in played if one["status"] in (Status.PLAYING, None)]
    busy = {player["id"] for match in running for player in match["players"]}
    night = book.nights.get(day, Night())
    here = sorted(set(map(book.person, night.here)), key=lambda id: fold(names[id]))
    return {
        "day": day,
        "ended": night.ended,
        "here": [{"id": id, "name": names[id], "free": id not in busy} for id in here],
        "matches": [one for one in played if one["id"] not in book.tournament_of],
        "earlier": sorted((one for one in book.nights if one < day), reverse=True),
    }


def _matches_of(connection: Connection, club_id: str, day: date) -> list[Json]:
    wanted = MatchFilter(
        since=day, until=min(day, date.max - timedelta(1)) + timedelta(1), as_played=True
    )
    return [
        match
        for match in match_list.page(connection, club_id, wanted, _MOST_MATCHES)
        if match["status"] != Status.ANNULLED and night_of(match["moment"]) == day
    ]


@use_case(Role.VIEWER)
def who_is_here(caller: Caller) -> set[str]:
    with caller.reading() as connection:
        return nights.here_now(club_states.read(connection, caller.club_id))


@use_case(Role.SCORER, PresenceSchema, or_a_player=True)
def tick(caller: Caller, arrived: Sequence[str] = (), left: Sequence[str] = ()) -> None:
    if caller.recorder.is_only_a_player and {*arrived, *left} != {caller.player_id}:
        raise NotAllowed(say("You can tick only yourself. A scorer can tick the others."))
    with caller.deciding() as desk:
        nights.tick(desk, arrived, left)


@use_case(Role.SCORER, DrawSchema)
def draw(caller: Caller, game: str, table_size: int) -> Json:
    """Tables for those who are free, with the fewest who have met tonight. Nothing is stored."""
    with caller.reading() as connection:
        after = log.head(connection, caller.club_id)
    night = tonight(caller)
    free = {one["id"]: one["name"] for one in night["here"] if one["free"]}
    size = min(table_size, game_called(game).players.stop - 1)
    if not (count := tables_needed(game, len(free), size)) or len(free) > MOST_PLAYERS:
        raise Conflict(say("It takes two free players. Tick more, or finish a match first."))
    earlier = [[player["id"] for player in match["players"]] for match in night["matches"]]
    seed = night["day"].toordinal() + len(earlier)
    tables = seat(list(free), [earlier], count, Seating.MIXED, seed, 2)
    taken = {match["table"] for match in night["matches"] if match["status"] == Status.PLAYING}
    numbers = [number for number in range(1, len(taken) + count + 1) if number not in taken][:count]
    return {"game": game, "after": after, "tables": tables, "numbers": numbers, "names": free}


@use_case(Role.SCORER, DrawnSchema)
def begin(
    caller: Caller, game: str, tables: Sequence[Sequence[str]], numbers: Sequence[int], after: int
) -> list[str]:
    if not len(tables) == len(numbers) == len(set(numbers)):
        raise Malformed(say("Give each table a number of its own."), "numbers")
    seating = {number: list(map(str, table)) for number, table in zip(numbers, tables, strict=True)}
    with caller.deciding() as desk:
        return nights.begin(desk, str(game), seating, after)


@use_case(Role.SCORER)
def end(caller: Caller) -> date:
    with caller.deciding() as desk:
        return nights.end(desk)


@use_case(Role.VIEWER)
def recap(caller: Caller, day: date) -> Json:
    """The night's players by their points, which run from 100 to 0 in each match."""
    caller.tablelog.caught_up(caller.club_id)
    with caller.reading() as connection:
        book = club_states.read(connection, caller.club_id)
        listed = [
            m
            for m in _matches_of(connection, caller.club_id, day)
            if m["id"] not in book.tournament_of
        ]
        logged = outcomes.among(connection, book, [match["id"] for match in listed])
        names = players.told_apart(connection, book, caller.club_id)
    played = [outcome for outcome, _ in logged if outcome.counts]
    rows = write_table(played, Scoring(tiebreak=("wins",)))
    return {
        "day": day,
        "standings": in_table_order(
            row | {"player": names[row["player"]], "player_id": row["player"]} for row in rows
        ),
        "games": dict(Counter(outcome.game for outcome in played).most_common()),
        "matches": listed,
    }
