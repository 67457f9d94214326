"""Begins a dealt match: draws its seed, commits to it in the start, and seats the players."""

import secrets
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, insert

from events.club.roles import Recorder, Role
from events.commands import catalogue, club_states, matches, players
from events.commands.dealing import rows
from events.commands.dealing.rows import Guest, Plan, dealt_tables
from events.dealing.dealer import Dealer
from events.dealing.state import DealerState, Sitter, Stage
from events.formats.lines import MalformedLog
from events.formats.logs import Log, read_lines
from events.games import DEALERS, game_called
from events.match.deal import Seed
from events.match.errors import Malformed
from events.match.play import AGAINST_BOTS, Detail
from events.messages import say
from events.refusals import Conflict
from events.stamps import new_id, now
from events.store import log

MOST_LIVE = 300
"""Tables of one club that are waiting or playing."""


def dealer_in(club_id: str) -> Recorder:
    """It needs a referee's role to annul a match that everyone has left."""
    return Recorder("dealer", club_id, Role.REFEREE)


def dealer_of(game: str) -> type[Dealer[Any]]:
    if not (dealer := DEALERS.get(game_called(game))):
        known = [one.name for one in DEALERS]
        raise Malformed(say("Only these games can be dealt: {games}.", games=known), "game")
    return dealer


def start_of(plan: Plan, guests: Sequence[Guest]) -> Log:
    """Raises Malformed unless these players can play with these options."""
    dealer_of(plan.game)
    listed = [
        {"name": one.name, "id": one.link, "anonymous": one.anonymous or bool(one.bot)}
        for one in guests
    ]
    id = AGAINST_BOTS + new_id() if any(one.bot for one in guests) else None
    start = {"type": "start", "id": id, "game": plan.game, "options": plan.options}
    try:
        return read_lines([(1, msgspec.json.encode(start | {"players": listed}))])
    except MalformedLog as refusal:
        raise refusal.errors[0].error from None


def add_row(connection: Connection, club_id: str, plan: Plan, due: int) -> str:
    """A lobby, until it is dealt."""
    row = {"id": (id := new_id()), "club_id": club_id, "created": now(), "version": 0, "due": due}
    connection.execute(insert(dealt_tables), row | {"plan": msgspec.json.encode(plan), "seed": b""})
    return id


def require_room(connection: Connection, club_id: str) -> None:
    log.lock(connection, club_id)
    if rows.count_live(connection, club_id) >= MOST_LIVE:
        raise Conflict(
            say("The club has {limit} tables open. Wait for one to end.", limit=MOST_LIVE)
        )


def deal(
    connection: Connection,
    recorder: Recorder,
    table_id: str,
    plan: Plan,
    pace: float = 1,
    after_ms: int = 0,
) -> None:
    """Turns a lobby into a match, whose clock starts `after_ms` from now. Lock the club first."""
    sent, book = start_of(plan, plan.guests), club_states.read(connection, recorder.club_id)
    players.link(connection, book, recorder.club_id, sent.roster.players)
    state = DealerState([Sitter(one.bot) for one in plan.guests], now() + after_ms, pace)
    if pace == 0 and all(one.bot for one in plan.guests):
        state.pace, state.at_once = 1, True
    # The row outlives the match, and must keep no name that an erasure would miss.
    options = {k: v for k, v in plan.options.items() if k not in sent.game.seating_options}
    plan = replace(plan, options=options, guests=[], bots=[one for one in plan.guests if one.bot])
    matches.write(
        connection, recorder, [_committed(connection, recorder, table_id, plan, sent, state)]
    )


def gather(connection: Connection, recorder: Recorder, sent: Log) -> matches.NewMatch:
    """A table that waits for its players, who are linked already. The caller stores the match."""
    plan = Plan(str(sent.start.game))
    state = DealerState([Sitter() for _ in sent.roster.players], now(), stage=Stage.GATHERING)
    table_id = add_row(connection, recorder.club_id, plan, now())
    return _committed(connection, recorder, table_id, plan, sent, state)


def _committed(
    connection: Connection,
    recorder: Recorder,
    table_id: str,
    plan: Plan,
    sent: Log,
    state: DealerState,
) -> matches.NewMatch:
    seed, wanted = Seed(secrets.token_bytes(32)), sent.game.catalogue
    faces = catalogue.listing(connection, recorder.club_id, wanted).values() if wanted else ()
    plan = replace(plan, cards=list(dealer_of(plan.game).cards_from(sent.start, list(faces))))
    stored = {"seed": bytes(seed), "state": msgspec.json.encode(state), "due": state.origin}
    rows.change(connection, table_id, plan, **stored)
    start = replace(sent.start, deal=seed.commitment, detail=Detail.MOVES)
    return matches.NewMatch(Log(sent.game, sent.roster, [start], sent.lines), [], table_id)
