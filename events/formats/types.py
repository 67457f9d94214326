"""The event types of one game, as msgspec needs them."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache, reduce
from operator import or_
from typing import Any

from events.match.game import Game
from events.match.play import Result, Stop
from events.match.review import Dispute, Ruling, Undo
from events.match.values import Word

Hook = Callable[[Any, Any], Any]


@cache
def any_event(game: Game) -> Any:
    play = reduce(or_, (game.start, *game.moves, Stop, Result))
    return play | Undo | Dispute[play] | Ruling[play]  # type: ignore[valid-type]


class Values:
    """Makes the values inside events. Matches repeat few words, so those are made once."""

    def __init__(self, make: Hook) -> None:
        self._make = make
        self._make_word = lru_cache(maxsize=8192)(make)

    def hook(self, own: Mapping[type, Callable[[Any], Any]]) -> Hook:
        """A msgspec `dec_hook`. `own` makes the values that belong to one match."""
        make, make_word = self._make, self._make_word

        def hook(kind: type, raw: Any) -> Any:
            if kind in own:
                return own[kind](raw)
            if type(raw) is str and issubclass(kind, Word):
                return make_word(kind, raw)
            return make(kind, raw)

        return hook
