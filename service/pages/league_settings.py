"""Founding a league and keeping it: settings, penalties and its matches."""

from typing import Any

from flask import Blueprint, render_template
from werkzeug import Response

from events.games import GAMES
from events.league.scoring import TIE_BREAKS
from events.store import books, leagues, players
from events.store.roles import Role
from projections import match_list
from service import access
from service.api.leagues import AdjustmentSchema, LeagueSchema
from service.context import tablelog
from service.pages.event_forms import words
from service.pages.forms import Form, go_to, load, number, submitted

routes = Blueprint("league_settings", __name__)

TIE_BREAK_CHOICES = ("countback:3", *TIE_BREAKS)
_CHOICES = {"games": GAMES, "tie_breaks": TIE_BREAK_CHOICES}


@routes.get("/leagues/new")
@access.needs(Role.ORGANISER)
def new_league() -> str:
    return render_template("league_settings.html", league=None, **_CHOICES)


@routes.post("/leagues")
@access.needs(Role.ORGANISER)
def found() -> Response:
    settings = _settings()
    published = settings.pop("published")
    with tablelog().clerk.open(access.holder().recorder) as desk:
        league = leagues.found(desk, **settings)
        leagues.publish(desk.connection, league.id, published)
    return go_to("league_pages.league", league_id=league.id)


@routes.get("/leagues/<league_id>/settings")
@access.needs(Role.ORGANISER)
def settings(league_id: str) -> str:
    club_id = access.holder().club_id
    tablelog().caught_up(club_id)
    with tablelog().database.reading() as connection:
        book = books.read(connection, club_id)
        counted = match_list.page(connection, club_id, match_list.MatchFilter(league=league_id), 50)
        return render_template(
            "league_settings.html",
            league=leagues.get(book, league_id).settings,
            book=book,
            published=league_id in leagues.published_by(connection, club_id),
            names=players.names(connection, club_id),
            matches=match_list.page(
                connection, club_id, match_list.MatchFilter(status="finished"), 50
            ),
            counted={match["id"] for match in counted},
            **_CHOICES,
        )


@routes.post("/leagues/<league_id>/settings")
@access.needs(Role.ORGANISER)
def change(league_id: str) -> Response:
    changes = _settings()
    published = changes.pop("published")
    with tablelog().clerk.open(access.holder().recorder) as desk:
        leagues.change(desk, league_id, **changes)
        leagues.publish(desk.connection, league_id, published)
    return go_to("league_pages.league", league_id=league_id)


@routes.post("/leagues/<league_id>/decisions")
@access.needs(Role.ORGANISER)
def decide(league_id: str) -> Response:
    form = submitted()
    with tablelog().clerk.open(access.holder().recorder) as desk:
        if "revoke" in form:
            leagues.revoke(desk, league_id, form["revoke"])
        elif "match" in form:
            leagues.count_match(desk, league_id, form["match"], "counts" in form)
        else:
            points = abs(number(form.get("points", ""))) * (
                1 if form.get("sign") == "bonus" else -1
            )
            given = {name: form[name] for name in ("id", "player", "reason") if name in form}
            leagues.adjust(desk, league_id, **load(AdjustmentSchema(), given | {"points": points}))
    return go_to(".settings", league_id=league_id)


def scoring_in(form: Form) -> dict[str, Any]:
    return {
        "points": form.get("points", "linear"),
        "ties": form.get("ties", "split"),
        "best": form.get("best"),
        "tiebreak": list(dict.fromkeys(form.getlist("tiebreak"))),
        "rating": form.get("rating"),
    }


def _settings() -> dict[str, Any]:
    form = submitted()
    given = {name: form.get(name) for name in ("name", "starts", "ends")}
    chosen = {"games": list(words(form, "games")), "published": "published" in form}
    return load(LeagueSchema(), given | chosen | {"scoring": scoring_in(form)})
