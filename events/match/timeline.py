"""A match step by step, as it was recorded or as it was ruled."""

from collections.abc import Iterator, Sequence

from events.match.effective import EffectiveLog
from events.match.match import Match
from events.match.ranking import Line
from events.match.replay import Replay
from events.match.review import Remedy
from events.match.rules import Impossible


class Timeline:
    def __init__(self, match: Match, ruled: bool) -> None:
        # As recorded, undos apply and rulings do not.
        self._match = match
        self.log = match.log if ruled else EffectiveLog(match.events, heed_rulings=False)

    def at(self, number: int) -> tuple[Replay, list[Line]]:
        """Gives the table and the scoreboard after that event and its insertions."""
        replay = Replay.run(self._match.game, self._match.roster, self.log.in_order(number))
        return replay, replay.scoreboard(self._remedies(number))

    def scores(self, every: int = 1) -> Iterator[tuple[int, list[Line]]]:
        """Gives the scoreboard after the first event, the last, and every so many between."""
        replay, _ = self.at(0)
        last = len(self._match.events)
        for number in range(1, last + 1):
            try:
                for own_number, event in self.log.placed_at(number)[number == 1 :]:
                    replay.play(own_number, event)
            except Impossible:
                return
            if number in (1, last) or number % every == 0:
                yield number, replay.scoreboard(self._remedies(number))

    def _remedies(self, number: int) -> Sequence[Remedy]:
        rulings = self.log.rulings
        return [remedy for n in rulings if n <= number for remedy in rulings[n].remedies]
