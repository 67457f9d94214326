"""A club's webhooks, and their deliveries."""

from flask import render_template
from werkzeug import Response

from service.application.club import club, webhooks
from service.auth.visitors import caller
from service.pages.forms import Pages, given, go_to, perform, submitted

routes = Pages("webhook_pages", __name__)


@routes.get("/webhooks", offers=webhooks.listing)
def listing() -> str:
    every = [(one, webhooks.sent_to(caller(), one["id"])) for one in webhooks.listing(caller())]
    return render_template("club/webhooks.html", webhooks=every, zone=club.zone(caller()))


@routes.post("/webhooks", offers=webhooks.add)
def add() -> str:
    secret = perform(webhooks.add, **given(submitted(), "url"))["secret"]
    return render_template("access/link.html", link=secret, kind="webhook")


@routes.post("/webhooks/<webhook_id>/test", offers=webhooks.send_a_test)
def send_a_test(webhook_id: str) -> Response:
    webhooks.send_a_test(caller(), webhook_id)
    return go_to(".listing")


@routes.post("/webhooks/<webhook_id>/resume", offers=webhooks.resume)
def resume(webhook_id: str) -> Response:
    webhooks.resume(caller(), webhook_id)
    return go_to(".listing")


@routes.post("/webhooks/<webhook_id>/remove", offers=webhooks.remove)
def remove(webhook_id: str) -> Response:
    webhooks.remove(caller(), webhook_id)
    return go_to(".listing")
