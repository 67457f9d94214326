"""Why the store turned a request down. In every case it has written nothing."""

from typing import Any

from events.match.rules import Finding
from events.messages import Message


class Declined(Exception):
    def __init__(self, why: Message, **details: Any) -> None:
        super().__init__(str(why))
        self.why = why
        self.details = details


class NotFound(Declined):
    """The thing does not exist, or is another club's."""


class NotAllowed(Declined):
    """The recorder's role is too low."""


class Conflict(Declined):
    """The request disagrees with what is stored."""


class Unavailable(Declined):
    """The same request may succeed in a moment."""


class AgainstTheRules(Exception):
    def __init__(self, line: int, *findings: Finding) -> None:
        super().__init__(str(findings[0].message))
        self.line = line
        self.findings = findings
