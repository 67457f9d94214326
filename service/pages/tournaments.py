"""Reading a tournament: its page, the projector, the desk, the slips and the audit report."""

from typing import Any

from flask import Blueprint, render_template, url_for

from events.games import game_called
from events.messages import say
from events.store import books, clubs
from events.store.errors import Conflict
from events.store.roles import Role
from events.store.stamps import as_datetime
from events.store.tournaments import plans
from service import access, seals, tokens
from service.api.tournaments import view_of
from service.context import tablelog
from service.tournaments.views import TournamentView

routes = Blueprint("tournament_pages", __name__)


def own_view(league_id: str) -> TournamentView:
    """Another club's organiser may read a published tournament, but has no desk there."""
    with tablelog().database.reading() as connection:
        plans.get(books.read(connection, access.holder().club_id), league_id)
    return view_of(league_id)


def render(template: str, view: TournamentView, **more: Any) -> str:
    tournament = view.tournament
    return render_template(
        f"tournament/{template}.html",
        view=view,
        plan=tournament.plan,
        game=game_called(tournament.plan.game),
        latest=view.rounds[-1] if view.rounds else None,
        **more,
    )


@routes.get("/tournaments/<league_id>")
def tournament(league_id: str) -> str:
    return render("overview", view_of(league_id))


@routes.get("/tournaments/<league_id>/projector")
def projector(league_id: str) -> str:
    return render("projector", view_of(league_id))


@routes.get("/tournaments/<league_id>/report")
def report(league_id: str) -> str:
    view = view_of(league_id)
    with tablelog().database.reading() as connection:
        club, recorded = (
            clubs.get(connection, view.record.club_id),
            books.recorded(connection, view.record.club_id),
        )
    own = [leaf for leaf in recorded if view.book.league_of(leaf.event) == league_id]
    decisions = [(as_datetime(leaf.time), leaf.event) for leaf in own]
    return render(
        "report", view, club=club, decisions=decisions, seal=seals.seal(tablelog(), club.id)
    )


@routes.get("/tournaments/<league_id>/desk")
@access.needs(Role.REFEREE)
def desk(league_id: str) -> str:
    return render("desk", own_view(league_id))


@routes.post("/tournaments/<league_id>/slips")
@access.needs(Role.REFEREE)
def slips(league_id: str) -> str:
    """A link's secret is not kept, so each printing makes new ones. The earlier ones still work."""
    view = own_view(league_id)
    if not (begun := [round for round in view.rounds if round["begun"]]):
        raise Conflict(say("That round has not begun."))
    links = []
    with tablelog().database.writing() as connection:
        for table in begun[-1]["tables"]:
            name = f"R{begun[-1]['round']} T{table['table']}"
            token = tokens.link_table(connection, access.holder(), table["match"], name)
            links.append(url_for("sign_in.at_table", token=token, _external=True))
    return render("slips", view, round=begun[-1], links=links)
