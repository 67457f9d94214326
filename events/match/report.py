"""What a match comes to: its status, scoreboard, findings and disputes."""

from enum import StrEnum

from events.match.disputes import cases
from events.match.effective import rulings_among
from events.match.match import Match
from events.match.play import Detail, Result, Stop
from events.match.ranking import annulled
from events.match.review import Dispute
from events.match.rules import MISMATCH, RULES_VERSION, Finding, Kind
from events.messages import Message


class Status(StrEnum):
    PLAYING = "playing"
    FINISHED = "finished"
    ANNULLED = "annulled"
    BROKEN = "broken"


class Report:
    """What a match comes to. It reads the live table, so it is stale after the next event."""

    probably: Message | None = None
    """What seems to have happened to a file that is broken."""

    def __init__(
        self, match: Match, refused: Finding | None = None, rules: int = RULES_VERSION
    ) -> None:
        # `rules` leaves out the findings that later versions of the rules added.
        self.match = match
        first, start = match.first_start, match.replay.start
        # Before version 3, a ruling that replaced the start made a bundle forget the bots.
        self.against_bots = first.bots and (rules >= 3 or start.id == first.id)
        self.rulings = rulings_among(match.events)
        """Every ruling by number, overturned or not."""
        rulings = match.log.rulings
        self.remedies, self.forfeited = match.log.remedies, match.log.forfeited
        self.scoreboard = match.replay.scoreboard(self.remedies)
        found = [finding for finding in match.findings() if finding.since <= rules]
        self.findings = sorted(
            found + ([refused] if refused else []), key=lambda f: (f.event, f.rule.id)
        )
        self.unchecked = sorted(match.replay.notes.unchecked)
        self.disputes = cases(match, self.remedies)
        # Inserted events go by their ruling's number, and count as settled.
        self._settled = set(rulings)
        for ruling in rulings.values():
            self._settled.update(ruling.settles)
            if ruling.dispute and isinstance(dispute := match.events[ruling.dispute - 1], Dispute):
                self._settled.add(dispute.event)

    @property
    def status(self) -> Status:
        if any(finding.rule.kind is Kind.IMPOSSIBLE for finding in self.findings):
            return Status.BROKEN
        if annulled(self.remedies):
            return Status.ANNULLED
        return Status.FINISHED if self.match.replay.table.ended else Status.PLAYING

    def settled(self, finding: Finding) -> bool:
        return finding.rule.kind is Kind.IRREGULAR and finding.event in self._settled

    @property
    def unsettled_findings(self) -> int:
        return sum(not self.settled(finding) for finding in self.findings)

    @property
    def mismatches(self) -> list[int]:
        """Lists the reported results that contradict the log, and that no referee has settled."""
        return [f.event for f in self.findings if f.rule is MISMATCH and not self.settled(f)]

    @property
    def suspect(self) -> list[int]:
        """Lists the events with a reaction that was too quick to be believed."""
        plays = self.match.log.in_order() if self.match.replay.start.commitment else ()
        return [number for number, play in plays if play.suspects]

    @property
    def has_a_result(self) -> bool:
        # A summary whose time was called is finished, but ranks nobody until it is reported.
        is_reported = self.lost or any(line.place for line in self.scoreboard)
        return self.status is Status.FINISHED and is_reported

    @property
    def lost(self) -> bool:
        """Says whether nobody won."""
        result = self.match.replay.result
        return bool(result and result.lost) and not any(line.place for line in self.scoreboard)

    @property
    def is_a_draw(self) -> bool:
        place = {line.player: line.place for line in self.scoreboard}
        places = [place[side[0]] for side in self.match.replay.start.rivals]
        return self.has_a_result and self.match.game.is_drawn(places)

    @property
    def was_counted(self) -> bool:
        # Where every move was to be logged and only a slip came, the scores are as dealt.
        if self.match.replay.detail is not Detail.MOVES or not self.match.replay.table.ended:
            return True
        moved = (type(play) not in (Stop, Result) for _, play in self.match.log.in_order()[1:])
        return any(moved) or any(remedy.adjust for remedy in self.remedies)

    @property
    def needs_referee(self) -> bool:
        return bool(self.unsettled_findings or self.open_disputes)

    @property
    def open_disputes(self) -> int:
        return sum(case.decision is None for case in self.disputes)
