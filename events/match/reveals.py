"""Holds a dealt match against the seed that was revealed."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

from events.match.deal import Seed
from events.match.effective import EffectiveLog
from events.match.game import Game
from events.match.play import Detail, Event, Start
from events.match.replay import Replay
from events.match.review import Reveal
from events.match.roster import Roster
from events.match.rules import DEAL, Finding, Impossible
from events.messages import Message, say


def mismatches(game: Game, roster: Roster, events: Sequence[Event]) -> Iterator[Finding]:
    """Rulings are left aside: they change what counts, and not what was dealt."""
    start = events[0]
    assert isinstance(start, Start)

    @cache
    def fault(seed: Seed) -> Message | None:
        if seed.commitment != start.commitment:
            return say("the seed is not the one whose hash the start gives")
        return _first_difference(game, roster, start, events, seed)

    for number, event in enumerate(events, 1):
        if type(event) is Reveal and (what := fault(Seed.fromhex(event.seed))):
            yield Finding(number, DEAL, what)


def _first_difference(
    game: Game, roster: Roster, start: Start, events: Sequence[Event], seed: Seed
) -> Message | None:
    if not game.deal or start.detail is not Detail.MOVES:
        return None
    replay = Replay(game, roster, start)
    deal = game.deal(seed, replay.table)
    with suppress(Impossible):  # That is a finding by itself, and nothing after it is known.
        for number, play in EffectiveLog(events, heed_rulings=False).in_order()[1:]:
            if what := deal.differs(play):
                return say("at event {event}, {what}", event=number, what=what)
            replay.play(number, play)
            deal.follow(play)
    return None
