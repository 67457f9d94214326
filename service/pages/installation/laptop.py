"""Connecting phones to the laptop."""

from flask import render_template, request

from service.application.installation import laptop
from service.auth.visitors import caller
from service.context import tablelog
from service.laptop import addresses
from service.pages.forms import Pages, submitted

routes = Pages("laptop", __name__)


@routes.app_template_global()
def for_phones(url: str) -> str | None:
    return addresses.for_phones(url, tablelog().settings)


@routes.app_template_global()
def looks_after_the_laptop() -> bool:
    return laptop.looks_after_it(caller())


@routes.get("/connect", offers=laptop.let_phones_in)
def connect() -> str:
    settings = tablelog().settings
    return render_template(
        "installation/connect.html",
        lets_phones_in=settings.listens_on == "0.0.0.0",
        choices=addresses.reachable_at(settings),
        on_the_laptop=_is_the_laptop(),
    )


@routes.post("/connect", offers=laptop.let_phones_in)
def choose() -> str:
    # The page then waits for the server to be back.
    form = submitted()
    laptop.let_phones_in(caller(), wanted := "phones" in form, form.get("address"))
    return render_template(
        "installation/connecting.html", wanted=wanted, on_the_laptop=_is_the_laptop()
    )


def _is_the_laptop() -> bool:
    return addresses.is_only_local(request.remote_addr or "")
