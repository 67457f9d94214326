"""Reading a tournament: its page, the projector, the desk, the slips and the audit report."""

from collections.abc import Hashable
from typing import Any

from flask import abort, render_template, url_for
from werkzeug import Response

from events.games import game_called
from service.application.audit import fair_play, ledger
from service.application.dealt import tables
from service.application.installation import after_a_restore
from service.application.leagues import past, standings
from service.application.tournaments import tournaments
from service.application.tournaments.tournament_view import TournamentView
from service.auth.access import Caller
from service.auth.visitors import caller
from service.pages.audit import summary
from service.pages.forms import Pages, go_to
from service.pages.watched import embedded, watched

routes = Pages("tournament_pages", __name__)


def render(template: str, view: TournamentView, **more: Any) -> str:
    tournament = view.tournament
    return render_template(
        f"tournaments/{template}.html",
        view=view,
        plan=tournament.plan,
        game=game_called(tournament.plan.game),
        latest=view.latest,
        **more,
    )


@routes.get("/tournaments/<league_id>")
@watched(tournaments.revision)
def tournament(league_id: str) -> str:
    return render("overview", tournaments.view(caller(), league_id))


@routes.get("/tournaments/<league_id>/rounds/<int:number>")
@watched(tournaments.revision)
def one_round(league_id: str, number: int) -> str:
    view = tournaments.view(caller(), league_id)
    return render("round", view, round=view.round(number) or abort(404))


@routes.get("/tournaments/<league_id>/projector")
@watched(tournaments.revision)
def projector(league_id: str) -> str:
    return render("projector", tournaments.view(caller(), league_id))


@routes.get("/tournaments/<league_id>/embed")
@embedded
@watched(tournaments.revision)
def embed(league_id: str) -> str:
    return render("projector", tournaments.view(caller(), league_id), display="embed")


@routes.get("/tournaments/<league_id>/report")
def report(league_id: str) -> str:
    view = tournaments.view(caller(), league_id, in_full=True)
    final = view.tournament.final
    return render(
        "report",
        view,
        club=standings.heading(caller(), league_id)["club"],
        seal=ledger.league_seal(caller(), league_id),
        changes=(changes := summary.everything_in(caller(), league_id, changes=True)["entries"]),
        recorders={one["by"]["id"]: one["by"]["name"] or "" for one in changes},
        unresolved=summary.unresolved(caller(), league_id),
        particulars=lambda entry: (),
        at_the_cut=past.compared(caller(), league_id, final.seated.after) if final else None,
    )


@routes.get("/tournaments/<league_id>/desk", offers=tournaments.own_view)
@watched(lambda *at: (tournaments.revision(*at), *_for_the_desk(*at).values()))
def desk(league_id: str) -> str:
    view = tournaments.own_view(caller(), league_id)
    return render("desk", view, **_for_the_desk(caller(), league_id))


def _for_the_desk(official: Caller, league_id: str) -> dict[str, Hashable]:
    return {
        "to_print": after_a_restore.tables_without_a_slip(official, league_id),
        "worth_a_look": fair_play.count_open(official, league_id),
    }


@routes.get("/tournaments/<league_id>/slips", offers=tournaments.slips)
def print_them_at_the_desk(league_id: str) -> Response:
    return go_to(".desk", league_id=league_id)


@routes.post("/tournaments/<league_id>/slips", offers=tournaments.slips)
def slips(league_id: str) -> str:
    # A link's secret is not kept, so each printing makes new ones. The earlier ones still work.
    view, round, tokens = tournaments.slips(caller(), league_id)
    links = [url_for("sign_in.at_table", token=token, _external=True) for token in tokens]
    dealt = round["tables"] if view.tournament.plan.dealt else ()
    seats = [() if one["bye"] else tables.seat_links(caller(), one["match"]) for one in dealt]
    return render("slips", view, round=round, links=links, seats=seats)
