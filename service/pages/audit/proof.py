"""A record's seal, and checking a bundle or a match log."""

import re
from contextlib import suppress
from urllib.parse import parse_qsl

from flask import render_template, request
from werkzeug import Response

from events.club.deals import verdict_on
from events.ledger.notes import NotProved
from events.ledger.verify import claims_to_be_a_bundle
from events.messages import say
from events.refusals import Declined, Malformed
from service.application.audit import bundles, ledger
from service.application.leagues import standings
from service.application.matches import match_queries
from service.auth.visitors import caller
from service.pages.forms import Form, Pages, go_to, submitted
from service.pages.matches.match_view import MatchView
from service.web.bodies import LARGEST_IMPORT

routes = Pages("proof", __name__)

_KEPT = ("seal", "key", "receipt")


@routes.get("/matches/<match_id>/proof")
def of_a_match(match_id: str) -> str:
    match, seal = match_queries.replay(caller(), match_id), ledger.match_seal(caller(), match_id)
    title = ", ".join(map(str, match.roster.players))
    return render_template("audit/proof.html", title=title, seal=seal, kind="match", id=match_id)


@routes.get("/leagues/<league_id>/proof")
def of_a_league(league_id: str) -> str:
    title = standings.heading(caller(), league_id)["league"].name
    seal = ledger.league_seal(caller(), league_id)
    return render_template("audit/proof.html", title=title, seal=seal, kind="league", id=league_id)


@routes.before_app_request
def _from_a_printed_code() -> Response | None:
    """Leads a phone from a QR code that names the API's bundle to the page that checks it."""
    is_a_bundle = request.endpoint in ("ledger.match_bundle", "ledger.league_bundle")
    if is_a_bundle and "since" in request.args and "text/html" in request.accept_mimetypes.values():
        [(name, id)] = (request.view_args or {}).items()
        return go_to("proof.check_form", **{name.removesuffix("_id"): id})
    return None


@routes.get("/audit")
def check_form() -> str:
    return _page(request.args)


@routes.post("/audit")
def check() -> str:
    request.max_content_length = LARGEST_IMPORT
    form, file = submitted(), request.files.get("file")
    if not file and _is_here(form):
        is_a_match = "match" in form
        own = (bundles.of_a_match if is_a_match else bundles.of_a_league)(caller(), _named(form))
        return _verified(form, own.content, own.name)
    if not file:
        raise Malformed("Send one file.")
    if claims_to_be_a_bundle(data := file.read()):
        return _verified(form, data, file.filename)
    if b"{" not in data:
        raise Malformed(
            "This is neither a bundle nor a match log. "
            "A spreadsheet of results is imported on its league's page."
        )
    if any(field in form for field in _KEPT):
        why = say(
            "This is a match log, which holds no proof, so no seal can be checked against it. "
            "Choose the audit bundle, or clear the seal."
        )
        return _page(form, not_verified=why, name=file.filename)
    view = MatchView(match_queries.audit(caller(), data))
    frame, deal = view.frame(view.count), verdict_on(view.match)
    return _page(form, view=view, frame=frame, name=file.filename, deal=deal)


def _verified(form: Form, data: bytes, name: str | None) -> str:
    # The seal's field also takes all that the seal's QR code holds.
    scanned = dict(parse_qsl(re.sub("[?#]", "&", form.get("seal", ""))))
    seal = scanned.get("seal") or scanned.get("since") or form.get("seal")
    key, receipt = (form.get(field) or scanned.get(field) for field in ("key", "receipt"))
    try:
        account = ledger.check_a_bundle(caller(), data, seal, key, receipt)
    except NotProved as refusal:
        return _page(form, not_verified=refusal.why, name=name)
    return _page(form, account=account, name=name)


def _named(form: Form) -> str:
    return form.get("match") or form.get("league", "")


def _is_here(form: Form) -> bool:
    """Says whether the form names a record that this server has, and that the caller may read."""
    with suppress(Declined):
        readable = caller().readable_match if "match" in form else caller().readable_league
        return bool(_named(form) and readable(_named(form)))
    return False


def _page(kept: Form, **found: object) -> str:
    return render_template("audit/check.html", kept=kept, is_here=_is_here(kept), **found)
