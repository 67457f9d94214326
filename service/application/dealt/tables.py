"""Playing at a dealt table: opening one, looking at it, and moving."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any, TypedDict

from marshmallow import INCLUDE, Schema, fields
from marshmallow.validate import Range

from events.club.roles import Role
from events.commands.dealing import opening, rows
from events.commands.dealing.looks import WAITING, DealtTableJson, Look
from events.commands.dealing.rows import Guest, Plan
from events.dealing.dealer import Answer
from events.dealing.state import Speed
from events.formats import wire
from events.games import read_game_name
from events.match.play import Part
from events.match.roster import Entrant
from events.match.values import Name
from events.messages import Json, about, say
from events.refusals import Malformed, NotAllowed
from service.application.fields import NameField, ReadBy, whole
from service.application.use_case import use_case
from service.auth import seats
from service.auth.access import Caller, NeedsToken
from service.auth.tokens import TokenKind

__all__ = ["WAITING", "DealtTableJson", "Look"]

_MOST_LISTED = 64
_A_SPEED = {"anyOf": [{"type": "boolean"}, {"type": "string", "enum": list(map(str, Speed))}]}
_A_BOT = {
    "type": "object",
    "properties": {"name": Name.schema, "bot": _A_SPEED},
    "required": ["name", "bot"],
    "additionalProperties": False,
}
_A_GUEST = {"anyOf": [*Entrant.schema["anyOf"], _A_BOT]}


class _Listed(Part):
    name: Name
    id: Name | None = None
    anonymous: bool = False
    bot: Any = False


def _read_guest(raw: object) -> Guest:
    one: _Listed = wire.convert(raw if isinstance(raw, dict) else {"name": raw}, _Listed)
    if not (isinstance(one.bot, bool) or one.bot in list(Speed)):
        raise Malformed("A bot is true, or one of: {speeds}.", speeds=list(Speed))
    bot = Speed.STEADY if one.bot is True else Speed(one.bot) if one.bot else None
    return Guest(str(one.name), bot, link=one.id and str(one.id), anonymous=one.anonymous)


def _read_guests(raw: object) -> list[Guest]:
    if not isinstance(raw, list) or len(raw) > _MOST_LISTED:
        raise Malformed("Give the players as a list, one for each seat.")
    return list(map(_read_guest, raw))


class GameSchema(Schema):
    game = ReadBy(lambda raw: str(read_game_name(raw)), Name.schema, required=True)
    options = fields.Dict(metadata={"description": "As in a `start` event"})


class NewTableSchema(GameSchema):
    players = ReadBy(_read_guests, {"type": "array", "items": _A_GUEST}, required=True)
    pace = fields.Float(
        validate=Range(0, 10), metadata={"description": "Scales how long bots wait. 1 by default"}
    )


class TableMoveSchema(Schema):
    """One of the table's `moves`, with these fields added."""

    class Meta:
        unknown = INCLUDE

    type = NameField(required=True)
    id = NameField("It makes a retry harmless", required=True)
    seen = whole(about="The `events` of the view that it answers", required=True)
    ms = whole(0, 86_400_000, "From drawing that view to the move, by the device's own clock")


class PongSchema(Schema):
    sent = whole(0, 2**53, "As the feed's `ping` gave it", required=True)


class TableSeatJson(TypedDict):
    player: str
    token: Annotated[str | None, about("null for a bot. /seat/TOKEN is its page")]


class OpenedTableJson(TypedDict):
    id: Annotated[str, about("Also the match's")]
    seats: list[TableSeatJson]


def own_players(caller: Caller, match_id: str) -> list[int]:
    """Gives the indexes of those whom the caller moves. Raises unless they may see the table."""
    with caller.reading() as repo:
        if caller.visitor and caller.visitor.kind is TokenKind.SEAT:
            own = seats.players_of(repo.connection, caller.visitor.id, match_id)
            if own is not None:
                return own
        club_id, _ = rows.stands(repo.connection, match_id) or ("", 0)
    if not caller.has_role_in(club_id):
        caller.readable_match(match_id)
    return []


