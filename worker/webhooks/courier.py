"""Queues each receiver's notices from the log, and sends them in order."""

from collections.abc import Sequence
from enum import StrEnum
from http import HTTPStatus
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Connection, delete, exists, insert, or_, select, update

from events.stamps import new_id, now
from events.store.database import Database
from events.store.repository import Repository
from events.store.schema import clubs
from worker.webhooks import posting
from worker.webhooks.notices import Notice, Topic, message, notices_in
from worker.webhooks.schema import Pause, deliveries, webhooks

RETRY_SECONDS: Sequence[float] = (5, 30, 120, 600, 1_800, 3_600)
"""The waits after each failure. The last repeats, and nothing is ever dropped."""

MOST_LISTED = 100
_STRETCH, _MOST_A_TURN = 2_000, 20
_HELD = 6_000 * posting.SECONDS
"""In milliseconds. It outlasts trying three addresses and waiting for the answer."""


class State(StrEnum):
    WAITING = "waiting"
    DELIVERED = "delivered"
    FAILED = "failed"
    """Only a test, which is tried once."""


def queue(connection: Connection, webhook_id: str, notices: Sequence[Notice]) -> None:
    common = {"webhook_id": webhook_id, "state": str(State.WAITING), "attempts": 0}
    for turn, (position, topic) in enumerate(notices, now()):
        own = {"id": f"msg_{new_id()}", "type": str(topic), "position": position, "turn": turn}
        connection.execute(insert(deliveries), common | own)


def tell_of_a_restore(connection: Connection, club_id: str, kept: int) -> None:
    """Tells receivers that the log is as it was up to the position `kept`, and what follows."""
    for webhook in connection.execute(select(webhooks).filter_by(club_id=club_id)).all():
        own = delete(deliveries).filter_by(webhook_id=webhook.id, state=str(State.WAITING))
        connection.execute(own.where(deliveries.c.position > kept))
        _note(connection, webhook.id, position=min(webhook.position, kept), held_until=0)
        queue(connection, webhook.id, [Notice(kept, Topic.RESTORED)])


class Courier:
    def __init__(self, database: Database, allowed: posting.Networks) -> None:
        self._database, self._allowed = database, allowed

    def due(self) -> Sequence[str]:
        waiting = exists().where(
            deliveries.c.webhook_id == webhooks.c.id, deliveries.c.state == str(State.WAITING)
        )
        has_work = or_(waiting, webhooks.c.position < clubs.c.head)
        query = select(webhooks.c.id).join(clubs).where(has_work, *_is_free())
        with self._database.reading() as connection:
            return connection.scalars(query).all()

    def serve(self, webhook_id: str) -> None:
        """Takes one turn. The receiver is held meanwhile, so that two workers keep one order."""
        hold = update(webhooks).where(webhooks.c.id == webhook_id, *_is_free())
        with self._database.writing() as connection:
            held = hold.values(held_until=now() + _HELD).returning(webhooks)
            if not (webhook := connection.execute(held).first()):
                return
        self._read_on(webhook)
        for _ in range(_MOST_A_TURN):
            if (wait := self._send_the_next(webhook)) is not None:
                break
        with self._database.writing() as connection:
            _note(connection, webhook_id, held_until=0, not_before=now() + int(1000 * (wait or 0)))
            _forget_old_deliveries(connection, webhook_id)

    def _read_on(self, webhook: Any) -> None:
        with self._database.reading() as connection:
            repo = Repository(connection, webhook.club_id)
            entries = repo.entries(webhook.position, _STRETCH)
            notices = notices_in(repo, entries)
        # A restore lets go of every receiver, so that nothing is queued from the log it replaced.
        move = update(webhooks).filter_by(id=webhook.id, held_until=webhook.held_until)
        with self._database.writing() as connection:
            if connection.execute(move.values(position=webhook.position + len(entries))).rowcount:
                queue(connection, webhook.id, notices)

    def _send_the_next(self, webhook: Any) -> float | None:
        """Sends one notice, and returns how long to wait, or None if another may follow at once."""
        own = select(deliveries).filter_by(webhook_id=webhook.id, state=str(State.WAITING))
        with self._database.reading() as connection:
            query = own.order_by(deliveries.c.position, deliveries.c.turn).limit(1)
            if not (one := connection.execute(query).first()):
                return 0
            notice = Notice(one.position, Topic(one.type))
            body = msgspec.json.encode(
                message(Repository(connection, webhook.club_id), notice, one.turn)
            )
        outcome, asked = posting.post(webhook.url, webhook.secret, one.id, body, self._allowed)
        state = State.FAILED if notice.topic is Topic.TEST else State.WAITING
        state = State.DELIVERED if outcome in range(200, 300) else state
        noted = {"state": str(state), "attempts": one.attempts + 1, "outcome": str(outcome)}
        row = {key.name: getattr(one, key.name) for key in deliveries.primary_key}
        with self._database.writing() as connection:
            connection.execute(update(deliveries).filter_by(**row).values(noted | {"tried": now()}))
            _note(connection, webhook.id, held_until=now() + _HELD)
            if outcome == HTTPStatus.GONE:
                _note(connection, webhook.id, paused=str(Pause.GONE))
                return 0
        if state is State.WAITING:
            return max(asked, RETRY_SECONDS[min(one.attempts, len(RETRY_SECONDS) - 1)])
        return None


def _is_free() -> tuple[ColumnElement[bool], ...]:
    own = webhooks.c
    return own.paused.is_(None), own.not_before <= now(), own.held_until <= now()


def _note(connection: Connection, webhook_id: str, **columns: object) -> None:
    connection.execute(update(webhooks).filter_by(id=webhook_id).values(columns))


def _forget_old_deliveries(connection: Connection, webhook_id: str) -> None:
    done = (deliveries.c.webhook_id == webhook_id, deliveries.c.state != str(State.WAITING))
    latest = select(deliveries.c.tried).where(*done).order_by(deliveries.c.tried.desc())
    oldest_kept = latest.offset(MOST_LISTED).limit(1).scalar_subquery().correlate(None)
    connection.execute(delete(deliveries).where(*done, deliveries.c.tried < oldest_kept))
