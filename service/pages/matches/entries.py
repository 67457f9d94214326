"""From one tap on the scoring page to the events that it means."""

from collections.abc import Sequence

from events.formats import wire
from events.match.corrections.mending import already_gives
from events.match.match import Match
from events.match.report import Report
from events.match.roster import Player
from events.messages import Json, Message
from events.refusals import Conflict
from service.pages.forms import Form, whole
from service.pages.matches import taps
from service.pages.matches.event_forms import EventForms
from service.pages.matches.narration import AFTER_THE_END, TOO_LATE_TO_UNDO
from service.pages.matches.shorthand import read_shorthand


def events_of(form: Form, forms: EventForms) -> list[Json]:
    """Reads an entry by the match as the scorer saw it, so that sending it again means the same."""
    match, late = forms.match, form.get("late")
    stamp = {"at": whole(form["at"])} if "at" in form else {}
    if "line" in form:
        form = read_shorthand(form["line"], forms)
    if form.get("type") == "undo":
        return [event | stamp for event in _undoing(form, forms)]
    sides = [[player.label for player in side] for side in match.replay.start.given_sides]
    events = [naming_partners(event, sides) | stamp for event in _plays(form, forms)]
    result = match.replay.result
    if (
        result
        and list(map(_outcome, events)) == [_outcome(wire.write(result))]
        and already_gives(Report(match), result)
    ):
        return []  # Another phone has entered the same result.
    if late == "dispute":
        return [_for_the_referee(events, match)]
    before = match.log.ending if late else forms.pages.goes_before(form, match)
    if before is None:
        return events
    later = [number for number in match.log.standing if number >= before]
    return [*_undos(later), *events, *_again(match, later)]


def naming_partners(event: Json, sides: Sequence[Sequence[str]]) -> Json:
    """Gives a side's place and score to each of its members, so that the event reads whole."""
    side_of = {label: side for side in sides for label in side}

    def shared(own: Json) -> Json:
        return {one: value for label, value in own.items() for one in side_of.get(label, ())} | own

    return event | {key: shared(event[key]) for key in ("places", "scores") if key in event}


def _plays(form: Form, forms: EventForms) -> list[Json]:
    if form.get("type") == "winner":
        return [{"type": "result", "places": {form.get("player", ""): 1}}]
    if form.get("type") == "draw":
        return [{"type": "result", "places": {p.label: 1 for p in forms.match.replay.start.seated}}]
    return list(map(forms.read, forms.pages.tapped(form, forms.match)))


def _undoing(form: Form, forms: EventForms) -> list[Json]:
    """Undoes the entry that a key or an event names, or else the latest."""
    made = taps.latest_first(forms)
    if "undoes" in form:
        meant = next((tap for tap in made if tap.key == form["undoes"]), None)
    elif "event" in form:
        meant = next((tap for tap in made if whole(form["event"]) in tap.numbers), None)
    elif not (meant := next(iter(made), None)):
        raise Conflict("There is nothing to undo.")
    if meant is None:
        return []  # It was undone already, or was never stored.
    if form.get("late") == "dispute":
        return [_taken_back_late(meant, forms.match)]
    if meant is not made[0]:
        raise Conflict("Other entries follow that one. Undo those first, or dispute it.")
    return [*_undos([*meant.numbers, *meant.repeated]), *_again(forms.match, meant.repeated)]


def _undos(numbers: list[int]) -> list[Json]:
    return [{"type": "undo", "event": number} for number in reversed(numbers)]


def _again(match: Match, numbers: list[int]) -> list[Json]:
    return [wire.write(match.log.plays[number]) for number in numbers]


def _outcome(event: Json) -> Json:
    return {key: value for key, value in event.items() if key not in ("id", "at")}


def _for_the_referee(events: list[Json], match: Match) -> Json:
    """Writes a dispute which proposes the entry that came too late."""
    last = match.log.latest
    if events[0]["type"] == match.log.plays[last].type == "result":
        changes = [{"replace": last, "with": events[0]}]
    else:
        after = max(n for n in match.log.plays if n < max(match.log.ending or last, 2))
        changes = [{"insert_after": after, "event": event} for event in events]
    return _dispute(last, _whose(events[0], match), AFTER_THE_END, changes)


def _taken_back_late(tap: taps.Tap, match: Match) -> Json:
    """Writes a dispute which proposes to void what the scorer could no longer undo."""
    whose = _whose(wire.write(match.log.plays[tap.numbers[0]]), match)
    changes = [{"void": number} for number in tap.numbers]
    return _dispute(tap.numbers[0], whose, TOO_LATE_TO_UNDO, changes)


def _whose(event: Json, match: Match) -> Player:
    """Finds the player in whose name a scorer's dispute is filed."""
    named = event.get("player") or next(iter(event.get("places", ())), "")
    seat = match.roster.seat.find(named)
    return seat.player if seat else match.roster.player.find(named) or match.roster.players[0]


def _dispute(event: int, by: Player, reason: Message, changes: list[Json]) -> Json:
    filed = {"type": "dispute", "event": event, "by": by.label, "changes": changes}
    return filed | {"reason": reason.template}
