"""The club's players: their records, names and merges."""

from datetime import datetime

from flask import render_template, request
from werkzeug import Response

from events.club.roles import Role
from events.match.values import fold
from service.application.club import club, front, players, profiles
from service.application.installation import backups
from service.application.matches import match_queries, matches
from service.auth.visitors import caller
from service.pages.forms import Pages, go_to, names_in, perform, submitted, whole

routes = Pages("player_pages", __name__)

_MATCHES_TO_MOVE = 30


@routes.get("/players", offers=players.names)
def everyone() -> str:
    names, merged = players.names(caller())
    listed = sorted(names.items(), key=lambda player: fold(player[1]))
    return render_template(
        "club/players.html",
        players=listed,
        names=names,
        merged=merged,
        lately=dict(profiles.lately(caller())),
    )


@routes.post("/players", offers=players.add)
def add() -> Response:
    perform(players.add, name=submitted().get("name", ""))
    return go_to(".everyone")


@routes.get("/players/<player_id>", offers=players.one)
def player(player_id: str) -> str:
    return render_template(
        "club/player.html",
        player=players.one(caller(), player_id),
        names=players.names(caller())[0],
        just_erased="erased" in request.args,
        profile=profiles.in_the_club(caller(), player_id),
        ranks=front.ranks_of(caller(), player_id),
        matches=match_queries.listing(caller(), _MATCHES_TO_MOVE, player=player_id)
        if caller().may(Role.ORGANISER)
        else (),
    )


@routes.get("/players/<player_id>/record", offers=players.record)
def record(player_id: str) -> str:
    figures = players.record(caller(), player_id, wait=True)
    return render_template("parts/record.html", figures=figures)


@routes.post("/players/<player_id>", offers=players.edit)
def change(player_id: str) -> Response:
    form = submitted()
    if "into" in form:
        perform(players.merge, player_id, into=form["into"])
    elif "unmerge" in form:
        players.unmerge(caller(), player_id)
    elif "seat" in form:
        match_id, _, index = form["seat"].partition(" ")
        perform(matches.relink, match_id, whole(index), id=form.get("to", ""))
    else:
        aliases = names_in(form, "aliases")
        perform(players.edit, player_id, name=form.get("name", ""), aliases=aliases)
    return go_to(".player", player_id=player_id)


@routes.get("/players/<player_id>/erase", offers=players.erase)
def confirm_erasure(player_id: str) -> str:
    found, texts = players.one(caller(), player_id), players.texts_naming(caller(), player_id)
    files = players.files_showing(caller(), player_id)
    return render_template("club/erase.html", player=found, texts=texts, files=files)


@routes.app_template_global()
def backups_naming(player_id: str) -> list[datetime]:
    kept = backups.naming(caller(), player_id) if caller().may(Role.ORGANISER) else ()
    return [backup.made.astimezone(club.zone(caller())) for backup in kept]


@routes.post("/players/<player_id>/erase", offers=players.erase)
def erase(player_id: str) -> Response:
    players.erase(caller(), player_id, submitted().getlist("keep"))
    return go_to(".player", player_id=player_id, erased="yes")
