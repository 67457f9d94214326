"""The event types of one game, as msgspec needs them."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache, reduce
from operator import or_
from typing import Any

from events.match.game import Game
from events.match.play import Gap, Result, Stop
from events.match.review import Dispute, Reveal, Ruling, Undo
from events.match.values import Word

Hook = Callable[[Any, Any], Any]
Maker = Callable[[Any], Any]


@cache
def any_event(game: Game) -> Any:
    play = reduce(or_, (game.start, *game.moves, Gap, Stop, Result))
    return play | Undo | Dispute[play] | Ruling[play] | Reveal  # type: ignore[valid-type]


class Values:
    """Makes the values inside events. Matches repeat few words, so each is made once."""

    def __init__(self, maker_of: Callable[[Any], Maker]) -> None:
        @cache
        def shared(kind: type) -> Maker:
            maker = maker_of(kind)
            return lru_cache(maxsize=4096)(maker) if issubclass(kind, Word) else maker

        self._shared = shared

    def hook(self, own: Mapping[type, Maker]) -> Hook:
        """Makes a msgspec `dec_hook`. `own` makes the values that belong to one match."""
        makers = dict(own)

        def hook(kind: type, raw: object) -> Any:
            try:
                maker = makers[kind]
            except KeyError:
                maker = makers[kind] = self._shared(kind)
            return maker(raw)

        return hook
