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
    CARD = auto()
    """One of the cards that the match has shown, which the event names by its id."""
    CARDS = auto()
    FACE = auto()
    """A card of the match or of the catalogue, which the event holds with its whole face."""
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
