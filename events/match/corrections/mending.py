"""Works out the events that give a match the result or the day that someone says it had."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from events.match.basis import walkovers
from events.match.match import Match
from events.match.play import Event, Play, Result, Stop
from events.match.ranking import Line, as_reported, share_places
from events.match.report import Report
from events.match.review import Change, Remedy, Ruling
from events.match.roster import Player
from events.match.sides import Speakers
from events.match.values import Score, Text
from events.refusals import Malformed


def require_a_ranking(places: Mapping[Player, int]) -> None:
    # After a tie, people skip the next place or they do not. Any other gap is a mistake.
    distinct = sorted(set(places.values()))
    if places != share_places(places) and distinct != list(range(1, len(distinct) + 1)):
        raise Malformed(
            "The places {places} leave one out. Count from 1, and write a tie as 1, 2, 2, 4.",
            "places",
            places=sorted(places.values()),
        )


def forfeits_against(report: Report, result: Result) -> set[Player]:
    """Finds those who have forfeited, and whom this result does not put behind all the others."""
    gone = report.forfeited
    places = {line.player: line.place for line in _reported(report.match, result) if line.place}
    last = max((place for player, place in places.items() if player not in gone), default=64)
    return {p for p in gone if p in (result.places or result.scores) and places.get(p, 65) <= last}


def already_gives(report: Report, result: Result) -> bool:
    if not report.has_a_result or forfeits_against(report, result):
        return False
    now = {line.player: line for line in report.scoreboard}
    return all(
        now[line.player].place == line.place and line.score in (None, now[line.player].score)
        for line in _wanted(report, result)
    )


def _reported(match: Match, result: Result, remedies: Sequence[Remedy] = ()) -> list[Line]:
    table = match.replay.table
    if table.standings() is not None:  # Where the log ranks everyone, nobody can be unplaced.
        result = replace(result, unplaced=[])
    return as_reported(match.replay.start, table.lowest_wins, result, remedies)


def _wanted(report: Report, result: Result) -> list[Line]:
    return _reported(report.match, result, [one for one in report.remedies if one.forfeit])


class Mending:
    """Gives a match the events that it needs, which are then its `events`."""

    def __init__(self, match: Match, reason: Text) -> None:
        self.match, self._reason = match, reason
        self._before = len(match.events)

    @property
    def events(self) -> list[Event]:
        return self.match.events[self._before :]

    @cached_property
    def report(self) -> Report:
        return Report(self.match)

    def add(self, event: Event) -> None:
        if self.match.accept(event):
            self.match.events[-1] = replace(event, irregular=True)
        vars(self).pop("report", None)

    def rule(self, **acts: Any) -> None:
        self.add(Ruling(reason=self._reason, **acts))

    def set_start(self, **fields: Any) -> None:
        start = self.match.replay.start
        if (mended := replace(start, **fields)) != start:
            self.rule(changes=[Change(replace=1, with_=replace(mended, id=None))])

    def set_result(self, result: Result) -> None:
        # A walkover can lapse, so a result is stored even where it agrees with one.
        if walkovers(report := self.report) or not already_gives(report, result):
            self._clear_the_way(forfeits_against(report, result))
        if self.match.replay.table.standings() is None:
            self._report(result)
        elif not self.match.replay.table.ended:
            self.add(Stop())
        self._make_up_the_rest(result)
        if self.events and isinstance(self.events[-1], Stop):
            self.rule()  # Otherwise a scorer could undo it, as if time were called by mistake.

    def take_the_result_back(self) -> None:
        """Voids what ended the match and placed its players, so that it is being played again."""
        self._clear_the_way(set())
        endings = [n for n, play in self.match.log.in_order() if isinstance(play, Result | Stop)]
        if endings:
            self.rule(changes=[Change(void=number) for number in endings])

    def bring_back(self) -> None:
        self._lift(lambda ruling, remedy: bool(remedy.annul))

    def _clear_the_way(self, reinstated: set[Player]) -> None:
        def in_the_way(ruling: Ruling[Play], remedy: Remedy) -> bool:
            # Overturning a ruling with changes would apply those again, over later ones.
            replaceable = not ruling.changes and (remedy.places or remedy.adjust)
            return bool(replaceable or remedy.annul or remedy.forfeit in reinstated)

        self._lift(in_the_way, endings=True)

    def _lift(self, goes: Callable[[Ruling[Play], Remedy], bool], endings: bool = False) -> None:
        # A ruling lapses only as a whole, so the one that overturns it repeats what stays.
        for number, old in list(self.match.log.rulings.items()):
            ends = (Result, Stop) if old.walkover else Result
            changes = [c for c in old.changes if not (endings and isinstance(c.event, ends))]
            remedies = [remedy for remedy in old.remedies if not goes(old, remedy)]
            if (changes, remedies) != (old.changes, old.remedies):
                stays = {"dispute": old.dispute, "decision": old.decision, "settles": old.settles}
                self.rule(overturns=number, changes=changes, remedies=remedies, **stays)

    def _report(self, result: Result) -> None:
        report, log = self.report, self.match.log
        if not (earlier := self.match.replay.result):
            self.add(result)
        elif not already_gives(report, result) or earlier.scores.keys() - result.scores.keys():
            for number, play in log.plays.items():
                if play is earlier:
                    self.rule(changes=[Change(replace=number, with_=result)])

    def _make_up_the_rest(self, result: Result) -> None:
        report = self.report
        scores = {line.player: Decimal(line.score or 0) for line in report.scoreboard}
        speakers = Speakers(self.match.replay.start.rivals)
        remedies = [
            Remedy(adjust=player, amount=Score(score - scores[player]))
            for player, score in speakers.in_a_result(result).scores.items()
            if score != scores[player]
        ]
        wanted = {line.player: line.place for line in _wanted(report, result) if line.place}
        adjusted = self.match.replay.scoreboard([*report.remedies, *remedies])
        rests_on_a_forfeit = (
            self.match.replay.table.standings() is not None
            and bool(report.forfeited)
            and not any(one.places for one in report.remedies)
        )
        differs = wanted != {one.player: one.place for one in adjusted if one.place}
        if wanted and (rests_on_a_forfeit or differs):
            remedies.append(Remedy(places=wanted))
        if remedies or report.mismatches:
            self.rule(remedies=remedies, settles=report.mismatches)
