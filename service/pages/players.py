"""The club's players: their records, names and merges."""

from flask import Blueprint, render_template
from werkzeug import Response

from events.match.values import fold, read_name
from events.store import books, erasure, identities, players
from events.store.roles import Role
from projections import match_list, player_records
from service import access
from service.context import tablelog
from service.pages.event_forms import words
from service.pages.forms import go_to, submitted, whole
from service.upkeep.erasing import erase_player

routes = Blueprint("player_pages", __name__)


@routes.get("/players")
@access.needs(Role.VIEWER)
def everyone() -> str:
    club_id = access.holder().club_id
    with tablelog().database.reading() as connection:
        names, book = players.names(connection, club_id), books.read(connection, club_id)
    listed = sorted(names.items(), key=lambda player: fold(player[1]))
    return render_template("players.html", players=listed, names=names, merged=book.merged)


@routes.post("/players")
@access.needs(Role.ORGANISER)
def add() -> Response:
    player = players.newcomer(read_name(submitted().get("name", "")), guest=False)
    with tablelog().clerk.open(access.holder().recorder) as desk:
        players.add(desk.connection, desk.club_id, [player])
    return go_to(".everyone")


@routes.get("/players/<player_id>")
@access.needs(Role.VIEWER)
def player(player_id: str) -> str:
    club_id = access.holder().club_id
    tablelog().caught_up(club_id)
    with tablelog().database.reading() as connection:
        found, book = players.get(connection, club_id, player_id), books.read(connection, club_id)
        return render_template(
            "player.html",
            player=found,
            book=book,
            aliases=players.aliases_of(connection, [found.id])[found.id],
            names=players.names(connection, club_id),
            record=player_records.record(connection, book, club_id, found.id),
            matches=match_list.page(
                connection, club_id, match_list.MatchFilter(player=found.id), 30
            ),
        )


@routes.post("/players/<player_id>")
@access.needs(Role.ORGANISER)
def change(player_id: str) -> Response:
    form = submitted()
    with tablelog().clerk.open(access.holder().recorder) as desk:
        found = players.get(desk.connection, desk.club_id, player_id)
        if "into" in form:
            identities.merge(desk, player_id, form["into"])
        elif "unmerge" in form:
            identities.unmerge(desk, player_id)
        elif "seat" in form:
            match_id, _, index = form["seat"].partition(" ")
            identities.relink(desk, match_id, whole(index), form.get("to", ""))
        else:
            players.set_aliases(desk.connection, found, map(read_name, words(form, "aliases")))
            players.rename(
                desk.connection, desk.club_id, player_id, read_name(form.get("name", ""))
            )
    return go_to(".player", player_id=player_id)


@routes.get("/players/<player_id>/erase")
@access.needs(Role.ORGANISER)
def confirm_erasure(player_id: str) -> str:
    club_id = access.holder().club_id
    with tablelog().database.reading() as connection:
        traces = erasure.traces_of(connection, books.read(connection, club_id), club_id, player_id)
        found = players.get(connection, club_id, player_id)
    return render_template("erase.html", player=found, texts=sorted(traces.mentioning))


@routes.post("/players/<player_id>/erase")
@access.needs(Role.ORGANISER)
def erase(player_id: str) -> Response:
    erase_player(tablelog(), access.holder().recorder, player_id, submitted().getlist("keep"))
    return go_to(".player", player_id=player_id)
