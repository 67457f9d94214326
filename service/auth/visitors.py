"""The caller of the current request, by its bearer token or its cookie."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from flask import g, request

from service.auth.access import Caller, NeedsToken
from service.context import tablelog
from worker.changes import FOR_A_STRANGER

COOKIE = "tablelog"

View = TypeVar("View", bound=Callable[..., Any])


def caller() -> Caller:
    """Finds the caller. A bad token is always refused, and a stale cookie makes a stranger."""
    if "caller" not in g:
        g.caller = _bearer() if request.headers.get("Authorization") else _signed_in()
        FOR_A_STRANGER.set(g.caller.visitor is None)
    found: Caller = g.caller
    return found


def forget_the_stranger(_error: BaseException | None) -> None:
    # The thread may go on to other work, which has waiting places of its own.
    FOR_A_STRANGER.set(False)


def treat_as_a_stranger() -> None:
    g.caller = Caller(tablelog())


def _bearer() -> Caller:
    scheme, _, token = request.headers["Authorization"].partition(" ")
    if scheme.lower() != "bearer" or not (found := Caller.with_token(tablelog(), token)).visitor:
        raise NeedsToken
    return found


def _signed_in() -> Caller:
    token = request.cookies.get(COOKIE)
    return Caller.with_token(tablelog(), token) if token else Caller(tablelog())


def after(check: Callable[..., object]) -> Callable[[View], View]:
    """Runs a view only once `check`, given the route's variables, has not raised."""

    def guard(view: View) -> View:
        @wraps(view)
        def guarded(**variables: Any) -> Any:
            check(**variables)
            return view(**variables)

        return cast(View, guarded)

    return guard
