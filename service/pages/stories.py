"""The parts of a match's story, which each game tells in its own words."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from events.messages import Message


class Remark(NamedTuple):
    what: Message
    event: int | None = None
    """Where the replay shows it."""
    figures: Message | None = None


class Story(NamedTuple):
    margin: Message | None = None
    """How clear the win was."""
    moments: Sequence[Remark] = ()
    """What decided the match, in the order played."""
    reasons: Mapping[int, Remark] = {}
    """Why each of the others did not win, by their index."""
    captions: Mapping[int, Sequence[Message]] = {}
    """What the replay adds to an event, by its number."""
