"""Getting to a dealt table with no account: lobbies, another round, and the demo's own table.

A seat's link is itself the secret, so each of these takes the caller whom `at_a_seat` gives.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from marshmallow import Schema, fields

from events.club.roles import Role, dealer_in
from events.commands.club import clubs, publishing
from events.commands.dealing import lobbies, opening, rows
from events.commands.dealing.rows import Guest, Plan
from events.commands.players import players
from events.commands.players.players import ClubPlayer
from events.dealing.state import Speed, Stage
from events.dealing.table import COUNTDOWN
from events.match.values import fold
from events.messages import Json
from events.refusals import Conflict, NotFound, Unavailable
from events.stamps import now
from events.store.repository import Repository
from events.store.transaction import ClubTransaction
from service.application.dealt.tables import GameSchema
from service.application.fields import NameField
from service.application.use_case import ANYONE, use_case
from service.auth import seats
from service.auth.access import Caller, people_with_phones
from service.auth.tokens import Holder, TokenKind

DEMO_TABLES_AT_ONCE, DEMO_TABLES_A_DAY = 20, 500
_DAY = 24 * 60 * 60_000


class GuestSchema(Schema):
    name = NameField(required=True)


class Namesakes(Exception):
    def __init__(self, choices: dict[str, str]) -> None:
        self.choices = choices


class BotSchema(GuestSchema):
    speed = fields.Enum(Speed, by_value=True, required=True)


@use_case(ANYONE)
def at_a_seat(caller: Caller, token: str) -> tuple[Caller, str]:
    """Finds whoever holds a seat's link, and their latest table."""
    seated = Caller.with_token(caller.tablelog, token)
    if not (seated.visitor and seated.visitor.kind is TokenKind.SEAT):
        raise NotFound("This link has been used, revoked or has expired. Ask for a new one.")
    with caller.reading() as repo:
        if not (tables := seats.tables_of(repo.connection, seated.holder.id)):
            raise rows.no_such_table()
    return seated, tables[0]


@use_case(Role.SCORER, GameSchema)
def open_lobby(caller: Caller, game: str, options: Json | None = None) -> str:
    """Returns the secret of the link that lets people join or watch."""
    with caller.deciding() as transaction:
        connection, club_id = transaction.connection, caller.club_id
        table_id = lobbies.open_lobby(connection, club_id, plan := Plan(game, options or {}))
        plan.invitation, _ = seats.issue(connection, club_id, caller.token_id, table_id)
        rows.change(connection, table_id, plan)
    return plan.invitation


@contextmanager
def _changing(seated: Caller, table_id: str) -> Iterator[tuple[ClubTransaction, Plan]]:
    with seated.deciding() as transaction, lobbies.changing(transaction, table_id) as plan:
        yield transaction, plan
    seated.tablelog.tables.announce(table_id)


@use_case(ANYONE, GuestSchema)
def sit(
    seated: Caller,
    table_id: str,
    token: str,
    name: str,
    namesake: str | None = None,
    browser: Caller | None = None,
) -> str:
    """Seats a guest, and returns their link's secret. Guests on one device share a link.

    `browser` is whoever the device is signed in as. Raises Namesakes where one must be picked.
    """
    with _changing(seated, table_id) as (transaction, plan):
        own, guest = seated.holder, Guest(name)
        member = browser and _member(transaction, browser)
        if member and fold(member.name) == fold(name):
            guest.name, guest.link = member.name, member.id
        else:
            guest.name, guest.link = _meant(transaction, name, namesake)
        guest.on_own_phone = bool(member and guest.link == member.id)
        if all(one.token != own.id for one in plan.guests):
            token, own = seats.pass_on(transaction.connection, own, table_id)
        guest.token = own.id
        lobbies.seat(transaction, plan, guest)
    return token


def _member(repo: Repository, browser: Caller) -> ClubPlayer | None:
    is_ours = browser.player_id and browser.club_id == repo.club_id
    return players.find(repo, browser.player_id or "") if is_ours else None


def _meant(repo: Repository, name: str, namesake: str | None) -> tuple[str, str | None]:
    try:
        known = players.called(repo, name)
    except Conflict as several:
        names = players.told_apart(repo)
        choices = {one["id"]: names[one["id"]] for one in several.details["candidates"]}
        if namesake not in choices:
            raise Namesakes(choices) from None
        return choices[namesake], namesake
    if not known:
        return name, None
    return known.name if fold(known.name) == fold(name) else name, repo.club.person(known.id)


@use_case(ANYONE)
def own_name(seated: Caller, browser: Caller) -> str | None:
    """Names the member whose own phone this is."""
    with seated.reading() as repo:
        return member.name if (member := _member(repo, browser)) else None


@use_case(ANYONE)
def still_to_come(seated: Caller, plan: Plan) -> list[str]:
    """Names the last game's players who have not joined its rematch."""
    if not plan.after:
        return []
    with seated.reading() as repo:
        before = repo.match(plan.after).roster.players
        bots = {one.name for one in rows.read(repo.connection, plan.after).plan.bots}
    here = bots | {one.name for one in plan.guests}
    return [player.label for player in before if player.label not in here]


