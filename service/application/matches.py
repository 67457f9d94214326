"""Recording a match: its start, its events, and what is decided about it afterwards."""

from collections.abc import Sequence
from contextlib import suppress

import msgspec
from marshmallow import Schema, fields

from events.club.roles import Role
from events.commands import closing, club_states, confirmations, identities, matches, publishing
from events.commands.club_writer import require_open
from events.commands.match_writer import Appended
from events.formats import wire
from events.formats.lines import SourceLine
from events.formats.logs import read_events
from events.match.effect import why_in_vain
from events.match.match import Match
from events.match.play import Result
from events.messages import Json, say
from events.refusals import Conflict
from events.store import log
from service.application.fields import NameField, whole
from service.application.use_case import use_case
from service.auth import tokens
from service.auth.access import Caller

__all__ = ["Appended"]

_KEPT_FOR_A_REMATCH = ("type", "game", "detail", "options")


class PublishSchema(Schema):
    published = fields.Boolean(required=True)


class RelinkSchema(Schema):
    id = NameField(required=True, metadata={"description": "The right player's id"})


class ConfirmationSchema(Schema):
    player = NameField(required=True)
    events = whole(1, about="How many events the player saw", required=True)


def as_lines(events: list[Json]) -> list[SourceLine]:
    return [(1, msgspec.json.encode(event)) for event in events]


@use_case(Role.SCORER, or_a_player=True)
def start(caller: Caller, lines: Sequence[SourceLine], irregular: bool = False) -> Appended:
    stored = caller.tablelog.scribe.start(caller.recorder, lines, irregular)
    _confirm_as_its_author(caller, stored)
    return stored


def _confirm_as_its_author(caller: Caller, stored: Appended) -> None:
    """If the match has changed again meanwhile, they are asked to confirm like everyone else."""
    if caller.player_id and stored.new:
        with suppress(Conflict), caller.writing() as connection:
            confirmations.confirm_as_its_author(
                connection, caller.recorder, stored.match_id, stored.events
            )


@use_case(Role.SCORER)
def append(
    caller: Caller,
    match_id: str,
    lines: Sequence[SourceLine],
    irregular: bool = False,
    expect: int | None = None,
) -> Appended:
    """A ruling among the events needs a referee."""
    return caller.tablelog.scribe.append(caller.recorder, match_id, lines, irregular, expect)


@use_case(Role.SCORER)
def enter(
    caller: Caller, match_id: str, seen: Match, events: list[Json], irregular: bool, expect: int
) -> None:
    """Appends what someone entered on seeing the match so, unless it would then not show.

    A program may append any event that the rules allow. A person is told when it is in vain.
    """
    lines = as_lines(events)
    read = read_events(wire.Reader(seen.game, seen.roster), lines)
    with caller.reading() as connection:
        require_open(club_states.read(connection, caller.club_id), match_id)
        is_current = log.length(connection, match_id) == len(seen.events) == expect
    if is_current and (why := why_in_vain(seen, read)):
        fix = say("This would not change the result. {why} A referee can use Edit result.", why=why)
        raise Conflict(fix)
    if seen.replay.table.ended and not caller.recorder.role.includes(Role.REFEREE):
        closing.require_no_ruling_since(seen.events, read)
    stored = append(caller, match_id, lines, irregular, expect)
    if Result in map(type, read):
        _confirm_as_its_author(caller, stored)


@use_case(Role.SCORER, ConfirmationSchema)
def confirm(caller: Caller, match_id: str, player: str, events: int) -> Json:
    with caller.writing() as connection:
        confirmations.confirm(connection, caller.recorder, match_id, player, events)
        return confirmations.as_json(connection, match_id)


@use_case(Role.SCORER)
def rematch(caller: Caller, match_id: str) -> str:
    """Its id comes from the match before, so two phones that both tap get the same rematch."""
    caller.own_match(match_id)
    start_id = f"after-{match_id}"
    with caller.reading() as connection:
        before = matches.load(connection, match_id).replay.start
        book = club_states.read(connection, caller.club_id)
        rematch_id = matches.started_with(connection, caller.club_id, start_id)
    if match_id in book.tournament_of or match_id in book.superseded:
        raise Conflict(say("This table has no rematch. Start a new match from the front page."))
    if not rematch_id:
        people = {p: book.who_sat(match_id, p.index, p.link) for p in before.seated}
        seats = [{"name": p.label, "id": id, "anonymous": not id} for p, id in people.items()]
        same = {
            key: value for key, value in wire.write(before).items() if key in _KEPT_FOR_A_REMATCH
        }
        lines = as_lines([same | {"id": start_id, "players": seats}])
        rematch_id = caller.tablelog.scribe.start(caller.recorder, lines).match_id
    with caller.writing() as connection:
        log.lock(connection, caller.club_id)
        tokens.carry_links(connection, match_id, rematch_id)
    return rematch_id


@use_case(Role.ORGANISER, PublishSchema)
def publish(caller: Caller, match_id: str, published: bool) -> None:
    with caller.deciding() as desk:
        publishing.publish_match(desk, match_id, published)


@use_case(Role.ORGANISER, RelinkSchema)
def relink(caller: Caller, match_id: str, index: int, id: str) -> None:
    """Moves the result at one index to the player with this id."""
    with caller.deciding() as desk:
        identities.relink(desk, match_id, index, id)
