"""Holds each stranger's request to a pace, and each address to a budget of the work it causes."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from flask import Flask, Response, g, request

from events.effort import GOVERNOR
from service.auth.throttle import Allowance
from service.web.pacing import FREE_SECONDS, Pace, Work

SENDER_LEFT = "tablelog.sender_left"
"""The server puts an event under this key if, and only if, the request is a stranger's."""

SECONDS_AT_ONCE, SECONDS_A_SECOND = 20, 0.25
_BYTES_A_SECOND = 50 * 2**20
"""Sending so much takes about a second of a processor, in the server's own threads."""


def register(app: Flask, has_limits: bool) -> None:
    pace = app.extensions[__name__] = Pace()
    budget = Allowance(SECONDS_A_SECOND, SECONDS_AT_ONCE) if has_limits else None
    app.before_request(partial(_begin, pace, budget))
    app.after_request(partial(_charge, budget))
    app.teardown_request(_finish)


def pace_of(app: Flask) -> Pace:
    pace: Pace = app.extensions[__name__]
    return pace


def _payer() -> str:
    # A whole venue may have one address, so a costly route does not shut them out of the rest.
    return f"{request.remote_addr} {request.endpoint}"


def _begin(pace: Pace, budget: Allowance | None) -> None:
    # A stranger's other requests write, and must not be held up or stopped half-way.
    only_reads = request.method in ("GET", "HEAD") or request.endpoint == "proof.check"
    if only_reads and (sender_left := request.environ.get(SENDER_LEFT)):
        if budget:
            budget.require(_payer(), 0)
        g.work = Work(pace, sender_left)
        GOVERNOR.set(g.work.pause)


def _charge(budget: Allowance | None, response: Response) -> Response:
    if budget and "work" in g:
        size = 0 if response.direct_passthrough else response.content_length or 0
        budget.spend(_payer(), max(g.work.used + size / _BYTES_A_SECOND - FREE_SECONDS, 0))
    return response


def _finish(_error: BaseException | None) -> None:
    if work := g.pop("work", None):
        work.finish()


@contextmanager
def for_a_crowd() -> Iterator[None]:
    """Runs work that many are waiting for at full speed. It is charged all the same."""
    before = GOVERNOR.set(None)
    try:
        yield
    finally:
        GOVERNOR.reset(before)
        if "work" in g:
            g.work.excuse()
