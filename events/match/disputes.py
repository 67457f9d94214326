"""How each dispute stands, and the ruling drafted for those still open."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from events.match.corrections.options import Option, Trial, meant_by, options
from events.match.match import Match
from events.match.play import Play
from events.match.ranking import Line
from events.match.review import Change, Decision, Dispute, Remedy
from events.match.rules import Finding
from events.messages import Message, say


class Advice(StrEnum):
    UPHOLD = "uphold"
    EVIDENCE = "evidence"
    REJECT = "reject"


class Draft:
    """Trying the changes costs a replay, so that waits until someone asks."""

    def __init__(
        self, match: Match, dispute: Dispute[Play], remedies: Sequence[Remedy], number: int = 0
    ) -> None:
        self._match, self._dispute, self._remedies, self._number = match, dispute, remedies, number
        self.cites = [finding for finding in match.findings() if finding.event == dispute.event]
        self.advice, self.reason = _advise(match, dispute, self.cites)

    @cached_property
    def changes(self) -> list[Change[Play]]:
        return meant_by(self._match, self._dispute)

    @cached_property
    def _trial(self) -> Trial | None:
        if not self.changes:
            return None
        return Trial(self._match, self._dispute.event, self.changes, self._remedies)

    @property
    def with_changes(self) -> Sequence[Line] | None:
        """Gives the scoreboard if the proposed changes were made."""
        return self._trial.scoreboard if self._dispute.changes and self._trial else None

    @property
    def breaks(self) -> Finding | None:
        """Finds the event at which the proposed changes break the log."""
        return self._trial.halt if self._dispute.changes and self._trial else None

    @cached_property
    def options(self) -> list[Option]:
        return list(options(self._match, self._number, self._trial, self._remedies))

    @property
    def decision(self) -> Decision | None:
        return {Advice.UPHOLD: Decision.UPHELD, Advice.REJECT: Decision.REJECTED}.get(self.advice)


@dataclass(frozen=True, slots=True)
class Case:
    number: int
    dispute: Dispute[Play]
    decided_by: int | None
    """The latest ruling on it that is in force."""
    decision: Decision | None
    draft: Draft | None


def cases(match: Match, remedies: Sequence[Remedy]) -> list[Case]:
    rulings = match.log.rulings
    latest = {ruling.dispute: number for number, ruling in rulings.items()}
    found = []
    for number, dispute in enumerate(match.events, 1):
        if type(dispute) is Dispute:
            decided_by = latest.get(number)
            decision = rulings[decided_by].decision if decided_by else None
            draft = None if decision else Draft(match, dispute, remedies, number)
            found.append(Case(number, dispute, decided_by, decision, draft))
    return found


def _advise(
    match: Match, dispute: Dispute[Play], cites: Sequence[Finding]
) -> tuple[Advice, Message]:
    number = dispute.event
    if cites:
        rules = [finding.rule.id for finding in cites]
        return Advice.UPHOLD, say(
            "The record shows a breach of {rules}. {finding}",
            rules=rules,
            finding=cites[0].message,
            on_a_page=say("The record breaks the rules. {finding}"),
        )
    if dispute.changes:
        doubt = say(
            "the dispute proposes another record of event {event}",
            event=number,
            on_a_page=say("the player says that event {event} happened differently"),
        )
    elif number in match.log.void:
        doubt = say("event {event} is void", event=number)
    elif number in match.replay.notes.unchecked:
        doubt = say(
            "the log holds too little to judge event {event}",
            event=number,
            on_a_page=say("event {event} was recorded with too little detail to judge"),
        )
    elif match.log.plays[number].needs_a_witness:
        doubt = say("event {event} turns on who was quicker or clumsier", event=number)
    else:
        return Advice.REJECT, say(
            "Event {event} is in order, and nothing in the record speaks against it.", event=number
        )
    return Advice.EVIDENCE, say(
        "The record cannot decide: {doubt}. Ask the table or watch the video.", doubt=doubt
    )
