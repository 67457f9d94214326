"""Reading a league: its table, a player's season, the projector and the print view."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from flask import Blueprint, abort, render_template, request

from events.league.outcomes import StandingsForm
from events.messages import Json
from service.application import ledger, standings
from service.application.checkpoints import Seal
from service.auth.visitors import caller
from service.pages.charts import MOST_LINES, Chart, Point

routes = Blueprint("league_pages", __name__)

_MOST_DAYS = 12
_MOST_RESULTS = 3_000


def _table(league_id: str) -> dict[str, Any]:
    official = request.args.get("form") == StandingsForm.OFFICIAL
    form = StandingsForm.OFFICIAL if official else StandingsForm.PROVISIONAL
    day = request.args.get("date", type=date.fromisoformat)
    table = standings.table(
        caller(), league_id, form, day, stage=request.args.get("stage", "final")
    )
    rows = [row | {"player": row["told_apart"]} for row in table["standings"]]
    shown = {
        "stage": table.get("stage"),
        "form": form,
        "day": day,
        "current": table["current"],
        "rows": rows,
    }
    return standings.heading(caller(), league_id) | shown


@routes.get("/leagues/<league_id>")
def league(league_id: str) -> str:
    table = _table(league_id)
    chart, days = _ranks(league_id, table["form"], table["rows"])
    # Beyond this, the arithmetic is on each player's own page.
    inline = sum(row["played"] for row in table["rows"]) <= _MOST_RESULTS
    return render_template(
        "league.html", chart=chart, days=days, inline=inline, seal=_seal(table), **table
    )


@routes.get("/leagues/<league_id>/<any(projector, print):view>")
def display(league_id: str, view: str) -> str:
    table = _table(league_id)
    seal = _seal(table) if view == "print" else None
    return render_template("league_display.html", display=view, seal=seal, **table)


def _seal(table: dict[str, Any]) -> Seal | None:
    return ledger.league_seal(caller(), table["record"].id) if table["rows"] else None


@routes.get("/leagues/<league_id>/players/<player_id>")
def season(league_id: str, player_id: str) -> str:
    table = _table(league_id)
    row = next((row for row in table["rows"] if row["player_id"] == player_id), None) or abort(404)
    figures = standings.record(caller(), league_id, player_id)
    ratings = standings.ratings(caller(), league_id, player=player_id, wait=False)["ratings"]
    lines = {r["game"]: [(n, s["rating"]) for n, s in enumerate(r["history"], 1)] for r in ratings}
    longest = max(map(len, lines.values()), default=0)
    chart = Chart(lines, longest) if longest > 1 else None
    return render_template(
        "season.html", row=row, figures=figures, ratings=ratings, chart=chart, **table
    )


def _ranks(
    league_id: str, form: StandingsForm, rows: Sequence[Json]
) -> tuple[Chart | None, list[date]]:
    """The leaders' ranks at the end of some of the season's days."""
    played = sorted({date.fromisoformat(r["date"]) for row in rows for r in row["results"]})
    days = sorted(
        {played[(len(played) - 1) * n // (_MOST_DAYS - 1)] for n in range(_MOST_DAYS) if played}
    )
    if len(days) < 2:
        return None, days
    ranks = standings.ranks(caller(), league_id, form, days)

    def line(player_id: str) -> list[Point]:
        return [(days.index(day) + 1, rank) for day, rank in ranks.get(player_id, {}).items()]

    lines = {f"{row['rank']}. {row['player']}": line(row["player_id"]) for row in rows[:MOST_LINES]}
    return Chart(lines, len(days), low_is_up=True), days
