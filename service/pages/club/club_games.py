"""The club's list of games."""

from flask import render_template
from werkzeug import Response

from events.games import GAMES
from service.application.club import games
from service.auth.visitors import caller
from service.importing.files.lookalikes import lookalikes
from service.pages.forms import Pages, go_to, names_in, perform, submitted

routes = Pages("game_pages", __name__)


@routes.get("/games", offers=games.listing)
def listing() -> str:
    every, with_rules = games.listing(caller()), [game.name for game in GAMES]
    alike = lookalikes(one.name for one in every)
    return render_template("club/games.html", games=every, alike=alike, with_rules=with_rules)


@routes.post("/games", offers=games.put)
def change() -> Response:
    form = submitted()
    if "into" in form:
        games.merge(caller(), form.get("was", ""), form["into"])
    else:
        aliases = [*names_in(form, "aliases"), *form.getlist("was")]
        perform(
            games.put, name=form.get("name", ""), aliases=aliases, lowest_wins="lowest_wins" in form
        )
    return go_to(".listing")
