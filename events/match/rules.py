"""Rules, what breaking one looks like, and the rules that all games share."""

from dataclasses import dataclass
from enum import StrEnum

from events.messages import Message, say

RULES_VERSION = 4
"""Stamped on each stored match. Raise it with any change that can alter a report."""


class Kind(StrEnum):
    IMPOSSIBLE = "impossible"
    IRREGULAR = "irregular"


@dataclass(frozen=True, slots=True)
class Rule:
    id: str
    kind: Kind
    law: Message

    def refuse(self, template: str, /, **params: object) -> "Impossible":
        return Impossible(self, say(template, **params))


def impossible(id: str, law: str) -> Rule:
    return Rule(id, Kind.IMPOSSIBLE, say(law))


def irregular(id: str, law: str) -> Rule:
    return Rule(id, Kind.IRREGULAR, say(law))


@dataclass(frozen=True, slots=True)
class Finding:
    event: int
    rule: Rule
    what: Message
    since: int = 0
    """The version of the rules that first made this a finding. An earlier bundle lacks it."""

    @property
    def message(self) -> Message:
        return say(
            "Event {event}: {what}. {law}", event=self.event, what=self.what, law=self.rule.law
        )


class Impossible(Exception):
    """The event cannot have happened. It is raised before the table changes."""

    def __init__(self, rule: Rule, what: Message) -> None:
        super().__init__(rule.id)
        self.rule = rule
        self.what = what

    def at(self, event: int) -> Finding:
        return Finding(event, self.rule, self.what)


class Notes:
    """What the rules have to say about a replay, taken down as it goes."""

    __slots__ = ("findings", "number", "since", "unchecked")

    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self.unchecked: set[int] = set()
        self.number = 1
        """The event that is being played."""
        self.since = 0
        """Where its findings begin. Inserted events share a number, so that cannot tell."""

    def flag(self, rule: Rule, template: str, /, since: int = 0, **params: object) -> None:
        # An event has one finding for each rule, however often it breaks it.
        if all(finding.rule is not rule for finding in self.findings[self.since :]):
            self.findings.append(Finding(self.number, rule, Message(template, params), since))

    def cannot_check(self) -> None:
        self.unchecked.add(self.number)


OVER = impossible("match.over", "After the end, a match takes one result and review events only.")
DETAIL = impossible("match.detail", "A match holds only the events that its detail allows.")
MISMATCH = irregular("result.mismatch", "The result that the log yields stands.")
REFERENCE = impossible("log.reference", "A review must name an earlier event that it may act on.")
BREAKS = impossible("log.breaks", "A review must leave a log that can have happened.")
DEAL = irregular("deal.mismatch", "A dealt match is dealt from the seed that its start commits to.")


class AgainstTheRules(Exception):
    def __init__(self, line: int, *findings: Finding) -> None:
        super().__init__(str(findings[0].message))
        self.line = line
        self.findings = findings
