"""The forms of one match's events: from a form to its event, and back."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Any

from werkzeug.datastructures import MultiDict

from events.formats import wire
from events.match.match import Match
from events.match.parts import found_in
from events.match.play import Detail, Gap, Play
from events.match.roster import Named
from events.match.values import fold
from events.messages import Json, say
from events.refusals import Malformed
from service.pages.fields import Field, Input
from service.pages.forms import Form, number, with_prefix, words
from service.pages.game_pages import GamePages
from service.pages.games import pages_of
from service.web.language import translate

SHARED: dict[str, Sequence[Field]] = {
    "stop": (),
    "result": (
        Field("places", Input.NUMBER_EACH, say("Place")),
        Field("scores", Input.NUMBER_EACH, say("Score")),
        Field("unplaced", Input.SOME, say("Did not finish")),
    ),
}
_LOST = Field("lost", Input.FLAG, say("Nobody won"))


@dataclass(frozen=True)
class EventForms:
    match: Match
    catalogue: Mapping[str, Json]
    correcting: bool = False

    @property
    def pages(self) -> GamePages:
        return pages_of(self.match.game)

    @property
    def kinds(self) -> dict[str, Sequence[Field]]:
        """Gives the events allowed now. A correction may go where the detail was another."""
        replay, log = self.match.replay, self.match.log
        details = {replay.detail, replay.start.detail if self.correcting else replay.detail}
        if self.correcting and any(isinstance(play, Gap) for _, play in log.in_order()):
            details = set(Detail)
        summary = self.pages.summary if Detail.SUMMARY in details else {}
        moves = {**self.pages.moves, "gap": ()} if Detail.MOVES in details else {}
        result = (*SHARED["result"], *[_LOST] * replay.start.takes_sides)
        return {**summary, **moves, **SHARED, "result": result}

    @property
    def seats(self) -> Sequence[Named]:
        return self.match.roster.seats_of(self.match.replay.start.seated)

    def who(self, kind: str) -> Sequence[Named]:
        """Lists those whom this kind of event can name, clockwise."""
        return self.match.replay.start.seated if kind in SHARED else self.seats

    def read(self, form: Form) -> Json:
        kind = form.get("type", "")
        if kind not in self.kinds:
            raise Malformed("Choose what happened.")
        values = ((field, self._value(kind, field, form)) for field in self.kinds[kind])
        return {"type": kind} | {f.name: value for f, value in values if value or f.always}

    def _value(self, kind: str, field: Field, form: Form) -> object:
        own = with_prefix(form, f"{field.name}.")
        each = {one.label: own[str(one.index)] for one in self.who(kind) if str(one.index) in own}
        readers: dict[Input, Callable[[], object]] = {
            Input.SOME: lambda: form.getlist(field.name),
            Input.WORDS: lambda: list(words(form, field.name)),
            Input.CARDS: lambda: list(words(form, field.name)),
            Input.FLAG: lambda: field.name in form,
            Input.WORD_EACH: lambda: each,
            Input.NUMBER_EACH: lambda: {label: number(text) for label, text in each.items()},
            Input.HANDS: lambda: [{"player": p, "fingers": number(n)} for p, n in each.items()],
            Input.FACE: lambda: field.name in form and self._face(form[field.name]),
            Input.FACES: lambda: list(map(self._face, words(form, field.name))),
            Input.COUNTS: lambda: {one: number(own[one]) for one in field.choices if one in own},
            Input.NUMBER: lambda: number(form.get(field.name, "0")),
            Input.PILES: lambda: {one.label: _piles(own, one) for one in self.who(kind)},
        }
        return readers.get(field.input, lambda: form.get(field.name))()

    def cards(self, field: Field) -> dict[str, str]:
        """Names the cards that a field offers, by their ids. Twins say when each was turned up."""
        offered = self._faces if field.input in (Input.FACE, Input.FACES) else self._logged
        names = {id: self.pages.face_name(self._faces[id]) for id in offered}
        copies = Counter(names.values())
        for id, (shown_at, _) in self._logged.items():
            if copies[names[id]] > 1:
                twin = say("{card} (turned up at event {event})", card=names[id], event=shown_at)
                names[id] = translate(twin)
        return dict(sorted(names.items(), key=itemgetter(1)))

    @cached_property
    def _logged(self) -> dict[str, tuple[int, Json]]:
        """Gives each card that the match has shown, with the event that first showed it."""
        of, plays = self.match.game.catalogue, reversed(self.match.log.in_order())
        shown = ((n, face) for n, play in plays for face in (found_in(play, of.face) if of else ()))
        return {face.id: (n, wire.write(face)) for n, face in shown}

    @cached_property
    def _faces(self) -> dict[str, Json]:
        # The face that this match logged stands, whatever has become of the catalogue since.
        return {**self.catalogue, **{id: face for id, (_, face) in self._logged.items()}}

    def _face(self, card: str) -> Json:
        if not (face := self._faces.get(fold(card))):
            raise Malformed("The catalogue has no card {card}. Add it first.", card=card)
        return face

    def filled(self, play: Play) -> Form:
        """Gives the form that would give this event."""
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
        if field.input is Input.PILES:
            value = {f"{index[s]}.{k}": n for s, own in value.items() for k, n in own.items()}
        if isinstance(value, dict):
            keys = {} if field.input is Input.COUNTS else index
            return [(f"{field.name}.{keys.get(key, key)}", str(v)) for key, v in value.items()]
        if field.input in (Input.SOME, Input.CARDS, Input.FACES):
            return [(field.name, label) for label in value]
        return [(field.name, ", ".join(value) if isinstance(value, list) else str(value))]


def _piles(form: Form, seat: Named) -> Json:
    own = with_prefix(form, f"{seat.index}.")
    if "draw" not in own or ("top" in own and "face_up" not in own):
        raise Malformed("Count both of {player}'s piles. Write 0 for none.", player=seat)
    return {
        "draw": number(own["draw"]),
        "face_up": number(own.get("face_up", "0")),
        "top": own.get("top"),
    }
