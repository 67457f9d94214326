"""What a game provides to the pages. The defaults suit a game of which only results are kept."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, NamedTuple

from events.match.game import Game, Table
from events.match.match import Match
from events.match.ranking import Line
from events.messages import Json, Message, say
from service.importing.exports import Export
from service.pages.fields import Field
from service.pages.forms import Form, whole
from service.pages.stories import Story


class Option(NamedTuple):
    """One of a start's options. With no choices, it is a box to tick."""

    name: str
    label: Message
    choices: Mapping[str, Message | None] | None = None
    """Each with its label, or with None where it is one of the game's words or a number."""
    default: str | int | None = None
    """None lets it be left out."""
    rare: bool = False
    """Whether *New match* keeps it under *More options*."""

    def read(self, form: Form) -> object:
        if self.choices is None:
            return self.name in form
        if isinstance(self.default, int):
            return whole(form.get(self.name, str(self.default)))
        return form.get(self.name)


class Counting(NamedTuple):
    """How a game's table is counted, so that a referee can transcribe a stretch from there."""

    event: str
    made_up: Callable[[Form, Match], Form | None]
    """Fills in a count of which only what lies face up was given. None if it was all counted."""
    reading: Callable[[Table], Message]
    """What the cards allow as they lie."""


@dataclass(frozen=True, eq=False)
class GamePages:
    game: Game
    package: str | None = None
    """It holds the folders `templates` and `static`. docs/architecture.md lists their files."""
    template_globals: Mapping[str, object] = field(default_factory=dict)
    options: Sequence[Option] = ()
    depths: Mapping[str, Message] = field(
        default_factory=lambda: {"live": say("Start now, result later")}
    )
    """The ways to follow a match: `live` keeps a summary, and `guided` and `video` every move."""

    moves: Mapping[str, Sequence[Field]] = field(default_factory=dict)
    """The form of each event in a log of every move."""
    summary: Mapping[str, Sequence[Field]] = field(default_factory=dict)
    """The form of each event in a summary."""
    narration: Mapping[type, Callable[[Any], Message]] = field(default_factory=dict)
    in_full: Callable[[Any], Sequence[str]] = lambda play: ()
    """What narration leaves out of an event. A correction shows those parts that it changes."""
    card_names: Callable[[Match], Mapping[str, str]] = lambda match: {}
    """What to call the cards that narration knows only by their ids."""
    face_name: Callable[[Json], str] = itemgetter("id")
    """What a form calls a card of the catalogue."""
    story: Callable[[Any, Sequence[Line]], Story] = lambda study, scoreboard: Story()
    """Tells a finished match from the game's own study of it."""
    idle_columns: Callable[[Any], Collection[str]] = lambda table: ()
    """The tallies that say nothing at this table, such as bonuses in a mode without any."""
    glyph: str | None = None
    """The game's mark, as a path in a square of 24."""

    tapped: Callable[[Form, Match], Sequence[Form]] = lambda form, match: [form]
    """Turns one tap on the game's pad into the forms of the events that it means."""
    goes_before: Callable[[Form, Match], int | None] = lambda form, match: None
    """The event before which a tap belongs, where the scorer is catching up."""
    doubt: Callable[[Json, Match], Message | None] = lambda event, match: None
    """Why to ask before recording an event that the rules allow."""
    undone_together: Collection[str] = ()
    """Events of which one tap can make several."""
    starts_the_timer: str | None = None
    """The pad is told how long ago the latest event of this type was recorded."""
    live_scoreboard: bool = False
    """Whether a summary has something to show before the match ends."""
    scores: Message = field(default_factory=lambda: say("Or enter scores"))
    score_limits: Mapping[str, object] = field(default_factory=lambda: {"step": "any"})

    letters: Mapping[str, str] = field(default_factory=dict)
    """The event that one letter stands for in shorthand."""
    bare_word: Callable[[str, Match], Form | None] = lambda word, match: None
    """The event that a line means when it names no event."""

    catalogue_items: Callable[[Form], Sequence[object]] = lambda form: ()
    """What the game's part of the catalogue page sent to be added."""
    item_name: Callable[[Json], str] = lambda face: face["id"]
    listed_items: Callable[[bytes, Collection[Json]], Sequence[object]] | None = None
    """What a pasted list or a spreadsheet has beyond the items that the club holds."""
    catalogue_export: Callable[[Collection[Json]], Export] | None = None
    catalogue_doubts: Callable[[Sequence[Any], Collection[Json]], Iterable[Message]] = (
        lambda new, held: ()
    )

    near_miss: Callable[[Json, Match, Collection[str]], Message | None] = lambda *given: None
    """Why a name in an event looks mistyped, given the names in the club's catalogue."""
    counting: Counting | None = None
    plea: Callable[[Any], Message | None] = lambda play: None
    """What someone who disputes this event most often says. One tap then files it."""
    short_game: Message | None = None
    """What *Play on phones* calls the dealer's options for a short game, if it offers them."""

    def template(self, name: str) -> str:
        return f"games/{self.game.name}/{name}.html"

    def options_in(self, form: Form) -> Json:
        return {option.name: option.read(form) for option in self.options}
