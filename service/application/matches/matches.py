"""Recording a match: its start, its events, and what is decided about it afterwards."""

from collections.abc import Sequence
from contextlib import suppress

import msgspec
from marshmallow import Schema, fields

from events.club.permissions import require_open
from events.club.roles import Role
from events.commands.club import publishing
from events.commands.matches import confirmations
from events.commands.matches.match_writer import Appended
from events.commands.players import identities, players
from events.formats import wire
from events.formats.lines import SourceLine
from events.formats.logs import read_events, start_of
from events.match.corrections.effect import why_in_vain
from events.match.match import Match
from events.match.play import Result
from events.messages import Json
from events.refusals import Conflict
from events.store import log, matches
from events.store.transaction import NewMatch
from service.application.fields import NameField, whole
from service.application.use_case import use_case
from service.auth import tokens
from service.auth.access import Caller

__all__ = ["Appended"]

_KEPT_FOR_A_REMATCH = ("game", "detail", "options", "bots", "sides")


class PublishSchema(Schema):
    published = fields.Boolean(required=True)


class RelinkSchema(Schema):
    id = NameField("The right player's id", required=True)


class SeenSchema(Schema):
    events = whole(1, about="How many events they saw", required=True)


class ConfirmationSchema(SeenSchema):
    player = NameField(required=True)


def as_lines(events: list[Json]) -> list[SourceLine]:
    return [(1, msgspec.json.encode(event)) for event in events]


@use_case(Role.SCORER, or_a_player=True)
def start(caller: Caller, lines: Sequence[SourceLine], irregular: bool = False) -> Appended:
    stored = caller.tablelog.match_writer.start(caller.recorder, lines, irregular)
    _confirm_as_its_author(caller, stored)
    return stored


def _confirm_as_its_author(caller: Caller, stored: Appended) -> None:
    """Confirms a result for the member who entered it, unless there is none or it has changed."""
    if caller.player_id and stored.new:
        with suppress(Conflict), caller.deciding() as transaction:
            confirmations.confirm_as_its_author(transaction, stored.match_id, stored.events)


@use_case(Role.SCORER, or_a_seat=True)
def append(
    caller: Caller,
    match_id: str,
    lines: Sequence[SourceLine],
    irregular: bool = False,
    expect: int | None = None,
) -> Appended:
    """Appends events. A ruling among them needs a referee."""
    return caller.tablelog.match_writer.append(caller.recorder, match_id, lines, irregular, expect)


@use_case(Role.SCORER)
def enter(
    caller: Caller, match_id: str, seen: Match, events: list[Json], irregular: bool, expect: int
) -> None:
    """Appends what someone entered on seeing the match so, unless it would then not show.

    A program may append any event that the rules allow. A person is told when it is in vain.
    """
    lines = as_lines(events)
    read = read_events(wire.Reader(seen.game, seen.roster), lines)
    with caller.reading() as repo:
        require_open(repo.club, match_id)
        is_current = log.length(repo.connection, match_id) == len(seen.events) == expect
    if is_current and (why := why_in_vain(seen, read)):
        raise Conflict(
            "This would not change the result. {why} A referee can use Edit result.", why=why
        )
    stored = append(caller, match_id, lines, irregular, expect)
    if Result in map(type, read):
        _confirm_as_its_author(caller, stored)


@use_case(Role.SCORER, ConfirmationSchema, or_a_seat=True)
def confirm(caller: Caller, match_id: str, player: str, events: int) -> None:
    """Confirms the result for one player. A later change voids that."""
    with caller.deciding() as transaction:
        confirmations.confirm(transaction, match_id, player, events)


@use_case(Role.SCORER, SeenSchema)
def approve(caller: Caller, match_id: str, events: int) -> None:
    """Lets a member's match count, though no opponent has a phone to confirm it."""
    caller.require(Role.SCORER)  # A member scores their own match, and must not approve it.
    with caller.deciding() as transaction:
        confirmations.approve(transaction, match_id, events)


@use_case(Role.SCORER)
def rematch(caller: Caller, match_id: str) -> str:
    """Begins the match's one rematch, so two phones that both tap get the same."""
    with caller.deciding() as transaction:
        connection, club = transaction.connection, transaction.club
        before = transaction.match(transaction.require_match(match_id).id).replay.start
        if match_id in club.tournament_of or match_id in club.superseded:
            raise Conflict("This table has no rematch. Start a new match from the front page.")
        if not (rematch_id := matches.rematch_of(connection, caller.club_id, match_id)):
            people = {p: club.who_sat(match_id, p.index, p.link) for p in before.seated}
            seats = [{"name": p.label, "id": id, "anonymous": not id} for p, id in people.items()]
            same = {k: v for k, v in wire.write(before).items() if k in _KEPT_FOR_A_REMATCH}
            players.link(transaction, (sent := start_of(seats, **same)).roster.players)
            [rematch_id] = transaction.begin(NewMatch(sent, rematch_of=match_id))
        tokens.carry_links(connection, match_id, rematch_id)
    return rematch_id


@use_case(Role.ORGANISER, PublishSchema)
def publish(caller: Caller, match_id: str, published: bool) -> None:
    """Publishes a match, so that anyone can read it, or makes it private again."""
    with caller.deciding() as transaction:
        publishing.publish_match(transaction, match_id, published)


@use_case(Role.ORGANISER, RelinkSchema)
def relink(caller: Caller, match_id: str, index: int, id: str) -> None:
    """Moves one player's result to the right namesake."""
    with caller.deciding() as transaction:
        identities.relink(transaction, match_id, index, id)
