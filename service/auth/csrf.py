"""Refuses a request that another site makes with the visitor's cookie."""

from hashlib import sha256
from hmac import compare_digest

from flask import g, request
from markupsafe import Markup

from events.refusals import NotAllowed
from service.auth.visitors import COOKIE

PLACE_OF_THE_TOKEN = Markup("<csrf>")
"""What a page that many share has for each one's token. Escaping keeps it out of users' text."""


def token_for_a_page() -> str:
    return PLACE_OF_THE_TOKEN if "shared_address" in g else csrf_token()


def csrf_token() -> str:
    """Derives a token from the cookie, which no other site can read."""
    return sha256(f"csrf {request.cookies.get(COOKIE, '')}".encode(errors="replace")).hexdigest()


def refuse_forgery() -> None:
    # A browser sends cookies by itself, also when another site makes the request.
    if request.method in ("GET", "HEAD", "OPTIONS") or request.headers.get("Authorization"):
        return
    site, origin = request.headers.get("Sec-Fetch-Site"), request.headers.get("Origin")
    # Browsers send Sec-Fetch-Site only over HTTPS, and a venue's Wi-Fi has none.
    foreign = site != "same-origin" if site else bool(origin) and _host_of(origin) != request.host
    if foreign:
        raise _not_from_a_page()
    if COOKIE in request.cookies:
        sent = request.headers.get("X-CSRF-Token") or request.form.get("csrf", "")
        if not compare_digest(sent.encode(errors="replace"), csrf_token().encode()):
            # Back can show a page from before the cookie changed. Its script then sends again.
            raise _not_from_a_page(csrf=csrf_token())


def _not_from_a_page(**details: str) -> NotAllowed:
    return NotAllowed(
        "This did not come from a current Tablelog page. Reload it, and try again.", details=details
    )


def _host_of(origin: str | None) -> str:
    return (origin or "").partition("://")[2]
