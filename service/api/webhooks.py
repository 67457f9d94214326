"""Webhooks, in the Standard Webhooks format."""

from typing import Any

from marshmallow import Schema, fields

from service.api.blueprint import Blueprint
from service.api.schemas import list_of
from service.application import webhooks
from service.application.fields import one_of
from service.auth.visitors import caller
from worker.webhooks.courier import State
from worker.webhooks.notices import Topic
from worker.webhooks.tables import Pause

routes = Blueprint("webhooks", "Telling other programs of results, disputes and rulings")


class WebhookSchema(Schema):
    id = fields.String(required=True)
    url = fields.String(required=True)
    waiting = fields.Integer(required=True, metadata={"description": "Deliveries in its queue"})
    paused = fields.String(
        allow_none=True,
        metadata={"description": f"Why it is sent nothing, if it is not: {' or '.join(Pause)}"},
    )
    secret = fields.String(metadata={"description": "Shown once, when it is made"})


class WebhooksSchema(Schema):
    webhooks = list_of(WebhookSchema)


class DeliverySchema(Schema):
    id = fields.String(required=True, metadata={"description": "Its `webhook-id` header"})
    type = one_of(Topic, required=True)
    position = fields.Integer(required=True, allow_none=True)
    state = one_of(State, required=True)
    attempts = fields.Integer(required=True)
    tried = fields.AwareDateTime(required=True, allow_none=True)
    outcome = fields.String(
        required=True, allow_none=True, metadata={"description": "A status, or why there was none"}
    )


class DeliveriesSchema(Schema):
    deliveries = list_of(DeliverySchema)


@routes.route("/webhooks")
@routes.offers(webhooks.listing)
@routes.response(200, WebhooksSchema)
def list_webhooks() -> dict[str, Any]:
    """List webhooks"""
    return {"webhooks": webhooks.listing(caller())}


@routes.route("/webhooks", methods=["POST"])
@routes.offers(webhooks.add)
@routes.response(201, WebhookSchema)
def add_webhook(url: str) -> dict[str, Any]:
    """Add a webhook, which is told of what happens from now on"""
    return webhooks.add(caller(), url)


@routes.route("/webhooks/<webhook_id>", methods=["DELETE"])
@routes.offers(webhooks.remove)
@routes.response(204)
def remove_webhook(webhook_id: str) -> None:
    """Remove a webhook, with whatever waits for it"""
    webhooks.remove(caller(), webhook_id)


@routes.route("/webhooks/<webhook_id>/test", methods=["POST"])
@routes.offers(webhooks.send_a_test)
@routes.response(204)
def try_webhook(webhook_id: str) -> None:
    """Queue a test message, and try again at once whatever waits"""
    webhooks.send_a_test(caller(), webhook_id)


@routes.route("/webhooks/<webhook_id>/resume", methods=["POST"])
@routes.offers(webhooks.resume)
@routes.response(204)
def resume_webhook(webhook_id: str) -> None:
    """Resume a paused webhook, which is then told of all that it has missed"""
    webhooks.resume(caller(), webhook_id)


@routes.route("/webhooks/<webhook_id>/deliveries")
@routes.offers(webhooks.sent_to)
@routes.response(200, DeliveriesSchema)
def list_deliveries(webhook_id: str) -> dict[str, Any]:
    """List the next 100 deliveries that wait, and the latest 100 that were made"""
    return {"deliveries": webhooks.sent_to(caller(), webhook_id)}
