"""A club night: who is here, who is free to play, and its recap."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from itertools import chain
from typing import Annotated, TypedDict

from marshmallow import Schema, fields
from marshmallow.validate import Length

from events.club.game_list import PlayedAs, listed_name
from events.club.nights import Night
from events.club.roles import Role
from events.commands.club import nights
from events.commands.players import players
from events.formats.tables import StandingJson, with_names, write_table
from events.games import game_called, game_key, read_game_name, require_sides_allowed
from events.league.balance import balanced
from events.league.ratings import ELO_START, as_of, histories
from events.league.scoring import Scoring, System
from events.match.report import Status
from events.match.values import Name, fold
from events.messages import about
from events.refusals import Conflict, Malformed, NotAllowed
from events.store.repository import Repository
from events.tournament.draws import tables_needed
from events.tournament.seating import MOST_PLAYERS, Seating, seat
from projections.leagues import outcomes
from projections.queries import game_kinds, match_list
from projections.queries.match_list import MatchFilter, MatchJson
from service.application.fields import LAST_POSITION, NameField, ReadBy, whole
from service.application.use_case import use_case
from service.auth.access import Caller

_MOST_MATCHES = 5_000
_USUAL_SIDES = {PlayedAs.ALONE: 0, PlayedAs.TOGETHER: 1, PlayedAs.SIDES: 2}
_FEW_ENOUGH = Length(max=MOST_PLAYERS)


class PresenceSchema(Schema):
    arrived = fields.List(
        NameField(), validate=_FEW_ENOUGH, metadata={"description": "Ids or names"}
    )
    left = fields.List(NameField(), validate=_FEW_ENOUGH)


class DrawSchema(Schema):
    game = ReadBy(read_game_name, Name.schema, required=True)
    table_size = whole(2, 64, "The most at one table", required=True)
    sides = whole(
        0, 32, "At each table. 1 plays together, and 0 has none. By default, as last time"
    )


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
    after = whole(0, LAST_POSITION, "As the draw gave it", required=True)
    sides = fields.Dict(NameField(), whole(1, 64), metadata={"description": "Each player's, by id"})


class PresentJson(TypedDict):
    id: str
    name: str
    free: Annotated[bool, about("In no unfinished match tonight")]


class TonightJson(TypedDict):
    day: Annotated[date, about("A night runs until 05:00")]
    ended: bool
    here: list[PresentJson]
    matches: list[MatchJson]
    earlier: Annotated[list[date], about("The days of earlier nights, the latest first")]


class DrawnJson(TypedDict):
    """Tables for those who are free. It can be sent as it is, to begin them."""

    game: str
    tables: list[list[str]]
    numbers: list[int]
    after: int
    sides: dict[str, int]


class RecapJson(TypedDict):
    day: date
    standings: list[StandingJson]
    games: Annotated[dict[str, int], about("How often each was played")]
    players: Annotated[int, about("How many played, also those who only played together")]
    matches: list[MatchJson]


@use_case(Role.VIEWER)
def tonight(caller: Caller) -> TonightJson:
    """Says who is here tonight, and what has been played."""
    caller.tablelog.caught_up(caller.club_id)
    with caller.reading() as repo:
        club, names = repo.club, players.told_apart(repo)
        played = _matches_of(repo, day := nights.tonight(club))
    running = [one for one in played if one["status"] in (Status.PLAYING, None)]
    busy = {player["id"] for match in running for player in match["players"]}
    night = club.nights.get(day, Night())
    here = sorted(nights.people_at(club, night), key=lambda id: fold(names[id]))
    return {
        "day": day,
        "ended": night.ended,
        "here": [{"id": id, "name": names[id], "free": id not in busy} for id in here],
        "matches": [one for one in played if one["id"] not in club.tournament_of],
        "earlier": sorted((one for one in club.nights if one < day), reverse=True),
    }


def _matches_of(repo: Repository, day: date) -> list[MatchJson]:
    until = min(day, date.max - timedelta(1)) + timedelta(1)
    found = match_list.page(
        repo, MatchFilter(since=day, until=until, as_played=True), _MOST_MATCHES
    )
    return [one for one in found if one["status"] != Status.ANNULLED and one["night"] == day]


@use_case(Role.VIEWER)
def who_is_here(caller: Caller) -> set[str]:
    return nights.here_now(caller.club())


@use_case(Role.SCORER, PresenceSchema, or_a_player=True)
def tick(caller: Caller, arrived: Sequence[str] = (), left: Sequence[str] = ()) -> None:
    """Notes who has arrived, and who has left."""
    if caller.recorder.is_only_a_player and {*arrived, *left} != {caller.player_id}:
        raise NotAllowed("You can tick only yourself. A scorer can tick the others.")
    with caller.deciding() as transaction:
        nights.tick(transaction, arrived, left)


@use_case(Role.SCORER, DrawSchema)
def draw(caller: Caller, game: str, table_size: int, sides: int | None = None) -> DrawnJson:
    """Draws tables for those who are free, with the fewest who have met. Nothing is stored."""
    with caller.reading() as repo:
        after = repo.head()
    night = tonight(caller)
    free = {one["id"]: one["name"] for one in night["here"] if one["free"]}
    size = min(table_size, game_called(game).players.stop - 1)
    if not (count := tables_needed(game, len(free), size)) or len(free) > MOST_PLAYERS:
        raise Conflict("It takes two free players. Tick more, or finish a match first.")
    earlier = [[player["id"] or "" for player in match["players"]] for match in night["matches"]]
    seed = night["day"].toordinal() + len(earlier)
    tables = seat(list(free), [earlier], count, Seating.MIXED, seed, 2)
    taken = {match["table"] for match in night["matches"] if match["status"] == Status.PLAYING}
    numbers = [number for number in range(1, len(taken) + count + 1) if number not in taken][:count]
    on_a_side = _sides_at(caller, game, tables, sides)
    return {"game": game, "after": after, "tables": tables, "numbers": numbers, "sides": on_a_side}


def _sides_at(
    caller: Caller, game: str, tables: Sequence[Sequence[str]], count: int | None
) -> dict[str, int]:
    """Balances each table's sides by Elo ratings, from all that these players have played."""
    if count is None:
        with caller.reading() as repo:
            usual = game_kinds.played_as(repo).get(game_key(listed_name(repo.club.games, game)))
        count = _USUAL_SIDES[usual] if usual else 0
    if not count:
        return {}
    require_sides_allowed(game, "sides")
    with caller.reading() as repo:
        logged = outcomes.of_players(repo, everyone := list(chain(*tables)))
    played = (outcome.without_no_shows() for outcome, _ in logged if outcome.counts_by_itself)
    rated = dict.fromkeys(everyone, ELO_START) | as_of(histories(played, System.ELO, Scoring().k))
    numbered = (enumerate(balanced(table, count, rated), 1) for table in tables)
    return {player: number for number, side in chain(*numbered) for player in side}


