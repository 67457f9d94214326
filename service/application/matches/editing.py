"""Mending a match after the fact: editing its result, and removing it. Each can be tried first."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date
from functools import partial
from typing import Annotated, Any

from marshmallow import Schema, fields, post_load
from marshmallow.validate import Length

from events.club.roles import Role
from events.commands.matches import editing, results
from events.commands.matches.editing import Edit, Finisher
from events.games import read_game_name
from events.match.report import Report
from events.match.values import Name, Score, Text
from events.messages import about
from events.store.stored_match import StoredMatch
from events.store.transaction import ClubTransaction
from projections.queries import match_list, previews
from projections.queries.previews import PreviewJson
from service.application.fields import NameField, ReadBy, day, reason_field, switch, whole
from service.application.use_case import use_case
from service.auth import tokens
from service.auth.access import Caller


class FinisherSchema(Schema):
    player = NameField("A label, an id or a name", required=True)
    place = whole(1, 64, allow_none=True)
    score = ReadBy(Score.read, Score.schema, allow_none=True)
    instead_of = NameField("For a newcomer: the label of the player whose seat they had")
    joins = switch("For a newcomer: they had a seat of their own")
    side = whole(1, 64, "Partners have the same. If none has one, the sides stay", allow_none=True)

    @post_load
    def _read(self, data: dict[str, Any], **_: Any) -> Finisher:
        return Finisher(**data)


class MendingSchema(Schema):
    reason = reason_field("Whoever can read the match can read this", required=True)
    expect = whole(1, about="Go on only if the match has exactly this many events")
    dry_run = switch("Show what would change, and store nothing")


class EditSchema(MendingSchema):
    results = fields.List(
        fields.Nested(FinisherSchema),
        validate=Length(1, 64),
        metadata={"description": "Everyone who played"},
    )
    played = day()
    game = ReadBy(read_game_name, Name.schema)
    lowest_wins = switch("For a game without rules here")
    lost = switch("Nobody won")


class MendedJson(PreviewJson):
    id: Annotated[str | None, about("The match that now stands. null in a dry run")]
    supersedes: Annotated[bool, about("Whether that is a new match")]
    days: Annotated[list[date], about("Its day before, and after")]


class _OnlyTried(Exception):
    """Rolls the transaction back."""


@use_case(Role.REFEREE, EditSchema)
def edit(
    caller: Caller,
    /,
    match_id: str,
    expect: int | None = None,
    dry_run: bool = False,
    **wanted: Any,
) -> MendedJson:
    """Mends the places, scores, day, game or players.

    If its moves cannot be those of that game or those players, a new match takes its place.
    """

    def act(transaction: ClubTransaction, stored: StoredMatch) -> None:
        if (standing := editing.edit(transaction, stored, Edit(**wanted))) != match_id:
            tokens.carry_links(transaction.connection, match_id, standing)

    return _mend(caller, match_id, expect, dry_run, act)


@use_case(Role.REFEREE, MendingSchema)
def remove(
    caller: Caller, match_id: str, reason: Text, expect: int | None = None, dry_run: bool = False
) -> MendedJson:
    """Removes a match. It stays in the log, and counts nowhere."""
    return _mend(caller, match_id, expect, dry_run, partial(results.remove, reason=reason))


@use_case(Role.REFEREE, MendingSchema)
def bring_back(
    caller: Caller, match_id: str, reason: Text, expect: int | None = None, dry_run: bool = False
) -> MendedJson:
    """Brings back a match that was removed."""
    return _mend(caller, match_id, expect, dry_run, partial(results.bring_back, reason=reason))


def _mend(
    caller: Caller,
    match_id: str,
    expect: int | None,
    dry_run: bool,
    act: Callable[[ClubTransaction, StoredMatch], None],
) -> MendedJson:
    """Does the real thing, and rolls it back in a dry run, so that the two cannot differ."""
    caller.tablelog.caught_up(caller.own_match(match_id).club_id)
    with suppress(_OnlyTried), caller.deciding() as transaction:
        before = match_id, Report(transaction.match(match_id))
        act(transaction, transaction.open(match_id, expect))
        after = (id := transaction.club.standing(match_id)), Report(transaction.match(id))
        told = previews.compared(transaction, before, after)
        days = [match_list.day_of(transaction, *one) for one in (before, after)]
        if dry_run:
            raise _OnlyTried
    return {**told, "id": None if dry_run else id, "supersedes": id != match_id, "days": days}
