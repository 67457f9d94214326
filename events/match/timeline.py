"""A match step by step, as it was recorded or as it was ruled."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from events.effort import paced
from events.match.effective import EffectiveLog
from events.match.game import Table
from events.match.match import Match
from events.match.play import Play
from events.match.ranking import Line
from events.match.replay import Replay
from events.match.review import Remedy, Ruling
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


def scoreboard_under(match: Match, rulings: Mapping[int, Ruling[Play]]) -> list[Line]:
    """Gives the scoreboard as it would be if these were the only rulings."""
    log = EffectiveLog(match.events, heed_rulings=False)
    for number, ruling in rulings.items():
        log.apply(number, ruling.changes)
    remedies = [remedy for ruling in rulings.values() for remedy in ruling.remedies]
    return Replay.run(match.game, match.roster, log.in_order()).scoreboard(remedies)


def with_their_tables(match: Match) -> Iterator[tuple[int, Play, Table]]:
    """Gives each play of the effective log, with the table as it was just before.

    One that a ruling inserted has the number of the event before it, where the replay shows it.
    """
    replay, log = Replay(match.game, match.roster, match.replay.start), match.log
    placed = [(shown_at, *one) for shown_at in log.plays for one in log.placed_at(shown_at)]
    with suppress(Impossible):
        for shown_at, number, play in paced(placed[1:]):
            if (halt := match.replay.halt) and number == halt.event:
                return
            yield shown_at, play, replay.table
            replay.play(number, play)


def study(match: Match) -> Any:
    """Gives what the match's game learns from its moves, or None if there is nothing to learn."""
    if not (match.game.study and match.has_moves):
        return None
    return match.game.study(with_their_tables(match), match.replay.table)