@use_case(Role.SCORER, DrawnSchema)
def begin(
    caller: Caller,
    game: str,
    tables: Sequence[Sequence[str]],
    numbers: Sequence[int],
    after: int,
    sides: Mapping[str, int] | None = None,
) -> None:
    """Starts a match at each table of a draw."""
    if not len(tables) == len(numbers) == len(set(numbers)):
        raise Malformed("Give each table a number of its own.", "numbers")
    seating = {number: list(map(str, table)) for number, table in zip(numbers, tables, strict=True)}
    with caller.deciding() as transaction:
        nights.begin(transaction, str(game), seating, after, sides or {})


@use_case(Role.SCORER)
def end(caller: Caller) -> date:
    """Ends the night."""
    with caller.deciding() as transaction:
        return nights.end(transaction)


@use_case(Role.VIEWER)
def recap(caller: Caller, day: date) -> RecapJson:
    """Reads a night's recap. Its points run from 100 to 0 in each match."""
    caller.tablelog.caught_up(caller.club_id)
    with caller.reading() as repo:
        listed = [m for m in _matches_of(repo, day) if m["id"] not in repo.club.tournament_of]
        logged = outcomes.among(repo, [match["id"] for match in listed])
        names = players.told_apart(repo)
    ranking = [outcome for outcome, _ in logged if outcome.counts_by_itself]
    rows = with_names(write_table(ranking, Scoring(tiebreak=("wins",))), names, names)
    played = [outcome for outcome, _ in logged if outcome.is_in_records]
    often = dict(Counter(outcome.game for outcome in played).most_common())
    came = len({player for outcome in played for player in outcome.players})
    return RecapJson(day=day, standings=rows, games=often, players=came, matches=listed)
