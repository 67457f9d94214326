"""A match as the pages show it."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from events.games import game_called
from events.match.play import Detail, Event, Play
from events.match.ranking import Line
from events.match.replay import Replay
from events.match.report import Report
from events.match.roster import Player
from events.match.rules import Finding
from events.match.timeline import Timeline
from events.match.values import as_number
from service.pages.games import pages_of
from service.pages.leagues.charts import Chart, Point
from service.pages.matches.story import story_of
from service.pages.stories import Story

_MOST_POINTS = 250


@dataclass(frozen=True, slots=True)
class Frame:
    """The table after one event."""

    number: int
    event: Event
    replay: Replay
    scoreboard: list[Line]
    findings: list[Finding]


class MatchView:
    def __init__(self, report: Report, ruled: bool = True) -> None:
        self.report = report
        self.match = report.match
        self.ruled = ruled
        self.timeline = Timeline(self.match, ruled)
        self.count = len(self.match.events)

    def event(self, number: int) -> Event:
        return self.timeline.log.plays.get(number) or self.match.events[number - 1]

    def can_be_disputed(self, number: int) -> bool:
        return isinstance(self.match.events[number - 1], Play)

    def frame(self, number: int) -> Frame:
        number = max(1, min(number, self.count))
        replay, scoreboard = self.timeline.at(number)
        found = (*replay.notes.findings, *self.match.deal_findings())
        findings = [finding for finding in found if finding.event == number]
        halt = [replay.halt] if replay.halt else []
        return Frame(number, self.event(number), replay, scoreboard, findings + halt)

    @cached_property
    def story(self) -> Story:
        return story_of(self.report)

    @property
    def has_a_replay(self) -> bool:
        """Says whether stepping through it shows more than its result and score sheets do."""
        plays = self.match.log.plays.values()
        is_reviewed = len(plays) < self.count or bool(self.report.findings)
        has_play = (
            pages_of(self.match.game).live_scoreboard
            or self.report.match.first_start.detail is Detail.MOVES
        )
        return is_reviewed or (self.match.has_moves and has_play)

    @property
    def reads_otherwise_as_recorded(self) -> bool:
        return any(ruling.changes or ruling.remedies for ruling in self.match.log.rulings.values())

    @cached_property
    def flagged(self) -> set[int]:
        if self.ruled:
            return {
                finding.event for finding in self.report.findings if finding.event <= self.count
            }
        as_recorded = self.timeline.at(self.count)[0].notes.findings
        return {finding.event for finding in (*as_recorded, *self.match.deal_findings())}

    @cached_property
    def disputed(self) -> set[int]:
        return {case.dispute.event for case in self.report.disputes}

    @cached_property
    def chart(self) -> Chart | None:
        lines: defaultdict[str, list[Point]] = defaultdict(list)
        for number, scoreboard in self.timeline.scores(self.count // _MOST_POINTS + 1):
            for line in sorted(scoreboard, key=lambda line: line.player.index):
                if line.score is not None:
                    lines[line.player.label].append((number, float(line.score)))
        return Chart(lines, self.count) if any(len(p) > 2 for p in lines.values()) else None


def rows(scoreboard: list[Line], replay: Replay, counted: bool = True) -> list[dict[str, Any]]:
    """Gives each line with the game's own figures."""
    idle = pages_of(game_called(replay.start.game)).idle_columns(replay.table)

    def tallies(player: Player) -> dict[str, int]:
        return {name: n for name, n in replay.table.counted(player).items() if name not in idle}

    return [
        {
            "place": line.place,
            "player": line.player.label,
            "score": as_number(line.score) if counted and line.score is not None else None,
            **({"side": side} if (side := replay.start.side_of(line.player)) else {}),
            **(tallies(line.player) if counted else {}),
        }
        for line in scoreboard
    ]
