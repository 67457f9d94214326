"""Connecting phones, and the laptop's backups."""

from flask import Blueprint, render_template, request
from werkzeug import Response

from events.match.errors import Malformed
from events.messages import say
from service.application import club, laptop
from service.auth.visitors import caller
from service.context import tablelog
from service.http.bodies import LARGEST_BACKUP
from service.http.media import from_the_disk
from service.laptop import addresses
from service.pages.forms import go_to, offers, submitted
from service.pages.sign_in import signed_in

routes = Blueprint("laptop", __name__)


@routes.app_template_global()
def for_phones(url: str) -> str | None:
    return addresses.for_phones(url, tablelog().settings)


@routes.app_template_global()
def looks_after_the_laptop() -> bool:
    return laptop.looks_after_it(caller())


@routes.get("/connect")
@offers(laptop.let_phones_in)
def connect() -> str:
    settings = tablelog().settings
    return render_template(
        "connect.html",
        lets_phones_in=settings.listens_on == "0.0.0.0",
        choices=addresses.reachable_at(settings),
        on_the_laptop=_is_the_laptop(),
    )


@routes.post("/connect")
@offers(laptop.let_phones_in)
def choose() -> str:
    """The page then waits for the server to be back."""
    form = submitted()
    laptop.let_phones_in(caller(), wanted := "phones" in form, form.get("address"))
    return render_template("connecting.html", wanted=wanted, on_the_laptop=_is_the_laptop())


def _is_the_laptop() -> bool:
    return addresses.is_only_local(request.remote_addr or "")


@routes.get("/backups")
@offers(laptop.kept_backups)
def backups() -> str:
    kept, zone = laptop.kept_backups(caller()), club.zone(caller())
    return render_template("backups.html", backups=kept, zone=zone, data=tablelog().settings.data)


@routes.post("/backups")
@offers(laptop.back_up)
def back_up() -> Response:
    laptop.back_up(caller())
    return go_to(".backups")


@routes.get("/backups/<name>")
@offers(laptop.backup_called)
def download(name: str) -> Response:
    file = laptop.backup_called(caller(), name)
    return from_the_disk(file, as_attachment=True, download_name=f"tablelog-{name}")


@routes.post("/backups/<name>/delete")
@offers(laptop.delete_backup)
def delete(name: str) -> Response:
    laptop.delete_backup(caller(), name)
    return go_to(".backups")


@routes.post("/backups/restore")
@offers(laptop.restore)
def restore() -> Response:
    request.max_content_length = LARGEST_BACKUP
    if file := request.files.get("file"):
        own = laptop.restore(caller(), file.stream)
    elif name := submitted().get("name"):
        with laptop.backup_called(caller(), name).open("rb") as kept:
            own = laptop.restore(caller(), kept)
    else:
        raise Malformed(say("Send one file."))
    return signed_in(go_to(".backups", restored="yes"), own)
