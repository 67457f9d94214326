"""From one tap on the scoring page to the events that it means."""

from itertools import takewhile

from events.messages import Json
from service.pages.event_forms import EventForms
from service.pages.forms import Form, whole
from service.pages.shorthand import read_shorthand


def events_of(form: Form, forms: EventForms) -> list[Json]:
    """`forms` has the match as the scorer saw it, so an entry sent again means the same events."""
    stamp = {"at": whole(form["at"])} if "at" in form else {}
    if "line" in form:
        form = read_shorthand(form["line"], forms)
    return [event | stamp for event in _events(form, forms)]


def _events(form: Form, forms: EventForms) -> list[Json]:
    if form.get("type") == "undo":
        return [{"type": "undo", "event": number} for number in _last_entry(forms)]
    if form.get("type") == "winner":
        return [{"type": "result", "places": {form.get("player", ""): 1}}]
    return list(map(forms.read, forms.pages.tapped(form, forms.match)))


def _last_entry(forms: EventForms) -> list[int]:
    """One tap can be several events, whose ids are the tap's and then .0, .1 and so on."""
    match = forms.match
    latest = match.log.latest
    key, dot, _ = (match.events[latest - 1].id or "").rpartition(".")
    earlier = range(latest - 1, 1, -1)
    same = takewhile(
        lambda n: dot and (match.events[n - 1].id or "").startswith(key + dot), earlier
    )
    return [latest, *(n for n in same if match.events[n - 1].type in forms.pages.undone_together)]
