"""A table before its match begins, while people and bots take their seats."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from events.commands import club_states, players
from events.commands.dealing import opening, rows
from events.commands.dealing.rows import Guest, Plan
from events.games import game_called
from events.match.roster import distinct_labels
from events.match.values import fold
from events.messages import say
from events.refusals import Conflict
from events.stamps import now
from events.store import log

WAITS_MS = 2 * 60 * 60_000


def open_lobby(connection: Connection, club_id: str, plan: Plan) -> str:
    opening.dealer_of(plan.game)
    opening.require_room(connection, club_id)
    return opening.add_row(connection, club_id, plan, now() + WAITS_MS)


def waiting(connection: Connection, club_id: str, table_id: str) -> Plan:
    """It locks the club, so the answer stays true until commit."""
    log.lock(connection, club_id)
    if (row := rows.read(connection, table_id)).state:
        raise Conflict(say("This match has begun. You can watch it, and join the next."))
    return row.plan


@contextmanager
def changing(connection: Connection, club_id: str, table_id: str) -> Iterator[Plan]:
    yield (plan := waiting(connection, club_id, table_id))
    rows.change(connection, table_id, plan)


def seat(connection: Connection, club_id: str, plan: Plan, guest: Guest) -> None:
    if len(plan.guests) + 1 not in range(game_called(plan.game).players.stop):
        raise Conflict(say("Every seat is taken. Remove someone first, or watch."))
    if guest.bot:
        guest.name = distinct_labels([*(one.name for one in plan.guests), guest.name])[-1]
    else:
        _require_a_seat_of_their_own(connection, club_id, plan, guest)
    plan.guests.append(guest)


def unseat(connection: Connection, club_id: str, is_meant: Callable[[Guest], bool]) -> None:
    """From every lobby of the club. The others keep their seats."""
    for table_id in rows.lobbies_of(connection, club_id):
        with changing(connection, club_id, table_id) as plan:
            plan.guests = [guest for guest in plan.guests if not is_meant(guest)]


def _require_a_seat_of_their_own(
    connection: Connection, club_id: str, plan: Plan, guest: Guest
) -> None:
    most = opening.dealer_of(plan.game).on_one_screen
    if sum(one.token == guest.token for one in plan.guests) >= most:
        raise Conflict(say("No more can play this game on one device. Use another phone."))
    book = club_states.read(connection, club_id)
    known = guest.link or getattr(players.called(connection, book, club_id, guest.name), "id", None)
    guest.link = known
    if any(
        fold(one.name) == fold(guest.name) or (known and one.link == known) for one in plan.guests
    ):
        why = say("{name} already has a seat. Remove it, or use another name.", name=guest.name)
        raise Conflict(why)
