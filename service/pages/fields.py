"""How a game describes the form of one of its events."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from events.messages import Message, say


class Input(Enum):
    ONE = auto()
    """One of the players or seats. Forms name them by label."""
    SOME = auto()
    WORD = auto()
    WORDS = auto()
    CHOICE = auto()
    FLAG = auto()
    WORD_EACH = auto()
    """One for each player or seat, as NAME.INDEX."""
    NUMBER_EACH = auto()
    HANDS = auto()
    FACE = auto()
    """A card's id, which the catalogue turns into its face."""
    FACES = auto()
    COUNTS = auto()
    """A number for each of the field's choices."""
    NUMBER = auto()
    PILES = auto()
    """For each seat: NAME.INDEX.draw, NAME.INDEX.face_up and NAME.INDEX.top."""


class Field(NamedTuple):
    name: str
    input: Input
    label: Message
    choices: Sequence[str] = ()
    always: bool = False
    """Whether the event has it even when it is empty."""
    or_nobody: bool = False


PLAYER = Field("player", Input.ONE, say("Player"))
CARD = Field("card", Input.WORD, say("Card"))
