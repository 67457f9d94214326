"""From one tap on the guided pad to the events that it means."""

from collections.abc import Iterator
from itertools import count

from werkzeug.datastructures import MultiDict

from events.games.speedy_pickers import offers
from events.games.speedy_pickers.cards import Auction
from events.games.speedy_pickers.layout import Layout, Phase
from events.games.speedy_pickers.moves import Sheet, TimeUp
from events.games.speedy_pickers.tables import MovesTable
from events.games.speedy_pickers.tiles import Category
from events.match.match import Match
from events.messages import Json, Message, say
from events.refusals import Malformed
from service.pages.forms import Form, whole, words
from service.pages.games.speedy_pickers.drawing import card_name

_MOST_DRAWN = 40


def tapped(form: Form, match: Match) -> list[Form]:
    kind, table = form.get("type"), match.replay.table
    if not isinstance(table, MovesTable):
        return [form]
    layout = table.layout
    if kind == "everyone_passes" and layout.phase is Phase.TRADE:
        return [
            MultiDict({"type": "pass", "player": p.label}) for p in offers.passing_order(layout)
        ]
    form = form.copy()
    if "auction_refill" in form and isinstance(layout.cards.get(form.get("card", "")), Auction):
        form["refill"] = form["auction_refill"]
    field = "tiles_in" if kind == "special" else "tiles"
    form.setlist(field, [*words(form, field), *_drawn(form, layout)])
    return [form]


def _drawn(form: Form, layout: Layout) -> Iterator[str]:
    """Tiles are counted by category, and numbered here: a scorer has no time to name them."""
    for category in Category:
        free = (tile for n in count(1) if (tile := f"{category}-{n}") not in layout.out_of_the_bag)
        if (drawn := whole(form.get(f"drawn.{category}", "0"))) > _MOST_DRAWN:
            raise Malformed("This must be at most {most}.", most=_MOST_DRAWN)
        yield from (next(free) for _ in range(drawn))


def goes_before(form: Form, match: Match) -> int | None:
    """Places a find that was made in time, and that the scorer enters only after the timer."""
    table = match.replay.table
    if "in_time" in form and isinstance(table, MovesTable) and table.layout.now.time_up:
        return max(number for number, play in match.log.in_order() if isinstance(play, TimeUp))
    return None


def doubt(event: Json, match: Match) -> Message | None:
    cards = {card["id"] for card in event.get("cards", ())} if event["type"] == "sheet" else set()
    for sheet in (play for _, play in match.log.in_order() if isinstance(play, Sheet)):
        if twice := [card_name(card) for card in sheet.cards if card.id in cards]:
            return say("{cards} is also on {player}'s sheet.", cards=twice, player=sheet.player)
    return None
