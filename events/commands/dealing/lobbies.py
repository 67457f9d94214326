"""A table before its match begins, while people and bots take their seats."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from events.commands.dealing import opening, rows
from events.commands.dealing.rows import Guest, Plan
from events.commands.players import players
from events.games import game_called
from events.match.roster import distinct_labels
from events.match.values import fold
from events.refusals import Conflict
from events.stamps import now
from events.store.repository import Repository
from events.store.transaction import ClubTransaction

WAITS_MS = 2 * 60 * 60_000


def open_lobby(connection: Connection, club_id: str, plan: Plan) -> str:
    opening.dealer_of(plan.game)
    opening.require_room(connection, club_id)
    return opening.add_row(connection, club_id, plan, now() + WAITS_MS)


@contextmanager
def changing(transaction: ClubTransaction, table_id: str) -> Iterator[Plan]:
    if (row := rows.read(transaction.connection, table_id)).state:
        raise Conflict("This match has begun. You can watch it, and join the next.")
    yield row.plan
    rows.change(transaction.connection, table_id, row.plan)


def seat(repo: Repository, plan: Plan, guest: Guest) -> None:
    if len(plan.guests) + 1 not in range(game_called(plan.game).players.stop):
        raise Conflict("Every seat is taken. Remove someone first, or watch.")
    if guest.bot:
        guest.name = distinct_labels([*(one.name for one in plan.guests), guest.name])[-1]
    else:
        _require_a_seat_of_their_own(repo, plan, guest)
    plan.guests.append(guest)


def unseat(transaction: ClubTransaction, is_meant: Callable[[Guest], bool]) -> None:
    """Takes someone out of every lobby of the club. The others keep their seats."""
    for table_id in rows.lobbies_of(transaction.connection, transaction.club_id):
        with changing(transaction, table_id) as plan:
            plan.guests = [guest for guest in plan.guests if not is_meant(guest)]


def _require_a_seat_of_their_own(repo: Repository, plan: Plan, guest: Guest) -> None:
    most = opening.dealer_of(plan.game).on_one_screen
    if sum(one.token == guest.token for one in plan.guests) >= most:
        raise Conflict("No more can play this game on one device. Use another phone.")
    known = guest.link or getattr(players.called(repo, guest.name), "id", None)
    guest.link = known
    if any(
        fold(one.name) == fold(guest.name) or (known and one.link == known) for one in plan.guests
    ):
        raise Conflict(
            "{name} already has a seat. Remove it, or use another name.", name=guest.name
        )
