"""Who is who: naming a player, merging two records, and moving a match between namesakes."""

from collections.abc import Iterable

from sqlalchemy import ColumnElement, Select, select, tuple_

from events.club.circuits import ending_of
from events.club.events import Merged, PlayerAdded, PlayerEdited, Relinked, Unmerged
from events.club.state import ClubState
from events.commands.leagues import seasons
from events.commands.players import players
from events.commands.players.players import ClubPlayer
from events.commands.tournaments import sealing
from events.refusals import Conflict, NotFound
from events.store import matches, schema
from events.store.repository import Repository
from events.store.schema import entrants
from events.store.transaction import ClubTransaction


def matches_of(club: ClubState, player_id: str = "", *others: str) -> Select[str]:
    """Makes a query for the ids of these people's matches, under any of their records."""
    records = set().union(*map(club.records_of, (player_id, *others)))
    seat = tuple_(entrants.c.match_id, entrants.c.player_index)
    theirs: ColumnElement[bool] = entrants.c.player_id.in_(records)
    if club.relinked:
        moved_here = [place for place, player in club.relinked.items() if player in records]
        theirs = (theirs & seat.not_in(club.relinked)) | seat.in_(moved_here)
    return select(entrants.c.match_id).where(theirs)


def played_in(repo: Repository, player_id: str, match_id: str) -> bool:
    theirs = matches_of(repo.club, player_id).where(entrants.c.match_id == match_id)
    return repo.connection.scalar(theirs) is not None


def add(transaction: ClubTransaction, name: str, aliases: Iterable[str] = ()) -> ClubPlayer:
    players.add(transaction, [player := players.newcomer(name, guest=False)])
    players.set_aliases(transaction.connection, player, aliases)
    transaction.record(PlayerAdded(player=player.id))
    return player


def edit(
    transaction: ClubTransaction, player_id: str, name: str | None, aliases: Iterable[str] | None
) -> None:
    """Changes what is not None. A former name joins the aliases, also those given here."""

    def names() -> tuple[ClubPlayer, dict[str, list[str]]]:
        player = players.get(transaction, player_id)
        return player, players.aliases_of(transaction.connection, [player_id])

    before = names()
    players.require_not_erased(transaction.club, player_id)
    if aliases is not None:
        players.set_aliases(transaction.connection, before[0], aliases)
    if name:
        players.rename(transaction, player_id, name)
    if names() != before:
        transaction.record(PlayerEdited(player=player_id))


def merge(transaction: ClubTransaction, player_id: str, into_id: str) -> None:
    club = transaction.club
    player, into = (players.get(transaction, id) for id in (player_id, into_id))
    if club.person(player.id) == club.person(into.id):
        if player.id not in club.merged:
            raise Conflict("These are already one player.")
        return
    if player.id in club.merged:
        raise Conflict("{name} is already merged. Undo that first.", name=player.name)
    if shared := _shared_match(transaction, player.id, into.id):
        raise Conflict(
            "{one} and {other} played in one match, so they are two people. "
            "If the wrong one was picked there, move that match first.",
            one=player.name,
            other=into.name,
            details={"match": shared},
        )
    for tournament in club.tournaments.values():
        if {club.person(player.id), club.person(into.id)} <= set(
            map(club.person, tournament.entry_of)
        ):
            raise Conflict("Both are entered in one tournament, so they are two people.")
    _record(transaction, Merged(player=player.id, into=into.id), player.id, into.id)


def _shared_match(repo: Repository, one: str, other: str) -> str | None:
    stored = schema.matches.c
    query = select(stored.id).where(
        stored.id.in_(matches_of(repo.club, one)),
        stored.id.in_(matches_of(repo.club, other)),
        matches.not_withdrawn(repo.club),
    )
    match_id: str | None = repo.connection.scalar(query.limit(1))
    return match_id


def unmerge(transaction: ClubTransaction, player_id: str) -> None:
    player = players.get(transaction, player_id)
    if player.id in transaction.club.merged:
        _record(transaction, Unmerged(player=player.id), player.id)


def _record(transaction: ClubTransaction, event: Merged | Unmerged, *player_ids: str) -> None:
    # A penalty follows the person, so who is who can move points in a sealed table.
    club = transaction.club
    records = {record for id in player_ids for record in club.records_of(id)}
    theirs = [t for t in club.tournaments.values() if t.seal and records & t.entry_of.keys()]
    before = [sealing.as_it_stands(transaction, tournament) for tournament in theirs]
    people = set(map(club.person, player_ids))
    endings = {id: ending_of(club, id) for id in club.ended}
    touched = [id for id, e in endings.items() if e and people <= e.places.keys()]
    transaction.record(event)
    seasons.require_unchanged(transaction, touched)
    for tournament, table in zip(theirs, before, strict=True):
        if sealing.as_it_stands(transaction, tournament) != table:
            name = club.leagues[tournament.id].settings.name
            raise Conflict(
                "This would change the sealed table of {name}. Reopen it first.", name=name
            )


def relink(transaction: ClubTransaction, match_id: str, index: int, player_id: str) -> None:
    club = transaction.club
    transaction.require_match(match_id)
    if match_id in club.tournament_of:
        raise Conflict("This match is in a tournament. Make a substitution there instead.")
    player = players.get(transaction, player_id)
    seats = transaction.connection.execute(select(entrants).where(entrants.c.match_id == match_id))
    people = {seat.player_index: club.who_sat(*seat) for seat in seats}
    if index not in people:
        raise NotFound("This match has no player at index {index}.", index=index)
    if people[index] == club.person(player.id):
        return
    if club.person(player.id) in people.values():
        raise Conflict("{name} already has a place in this match.", name=player.name)
    transaction.record(Relinked(match=match_id, index=index, player=player.id))
