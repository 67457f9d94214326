"""What a use case is: a function that first asks whether its caller may."""

import inspect
from collections.abc import Callable
from functools import update_wrapper
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from marshmallow import Schema

from events.club.roles import Role
from service.auth.access import Caller

P = ParamSpec("P")
R = TypeVar("R")

Readable = Callable[[Caller, str], object]
"""Raises unless the caller may read the match, league or club with this id."""

ANYONE = None
"""The use case shows each caller only what is theirs to see, or its input is itself the secret."""

_SUBJECTS = ("match_id", "league_id", "club_id")


class UseCase(Generic[P, R]):
    def __init__(
        self,
        run: Callable[Concatenate[Caller, P], R],
        who: Role | Readable | None,
        takes: type[Schema] | None,
        or_a_player: bool = False,
        or_a_seat: bool = False,
    ) -> None:
        update_wrapper(self, run)
        self._run = run
        self.who = who
        self.takes = takes
        """Reads the keyword arguments from what a person or a program sent."""
        self._or_a_player, self._or_a_seat = or_a_player, or_a_seat
        first = [*inspect.signature(run).parameters, ""][1]
        self._subject = first if first in _SUBJECTS else ""
        if callable(who) and not self._subject:
            raise TypeError(f"{run.__name__} must take one of {_SUBJECTS} after the caller")

    def admit(self, caller: Caller, /, **ids: Any) -> None:
        """Checks access before an adapter parses, so that a stranger learns nothing from a 422."""
        if self._or_a_player and caller.player_id:
            return
        if self._or_a_seat and caller.has_a_seat_at(ids.get("match_id")):
            return
        if isinstance(self.who, Role):
            caller.require(self.who, ids.get("match_id") if self._subject == "match_id" else None)
        elif self.who:
            self.who(caller, ids[self._subject])

    def __call__(self, caller: Caller, /, *args: P.args, **kwargs: P.kwargs) -> R:
        self.admit(caller, **{self._subject: args[0] if args else kwargs.get(self._subject)})
        return self._run(caller, *args, **kwargs)


def use_case(
    who: Role | Readable | None,
    takes: type[Schema] | None = None,
    or_a_player: bool = False,
    or_a_seat: bool = False,
) -> Callable[[Callable[Concatenate[Caller, P], R]], UseCase[P, R]]:
    """Declares a use case, whose match, league or club comes straight after the caller.

    `or_a_player` also admits a phone that is linked to a player, whatever its role.
    `or_a_seat` also admits the link of a seat at that dealt match.
    """
    return lambda run: UseCase(run, who, takes, or_a_player, or_a_seat)
