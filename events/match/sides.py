"""Players who play as one side, and so share a place and a score."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

from msgspec.structs import replace

from events.match.play import Event, Result, Start
from events.match.review import Dispute, Remedy, Ruling
from events.match.roster import Player
from events.messages import say
from events.refusals import Malformed

T = TypeVar("T")


class Speakers:
    """Lets each side's first member speak for it, so that sides are ranked as players are."""

    def __init__(self, sides: Sequence[Sequence[Player]]) -> None:
        self.all = [side[0] for side in sides]
        self._of = {player: side[0] for side in sides for player in side}

    def of(self, player: Player) -> Player:
        return self._of.get(player, player)

    def in_a_result(self, result: Result) -> Result:
        places = self._places(result.places)
        scores = {self.of(player): score for player, score in result.scores.items()}
        unplaced = dict.fromkeys(map(self.of, result.unplaced)).keys() - places.keys()
        return replace(result, places=places, scores=scores, unplaced=list(unplaced))

    def in_remedies(self, remedies: Sequence[Remedy]) -> Iterator[Remedy]:
        for one in remedies:
            adjust, forfeit = (who and self.of(who) for who in (one.adjust, one.forfeit))
            places = one.places and self._places(one.places)
            yield replace(one, adjust=adjust, forfeit=forfeit, places=places)

    def _places(self, places: Mapping[Player, int]) -> dict[Player, int]:
        # Partners can differ only in a result from before a ruling changed the sides.
        worst_first = sorted(places.items(), key=lambda line: -line[1])
        return {self.of(player): place for player, place in worst_first}


def require_whole_sides(start: Start, event: Event) -> None:
    """Refuses a result that parts partners, also inside a dispute or a ruling."""
    changes = event.changes if isinstance(event, Dispute | Ruling) else ()
    plays = [event, *(change.play for change in changes)]
    start = next((play for play in reversed(plays) if isinstance(play, Start)), start)
    for result in (play for play in plays if isinstance(play, Result)):
        if result.lost and not start.takes_sides:
            raise Malformed("In this game someone always wins. Give the places.", "lost")
        _require_shared(start, {**dict.fromkeys(result.unplaced), **result.places}, "places")
        _require_shared(start, result.scores, "scores")
    remedies = event.remedies if isinstance(event, Ruling) else ()
    for side in start.given_sides:
        if len({remedy.adjust for remedy in remedies}.intersection(side)) > 1:
            why = say(
                "{players} share one score. Adjust it for only one of them.", players=list(side)
            )
            raise Malformed(why, "remedies")
    for remedy in remedies:
        _require_shared(start, remedy.places or {}, "places")


def _require_shared(start: Start, values: Mapping[Player, T], field: str) -> None:
    for side in start.given_sides:
        if len({values[player] for player in side if player in values}) > 1:
            why = say(
                "{players} are one side, so they share a place and a score. "
                "Give them the same, or give it for only one of them.",
                players=list(side),
            )
            raise Malformed(why, field)
