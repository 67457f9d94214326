"""Pages that many watch. Each is rendered once for each change, and pushed or answered with 304."""

import re
from collections.abc import Callable, Hashable
from functools import partial, wraps
from typing import Any

from flask import Flask, Response, current_app, g, request, url_for

from service.auth.access import Caller
from service.auth.csrf import csrf_token
from service.auth.tokens import Holder
from service.auth.visitors import View, after, caller, treat_as_a_stranger
from service.context import tablelog
from service.live import page_feed
from service.live.copies import Copies, Copy
from service.live.page_feed import Renew
from service.web.language import region

_ARGUMENTS = {
    "form": "provisional|official",
    "date": r"\d{4}-\d\d-\d\d",
    "stage": "final|qualifying",
    "all": "yes",
}
"""A watched page may read only these from its query, or two readers would share a wrong copy."""

Page = Callable[..., str]


def register(app: Flask) -> None:
    app.extensions[__name__] = Copies()


def watched(
    revision: Callable[[Caller, str], Hashable],
) -> Callable[[Page], Callable[..., Response]]:
    """Marks a league's page, which may depend on the reader's role and language, and no more."""

    def decorate(page: Page) -> Callable[..., Response]:
        @wraps(page)
        def view(league_id: str, **more: Any) -> Response:
            copies = current_app.extensions[__name__]
            club_id = caller().readable_league(league_id).club_id
            key, render = _key(club_id), partial(page, league_id, **more)
            if not _is_asked_for_plainly():
                return Response(render())

            def latest() -> Copy:
                g.shared_address = _address()
                try:
                    found: Copy = copies.latest(key, partial(revision, caller(), league_id), render)
                    return found
                finally:
                    del g.shared_address

            # Those who run the day must see their own decision at once.
            runs_it = caller().is_an_official(club_id)
            copy = (None if runs_it else copies.for_a_crowd(key)) or latest()
            if request.accept_mimetypes.best != "text/event-stream":
                return _answer(copy)
            return _encoded(
                page_feed.follow(caller(), league_id, key, copy, _again(latest), _takes_gzip())
            )

        return view

    return decorate


def _is_asked_for_plainly() -> bool:
    """Keeps each spelling of one page's address from being kept and pushed by itself."""
    given = ((request.args.get(name), form) for name, form in _ARGUMENTS.items())
    return all(re.fullmatch(form, value) for value, form in given if value)


def _address() -> str:
    known: dict[str, Any] = {name: request.args.get(name) for name in _ARGUMENTS}
    return url_for(request.endpoint or "", **(request.view_args or {}), **known)


def _key(club_id: str) -> str:
    who = caller().visitor
    audience = who and (who.role, who.kind, who.club_id == club_id, bool(request.authorization))
    return f"{request.host_url} {_address()} {region()} {audience}"


def _again(latest: Callable[[], Copy]) -> Renew:
    """Renders in another thread, as if the holder made this request again."""
    context, environ, wired = current_app.request_context, dict(request.environ), tablelog()

    def renew(holder: Holder | None) -> Copy:
        with context(dict(environ)):
            g.caller, g.pushing = Caller(wired, holder), True
            return latest()

    return renew


def _takes_gzip() -> bool:
    return bool(request.accept_encodings["gzip"])


def _answer(copy: Copy) -> Response:
    token = csrf_token()
    etag = f"{copy.digest}-{token[:12]}"
    if request.if_none_match.contains_weak(etag):
        response = Response(status=304)
    else:
        response = _encoded(Response(copy.gzipped(token) if _takes_gzip() else copy.body(token)))
    response.set_etag(etag, weak=True)
    response.vary.update(("Accept", "Accept-Encoding", "Accept-Language", "Cookie"))
    return response


def _encoded(response: Response) -> Response:
    if _takes_gzip():
        response.content_encoding = "gzip"
    return response


def embedded(view: View) -> View:
    """Marks a page that other sites may frame. It shows everyone only what a stranger may see."""

    def as_a_stranger(**_: object) -> None:
        treat_as_a_stranger()
        g.embedded = True

    return after(as_a_stranger)(view)
