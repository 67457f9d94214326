"""A club's webhooks, and what was sent to each."""

import secrets
from base64 import b64encode
from contextlib import suppress
from datetime import datetime
from typing import Annotated, Any, NotRequired, TypedDict, cast
from urllib.parse import urlsplit

from marshmallow import Schema
from sqlalchemy import Connection, delete, func, insert, select, update

from events.club.roles import Role
from events.messages import about
from events.refusals import Conflict, Malformed, NotFound
from events.stamps import as_datetime, new_id
from events.store import log
from service.application.fields import ReadBy
from service.application.use_case import use_case
from service.auth.access import Caller
from worker.webhooks import courier, posting
from worker.webhooks.courier import MOST_LISTED, State
from worker.webhooks.notices import Notice, Topic
from worker.webhooks.schema import Pause, deliveries, webhooks

MOST_WEBHOOKS = 10
_LONGEST_URL = 2_000


def _read_url(raw: object) -> str:
    text = raw.strip() if isinstance(raw, str) else ""
    with suppress(ValueError):
        url = urlsplit(text)
        plain = text.isascii() and text.isprintable() and " " not in text and "@" not in url.netloc
        known = url.scheme in ("http", "https") and url.hostname and url.port != 0
        if plain and known and len(text) <= _LONGEST_URL:
            return text
    raise Malformed("Give an address such as https://example.org/hook, with no password.")


class NewWebhookSchema(Schema):
    url = ReadBy(_read_url, {"type": "string", "maxLength": _LONGEST_URL}, required=True)


class WebhookJson(TypedDict):
    id: str
    url: str
    waiting: Annotated[int, about("Deliveries in its queue")]
    paused: Annotated[Pause | None, about("Why it is sent nothing, if it is not")]
    secret: NotRequired[Annotated[str, about("Shown once, when it is made")]]


class DeliveryJson(TypedDict):
    id: Annotated[str, about("Its `webhook-id` header")]
    type: Topic
    position: int | None
    state: State
    attempts: int
    tried: datetime | None
    outcome: Annotated[str | None, about("A status, or why there was none")]


@use_case(Role.ORGANISER, NewWebhookSchema)
def add(caller: Caller, url: str) -> WebhookJson:
    """Adds a webhook, which is told of what happens from now on."""
    with suppress(OSError, UnicodeError):  # A laptop may be offline. Each delivery checks again.
        posting.addresses_of(url, caller.tablelog.settings.webhook_networks)
    if len(listing(caller)) >= MOST_WEBHOOKS:
        raise Conflict("A club has at most {most} webhooks. Remove one.", most=MOST_WEBHOOKS)
    secret = f"whsec_{b64encode(secrets.token_bytes(32)).decode()}"
    made = {"id": new_id(), "url": url, "secret": secret}
    with caller.writing() as connection:
        rest = {"club_id": caller.club_id, "position": log.head(connection, caller.club_id)}
        connection.execute(insert(webhooks), made | rest | {"not_before": 0, "held_until": 0})
    return WebhookJson(id=made["id"], url=url, secret=secret, waiting=0, paused=None)


@use_case(Role.ORGANISER)
def listing(caller: Caller) -> list[WebhookJson]:
    """Lists the club's webhooks."""
    waiting = select(func.count()).where(
        deliveries.c.webhook_id == webhooks.c.id, deliveries.c.state == str(State.WAITING)
    )
    query = select(*webhooks.c["id", "url", "paused"], waiting.scalar_subquery().label("waiting"))
    with caller.reading() as repo:
        own = query.where(webhooks.c.club_id == caller.club_id).order_by(webhooks.c.id)
        return [cast(WebhookJson, row._asdict()) for row in repo.connection.execute(own)]


@use_case(Role.ORGANISER)
def remove(caller: Caller, webhook_id: str) -> None:
    """Removes a webhook, with whatever waits for it."""
    with caller.writing() as connection:
        _lock(connection, caller, webhook_id)
        connection.execute(delete(deliveries).filter_by(webhook_id=webhook_id))
        connection.execute(delete(webhooks).filter_by(id=webhook_id))


@use_case(Role.ORGANISER)
def send_a_test(caller: Caller, webhook_id: str) -> None:
    """Queues a test message, and tries again at once whatever waits."""
    with caller.writing() as connection:
        if _lock(connection, caller, webhook_id).paused:
            raise Conflict("This webhook is paused. Resume it first.")
        untried = {"webhook_id": webhook_id, "state": str(State.WAITING), "type": str(Topic.TEST)}
        if not connection.execute(select(deliveries).filter_by(**untried)).first():
            courier.queue(connection, webhook_id, [Notice(0, Topic.TEST)])


@use_case(Role.ORGANISER)
def resume(caller: Caller, webhook_id: str) -> None:
    """Resumes a paused webhook, which is then told of all that it has missed."""
    with caller.writing() as connection:
        _lock(connection, caller, webhook_id)
        connection.execute(update(webhooks).filter_by(id=webhook_id).values(paused=None))


@use_case(Role.ORGANISER)
def sent_to(caller: Caller, webhook_id: str) -> list[DeliveryJson]:
    """Lists the next 100 deliveries that wait, and the latest 100 that were made."""
    if all(one["id"] != webhook_id for one in listing(caller)):
        raise _no_such_webhook()
    own, waits = select(deliveries).filter_by(webhook_id=webhook_id), str(State.WAITING)
    queries = (
        own.filter_by(state=waits).order_by(deliveries.c.position, deliveries.c.turn),
        own.where(deliveries.c.state != waits).order_by(deliveries.c.tried.desc()),
    )
    with caller.reading() as repo:
        rows = [
            row for query in queries for row in repo.connection.execute(query.limit(MOST_LISTED))
        ]
    return list(map(_delivery, rows))


def _delivery(row: Any) -> DeliveryJson:
    found = {key: getattr(row, key) for key in DeliveryJson.__annotations__}
    found |= {"tried": row.tried and as_datetime(row.tried), "position": row.position or None}
    return cast(DeliveryJson, found)


def _lock(connection: Connection, caller: Caller, webhook_id: str) -> Any:
    """Locks the webhook, and resets its retry delay."""
    own = update(webhooks).filter_by(id=webhook_id, club_id=caller.club_id)
    if not (webhook := connection.execute(own.values(not_before=0).returning(webhooks)).first()):
        raise _no_such_webhook()
    return webhook


def _no_such_webhook() -> NotFound:
    return NotFound("This club has no such webhook. Look it up in the list.")
