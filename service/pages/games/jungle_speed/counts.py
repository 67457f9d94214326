"""Asking "was that a duel?" of a table at one moment."""

from events.games.jungle_speed.moves import JungleStart
from events.games.jungle_speed.tables import MovesTable
from events.match.game import Table
from events.match.match import Match
from events.messages import Message, say
from service.pages.forms import Form


def made_up(form: Form, match: Match) -> Form | None:
    """Shares the deck out evenly, so that no pile runs out within a few moves."""
    if any(name.endswith((".draw", ".face_up")) for name in form):
        return None
    start, filled = match.replay.start, form.copy()
    assert isinstance(start, JungleStart)
    seats = match.roster.seats_of(start.seated)
    each, left_over = divmod(start.options.deck_size, len(seats))
    for seat in seats:
        showing = int(f"piles.{seat.index}.top" in form)
        filled[f"piles.{seat.index}.draw"] = str(each - showing)
        filled[f"piles.{seat.index}.face_up"] = str(showing)
    filled["pot"] = str(left_over)
    filled.setdefault("next", seats[0].label)
    return filled


def reading(table: Table) -> Message:
    assert isinstance(table, MovesTable)
    layout = table.layout
    if duelling := [place.seat for place in layout.places if layout.rivals(place)]:
        return say("There was a duel. These had matching cards: {players}.", players=duelling)
    if layout.race is not None:
        return say("There was no duel, but a race was open, so anyone could grab.")
    if any(map(layout.possible_rivals, layout.places)):
        return say("An unreadable card hides whether there was a duel.")
    if any(place.face_up.top == "inward" for place in layout.places):
        return say(
            "No cards matched. If the inward arrows were the last card turned, "
            "type them as a move, because they open a race."
        )
    if not layout.colour_mode and any(place.face_up.top == "colour" for place in layout.places):
        return say("No shapes matched. If the colour arrows were in force, tick Colours duel.")
    return say("There was no duel. No cards matched, so a grab was a foul.")
