"""Scoring on a phone, and transcribing from video."""

from typing import Any

import msgspec
from flask import Blueprint, render_template, url_for
from werkzeug import Response

from events.formats import wire
from events.formats.lines import Line
from events.games import GAMES, game_called
from events.games.jungle_speed import JUNGLE_SPEED
from events.games.speedy_pickers import SPEEDY_PICKERS, offers
from events.games.speedy_pickers.moves import Search
from events.match.errors import Malformed
from events.match.report import Report
from events.match.roster import distinct_labels
from events.match.values import read_name
from events.messages import say
from events.store import books, catalogue, confirmations, log, matches, players
from events.store.roles import Role
from events.store.stamps import now
from service import access, tokens
from service.context import tablelog
from service.pages.entries import events_of
from service.pages.event_forms import EventForms, Json
from service.pages.forms import Form, go_to, number, submitted, whole
from service.pages.match_view import MatchView
from service.tournaments.views import whereabouts

routes = Blueprint("scoring", __name__)


def as_lines(events: list[Json]) -> list[Line]:
    return [(1, msgspec.json.encode(event)) for event in events]


@routes.get("/matches/new")
@access.needs(Role.SCORER)
def new_match() -> str:
    club_id = access.holder().club_id
    with tablelog().database.reading() as connection:
        merged = books.read(connection, club_id).merged
        roster = [p for p in players.latest_first(connection, club_id) if p.id not in merged]
    return render_template("new_match.html", roster=roster, games=GAMES)


@routes.post("/matches")
@access.needs(Role.SCORER)
def start() -> dict[str, str]:
    form = submitted()
    events = _opening(form)
    match_id = tablelog().scribe.start(access.holder().recorder, as_lines(events)).match_id
    page = ".transcribe" if form.get("depth") == "video" else ".score"
    return {"go": url_for(page, match_id=match_id)}


def _opening(form: Form) -> list[Json]:
    game, depth = form.get("game") or form.get("other", ""), form.get("depth", "result")
    if not game:
        raise Malformed(say("Choose the game, or type its name."))
    seats = [seat for seat in map(str, range(64)) if f"name.{seat}" in form]
    labels = distinct_labels([form[f"name.{seat}"] for seat in seats])
    entrants = [{"name": n, "id": form.get(f"id.{s}")} for s, n in zip(seats, labels, strict=True)]
    rules = game_called(game)
    options: Json = {"lowest_wins": "lowest_wins" in form}
    if rules is SPEEDY_PICKERS:
        options = {"mode": form.get("mode"), "seconds": whole(form.get("seconds", "90"))}
    elif rules is JUNGLE_SPEED:
        options = {"variant": form.get("variant")}
    start: Json = {"type": "start", "id": form.get("id"), "game": game, "players": entrants}
    start |= {"options": options, "played": form.get("played")}
    start["detail"] = "moves" if depth in ("guided", "video") else "summary"
    if depth != "result":
        return [start]
    by_seat = dict(zip(seats, labels, strict=True))
    scores = {by_seat[s]: number(form[f"score.{s}"]) for s in seats if f"score.{s}" in form}
    places = {by_seat[seat]: 1 for seat in form.getlist("winner") if seat in by_seat}
    return [start, {"type": "result", "places": places, "scores": scores}]


@routes.get("/matches/<match_id>/score")
@access.needs(Role.SCORER)
def score(match_id: str) -> str:
    return render_template("score.html", **_pad(match_id))


@routes.get("/matches/<match_id>/transcribe")
@access.needs(Role.SCORER)
def transcribe(match_id: str) -> str:
    return render_template("transcribe.html", **_pad(match_id))


def _pad(match_id: str) -> dict[str, Any]:
    record = access.own_match(match_id)
    with tablelog().database.reading() as connection:
        match = matches.load(connection, match_id)
        searches = [n for n, event in match.log.in_order() if isinstance(event, Search)]
        began = matches.recorded(connection, match_id, searches[-1] - 1, 1) if searches else []
        view, book = MatchView(Report(match)), books.read(connection, record.club_id)
        return {
            "record": record,
            "view": view,
            "frame": view.frame(view.count),
            "forms": EventForms(match, catalogue.cards(connection, record.club_id)),
            "shapes": catalogue.shapes(connection, record.club_id),
            "confirmed": confirmations.standing(connection, match_id, match),
            "searching_for": now() - began[0].time if began else 0,
            "offers": offers,
            "tournament": book.tournament_of.get(match_id),
            "where": whereabouts(book, match_id),
        }


@routes.post("/matches/<match_id>/entries")
@access.needs(Role.SCORER)
def enter(match_id: str) -> dict[str, int]:
    """Takes one entry from a phone's outbox, and answers with what its next one may expect."""
    record, form = access.own_match(match_id), submitted()
    key, expect = read_name(form.get("id", "")), whole(form.get("expect"))
    with tablelog().database.reading() as connection:
        seen = matches.load(connection, match_id, max(expect, 1))
        forms = EventForms(seen, catalogue.cards(connection, record.club_id))
    events = [event | {"id": f"{key}.{n}"} for n, event in enumerate(events_of(form, forms))]
    recorder = access.holder().recorder
    tablelog().scribe.append(recorder, match_id, as_lines(events), "irregular" in form, expect)
    return {"expect": expect + len(events)}


@routes.post("/matches/<match_id>/confirm")
@access.needs(Role.SCORER)
def confirm(match_id: str) -> Response:
    form, recorder = submitted(), access.holder().recorder
    with tablelog().database.writing(recorder.club_id) as connection:
        confirmations.confirm(
            connection, recorder, match_id, form.get("player", ""), whole(form.get("events"))
        )
    return go_to(".score", match_id=match_id)


@routes.post("/matches/<match_id>/rematch")
@access.needs(Role.SCORER)
def rematch(match_id: str) -> Response:
    """Its id comes from the match before, so two phones that both tap get the same rematch."""
    record = access.own_match(match_id)
    with tablelog().database.reading() as connection:
        start = matches.load(connection, match_id).replay.start
        book = books.read(connection, record.club_id)
        rematch_id = matches.started_with(connection, record.club_id, f"after-{match_id}")
    if not rematch_id:
        people = {p: book.who_sat(match_id, p.index, p.link) for p in start.seated}
        seats = [{"name": p.label, "id": id, "anonymous": not id} for p, id in people.items()]
        same = {key: value for key, value in wire.write(start).items() if key in _KEPT}
        lines = as_lines([same | {"id": f"after-{match_id}", "players": seats}])
        rematch_id = tablelog().scribe.start(access.holder().recorder, lines).match_id
    with tablelog().database.writing(record.club_id) as connection:
        log.lock(connection, record.club_id)
        tokens.carry_links(connection, match_id, rematch_id)
    return go_to(".score", match_id=rematch_id)


_KEPT = ("type", "game", "detail", "options")
