"""From one tap on the scoring page to the events that it means."""

from collections.abc import Iterator
from itertools import count, takewhile

from events.games.speedy_pickers import offers
from events.games.speedy_pickers.cards import Auction
from events.games.speedy_pickers.layout import Layout, Phase
from events.games.speedy_pickers.tables import MovesTable
from events.games.speedy_pickers.tiles import Category
from events.match.errors import Malformed
from events.match.match import Match
from events.messages import say
from service.pages.event_forms import EventForms, Json, words
from service.pages.forms import Form, whole
from service.pages.shorthand import read_shorthand

_MOST_DRAWN = 40


def events_of(form: Form, forms: EventForms) -> list[Json]:
    """`forms` has the match as the scorer saw it, so an entry sent again means the same events."""
    stamp = {"at": whole(form["at"])} if "at" in form else {}
    if "line" in form:
        form = read_shorthand(form["line"], forms)
    return [event | stamp for event in _events(form, forms)]


def _events(form: Form, forms: EventForms) -> list[Json]:
    kind, table = form.get("type"), forms.match.replay.table
    if kind == "undo":
        return [{"type": "undo", "event": number} for number in _last_entry(forms.match)]
    if kind == "winner":
        return [{"type": "result", "places": {form.get("player", ""): 1}}]
    if isinstance(table, MovesTable):
        layout = table.layout
        if kind == "everyone_passes" and layout.phase is Phase.TRADE:
            return [{"type": "pass", "player": p.label} for p in offers.passing_order(layout)]
        form = form.copy()
        if "auction_refill" in form and isinstance(layout.cards.get(form.get("card", "")), Auction):
            form["refill"] = form["auction_refill"]
        field = "tiles_in" if kind == "special" else "tiles"
        form.setlist(field, [*words(form, field), *_drawn(form, layout)])
    return [forms.read(form)]


def _last_entry(match: Match) -> list[int]:
    """“Everyone passes” is several events, whose ids are the tap's and then .0, .1 and so on."""
    latest = match.log.latest
    key, dot, _ = (match.events[latest - 1].id or "").rpartition(".")
    earlier = range(latest - 1, 1, -1)
    same = takewhile(
        lambda n: dot and (match.events[n - 1].id or "").startswith(key + dot), earlier
    )
    return [latest, *(n for n in same if match.events[n - 1].type == "pass")]


def _drawn(form: Form, layout: Layout) -> Iterator[str]:
    """Tiles are counted by category, and numbered here: a scorer has no time to name them."""
    for category in Category:
        free = (tile for n in count(1) if (tile := f"{category}-{n}") not in layout.out_of_the_bag)
        if (drawn := whole(form.get(f"drawn.{category}", "0"))) > _MOST_DRAWN:
            raise Malformed(say("This must be at most {most}.", most=_MOST_DRAWN))
        yield from (next(free) for _ in range(drawn))
