"""Scoring on a phone, and transcribing from video."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from flask import render_template, url_for
from werkzeug import Response

from events.formats import wire
from events.formats.logs import read_events
from events.games import GAMES, game_called
from events.games.other import OTHER
from events.match.match import Match
from events.match.report import Report
from events.match.review import Ruling, Undo
from events.match.roster import distinct_labels
from events.match.values import read_name
from events.messages import Json, Message
from events.refusals import Conflict, Malformed
from service.application.club import catalogue, club, nights, players
from service.application.club import games as club_games
from service.application.dealt import tables
from service.application.installation import after_a_restore
from service.application.leagues import seasons
from service.application.matches import evidence, match_queries, matches
from service.application.matches.matches import as_lines
from service.application.tournaments import tournaments
from service.auth.visitors import caller
from service.pages.forms import Form, Pages, given, go_to, number, perform, submitted, whole
from service.pages.games import pages_of
from service.pages.matches import doubts, exhibits, taps
from service.pages.matches.differences import acts
from service.pages.matches.entries import events_of, naming_partners
from service.pages.matches.event_forms import EventForms
from service.pages.matches.match_view import MatchView
from service.pages.matches.narration import told

routes = Pages("scoring", __name__)

_UNDOS_OFFERED, _GAMES_OFFERED = 10, 6


@routes.get("/matches/new", offers=matches.start)
def new_match() -> str:
    listed = club_games.listing(caller())
    others = {one.name: one.played_as for one in listed if game_called(one.name) is OTHER}
    # A page's conditional parts are separated by these signs.
    usual = [name for name in others if not {"|", "="} & set(name)][:_GAMES_OFFERED]
    return render_template(
        "matches/new_match.html",
        roster=players.to_choose_from(caller()),
        here=nights.who_is_here(caller()),
        games={game.name: pages_of(game) for game in GAMES}
        | dict.fromkeys([*usual, ""], pages_of(OTHER)),
        others=others,
        usual=usual,
    )


@routes.post("/matches", offers=matches.start)
def start() -> dict[str, str]:
    form = submitted()
    start, *results = events = _opening(form)
    lowest_wins = game_called(start["game"]).lowest_wins or bool(
        start["options"].get("lowest_wins")
    )
    odd = [doubts.about_a_result(one["places"], one["scores"], lowest_wins) for one in results]
    odd += [doubts.about_a_day(start["played"], club.today(caller()))]
    odd += [doubts.about_a_game(start["game"], club_games.like(caller(), start["game"]))]
    if day := form.get("played", type=date.fromisoformat):
        odd += map(doubts.about_a_season, seasons.ended_on(caller(), start["game"], day))
    doubts.ask_first(form, odd)
    match_id = matches.start(caller(), as_lines(events)).match_id
    page = ".transcribe" if form.get("depth") == "video" else ".score"
    return {"go": url_for(page, match_id=match_id)}


def _opening(form: Form) -> list[Json]:
    game = form.get("meant") or form.get("game") or form.get("other", "")
    depth = form.get("depth", "result")
    if not game:
        raise Malformed("Choose the game, or type its name.")
    seats = [seat for seat in map(str, range(64)) if f"name.{seat}" in form]
    labels = distinct_labels([form[f"name.{seat}"] for seat in seats])
    entrants = [{"name": n, "id": form.get(f"id.{s}")} for s, n in zip(seats, labels, strict=True)]
    start: Json = {"type": "start", "id": form.get("id"), "game": game, "players": entrants}
    start |= {"options": pages_of(game_called(game)).options_in(form), "played": form.get("played")}
    start["options"] |= club_games.usual_options(caller(), game)
    start["detail"] = "moves" if depth in ("guided", "video") else "summary"
    by_seat = dict(zip(seats, labels, strict=True))
    if sides := [[by_seat.get(seat, "") for seat in side.split()] for side in form.getlist("side")]:
        start["sides"] = sides
    if depth != "result":
        return [start]
    scores = {by_seat[s]: number(form[f"score.{s}"]) for s in seats if f"score.{s}" in form}
    places = {by_seat[seat]: 1 for seat in form.getlist("winner") if seat in by_seat}
    if "in_order" in form:
        places = {by_seat[s]: whole(form[f"place.{s}"]) for s in seats if f"place.{s}" in form}
    places = dict.fromkeys(labels, 1) if "draw" in form else places
    result = {"type": "result", "places": places, "scores": scores, "lost": "lost" in form}
    return [start, naming_partners(result, sides)]


@routes.get("/matches/<match_id>/score", offers=matches.append)
def score(match_id: str) -> str | Response:
    if tables.is_being_dealt(caller(), match_id):
        return go_to("table_pages.watch", match_id=match_id)
    return render_template("matches/score.html", **_pad(match_id))


@routes.get("/matches/<match_id>/transcribe", offers=matches.append)
def transcribe(match_id: str) -> str:
    return render_template(
        "matches/transcribe.html", **_pad(match_id), shown=exhibits.shown(match_id)
    )


def forms_for(match_id: str, at: int | None = None) -> EventForms:
    caller().own_match(match_id)
    match = match_queries.replay(caller(), match_id, at)
    return EventForms(match, catalogue.for_a_match(caller(), match_id, match.game))


def _pad(match_id: str) -> dict[str, Any]:
    forms = forms_for(match_id)
    match, view = forms.match, MatchView(Report(forms.match))
    timed = [n for n, event in match.log.in_order() if event.type == forms.pages.starts_the_timer]
    ruled = max(view.report.rulings, default=0) if match.replay.table.ended else 0
    return {
        "record": caller().own_match(match_id),
        "view": view,
        "frame": view.frame(view.count),
        "forms": forms,
        "confirmed": match_queries.confirmed(caller(), match_id, match),
        "age": match_queries.age_of(caller(), match_id, 1),
        "on_the_timer": match_queries.age_of(caller(), match_id, timed[-1]) if timed else 0,
        "setting": match_queries.setting(caller(), match_id, view.report),
        "undoable": [
            {
                "key": tap.key,
                "event": tap.numbers[-1],
                "label": told(view.event(tap.numbers[-1]), match),
            }
            for tap in taps.latest_first(forms)[:_UNDOS_OFFERED]
            if tap.numbers[0] > ruled
        ],
        "taken_back": after_a_restore.taken_back(caller(), match_id),
        "where": tournaments.whereabouts(caller(), match_id),
        "contestable": _contestable(forms),
        "files": evidence.files(caller(), match_id),
    }


def _contestable(forms: EventForms) -> int | None:
    """Finds the latest event that turned on who was quicker."""
    log = forms.match.log
    return next(
        (number for number in reversed(log.standing) if forms.pages.plea(log.plays[number])), None
    )


@routes.post("/matches/<match_id>/entries", offers=matches.append)
def enter(match_id: str) -> dict[str, int]:
    """Takes one entry from a phone's outbox, and answers with what its next one may expect."""
    form = submitted()
    key, expect = read_name(form.get("id", "")), whole(form.get("expect"))
    forms = forms_for(match_id, max(expect, 1))
    events = [event | {"id": f"{key}.{n}"} for n, event in enumerate(events_of(form, forms))]
    if form.get("late") == "dispute" and caller().recorder.is_only_a_player:
        own = match_queries.setting(caller(), match_id, Report(forms.match)).speaks_for
        events = [event | {"by": player.label} for event in events for player in own[:1]]
    doubts.ask_first(form, (doubt for event in events for doubt in _doubts(event, forms)))
    try:
        if events:
            matches.enter(caller(), match_id, forms.match, events, "irregular" in form, expect)
    except Conflict as refusal:
        if "events" in refusal.details:
            now = match_queries.replay(caller(), match_id)
            refusal.details["theirs"] = list(_since(now, expect))
            refusal.details["ended"] = now.replay.table.ended
        elif isinstance(moved := refusal.details.get("match"), str):
            refusal.details["expect"] = min(
                expect, len(match_queries.replay(caller(), moved).events)
            )
        raise
    return {"expect": expect + len(events)}


