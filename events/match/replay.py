"""Plays events onto a table, in order."""

from collections.abc import Sequence

from events.effort import paced
from events.match.game import Game, not_at_this_detail
from events.match.play import Detail, Gap, Play, Result, Start, Stop
from events.match.ranking import Line, rank, share_places
from events.match.review import Remedy
from events.match.roster import Roster
from events.match.rules import MISMATCH, OVER, Finding, Impossible, Notes


class Replay:
    def __init__(self, game: Game, roster: Roster, start: Start) -> None:
        self.start = start
        self.notes = Notes()
        self.table = game.set_up(start, roster, self.notes)
        self.result: Result | None = None
        self.halt: Finding | None = None
        """The impossible event at which `run` stopped."""
        self._summary = start.detail is Detail.SUMMARY

    @property
    def detail(self) -> Detail:
        """Gives the present detail, which a gap and a recount change from that of the start."""
        return Detail.SUMMARY if self._summary else Detail.MOVES

    @classmethod
    def run(cls, game: Game, roster: Roster, log: Sequence[tuple[int, Play]]) -> "Replay":
        (_, start), *plays = log
        assert isinstance(start, Start)
        replay = cls(game, roster, start)
        replay.go_on(plays)
        return replay

    def go_on(self, plays: Sequence[tuple[int, Play]]) -> None:
        """Plays on as far as the first impossible event."""
        try:
            for number, event in () if self.halt else paced(plays):
                self.play(number, event)
        except Impossible as refusal:
            self.halt = refusal.at(self.notes.number)

    def play(self, number: int, event: Play) -> None:
        notes, table = self.notes, self.table
        notes.number = number
        notes.since = len(notes.findings)
        if type(event) is Result and self.result is None:
            self._take_result(event)
        elif type(event) is Result:
            raise OVER.refuse("a second result was logged. Undo the first, or rule on it")
        elif table.ended:
            raise OVER.refuse("a {type} was logged after the match had ended", type=event.type)
        elif type(event) is Stop:
            table.end()
        elif type(event) is Gap:
            if self._summary:
                raise not_at_this_detail(event, Detail.SUMMARY)
            self.table, self._summary = table.after_a_gap(), True
        elif resumed := table.play(event):
            self.table, self._summary = resumed, False
        if self._summary:
            notes.cannot_check()

    def scoreboard(self, remedies: Sequence[Remedy] = ()) -> list[Line]:
        return rank(self.start, self.table, self.result, remedies)

    def _take_result(self, result: Result) -> None:
        self.table.end()
        self.result = result
        if self.table.standings() is None:
            return
        places = share_places(result.places)
        for line in self.scoreboard():
            if places.get(line.player, line.place) != line.place:
                self.notes.flag(
                    MISMATCH,
                    "{player} was reported in place {reported}, but the log gives place {own}",
                    player=line.player,
                    reported=places[line.player],
                    own=line.place,
                )
            if result.scores.get(line.player, line.score) != line.score:
                self.notes.flag(
                    MISMATCH,
                    "{player} was reported with a score of {reported}, but the log gives {own}",
                    player=line.player,
                    reported=result.scores[line.player],
                    own=line.score,
                )