def _seated(caller: Caller, match_id: str) -> list[int]:
    if match_id not in caller.seated:
        caller.seated[match_id] = own_players(caller, match_id)
    if not caller.seated[match_id]:
        why = say("Only a seat's own token can move. Use the one that the table gave.")
        raise NotAllowed(why) if caller.visitor else NeedsToken()
    return caller.seated[match_id]


@use_case(Role.SCORER, NewTableSchema)
def open_table(
    caller: Caller,
    game: str,
    players: Sequence[Guest],
    options: Json | None = None,
    pace: float = 1,
) -> OpenedTableJson:
    with caller.deciding() as transaction:
        connection, plan = transaction.connection, Plan(game, options or {}, list(players))
        opening.require_room(connection, caller.club_id)
        opening.deal(
            transaction, id := opening.add_row(connection, caller.club_id, plan, 0), plan, pace
        )
        issue = partial(seats.issue, connection, caller.club_id, caller.token_id, id)
        given = [
            TableSeatJson(player=one.name, token=None if one.bot else issue([n])[0])
            for n, one in enumerate(players)
        ]
    caller.tablelog.tables.look(id)
    return OpenedTableJson(id=id, seats=given)


@use_case(own_players)
def seen(caller: Caller, match_id: str) -> DealtTableJson:
    """Looks at a table."""
    table, own = look(caller, match_id)
    return table.seen_by(own, caller.tablelog.tables.clock())


@use_case(own_players)
def look(caller: Caller, match_id: str) -> tuple[Look, list[int]]:
    """Shows the table. For a seat, looking also shows that its players are there."""
    own = own_players(caller, match_id)
    seen = caller.tablelog.tables.hear(match_id, own)
    # A lobby may have been dealt between the two reads, and only then has a seat its players.
    return seen, own or own_players(caller, match_id)


@use_case(own_players)
def may_invite(caller: Caller, match_id: str) -> bool:
    # The invitation is a way in, so someone who may only read the match is not shown it.
    with caller.reading() as repo:
        club_id, _ = rows.stands(repo.connection, match_id) or ("", 0)
    return caller.has_role_in(club_id, Role.SCORER)


@use_case(_seated, TableMoveSchema)
def move(caller: Caller, /, match_id: str, sent: Json) -> DealtTableJson:
    own, tables = _seated(caller, match_id), caller.tablelog.tables
    answer = Answer(sent.pop("seen"), sent.pop("ms", None))
    return tables.move(match_id, own, sent.pop("id"), sent, answer).seen_by(own, tables.clock())


@use_case(_seated, PongSchema)
def pong(caller: Caller, match_id: str, sent: int) -> None:
    """Answers a ping, so that the dealer knows the seat's lag."""
    tables = caller.tablelog.tables
    tables.hear(match_id, _seated(caller, match_id), tables.clock() - sent)


@use_case(Caller.readable_match)
def is_being_dealt(caller: Caller, match_id: str) -> bool:
    with caller.reading() as repo:
        return repo.is_being_dealt(match_id)


@use_case(Role.REFEREE)
def seat_links(caller: Caller, match_id: str) -> list[tuple[str, str]]:
    """Gives each person a new secret for their seat, while it is dealt. Earlier ones still work."""
    with caller.deciding() as transaction:
        if not transaction.is_being_dealt(transaction.require_match(match_id).id):
            return []
        state = rows.read(transaction.connection, match_id).state
        issue = partial(
            seats.issue, transaction.connection, caller.club_id, caller.token_id, match_id
        )
        people = (
            p
            for p in transaction.match(match_id, 1).roster.players
            if state and not state.sitters[p.index].bot
        )
        return [(player.label, issue([player.index])[0]) for player in people]