@use_case(ANYONE, BotSchema)
def add_a_bot(seated: Caller, table_id: str, name: str, speed: Speed) -> None:
    with _changing(seated, table_id) as (transaction, plan):
        lobbies.seat(transaction, plan, Guest(name, speed))


@use_case(ANYONE, GuestSchema)
def remove(seated: Caller, table_id: str, name: str) -> None:
    with _changing(seated, table_id) as (_, plan):
        plan.guests = [one for one in plan.guests if one.name != name]


@use_case(ANYONE)
def begin(seated: Caller, table_id: str) -> None:
    """Begins the match once, however many tap at once."""
    with seated.tablelog.deciding(dealer_in(seated.club_id)) as transaction:
        if (row := rows.read(transaction.connection, table_id)).state:
            return
        phones = people_with_phones(transaction)
        deal = partial(opening.deal, transaction, table_id, row.plan, with_phones=phones)
        if row.plan.after or all(one.bot for one in row.plan.guests):
            deal(after_ms=COUNTDOWN)
        else:
            deal(stage=Stage.GATHERING)
        for index, guest in enumerate(row.plan.guests):
            if guest.token:
                seats.add(transaction.connection, guest.token, table_id, [index])
    seated.tablelog.tables.look(table_id)


@use_case(ANYONE)
def play_again(seated: Caller, table_id: str) -> None:
    """Takes this device's players to the next round's lobby. Nobody is seated unasked."""
    own, club_id = seated.holder, seated.club_id
    with seated.deciding() as transaction:
        row, club = rows.read(connection := transaction.connection, table_id), transaction.club
        if (
            row.due is not None
            or table_id in club.tournament_of
            or clubs.get(connection, club_id).demo
        ):
            raise Conflict("This table has no rematch. Start a new match from the front page.")
        if not (row.plan.next and rows.stands(connection, row.plan.next)):
            if not seats.players_of(connection, own.id, table_id):
                raise Conflict("Only one of the players can open the next round.")
            again = Plan(row.plan.game, row.plan.options, row.plan.bots, after=table_id)
            row.plan.next = lobbies.open_lobby(connection, club_id, again)
            again.invitation, _ = seats.pass_on(connection, own, row.plan.next)
            rows.change(connection, row.plan.next, again)
            rows.change(connection, table_id, row.plan)
        if seats.players_of(connection, own.id, next_id := row.plan.next) is None:
            seats.add(connection, own.id, next_id)
            if not rows.read(connection, next_id).state:
                _seat_again(transaction, own, table_id, next_id)
    for id in (table_id, next_id):
        seated.tablelog.tables.announce(id)


def _seat_again(transaction: ClubTransaction, own: Holder, table_id: str, next_id: str) -> None:
    sat, typed = transaction.match(table_id).roster.by_index, transaction.club.awaited
    with lobbies.changing(transaction, next_id) as plan:
        for index in seats.players_of(transaction.connection, own.id, table_id) or ():
            link = transaction.club.who_sat(table_id, index, sat[index].link)
            guest = Guest(sat[index].label, token=own.id, link=link, anonymous=not link)
            guest.on_own_phone = index not in typed.get(table_id, ())
            lobbies.seat(transaction, plan, guest)


@use_case(ANYONE)
def is_in_the_demo(seated: Caller) -> bool:
    with seated.reading() as repo:
        return clubs.get(repo.connection, seated.club_id).demo


@use_case(ANYONE)
def show_a_demo_match(seated: Caller, match_id: str) -> bool:
    """Publishes it, if it is the demo's. No visitor's words are in such a match."""
    if is_the_demos := is_in_the_demo(seated):
        with seated.tablelog.deciding(dealer_in(seated.club_id)) as transaction:
            publishing.publish_match(transaction, match_id, True)
    return is_the_demos


@use_case(ANYONE, GameSchema)
def try_the_demo(caller: Caller, names: Sequence[str], game: str) -> str:
    """Deals a short game against two bots. `names` are the visitor's and theirs, from no form."""
    with caller.reading() as repo:
        if not (club := clubs.first(repo.connection, demo=True)):
            raise NotFound("This server has no demo. Sign in to start a table.")
    visitor, slow, steady = names
    guests = [Guest(visitor, anonymous=True), Guest(slow, Speed.SLOW), Guest(steady, Speed.STEADY)]
    plan = Plan(game, dict(opening.dealer_of(game).short_game), guests)
    with caller.tablelog.deciding(dealer_in(club.id)) as transaction:
        connection = transaction.connection
        is_full = rows.count_live(connection, club.id) >= DEMO_TABLES_AT_ONCE
        if is_full or rows.count_since(connection, club.id, now() - _DAY) >= DEMO_TABLES_A_DAY:
            raise Unavailable("The demo's tables are all taken. Try again later.")
        id = opening.add_row(connection, club.id, plan, 0)
        opening.deal(transaction, id, plan, stage=Stage.GATHERING)
        token, _ = seats.issue(connection, club.id, None, id, [0])
    caller.tablelog.tables.look(id)
    return token
