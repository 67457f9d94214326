"""Mending a match after the fact: editing its result, and removing it. Each can be tried first."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from marshmallow import Schema, fields, post_load
from marshmallow.validate import Length

from events.club.roles import Role
from events.commands import editing, matches, results
from events.commands.club_writer import ClubTransaction
from events.commands.editing import Edit, Finisher
from events.games import read_game_name
from events.match.match import Match
from events.match.report import Report
from events.match.values import Name, Score, Text
from events.messages import Json, say
from events.refusals import Conflict
from projections.queries import match_list, previews
from service.application.fields import NameField, ReadBy, day, reason_field, whole
from service.application.use_case import use_case
from service.auth import tokens
from service.auth.access import Caller


class FinisherSchema(Schema):
    player = NameField(required=True, metadata={"description": "A label, an id or a name"})
    place = whole(1, 64, allow_none=True)
    score = ReadBy(Score.read, Score.schema, allow_none=True)

    @post_load
    def _read(self, data: dict[str, Any], **_: Any) -> Finisher:
        return Finisher(**data)


class MendingSchema(Schema):
    reason = reason_field("Whoever can read the match can read this", required=True)
    expect = whole(1, about="Go on only if the match has exactly this many events")
    dry_run = fields.Boolean(metadata={"description": "Show what would change, and store nothing"})


class EditSchema(MendingSchema):
    results = fields.List(
        fields.Nested(FinisherSchema),
        validate=Length(1, 64),
        metadata={"description": "Everyone who played"},
    )
    played = day()
    game = ReadBy(read_game_name, Name.schema)
    lowest_wins = fields.Boolean(metadata={"description": "For a game without rules here"})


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
) -> Json:
    def act(desk: ClubTransaction, match: Match) -> str:
        standing = editing.edit(desk, match_id, match, Edit(**wanted))
        if standing != match_id:
            tokens.carry_links(desk.connection, match_id, standing)
        return standing

    return _mend(caller, match_id, expect, dry_run, act)


@use_case(Role.REFEREE, MendingSchema)
def remove(
    caller: Caller, match_id: str, reason: Text, expect: int | None = None, dry_run: bool = False
) -> Json:
    def act(desk: ClubTransaction, match: Match) -> str:
        results.remove(desk, match_id, match, reason)
        return match_id

    return _mend(caller, match_id, expect, dry_run, act)


@use_case(Role.REFEREE, MendingSchema)
def bring_back(
    caller: Caller, match_id: str, reason: Text, expect: int | None = None, dry_run: bool = False
) -> Json:
    def act(desk: ClubTransaction, match: Match) -> str:
        with results.mending(desk, match_id, match, reason) as work:
            work.bring_back()
            if not work.events:
                raise Conflict(say("This match is not removed."))
        return match_id

    return _mend(caller, match_id, expect, dry_run, act)


def _mend(
    caller: Caller,
    match_id: str,
    expect: int | None,
    dry_run: bool,
    act: Callable[[ClubTransaction, Match], str],
) -> Json:
    """A dry run does the real thing and rolls it back, so it cannot differ from the real thing."""
    caller.tablelog.caught_up(caller.own_match(match_id).club_id)
    with suppress(_OnlyTried), caller.deciding() as desk:
        before = Report(matches.load(desk.connection, match_id))
        standing = act(desk, results.opened(desk, match_id, expect))
        after = Report(matches.load(desk.connection, standing))
        told = previews.compared(
            desk.connection, desk.club_id, (match_id, before), (standing, after)
        )
        told["days"] = [
            match_list.day_of(desk.connection, desk.book, *one)
            for one in ((match_id, before), (standing, after))
        ]
        if dry_run:
            raise _OnlyTried
    return told | {"id": None if dry_run else standing, "supersedes": standing != match_id}
