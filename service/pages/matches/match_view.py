"""A match as the pages show it."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from events.match.play import Event, Play
from events.match.ranking import Line
from events.match.replay import Replay
from events.match.report import Report
from events.match.rules import Finding
from events.match.timeline import Timeline
from events.match.values import as_number
from service.pages.leagues.charts import Chart, Point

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
    return [
        {
            "place": line.place,
            "player": line.player.label,
            "score": as_number(line.score) if counted and line.score is not None else None,
            **({"side": side} if (side := replay.start.side_of(line.player)) else {}),
            **(replay.table.counted(line.player) if counted else {}),
        }
        for line in scoreboard
    ]
