"""The fields of each play event. One table draws its form, reads it, and reads its shorthand."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

from werkzeug.datastructures import MultiDict

from events.formats import wire
from events.games.jungle_speed import JUNGLE_SPEED
from events.games.speedy_pickers import SPEEDY_PICKERS
from events.games.speedy_pickers.tiles import Category
from events.match.errors import Malformed
from events.match.match import Match
from events.match.play import Detail, Play
from events.match.roster import Named
from events.match.values import fold
from events.messages import Message, say
from service.pages.forms import Form, number, with_prefix

Json = dict[str, Any]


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


class Field(NamedTuple):
    name: str
    input: Input
    label: Message
    choices: Sequence[str] = ()


_PLAYER = Field("player", Input.ONE, say("Player"))
_CARD = Field("card", Input.WORD, say("Card"))
_TILE = Field("tile", Input.WORD, say("Tile"))
_TILES = Field("tiles", Input.WORDS, say("Tiles"))
_SPOT = Field("spot", Input.WORD, say("Where the marker lies"))
_FACES = Field("cards", Input.FACES, say("Cards, by their ids in the catalogue"))

_SHARED: dict[str, Sequence[Field]] = {
    "stop": (),
    "result": (
        Field("places", Input.NUMBER_EACH, say("Place")),
        Field("scores", Input.NUMBER_EACH, say("Score")),
        Field("unplaced", Input.SOME, say("Did not finish")),
    ),
}
_MOVES: dict[str, dict[str, Sequence[Field]]] = {
    JUNGLE_SPEED.name: {
        "flip": (_PLAYER, _CARD),
        "flip_all": (Field("cards", Input.WORD_EACH, say("Card")),),
        "claim": (
            _PLAYER,
            Field("as", Input.CHOICE, say("Scored as"), ("duel", "inward", "wrong")),
            Field("against", Input.SOME, say("Against")),
            Field("hands", Input.HANDS, say("Fingers on the totem")),
            Field("shares", Input.NUMBER_EACH, say("Cards given to each loser")),
        ),
        "knock": (_PLAYER,),
        "foul": (_PLAYER,),
    },
    SPEEDY_PICKERS.name: {
        "round": (_TILES, _FACES, Field("pictures", Input.NUMBER_EACH, say("Picture"))),
        "special": (
            _PLAYER,
            _CARD,
            _TILE,
            Field("target", Input.ONE, say("Target")),
            Field("tiles_out", Input.WORDS, say("Tiles out")),
            Field("tiles_in", Input.WORDS, say("Tiles in")),
            Field("cards_out", Input.WORDS, say("Cards out")),
            Field("cards_in", Input.FACES, say("Cards in")),
        ),
        "search": (),
        "claim": (_PLAYER, _TILE, _SPOT),
        "move": (_PLAYER, _TILE, _SPOT),
        "done": (_PLAYER,),
        "time_up": (),
        "discard": (_PLAYER, _TILES),
        "check": (Field("wrong", Input.WORDS, say("Wrong finds")),),
        "trade": (
            _PLAYER,
            _CARD,
            _TILES,
            Field("refill", Input.FACE, say("Auction card turned up")),
            Field("double", Input.FLAG, say("Double deal")),
        ),
        "pass": (_PLAYER,),
        "sheet": (_PLAYER, Field("tiles", Input.COUNTS, say("Tiles")), _FACES),
    },
}
_IN_A_SUMMARY = {JUNGLE_SPEED.name: ("claim", "knock", "foul"), SPEEDY_PICKERS.name: ("sheet",)}


@dataclass(frozen=True, slots=True)
class EventForms:
    match: Match
    catalogue: Mapping[str, Json]

    @property
    def kinds(self) -> dict[str, Sequence[Field]]:
        """The events that this match's game and detail allow."""
        game, summary = self.match.game.name, self.match.replay.start.detail is Detail.SUMMARY
        moves = _MOVES.get(game, {})
        allowed = _IN_A_SUMMARY.get(game, ()) if summary else moves.keys() - {"sheet"}
        return {kind: fields for kind, fields in moves.items() if kind in allowed} | _SHARED

    def who(self, kind: str) -> Sequence[Named]:
        """Those whom this kind of event can name, clockwise."""
        seated = self.match.replay.start.seated
        return seated if kind in _SHARED else self.match.roster.seats_of(seated)

    def read(self, form: Form) -> Json:
        kind = form.get("type", "")
        if kind not in self.kinds:
            raise Malformed(say("Choose what happened."))
        values = {field.name: self._value(kind, field, form) for field in self.kinds[kind]}
        required: Json = {"tiles": {} if kind == "sheet" else []} if "tiles" in values else {}
        return {"type": kind} | required | {name: value for name, value in values.items() if value}

    def _value(self, kind: str, field: Field, form: Form) -> object:
        own = with_prefix(form, f"{field.name}.")
        each = {one.label: own[str(one.index)] for one in self.who(kind) if str(one.index) in own}
        readers: dict[Input, Callable[[], object]] = {
            Input.SOME: lambda: form.getlist(field.name),
            Input.WORDS: lambda: list(words(form, field.name)),
            Input.FLAG: lambda: field.name in form,
            Input.WORD_EACH: lambda: each,
            Input.NUMBER_EACH: lambda: {label: number(text) for label, text in each.items()},
            Input.HANDS: lambda: [{"player": p, "fingers": number(n)} for p, n in each.items()],
            Input.FACE: lambda: field.name in form and self._face(form[field.name]),
            Input.FACES: lambda: list(map(self._face, words(form, field.name))),
            Input.COUNTS: lambda: {name: number(own[name]) for name in Category if name in own},
        }
        return readers.get(field.input, lambda: form.get(field.name))()

    def _face(self, card: str) -> Json:
        """The face that this match logged stands over the catalogue's, which may have changed."""
        logged = (face for play in self.match.log.plays.values() for face in _faces_in(play))
        face = next((wire.write(f) for f in logged if f.id == fold(card)), None)
        if not (face := face or self.catalogue.get(fold(card))):
            raise Malformed(say("The catalogue has no card {card}. Add it first.", card=card))
        return face

    def filled(self, play: Play) -> Form:
        """The form that would give this event."""
        event = wire.write(play)
        fields = [field for field in self.kinds.get(play.type, ()) if field.name in event]
        return MultiDict(
            [pair for f in fields for pair in self._pairs(play.type, f, event[f.name])]
        )

    def _pairs(self, kind: str, field: Field, value: Any) -> list[tuple[str, str]]:
        index = {one.label: one.index for one in self.who(kind)}
        if field.input is Input.HANDS:
            value = {hand["player"]: hand["fingers"] for hand in value}
        if field.input in (Input.FACE, Input.FACES):
            value = [face["id"] for face in ([value] if field.input is Input.FACE else value)]
        if isinstance(value, dict):
            keys = {} if field.input is Input.COUNTS else index
            return [(f"{field.name}.{keys.get(key, key)}", str(v)) for key, v in value.items()]
        if field.input is Input.SOME:
            return [(field.name, label) for label in value]
        return [(field.name, ", ".join(value) if isinstance(value, list) else str(value))]


def words(form: Form, name: str) -> Iterator[str]:
    """Ticked one by one, or typed with commas between."""
    return (word.strip() for text in form.getlist(name) for word in text.split(",") if word.strip())


def _faces_in(play: Play) -> Iterator[Any]:
    for name in ("cards", "cards_in", "refill"):
        value = getattr(play, name, None)
        yield from (
            face
            for face in (value if isinstance(value, list) else [value])
            if hasattr(face, "pays")
        )
