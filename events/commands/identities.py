"""Who is who: naming a player, merging two records, and moving a match between namesakes."""

from collections.abc import Iterable

from sqlalchemy import ColumnElement, Connection, Select, select, tuple_

from events.club.circuits import ending_of
from events.club.events import Merged, PlayerAdded, PlayerEdited, Relinked, Unmerged
from events.club.state import ClubState
from events.commands import matches, players, seasons, tables
from events.commands.club_writer import ClubTransaction
from events.commands.players import ClubPlayer
from events.commands.tables import entrants
from events.commands.tournaments import sealing
from events.messages import say
from events.refusals import Conflict, NotFound


def matches_of(book: ClubState, player_id: str = "", *others: str) -> Select[str]:
    """A query for the ids of these people's matches, under any of their records."""
    records = set().union(*map(book.records_of, (player_id, *others)))
    seat = tuple_(entrants.c.match_id, entrants.c.player_index)
    theirs: ColumnElement[bool] = entrants.c.player_id.in_(records)
    if book.relinked:
        moved_here = [place for place, player in book.relinked.items() if player in records]
        theirs = (theirs & seat.not_in(book.relinked)) | seat.in_(moved_here)
    return select(entrants.c.match_id).where(theirs)


def played_in(connection: Connection, book: ClubState, player_id: str, match_id: str) -> bool:
    theirs = matches_of(book, player_id).where(entrants.c.match_id == match_id)
    return connection.scalar(theirs) is not None


def add(desk: ClubTransaction, name: str, aliases: Iterable[str] = ()) -> ClubPlayer:
    players.add(desk.connection, desk.club_id, [player := players.newcomer(name, guest=False)])
    players.set_aliases(desk.connection, player, aliases)
    desk.record(PlayerAdded(player=player.id))
    return player


def edit(
    desk: ClubTransaction, player_id: str, name: str | None, aliases: Iterable[str] | None
) -> None:
    """None leaves that part as it is. A former name joins the aliases, also those given here."""

    def names() -> tuple[ClubPlayer, dict[str, list[str]]]:
        player = players.get(desk.connection, desk.club_id, player_id)
        return player, players.aliases_of(desk.connection, [player_id])

    before = names()
    if desk.book.person(player_id) in desk.book.erased:
        raise Conflict(say("That player was erased. Add a new player instead."))
    if aliases is not None:
        players.set_aliases(desk.connection, before[0], aliases)
    if name:
        players.rename(desk.connection, desk.club_id, player_id, name)
    if names() != before:
        desk.record(PlayerEdited(player=player_id))


def merge(desk: ClubTransaction, player_id: str, into_id: str) -> None:
    book = desk.book
    player, into = (players.get(desk.connection, desk.club_id, id) for id in (player_id, into_id))
    if book.person(player.id) == book.person(into.id):
        if player.id not in book.merged:
            raise Conflict(say("These are already one player."))
        return
    if player.id in book.merged:
        raise Conflict(say("{name} is already merged. Undo that first.", name=player.name))
    if shared := _shared_match(desk.connection, book, player.id, into.id):
        raise Conflict(
            say(
                "{one} and {other} played in one match, so they are two people. "
                "If the wrong one was picked there, move that match first.",
                one=player.name,
                other=into.name,
            ),
            match=shared,
        )
    for tournament in book.tournaments.values():
        if {book.person(player.id), book.person(into.id)} <= set(
            map(book.person, tournament.entry_of)
        ):
            raise Conflict(say("Both are entered in one tournament, so they are two people."))
    _record(desk, Merged(player=player.id, into=into.id), player.id, into.id)


def _shared_match(connection: Connection, book: ClubState, one: str, other: str) -> str | None:
    stored = tables.matches.c
    query = select(stored.id).where(
        stored.id.in_(matches_of(book, one)),
        stored.id.in_(matches_of(book, other)),
        matches.not_withdrawn(book),
    )
    match_id: str | None = connection.scalar(query.limit(1))
    return match_id


def unmerge(desk: ClubTransaction, player_id: str) -> None:
    player = players.get(desk.connection, desk.club_id, player_id)
    if player.id in desk.book.merged:
        _record(desk, Unmerged(player=player.id), player.id)


def _record(desk: ClubTransaction, event: Merged | Unmerged, *player_ids: str) -> None:
    """A penalty follows the person, so who is who can move points in a sealed table."""
    book = desk.book
    records = {record for id in player_ids for record in book.records_of(id)}
    theirs = [t for t in book.tournaments.values() if t.seal and records & t.entry_of.keys()]
    before = [sealing.as_it_stands(desk, tournament) for tournament in theirs]
    people = set(map(book.person, player_ids))
    endings = {id: ending_of(book, id) for id in book.ended}
    touched = [id for id, e in endings.items() if e and people <= e.places.keys()]
    desk.record(event)
    seasons.require_unchanged(desk, touched)
    for tournament, table in zip(theirs, before, strict=True):
        if sealing.as_it_stands(desk, tournament) != table:
            name = book.leagues[tournament.id].settings.name
            raise Conflict(
                say("This would change the sealed table of {name}. Reopen it first.", name=name)
            )


def relink(desk: ClubTransaction, match_id: str, index: int, player_id: str) -> None:
    book = desk.book
    matches.require(desk.connection, desk.club_id, match_id)
    if match_id in book.tournament_of:
        raise Conflict(say("This match is in a tournament. Make a substitution there instead."))
    player = players.get(desk.connection, desk.club_id, player_id)
    seats = desk.connection.execute(select(entrants).where(entrants.c.match_id == match_id))
    people = {seat.player_index: book.who_sat(*seat) for seat in seats}
    if index not in people:
        raise NotFound(say("This match has no player at index {index}.", index=index))
    if people[index] == book.person(player.id):
        return
    if book.person(player.id) in people.values():
        raise Conflict(say("{name} already has a place in this match.", name=player.name))
    desk.record(Relinked(match=match_id, index=index, player=player.id))
