"""A club's players: their names, their records, merging and erasing."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, replace

from marshmallow import Schema, fields
from marshmallow.validate import Length
from sqlalchemy import Connection

from events.club.roles import Role
from events.commands import club_states, erasure, evidence, identities, leagues, nights, players
from events.commands.players import ClubPlayer
from events.messages import Json
from projections.queries import player_records
from service.application.fields import NameField
from service.application.use_case import use_case
from service.auth.access import Caller
from service.evidence.files import EvidenceFiles
from service.evidence.uploads import drop_uploads
from service.upkeep.backups import erased
from service.upkeep.backups.forgetting import drop_stray_files, records_of
from service.upkeep.erasing import erase_from_the_database, scrubber


class PlayerSchema(Schema):
    id = fields.String(dump_only=True)
    name = NameField(required=True)
    aliases = fields.List(NameField(), validate=Length(max=50))
    guest = fields.Boolean(
        dump_only=True, metadata={"description": "A match brought the name in. Renaming ends this"}
    )
    merged_into = fields.String(dump_only=True, allow_none=True)


class PlayerChangesSchema(PlayerSchema):
    name = NameField()


class MergeSchema(Schema):
    into = NameField(required=True, metadata={"description": "The id of the record that stays"})


@use_case(Role.VIEWER)
def listing(caller: Caller, containing: str, offset: int, limit: int) -> list[Json]:
    with caller.reading() as connection:
        found = players.page(connection, caller.club_id, containing, offset, limit)
        return _in_full(connection, caller.club_id, found)


@use_case(Role.VIEWER)
def names(caller: Caller) -> tuple[dict[str, str], dict[str, str]]:
    """Every player's name by their id, and the id into which each duplicate was merged."""
    with caller.reading() as connection:
        book = club_states.read(connection, caller.club_id)
        return players.told_apart(connection, book, caller.club_id), book.merged


@use_case(Role.SCORER, or_a_player=True)
def to_choose_from(caller: Caller) -> list[ClubPlayer]:
    """Each person once: the caller, then those who are here tonight, then the latest to play."""
    shown, merged = names(caller)
    with caller.reading() as connection:
        everyone = players.latest_first(connection, caller.club_id)
        book = club_states.read(connection, caller.club_id)
    here, gone = nights.here_now(book), {*merged, *book.erased}
    everyone.sort(key=lambda one: (one.id != caller.player_id, one.id not in here))
    return [replace(p, name=shown.get(p.id, p.name)) for p in everyone if p.id not in gone]


@use_case(Role.VIEWER)
def one(caller: Caller, player_id: str) -> Json:
    with caller.reading() as connection:
        found = players.get(connection, caller.club_id, player_id)
        return _in_full(connection, caller.club_id, [found])[0]


@use_case(Role.VIEWER)
def meant(caller: Caller, id_or_name: str) -> str:
    with caller.reading() as connection:
        book = club_states.read(connection, caller.club_id)
        return players.meant(connection, book, caller.club_id, id_or_name).id


@use_case(Role.VIEWER)
def record(caller: Caller, player_id: str, league: str | None = None, wait: bool = False) -> Json:
    if wait:
        caller.tablelog.caught_up(caller.club_id)
    with caller.reading() as connection:
        players.get(connection, caller.club_id, player_id)
        book = club_states.read(connection, caller.club_id)
        within = leagues.get(book, league) if league else None
        return player_records.record(connection, book, caller.club_id, player_id, within)


@use_case(Role.ORGANISER, PlayerSchema)
def add(caller: Caller, name: str, aliases: Sequence[str] = ()) -> str:
    with caller.deciding() as desk:
        return identities.add(desk, name, aliases).id


@use_case(Role.ORGANISER, PlayerChangesSchema)
def edit(
    caller: Caller, player_id: str, name: str | None = None, aliases: Sequence[str] | None = None
) -> None:
    with caller.deciding() as desk:
        identities.edit(desk, player_id, name, aliases)


@use_case(Role.ORGANISER, MergeSchema)
def merge(caller: Caller, player_id: str, into: str) -> None:
    with caller.deciding() as desk:
        identities.merge(desk, player_id, into)


@use_case(Role.ORGANISER)
def unmerge(caller: Caller, player_id: str) -> None:
    with caller.deciding() as desk:
        identities.unmerge(desk, player_id)


@use_case(Role.ORGANISER)
def texts_naming(caller: Caller, player_id: str) -> list[str]:
    """Other people's texts that an erasure would take too."""
    with caller.reading() as connection:
        book = club_states.read(connection, caller.club_id)
        return sorted(erasure.traces_of(connection, book, caller.club_id, player_id).mentioning)


@use_case(Role.ORGANISER)
def files_showing(caller: Caller, player_id: str) -> int:
    """How many videos and photos their matches have. An erasure deletes those."""
    with caller.reading() as connection:
        book = club_states.read(connection, caller.club_id)
        if not book.evidence:
            return 0
        traces = erasure.traces_of(connection, book, caller.club_id, player_id)
    return len(evidence.kept_files(book, traces.matches))


@use_case(Role.ORGANISER)
def erase(caller: Caller, player_id: str, keep: Collection[str] = ()) -> None:
    settings = caller.tablelog.settings
    with caller.reading() as connection:  # It may open old backups, so it holds no lock.
        records = records_of(settings, connection, caller.club_id, player_id)
    with caller.deciding() as desk:
        files = evidence.kept_files(desk.book)
        erase_from_the_database(desk, player_id, keep)
        sat_in = desk.connection.scalars(identities.matches_of(desk.book, player_id)).all()
        drop_uploads(settings, sat_in)
        EvidenceFiles(settings, desk.club_id).remove(files - evidence.kept_files(desk.book))
        drop_stray_files(settings, desk, records)
    erased.add(settings, records)
    scrubber(caller.tablelog).finish()


def _in_full(connection: Connection, club_id: str, found: Sequence[ClubPlayer]) -> list[Json]:
    merged = club_states.read(connection, club_id).merged
    aliases = players.aliases_of(connection, [player.id for player in found])
    return [asdict(p) | {"aliases": aliases[p.id], "merged_into": merged.get(p.id)} for p in found]
