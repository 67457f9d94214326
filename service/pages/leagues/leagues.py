"""Reading a league: its table, a player's season, the projector and the print view."""

from collections.abc import Hashable, Sequence
from datetime import date
from typing import Any

from flask import abort, g, get_template_attribute, render_template, request

from events.formats.tables import as_people_read_it
from events.league.outcomes import StandingsForm
from events.messages import Json
from service.application.audit import ledger
from service.application.audit.checkpoints import Seal
from service.application.club import profiles
from service.application.leagues import standings
from service.auth.access import Caller
from service.auth.visitors import caller
from service.pages import stand_ins
from service.pages.forms import Pages
from service.pages.leagues.charts import MOST_LINES, Chart, Point
from service.pages.leagues.figures import on_the_page
from service.pages.watched import embedded, watched

routes = Pages("league_pages", __name__)

_MOST_ROWS = 100


def table_asked_for(league_id: str, player_id: str | None = None) -> dict[str, Any]:
    """Gives the rows without their results, or with `player_id` that one row with its results."""
    official = request.args.get("form") == StandingsForm.OFFICIAL
    form = StandingsForm.OFFICIAL if official else StandingsForm.PROVISIONAL
    day = request.args.get("date", type=date.fromisoformat)
    stage, waits = request.args.get("stage", "final"), bool(player_id)
    table = standings.table(caller(), league_id, form, day, not player_id, waits, stage, player_id)
    rows = as_people_read_it(table["standings"])
    shown = {
        "stage": table.get("stage"),
        "form": form,
        "day": day,
        "current": g.get("current", table["current"]),
        "rows": rows,
    }
    return standings.heading(caller(), league_id) | shown


def revision_of(who: Caller, league_id: str) -> Hashable:
    # A reader who opens the page waits for the newest results. A pushed page gets them later.
    current, revision = standings.revision(who, league_id, wait=not g.get("pushing"))
    g.current = current or g.get("pushing", False)
    return revision if g.current else (revision, "behind")


@routes.get("/leagues/<league_id>")
@watched(revision_of)
def league(league_id: str) -> str:
    table = table_asked_for(league_id)
    chart, days = _ranks(league_id, table["form"], table["day"], table["rows"])
    most = None if request.args.get("all") else _MOST_ROWS
    return render_template("leagues/league.html", chart=chart, days=days, most=most, **table)


@routes.get("/leagues/<league_id>/<any(projector, print):view>")
@watched(revision_of)
def display(league_id: str, view: str) -> str:
    table = table_asked_for(league_id)
    seal = _seal(table) if view == "print" else None
    return render_template("leagues/league_display.html", display=view, seal=seal, **table)


@routes.get("/leagues/<league_id>/embed")
@embedded
@watched(revision_of)
def embed(league_id: str) -> str:
    return render_template(
        "leagues/league_display.html", display="embed", **table_asked_for(league_id)
    )


def _seal(table: dict[str, Any]) -> Seal | None:
    # A seal is of the log as it is now, so a page of an earlier day has none.
    return (
        ledger.league_seal(caller(), table["record"].id)
        if table["rows"] and not table["day"]
        else None
    )


@routes.get("/leagues/<league_id>/players/<player_id>")
def season(league_id: str, player_id: str) -> str:
    table = table_asked_for(league_id, player_id)
    [row] = table["rows"] or abort(404)
    everyone = table_asked_for(league_id)["rows"]
    ranks = _ranks_until(league_id, table["form"], table["day"], everyone)
    is_a_circuit = table["kind"] == "circuit"
    return render_template(
        "leagues/season.html",
        row=row,
        ranked=sum(1 for one in everyone if one["rank"]),
        trend={
            day: by_player[player_id] for day, by_player in ranks.items() if player_id in by_player
        },
        profile=None
        if is_a_circuit
        else profiles.in_a_league(caller(), league_id, player_id, row["results"]),
        **table,
    )


@routes.get("/leagues/<league_id>/players/<player_id>/record")
def record(league_id: str, player_id: str) -> str:
    day = request.args.get("date", type=date.fromisoformat)
    figures = standings.record(caller(), league_id, player_id, day)
    system = standings.heading(caller(), league_id)["league"].scoring.system
    rated = standings.ratings(caller(), league_id, player=player_id, wait=False, day=day)["ratings"]
    lines = {
        one["game"]: [
            (n, on_the_page(s["rating"], system)) for n, s in enumerate(one["history"], 1)
        ]
        for one in rated
    }
    longest = max(map(len, lines.values()), default=0)
    chart = Chart(lines, longest) if longest > 1 else None
    return render_template(
        "parts/record.html", figures=figures, ratings=rated, system=system, chart=chart
    )


@routes.get("/leagues/<league_id>/players/<player_id>/arithmetic")
def arithmetic(league_id: str, player_id: str) -> str:
    [row] = table_asked_for(league_id, player_id)["rows"] or abort(404)
    linked = caller().reads_the_matches_of(caller().readable_league(league_id))
    return stand_ins.in_a_page(
        str(get_template_attribute("leagues/parts/standings.html", "arithmetic")(row, linked))
    )


def _ranks_until(
    league_id: str, form: StandingsForm, until: date | None, rows: Sequence[Json]
) -> dict[date, dict[str, int]]:
    """Gives everyone's rank at the end of some of the season's days, the earliest first."""
    ranks = standings.ranks(caller(), league_id, form)
    if until and any(day > until for day in ranks):
        ranks[until] = {row["player_id"]: row["rank"] for row in rows if row["rank"]}
    return {day: ranks[day] for day in sorted(ranks) if day <= (until or day)}


def _ranks(
    league_id: str, form: StandingsForm, until: date | None, rows: Sequence[Json]
) -> tuple[Chart | None, list[date]]:
    """Charts the leaders' ranks."""
    ranks = _ranks_until(league_id, form, until, rows)
    rows = [row for row in rows if row["rank"]]
    if len(days := list(ranks)) < 2:
        return None, days

    def line(id: str) -> list[Point]:
        return [(x, ranks[day][id]) for x, day in enumerate(days, 1) if id in ranks[day]]

    lines = {f"{row['rank']}. {row['player']}": line(row["player_id"]) for row in rows[:MOST_LINES]}
    return Chart(lines, len(days), low_is_up=True), days