@routes.post("/matches/<match_id>/entries/preview", offers=matches.append)
def preview(match_id: str) -> str:
    """Shows what an entry comes to while it is being filled in. It stores nothing."""
    forms = forms_for(match_id)
    match, lines = forms.match, as_lines(events_of(submitted(), forms))
    plays = read_events(wire.Reader(match.game, match.roster), lines)
    return render_template("matches/entered.html", pages=forms.pages, match=match, plays=plays)


def _since(match: Match, seen: int) -> Iterator[Json]:
    """Lists what others have entered. An entry that was undone again is marked, and listed once."""
    for at, event in enumerate(match.events[seen:], seen + 1):
        if isinstance(event, Undo) and event.event <= seen:
            text = f"{told(event)}: {told(match.events[event.event - 1], match)}"
            yield {"number": at, "text": text, "void": False}
        elif not isinstance(event, Undo):
            text = "; ".join(
                [told(event, match), *(acts(match, at) if type(event) is Ruling else ())]
            )
            yield {"number": at, "text": text, "void": at in match.log.void}


def _doubts(event: Json, forms: EventForms) -> Iterator[Message | None]:
    if event["type"] == "result":
        lowest_wins = forms.match.replay.table.lowest_wins
        yield doubts.about_a_result(event.get("places", {}), event.get("scores", {}), lowest_wins)
    yield forms.pages.doubt(event, forms.match)
    yield forms.pages.near_miss(event, forms.match, forms.catalogue)


@routes.post("/matches/<match_id>/confirm", offers=matches.confirm)
def confirm(match_id: str) -> Response:
    perform(matches.confirm, match_id, **given(submitted(), "player", "events"))
    if submitted().get("then") == "home":
        return go_to("home.home")
    return go_to(".score", match_id=match_id)


@routes.post("/matches/<match_id>/approve", offers=matches.approve)
def approve(match_id: str) -> Response:
    perform(matches.approve, match_id, **given(submitted(), "events"))
    return go_to("home.home")


@routes.post("/matches/<match_id>/rematch", offers=matches.rematch)
def rematch(match_id: str) -> Response:
    return go_to(".score", match_id=matches.rematch(caller(), match_id))
