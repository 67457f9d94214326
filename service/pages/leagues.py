"""Reading a league: its table, a player's season, the projector and the print view."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import Any

from flask import Blueprint, abort, render_template, request
from sqlalchemy import Connection

from events.league.book import Book
from events.league.standings import standings
from events.store import books, clubs
from events.store.leagues import LeagueRecord
from projections import outcomes, player_records
from projections.projection import Row
from projections.standings import Form
from service import access, league_views, seals
from service.context import tablelog
from service.pages.charts import MOST_LINES, Chart, Point

routes = Blueprint("league_pages", __name__)

_MOST_DAYS = 12
_MOST_RESULTS = 3_000


def _table(league_id: str) -> dict[str, Any]:
    record = access.readable_league(league_id)
    form = Form.OFFICIAL if request.args.get("form") == Form.OFFICIAL else Form.PROVISIONAL
    day = request.args.get("date", type=date.fromisoformat)
    state = league_views.caught_up(tablelog(), record)
    with tablelog().database.reading() as connection:
        book = books.read(connection, record.club_id)
        return {
            "record": record,
            "club": clubs.get(connection, record.club_id),
            "book": book,
            "league": book.leagues[league_id].settings,
            "form": form,
            "day": day,
            "current": state["current"],
            "rows": league_views.table(connection, record, form, day),
        }


@routes.get("/leagues/<league_id>")
def league(league_id: str) -> str:
    table = _table(league_id)
    with tablelog().database.reading() as connection:
        chart, days = _ranks(
            connection, table["book"], table["record"], table["form"], table["rows"]
        )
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


def _seal(table: dict[str, Any]) -> seals.Seal | None:
    return seals.seal(tablelog(), table["record"].club_id) if table["rows"] else None


@routes.get("/leagues/<league_id>/players/<player_id>")
def season(league_id: str, player_id: str) -> str:
    table = _table(league_id)
    row = next((row for row in table["rows"] if row["player_id"] == player_id), None) or abort(404)
    record, book = table["record"], table["book"]
    with tablelog().database.reading() as connection:
        figures = player_records.record(
            connection, book, record.club_id, player_id, book.leagues[league_id]
        )
        ratings = [
            r for r in league_views.ratings(connection, record) if r["player_id"] == player_id
        ]
    lines = {r["game"]: [(n, s["rating"]) for n, s in enumerate(r["history"], 1)] for r in ratings}
    longest = max(map(len, lines.values()), default=0)
    chart = Chart(lines, longest) if longest > 1 else None
    return render_template(
        "season.html", row=row, figures=figures, ratings=ratings, chart=chart, **table
    )


def _ranks(
    connection: Connection, book: Book, record: LeagueRecord, form: Form, rows: Sequence[Row]
) -> tuple[Chart | None, list[date]]:
    """The leaders' ranks at the end of some of the season's days."""
    played = sorted({date.fromisoformat(r["date"]) for row in rows for r in row["results"]})
    days = sorted(
        {played[(len(played) - 1) * n // (_MOST_DAYS - 1)] for n in range(_MOST_DAYS) if played}
    )
    if len(days) < 2:
        return None, days
    league, logged = book.leagues[record.id], outcomes.finished(connection, book, record.club_id)
    ranks: defaultdict[str, list[Point]] = defaultdict(list)
    for step, day in enumerate(days, 1):
        so_far = form.of(outcomes.of_league(book, league, logged, day))
        for row in standings(so_far, league.settings.scoring, book.adjustments_of(league, day)):
            ranks[row.season.player].append((step, row.rank))
    lines = {
        f"{row['rank']}. {row['player']}": ranks[row["player_id"]] for row in rows[:MOST_LINES]
    }
    return Chart(lines, len(days), low_is_up=True), days
