"""The timeline, the table at any moment, and what is worth a look."""

from collections.abc import Callable, Iterable
from functools import cache
from math import floor, log10
from typing import Any

from flask import render_template, request
from werkzeug import Response

from events.match.match import Match
from events.match.review import Dispute
from events.refusals import Malformed
from service.application.audit import fair_play, timeline
from service.application.audit.timeline import EntryKind, TimelineEntryJson
from service.application.fields import LAST_POSITION
from service.application.leagues import past, standings
from service.application.matches import match_queries
from service.auth.access import Caller
from service.auth.visitors import caller
from service.pages.forms import Pages, given, go_to, load, perform, submitted
from service.pages.matches.differences import acts, changed
from service.pages.matches.narration import told

routes = Pages("history", __name__)

_ENTRIES_SHOWN = 60


def particulars_for(reader: Caller) -> Callable[[TimelineEntryJson], Iterable[str]]:
    """Gives the function that says what a ruling did, or a dispute proposed."""

    @cache
    def match_of(id: str) -> Match:
        return match_queries.replay(reader, id)

    def particulars(entry: TimelineEntryJson) -> Iterable[str]:
        if not (
            entry["match"]
            and entry["event"]
            and entry["kind"] in (EntryKind.RULING, EntryKind.DISPUTE)
        ):
            return ()
        match, number = match_of(entry["match"]), entry["event"]
        if isinstance(event := match.events[number - 1], Dispute):
            return [
                told(match.events[event.event - 1], match),
                *changed(match, event.changes, number),
            ]
        return acts(match, number)

    return particulars


def _about(league_id: str) -> dict[str, object]:
    record = caller().readable_league(league_id)
    return {
        **standings.heading(caller(), league_id),
        "zone": caller().club(record.club_id).zone,
        "milestones": past.milestones(caller(), league_id),
        "particulars": particulars_for(caller()),
    }


@routes.get("/leagues/<league_id>/timeline")
def whole_timeline(league_id: str) -> str:
    about = _about(league_id)
    wanted = load(timeline.TimelineQuery(), {k: v for k, v in request.args.items() if v})
    latest: dict[str, Any] = {"before": LAST_POSITION, "limit": _ENTRIES_SHOWN}
    found = timeline.read(caller(), league_id, **latest | wanted)
    return render_template("audit/timeline.html", timeline=found, wanted=wanted, **about)


@routes.get("/leagues/<league_id>/then")
def then(league_id: str) -> str:
    about = _about(league_id)
    compared = past.compared(caller(), league_id, past.read_when(request.args.get("at", "")))
    since = timeline.read(caller(), league_id, compared.position, limit=_ENTRIES_SHOWN)
    return render_template("audit/then.html", compared=compared, timeline=since, **about)


@routes.get("/leagues/<league_id>/fair-play", offers=fair_play.worth_a_look)
def worth_a_look(league_id: str) -> str:
    found, club_state = fair_play.worth_a_look(caller(), league_id), caller().club()
    matches = {one["match"] for signal in found["signals"] for one in signal["evidence"]}
    at_a_table = (id for id in matches if id in club_state.tournament_of)
    where = {id: club_state.tournament_of[id].table_of(id) for id in at_a_table}
    shown = {"found": found, "where": where, "one_in": _one_in}
    return render_template("audit/fair_play.html", **shown, **_about(league_id))


def _one_in(chance: float) -> str:
    """Rounds down to a power of ten, and stops at a million, as the estimate is no finer."""
    return f"{10 ** floor(-log10(max(chance, 1e-6))):,}"


@routes.post("/leagues/<league_id>/fair-play/<signal_id>", offers=fair_play.mark)
def mark(league_id: str, signal_id: str) -> Response:
    if "note" not in (form := submitted()):
        raise Malformed("Say what you saw when you looked.")
    perform(fair_play.mark, league_id, signal_id, **given(form, "note", "weight"))
    return go_to(".worth_a_look", league_id=league_id)
