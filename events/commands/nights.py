"""A club night: ticking who is here, and seating those who are free."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from sqlalchemy import select

from events.club.game_list import options_for
from events.club.nights import Attended, Night, NightEnded, night_of, start_id
from events.club.reports import when_played
from events.club.state import ClubState
from events.commands import identities, matches, players, tables
from events.commands.club_writer import ClubTransaction
from events.commands.tournaments import plans
from events.messages import say
from events.refusals import Conflict
from events.stamps import new_id, now
from events.tournament.decisions import Planned


def tonight(book: ClubState) -> date:
    return night_of(when_played(book, None, now()))


def here_now(book: ClubState) -> set[str]:
    night = book.nights.get(tonight(book), Night())
    return set() if night.ended else set(map(book.person, night.here))


def tick(desk: ClubTransaction, arrived: Iterable[str], left: Iterable[str]) -> None:
    """Each is an id or a name. Only changes are recorded, so two phones can tick at once."""
    book, connection, club_id = desk.book, desk.connection, desk.club_id
    night = book.nights.get(day := tonight(book), Night())
    come = {book.person(players.known_or_new(connection, book, club_id, n).id) for n in arrived}
    gone = {book.person(players.meant(connection, book, club_id, name).id) for name in left}
    event = Attended(
        day=day,
        arrived=tuple(sorted(come - night.here)),
        left=tuple(sorted(id for id in night.here if book.person(id) in gone - come)),
    )
    if night.after(event) != night:
        desk.record(event)


def end(desk: ClubTransaction) -> date:
    if not desk.book.nights.get(day := tonight(desk.book), Night()).ended:
        desk.record(NightEnded(day=day))
    return day


def begin(
    desk: ClubTransaction, game: str, seating: Mapping[int, Sequence[str]], after: int
) -> list[str]:
    """Starts a match at every table, or at none. `after` is where the log stood at the draw."""
    book, everyone = desk.book, [id for table in seating.values() for id in table]
    people = {book.person(players.get(desk.connection, desk.club_id, id).id) for id in everyone}
    stored = tables.matches.c
    theirs = stored.id.in_(identities.matches_of(book, *people))
    since = select(stored.id).where(stored.club_id == desk.club_id, stored.position > after, theirs)
    if len(people) < len(everyone) or desk.connection.scalar(since):
        raise Conflict(say("Some of these players have been seated since. Draw the tables again."))
    plan = Planned(league="", game=game, options=options_for(book.games, game))
    names = players.told_apart(desk.connection, book, desk.club_id)
    starts = (
        plans.opening_for(plan, table, names, start_id(number, new_id()))
        for number, table in seating.items()
    )
    new = [matches.NewMatch(start, []) for start in starts]
    matches.write(desk.connection, desk.recorder, new)
    return [match.id for match in new]
