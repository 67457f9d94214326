"""Edit result, and Remove."""

from typing import Any

from flask import render_template
from werkzeug import Response

from events.games import GAMES, game_called
from events.games.other import OTHER
from events.match.match import Match
from events.match.report import Report
from events.match.values import as_number
from events.messages import Json
from events.refusals import Malformed
from service.application.club import club, players
from service.application.matches import editing, match_queries
from service.auth.visitors import caller
from service.pages.forms import Form, Pages, given, go_to, number, perform, submitted, whole
from service.pages.matches import doubts

routes = Pages("edit_pages", __name__)

_MOST_ROWS = 70


@routes.get("/matches/<match_id>/edit", offers=editing.edit)
def edit_form(match_id: str) -> str:
    record = caller().own_match(match_id)
    report = Report(match_queries.replay(caller(), match_id))
    return render_template(
        "matches/edit.html",
        record=record,
        report=report,
        rows=_rows(report),
        setting=match_queries.setting(caller(), match_id, report),
        roster=players.to_choose_from(caller()),
        games=GAMES,
    )


def _rows(report: Report) -> list[Json]:
    """Lists the rows by seat. A match under way has places so far, which are not a result."""
    shown = report.has_a_result
    scored = shown and report.was_counted
    return [
        {
            "player": line.player.label,
            "place": line.place if shown else None,
            "score": as_number(line.score) if scored and line.score is not None else None,
        }
        for line in sorted(report.scoreboard, key=lambda line: line.player.index)
    ]


@routes.post("/matches/<match_id>/edit", offers=editing.edit)
def edit(match_id: str) -> str | Response:
    caller().own_match(match_id)
    form, match = submitted(), match_queries.replay(caller(), match_id)
    wanted: dict[str, Any] = given(form, "expect", "played")
    if game := form.get("game") or form.get("other"):
        wanted |= {"game": game, "lowest_wins": "lowest_wins" in form}
    rules, rows = game_called(game or match.game_name), _typed_rows(form)
    wanted["results"] = _by_id(rows, match)
    if "preview" in form:
        tried = perform(editing.edit, match_id, reason="?", dry_run=True, **wanted)
        return render_template(
            "matches/preview.html", preview=tried, score_name=rules.score, editing=True
        )
    places, scores = (
        {r["player"]: r[k] for r in rows if r[k] is not None} for k in ("place", "score")
    )
    lowest_wins = "lowest_wins" in form if rules is OTHER else rules.lowest_wins
    as_it_was = rows == _rows(Report(match)) and lowest_wins == match.replay.table.lowest_wins
    odd = None if as_it_was else doubts.about_a_result(places, scores, lowest_wins)
    reason = _reason(form)
    doubts.ask_first(form, [odd, doubts.about_a_day(form.get("played"), club.today(caller()))])
    return go_to("replay.match", match_id=perform(editing.edit, match_id, **wanted, **reason)["id"])


def _typed_rows(form: Form) -> list[Json]:
    rows = []
    for row in range(_MOST_ROWS):
        name, place, score = (form.get(f"{field}.{row}") for field in ("player", "place", "score"))
        if name:
            rows.append(
                {"player": name, "place": place and whole(place), "score": score and number(score)}
            )
        elif place or score:
            raise Malformed("Row {row} has no name. Give one, or clear the whole row.", row=row + 1)
    return rows


def _by_id(rows: list[Json], match: Match) -> list[Json]:
    # The list of names numbers namesakes, and only its own ids say who each of those is.
    ids = {player.name: player.id for player in players.to_choose_from(caller())}
    others = {name: id for name, id in ids.items() if not match.roster.player.find(name)}
    return [row | {"player": others.get(row["player"], row["player"])} for row in rows]


def _reason(form: Form) -> dict[str, str]:
    if "reason" not in form:
        raise Malformed("Give the reason. It goes into the match's history.")
    return given(form, "reason")


@routes.get("/matches/<match_id>/remove", offers=editing.remove)
def removal_form(match_id: str) -> str:
    record, match = caller().own_match(match_id), match_queries.replay(caller(), match_id)
    tried = perform(editing.remove, match_id, reason="?", dry_run=True)
    return render_template("matches/remove.html", record=record, match=match, preview=tried)


@routes.post("/matches/<match_id>/remove", offers=editing.remove)
def remove(match_id: str) -> Response:
    form = submitted()
    act = editing.bring_back if "back" in form else editing.remove
    perform(act, match_id, **_reason(form), **given(form, "expect"))
    return go_to("replay.match", match_id=match_id)
