"""Scoring on a phone, and transcribing from video."""

from typing import Any

from flask import Blueprint, render_template, url_for
from werkzeug import Response

from events.games import GAMES, OTHER, game_called
from events.match.errors import Malformed
from events.match.report import Report
from events.match.roster import distinct_labels
from events.match.values import read_name
from events.messages import Json, say
from service.application import catalogue, match_queries, matches, players
from service.application.matches import as_lines
from service.auth.visitors import caller
from service.pages.entries import events_of
from service.pages.event_forms import EventForms
from service.pages.forms import Form, given, go_to, number, offers, perform, submitted, whole
from service.pages.games import pages_of
from service.pages.match_view import MatchView

routes = Blueprint("scoring", __name__)


@routes.get("/matches/new")
@offers(matches.start)
def new_match() -> str:
    games = {game.name: pages_of(game) for game in GAMES} | {"": pages_of(OTHER)}
    return render_template("new_match.html", roster=players.to_choose_from(caller()), games=games)


@routes.post("/matches")
@offers(matches.start)
def start() -> dict[str, str]:
    form = submitted()
    events = _opening(form)
    match_id = matches.start(caller(), as_lines(events)).match_id
    page = ".transcribe" if form.get("depth") == "video" else ".score"
    return {"go": url_for(page, match_id=match_id)}


def _opening(form: Form) -> list[Json]:
    game, depth = form.get("game") or form.get("other", ""), form.get("depth", "result")
    if not game:
        raise Malformed(say("Choose the game, or type its name."))
    seats = [seat for seat in map(str, range(64)) if f"name.{seat}" in form]
    labels = distinct_labels([form[f"name.{seat}"] for seat in seats])
    entrants = [{"name": n, "id": form.get(f"id.{s}")} for s, n in zip(seats, labels, strict=True)]
    start: Json = {"type": "start", "id": form.get("id"), "game": game, "players": entrants}
    start |= {"options": pages_of(game_called(game)).options_in(form), "played": form.get("played")}
    start["detail"] = "moves" if depth in ("guided", "video") else "summary"
    if depth != "result":
        return [start]
    by_seat = dict(zip(seats, labels, strict=True))
    scores = {by_seat[s]: number(form[f"score.{s}"]) for s in seats if f"score.{s}" in form}
    places = {by_seat[seat]: 1 for seat in form.getlist("winner") if seat in by_seat}
    return [start, {"type": "result", "places": places, "scores": scores}]


@routes.get("/matches/<match_id>/score")
@offers(matches.append)
def score(match_id: str) -> str:
    return render_template("score.html", **_pad(match_id))


@routes.get("/matches/<match_id>/transcribe")
@offers(matches.append)
def transcribe(match_id: str) -> str:
    return render_template("transcribe.html", **_pad(match_id))


def forms_for(match_id: str, at: int | None = None) -> EventForms:
    caller().own_match(match_id)
    match = match_queries.replay(caller(), match_id, at)
    return EventForms(match, catalogue.for_a_match(caller(), match_id, match.game))


def _pad(match_id: str) -> dict[str, Any]:
    forms = forms_for(match_id)
    match, view = forms.match, MatchView(Report(forms.match))
    timed = [n for n, event in match.log.in_order() if event.type == forms.pages.starts_the_timer]
    return {
        "record": caller().own_match(match_id),
        "view": view,
        "frame": view.frame(view.count),
        "forms": forms,
        "confirmed": match_queries.confirmed(caller(), match_id, match)["players"],
        "on_the_timer": match_queries.age_of(caller(), match_id, timed[-1]) if timed else 0,
        "where": match_queries.whereabouts(caller(), match_id),
    }


@routes.post("/matches/<match_id>/entries")
@offers(matches.append)
def enter(match_id: str) -> dict[str, int]:
    """Takes one entry from a phone's outbox, and answers with what its next one may expect."""
    form = submitted()
    key, expect = read_name(form.get("id", "")), whole(form.get("expect"))
    meant = events_of(form, forms_for(match_id, max(expect, 1)))
    events = [event | {"id": f"{key}.{n}"} for n, event in enumerate(meant)]
    matches.append(caller(), match_id, as_lines(events), "irregular" in form, expect)
    return {"expect": expect + len(events)}


@routes.post("/matches/<match_id>/confirm")
@offers(matches.confirm)
def confirm(match_id: str) -> Response:
    perform(matches.confirm, match_id, **given(submitted(), "player", "events"))
    return go_to(".score", match_id=match_id)


@routes.post("/matches/<match_id>/rematch")
@offers(matches.rematch)
def rematch(match_id: str) -> Response:
    return go_to(".score", match_id=matches.rematch(caller(), match_id))
