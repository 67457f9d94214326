"""A club night: ticking who is here, and seating those who are free."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from msgspec.structs import replace
from sqlalchemy import select

from events.club.game_list import options_for
from events.club.nights import Attended, Night, NightEnded, night_of
from events.club.reports import when_played
from events.club.state import ClubState
from events.commands.players import identities, players
from events.commands.tournaments import plans
from events.formats.logs import Log
from events.games import require_sides_allowed
from events.games.other import sides_from
from events.refusals import Conflict
from events.stamps import now
from events.store import schema
from events.store.transaction import ClubTransaction, NewMatch
from events.tournament.decisions import Planned


def tonight(club: ClubState) -> date:
    return night_of(when_played(club, None, now()))


def here_now(club: ClubState) -> set[str]:
    night = club.nights.get(tonight(club), Night())
    return set() if night.ended else people_at(club, night)


def people_at(club: ClubState, night: Night) -> set[str]:
    return set(map(club.person, night.here)) - club.erased


def tick(transaction: ClubTransaction, arrived: Iterable[str], left: Iterable[str]) -> None:
    """Ticks people by id or name. Only changes are recorded, so two phones can tick at once."""
    club = transaction.club
    night = club.nights.get(day := tonight(club), Night())
    come = {club.person(players.known_or_new(transaction, n).id) for n in arrived}
    players.require_not_erased(club, *come)
    gone = {club.person(players.meant(transaction, name).id) for name in left}
    event = Attended(
        day=day,
        arrived=tuple(sorted(come - night.here)),
        left=tuple(sorted(id for id in night.here if club.person(id) in gone - come)),
    )
    if night.after(event) != night:
        transaction.record(event)


def end(transaction: ClubTransaction) -> date:
    if not transaction.club.nights.get(day := tonight(transaction.club), Night()).ended:
        transaction.record(NightEnded(day=day))
    return day


def begin(
    transaction: ClubTransaction,
    game: str,
    seating: Mapping[int, Sequence[str]],
    after: int,
    sides: Mapping[str, int],
) -> list[str]:
    """Starts a match at every table, or at none. `after` is where the log stood at the draw."""
    club, everyone = transaction.club, [id for table in seating.values() for id in table]
    people = {club.person(players.get(transaction, id).id) for id in everyone}
    players.require_not_erased(club, *people)
    stored = schema.matches.c
    theirs = stored.id.in_(identities.matches_of(club, *people))
    since = select(stored.id).where(
        stored.club_id == transaction.club_id, stored.position > after, theirs
    )
    if len(people) < len(everyone) or transaction.connection.scalar(since):
        raise Conflict("Some of these players have been seated since. Draw the tables again.")
    plan = Planned(league="", game=game, options=options_for(club.games, game))
    names = players.told_apart(transaction)
    starts = {number: plans.opening_for(plan, table, names) for number, table in seating.items()}
    return transaction.begin(
        *(NewMatch(_in_sides(one, sides), night_table=n) for n, one in starts.items())
    )


def _in_sides(log: Log, numbers: Mapping[str, int]) -> Log:
    sides = sides_from({player: numbers.get(player.link or "") for player in log.start.seated})
    if not sides:
        return log
    require_sides_allowed(log.start.game, "sides")
    return log.with_start(replace(log.start, sides=sides))
