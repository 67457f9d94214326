"""A club's players: their names, their records, merging and erasing."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Annotated, TypedDict

from marshmallow import Schema, fields
from marshmallow.validate import Length

from events.club.roles import Role
from events.commands.club import nights
from events.commands.leagues import leagues
from events.commands.matches import evidence
from events.commands.players import erasure, identities, players
from events.commands.players.players import ClubPlayer
from events.messages import about
from events.store.repository import Repository
from projections.queries import player_records
from projections.queries.player_records import RecordJson
from service.application.fields import NameField
from service.application.use_case import use_case
from service.auth.access import Caller
from service.evidence.files import EvidenceFiles
from service.evidence.uploads import drop_uploads
from service.upkeep.backups import erased
from service.upkeep.backups.forgetting import drop_stray_files, records_of
from service.upkeep.erasing import erase_from_the_database


class PlayerJson(TypedDict):
    id: str
    name: str
    aliases: list[str]
    guest: Annotated[bool, about("A match brought the name in. Renaming ends this")]
    merged_into: str | None


class PlayerSchema(Schema):
    name = NameField(required=True)
    aliases = fields.List(NameField(), validate=Length(max=50))


class PlayerChangesSchema(PlayerSchema):
    name = NameField()


class MergeSchema(Schema):
    into = NameField("The id of the record that stays", required=True)


@use_case(Role.VIEWER)
def listing(caller: Caller, containing: str, offset: int, limit: int) -> list[PlayerJson]:
    with caller.reading() as repo:
        found = players.page(repo, containing, offset, limit)
        return _in_full(repo, found)


@use_case(Role.VIEWER)
def names(caller: Caller) -> tuple[dict[str, str], dict[str, str]]:
    """Gives every player's name by their id, and the id into which each duplicate was merged."""
    with caller.reading() as repo:
        club = repo.club
        return players.told_apart(repo), club.merged


@use_case(Role.SCORER, or_a_player=True)
def to_choose_from(caller: Caller) -> list[ClubPlayer]:
    """Lists each person once: the caller, those who are here tonight, and the latest to play."""
    shown, merged = names(caller)
    with caller.reading() as repo:
        everyone = players.latest_first(repo)
        club = repo.club
    here, gone = nights.here_now(club), {*merged, *club.erased}
    everyone.sort(key=lambda one: (one.id != caller.player_id, one.id not in here))
    return [replace(p, name=shown.get(p.id, p.name)) for p in everyone if p.id not in gone]


@use_case(Role.VIEWER)
def one(caller: Caller, player_id: str) -> PlayerJson:
    """Reads a player."""
    with caller.reading() as repo:
        found = players.get(repo, player_id)
        return _in_full(repo, [found])[0]


@use_case(Role.VIEWER)
def meant(caller: Caller, id_or_name: str) -> str:
    with caller.reading() as repo:
        return players.meant(repo, id_or_name).id


@use_case(Role.VIEWER)
def record(
    caller: Caller, player_id: str, league: str | None = None, wait: bool = False
) -> RecordJson:
    """Reads a player's wins, head to head, duels and fouls, income and bonuses."""
    if wait:
        caller.tablelog.caught_up(caller.club_id)
    with caller.reading() as repo:
        players.get(repo, player_id)
        club = repo.club
        within = leagues.get(club, league) if league else None
        return player_records.record(repo, player_id, within)


@use_case(Role.ORGANISER, PlayerSchema)
def add(caller: Caller, name: str, aliases: Sequence[str] = ()) -> str:
    """Adds a player, who may share a name with another."""
    with caller.deciding() as transaction:
        return identities.add(transaction, name, aliases).id


@use_case(Role.ORGANISER, PlayerChangesSchema)
def edit(
    caller: Caller, player_id: str, name: str | None = None, aliases: Sequence[str] | None = None
) -> None:
    """Renames a player, or sets the aliases.

    A former name is kept as an alias. Their matches keep the labels that they began with.
    """
    with caller.deciding() as transaction:
        identities.edit(transaction, player_id, name, aliases)


@use_case(Role.ORGANISER, MergeSchema)
def merge(caller: Caller, player_id: str, into: str) -> None:
    """Merges a duplicate into the record that stays."""
    with caller.deciding() as transaction:
        identities.merge(transaction, player_id, into)


@use_case(Role.ORGANISER)
def unmerge(caller: Caller, player_id: str) -> None:
    """Undoes a merge."""
    with caller.deciding() as transaction:
        identities.unmerge(transaction, player_id)
        # A record that was erased as part of another is now an erased player of its own.
        nameless = erasure.nameless(transaction.connection, transaction.club_id)
        if player_id in nameless - transaction.club.erased:
            erase_from_the_database(transaction, player_id)


@use_case(Role.ORGANISER)
def texts_naming(caller: Caller, player_id: str) -> list[str]:
    """Lists other people's texts that an erasure would take too."""
    with caller.reading() as repo:
        return sorted(erasure.traces_of(repo, player_id).mentioning)


@use_case(Role.ORGANISER)
def files_showing(caller: Caller, player_id: str) -> int:
    """Counts the videos and photos of their matches, which an erasure deletes."""
    with caller.reading() as repo:
        club = repo.club
        if not club.evidence:
            return 0
        traces = erasure.traces_of(repo, player_id)
    return len(evidence.kept_files(club, traces.matches))


@use_case(Role.ORGANISER)
def erase(caller: Caller, player_id: str, keep: Collection[str] = ()) -> None:
    """Erases a player's name, aliases and texts, for good. Their results stay, without a name."""
    settings = caller.tablelog.settings
    with caller.reading() as repo:  # It may open old backups, so it holds no lock.
        records = records_of(settings, repo, player_id)
    with caller.deciding() as transaction:
        files = evidence.kept_files(transaction.club)
        erase_from_the_database(transaction, player_id, keep)
        sat_in = transaction.connection.scalars(
            identities.matches_of(transaction.club, player_id)
        ).all()
        drop_uploads(settings, sat_in)
        EvidenceFiles(settings, transaction.club_id).remove(
            files - evidence.kept_files(transaction.club)
        )
        drop_stray_files(settings, transaction, records)
    erased.add(settings, records)
    caller.tablelog.tasks.scrubber.finish()


def _in_full(repo: Repository, found: Sequence[ClubPlayer]) -> list[PlayerJson]:
    aliases, into = players.aliases_of(repo.connection, [p.id for p in found]), repo.club.merged.get
    return [
        PlayerJson(
            id=p.id, name=p.name, aliases=aliases[p.id], guest=p.guest, merged_into=into(p.id)
        )
        for p in found
    ]
