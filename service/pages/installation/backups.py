"""The laptop's backups."""

from flask import render_template, request
from werkzeug import Response

from events.refusals import Malformed, NotAllowed
from service.application.club import club, webhooks
from service.application.installation import backups
from service.auth.visitors import after, caller
from service.context import tablelog
from service.laptop import addresses
from service.pages.access.sign_in import signed_in
from service.pages.forms import Pages, go_to
from service.web.bodies import LARGEST_BACKUP
from service.web.media import from_the_disk

routes = Pages("backup_pages", __name__)
routes.add_app_template_global(backups.described, "backup_described")


@routes.app_template_global()
def backups_are_failing() -> bool:
    return backups.are_failing(caller())


def _cannot_be_overheard() -> bool:
    # Anyone on the same Wi-Fi can copy a cookie that travels over plain HTTP.
    return request.is_secure or addresses.is_this_computer(request.remote_addr or "")


@after
def in_private(**_: str) -> None:
    if not _cannot_be_overheard():
        raise NotAllowed("Others on this network could listen in. Do this on the laptop itself.")


@routes.get("/backups", offers=backups.kept)
def listing() -> str:
    return render_template(
        "installation/backups.html",
        backups=backups.kept(caller()),
        in_private=_cannot_be_overheard(),
        missing=backups.files_missing(caller()),
        paused=[one for one in webhooks.listing(caller()) if one["paused"]],
        zone=club.zone(caller()),
        data=tablelog().settings.data,
    )


@routes.post("/backups", offers=backups.back_up)
def back_up() -> Response:
    backups.back_up(caller())
    return go_to(".listing")


@routes.post("/backups/download", offers=backups.of_this_moment)
@in_private
def download_everything() -> Response:
    return go_to(".download", name=backups.of_this_moment(caller()))


@routes.get("/backups/<name>", offers=backups.download)
@in_private
def download(name: str) -> Response:
    file, shown = backups.download(caller(), name), name.removeprefix("tablelog-")
    return from_the_disk(file, as_attachment=True, download_name=f"tablelog-{shown}")


@routes.post("/backups/<name>/delete", offers=backups.delete)
@in_private
def delete(name: str) -> Response:
    backups.delete(caller(), name)
    return go_to(".listing")


@routes.post("/backups/restore", offers=backups.take_in)
@in_private
def choose() -> Response:
    request.max_content_length = LARGEST_BACKUP
    if not (file := request.files.get("file")):
        raise Malformed("Send one file.")
    return go_to(".losses", name=backups.take_in(caller(), file.stream))


@routes.get("/backups/<name>/restore", offers=backups.losses)
@in_private
def losses(name: str) -> str:
    backup, lost = backups.called(caller(), name), backups.losses(caller(), name)
    return render_template(
        "installation/restore.html", backup=backup, losses=lost, zone=club.zone(caller())
    )


@routes.post("/backups/<name>/restore", offers=backups.restore)
@in_private
def restore(name: str) -> Response:
    is_carried_over, own = backups.restore(caller(), name)
    response = go_to(".listing", restored="yes" if is_carried_over else "alone")
    return signed_in(response, own) if own else response
