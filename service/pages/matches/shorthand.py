"""A move typed on one line, for transcribing from video: `claim 2 duel 1`."""

import shlex
from collections.abc import Iterator, Sequence

from werkzeug.datastructures import MultiDict

from events.match.roster import Named
from events.match.values import fold
from events.refusals import Malformed
from service.pages.fields import Field, Input
from service.pages.forms import Form
from service.pages.matches.event_forms import EventForms

_EACH = (Input.WORD_EACH, Input.NUMBER_EACH, Input.HANDS)
_ONLY_IN_FULL = ("stop", "result", "gap")


def read_shorthand(line: str, forms: EventForms) -> Form:
    """Reads the event's name or its beginning, then its fields in order or as NAME=VALUE."""
    try:
        first, *rest = shlex.split(line)
    except ValueError:
        raise Malformed("Choose what happened.") from None
    if fold(first) in ("u", "undo"):
        return MultiDict({"type": "undo"})
    kind = _kind(fold(first), forms)
    if kind in _ONLY_IN_FULL and fold(first) != kind:
        raise Malformed("Type {word} in full, so that no slip of a key does that.", word=kind)
    if kind is None and (meant := forms.pages.bare_word(" ".join([first, *rest]), forms.match)):
        return meant
    if kind is None:
        raise Malformed(
            "{value} is not known here. Use one of: {words}.", value=first, words=list(forms.kinds)
        )
    return MultiDict([("type", kind), *_fields(rest, forms.kinds[kind], forms.who(kind))])


def _kind(word: str, forms: EventForms) -> str | None:
    letters = forms.pages.letters
    word = letters[word] if letters.get(word) in forms.kinds else word
    fitting = [kind for kind in forms.kinds if word and kind.startswith(word)]
    return word if word in fitting else fitting[0] if len(fitting) == 1 else None


def _fields(
    values: Sequence[str], fields: Sequence[Field], who: Sequence[Named]
) -> Iterator[tuple[str, str]]:
    by_name = {field.name: field for field in fields}
    if any(field.input is Input.PILES for field in fields):
        raise Malformed("A count does not fit on a line. Use its form.")
    if fields and fields[0].input in _EACH and not any("=" in value for value in values):
        values = [",".join(values)]
    in_order = iter(fields)
    for value in values:
        name, _, given = value.partition("=")
        field = by_name[name] if given and name in by_name else next(in_order, None)
        if field is None:
            raise Malformed("{value} is one value too many. Put commas within a list.", value=value)
        yield from _pairs(field, given if given and name in by_name else value, who)


def _pairs(field: Field, value: str, who: Sequence[Named]) -> Iterator[tuple[str, str]]:
    if field.input in _EACH:
        if len(parts := value.split(",")) != len(who):
            raise Malformed("Give one value for each seat, and - for a seat without one.")
        pairs = zip(who, parts, strict=True)
        yield from ((f"{field.name}.{one.index}", part) for one, part in pairs if part != "-")
    elif field.input in (Input.ONE, Input.SOME):
        yield from ((field.name, _label(part, who)) for part in value.split(","))
    else:
        fitting = [choice for choice in field.choices if choice.startswith(fold(value))]
        yield field.name, fitting[0] if fitting else value


def _label(text: str, who: Sequence[Named]) -> str:
    """Finds a label by itself, its beginning, or the seat's number."""
    exact = [one for one in who if fold(one.label) == fold(text)]
    by_seat = [one for seat, one in enumerate(who, 1) if str(seat) == text]
    fitting = exact or by_seat or [one for one in who if fold(one.label).startswith(fold(text))]
    return fitting[0].label if len(fitting) == 1 else text
