"""Replays one version of a log after another, without beginning a long one afresh each time."""

from collections.abc import Sequence
from copy import deepcopy

from events.match.game import Game
from events.match.play import Play
from events.match.replay import Replay
from events.match.roster import Roster

LONG = 600
"""A shorter log replays about as fast as its table is copied."""
TAIL = 250
"""The saved table lags by this many events, which is more than can be undone."""


class Replayer:
    def __init__(self, game: Game, roster: Roster) -> None:
        self._game = game
        self._roster = roster
        self._played: list[tuple[int, Play]] = []
        self._saved: Replay | None = None

    def run(self, log: Sequence[tuple[int, Play]]) -> Replay:
        if len(log) < LONG:
            return Replay.run(self._game, self._roster, log)
        if self._saved is None or self._played != list(log[: len(self._played)]):
            self._played = list(log[:1])
            self._saved = Replay.run(self._game, self._roster, self._played)
        self._saved.go_on(more := log[len(self._played) : len(log) - TAIL])
        self._played += more
        replay = self._copy(self._saved)
        replay.go_on(log[len(self._played) :])
        return replay

    def _copy(self, replay: Replay) -> Replay:
        """Players and rules compare by identity, so the copy must share them."""
        roster = self._roster
        shared = (roster, *roster.players, *roster.seats, replay.start, replay.halt)
        memo: dict[int, object] = {id(one): one for one in shared}
        memo[id(replay.notes.findings)] = replay.notes.findings.copy()
        memo[id(replay.notes.unchecked)] = replay.notes.unchecked.copy()
        return deepcopy(replay, memo)
