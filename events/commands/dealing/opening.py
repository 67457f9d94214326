"""Begins a dealt match: draws its seed, commits to it in the start, and seats the players."""

import secrets
from collections.abc import Collection
from typing import Any

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, insert

from events.club.events import Unwitnessed
from events.commands.club import catalogue
from events.commands.dealing import rows
from events.commands.dealing.rows import Guest, Plan
from events.commands.players import players
from events.dealing.dealer import Dealer
from events.dealing.state import DealerState, Sitter, Stage
from events.formats.logs import Log, start_of
from events.games import DEALERS, game_called
from events.match.deal import Seed
from events.match.play import Detail
from events.refusals import Conflict, Malformed
from events.stamps import new_id, now
from events.store.repository import Repository
from events.store.schema import dealt_tables
from events.store.transaction import ClubTransaction, NewMatch

MOST_LIVE = 300
"""Tables of one club that are waiting or playing."""


def dealer_of(game: str) -> type[Dealer[Any]]:
    if not (dealer := DEALERS.get(game_called(game))):
        known = [one.name for one in DEALERS]
        raise Malformed("Only these games can be dealt: {games}.", "game", games=known)
    return dealer


def start_for(plan: Plan) -> Log:
    """Raises Malformed unless the plan's guests can play with its options."""
    dealer_of(plan.game)
    listed = [
        {"name": one.name, "id": one.link, "anonymous": one.anonymous or bool(one.bot)}
        for one in plan.guests
    ]
    bots = any(one.bot for one in plan.guests)
    return start_of(listed, game=plan.game, options=plan.options, bots=bots)


def add_row(connection: Connection, club_id: str, plan: Plan, due: int) -> str:
    """Stores a table, which is a lobby until it is dealt."""
    row = {"id": (id := new_id()), "club_id": club_id, "created": now(), "version": 0, "due": due}
    connection.execute(insert(dealt_tables), row | {"plan": msgspec.json.encode(plan), "seed": b""})
    return id


def require_room(connection: Connection, club_id: str) -> None:
    if rows.count_live(connection, club_id) >= MOST_LIVE:
        raise Conflict("The club has {limit} tables open. Wait for one to end.", limit=MOST_LIVE)


def deal(
    transaction: ClubTransaction,
    table_id: str,
    plan: Plan,
    pace: float = 1,
    after_ms: int = 0,
    stage: Stage = Stage.PLAYING,
    with_phones: Collection[str] = (),
) -> None:
    """Turns a lobby into a match, whose clock starts `after_ms` from now or when all are ready.

    If someone typed the name of one of the people `with_phones`, the match awaits their word.
    """
    players.link(transaction, (sent := start_for(plan)).roster.players)
    sitters = [Sitter(one.bot, came=bool(one.token)) for one in plan.guests]
    state = DealerState(sitters, now() + after_ms, pace, stage=stage)
    typed = [p for p, one in zip(sent.roster.players, plan.guests, strict=True) if _is_typed(one)]
    if pace == 0 and all(one.bot for one in plan.guests):
        state.pace, state.at_once = 1, True
    # The row outlives the match, and must keep no name that an erasure would miss.
    options = {k: v for k, v in plan.options.items() if k not in sent.game.seating_options}
    plan = replace(plan, options=options, guests=[], bots=[one for one in plan.guests if one.bot])
    transaction.begin(_committed(transaction, table_id, plan, sent, state))
    club = transaction.club
    if awaited := tuple(p.index for p in typed if p.link and club.person(p.link) in with_phones):
        transaction.record(Unwitnessed(match=table_id, awaits=awaited))


def _is_typed(guest: Guest) -> bool:
    """Says whether anyone with the table's code could have sat down under this name."""
    return bool(guest.token) and not guest.on_own_phone


def gather(repo: Repository, sent: Log) -> NewMatch:
    """Makes a table that waits for its players, who are linked already. The caller begins it."""
    plan = Plan(str(sent.start.game))
    state = DealerState([Sitter() for _ in sent.roster.players], now(), stage=Stage.GATHERING)
    return _committed(repo, add_row(repo.connection, repo.club_id, plan, now()), plan, sent, state)


def _committed(repo: Repository, id: str, plan: Plan, sent: Log, state: DealerState) -> NewMatch:
    seed, wanted = Seed(secrets.token_bytes(32)), sent.game.catalogue
    faces = catalogue.listing(repo.connection, repo.club_id, wanted).values() if wanted else ()
    plan = replace(plan, cards=list(dealer_of(plan.game).cards_from(sent.start, list(faces))))
    stored = {"seed": bytes(seed), "state": msgspec.json.encode(state), "due": state.origin}
    rows.change(repo.connection, id, plan, **stored)
    start = replace(sent.start, deal=seed.commitment, detail=Detail.MOVES)
    return NewMatch(sent.with_start(start), id)
