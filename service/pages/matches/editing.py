"""Edit result, and Remove."""

from collections.abc import Iterator
from itertools import starmap
from typing import Any, NamedTuple

from flask import render_template
from werkzeug import Response

from events.games import GAMES, game_called
from events.games.other import OTHER
from events.match.match import Match
from events.match.report import Report
from events.match.values import as_number, fold
from events.messages import Json, Message, say
from events.refusals import Conflict, Malformed
from service.application.club import club, players
from service.application.matches import editing, match_queries
from service.auth.visitors import caller
from service.pages.forms import Form, Pages, given, go_to, number, perform, submitted, whole
from service.pages.matches import doubts
from service.web.language import word

routes = Pages("edit_pages", __name__)

_MOST_ROWS = 70
_LOSES_THE_MOVES = say(
    "The moves do not fit this change. A new match will stand in this one's place, "
    "with only the result."
)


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
    form = submitted()
    seen, now = _shown(match_id, form.get("seen") or form.get("expect")), _shown(match_id)
    typed = _typed(form)
    changed = {part: value for part, value in typed.items() if value != seen.parts[part]}
    _require_unopposed(changed, _shown(match_id, form.get("expect")), now)
    wanted: dict[str, Any] = {"expect": len(now.match.events)} | changed.get("game", {})
    if "played" in changed:
        wanted["played"] = changed["played"]
    # Places that were typed for another game would otherwise be lost with its moves.
    if "results" in changed or "game" in changed:
        wanted["results"] = _finishers((now.parts | changed)["results"], seen, now.match)
    game = (now.parts | changed)["game"]
    rules = game_called(game["game"])
    tried = perform(editing.edit, match_id, reason="?", dry_run=True, **wanted)
    if "preview" in form:
        return render_template(
            "matches/preview.html", preview=tried, score_name=rules.score, editing=True
        )
    reason, lowest_wins = _reason(form), game["lowest_wins"] or rules.lowest_wins
    loses_moves = _LOSES_THE_MOVES if tried["supersedes"] else None
    doubts.ask_first(form, [*_doubts(wanted, lowest_wins, now.match), loses_moves])
    return go_to("replay.match", match_id=perform(editing.edit, match_id, **wanted, **reason)["id"])


class _Shown(NamedTuple):
    match: Match
    parts: Json
    """What the form shows of it. Each part is saved as a whole, and only if it was changed."""


def _shown(match_id: str, events: str | None = None) -> _Shown:
    match = match_queries.replay(caller(), match_id, whole(events) or 1 if events else None)
    day = match_queries.setting(caller(), match_id, report := Report(match)).day
    game = _game(match.game_name, match.replay.table.lowest_wins)
    return _Shown(
        match, {"results": dict(enumerate(_rows(report))), "played": str(day), "game": game}
    )


def _game(name: str, lowest_wins: bool) -> Json:
    return {"game": str(name), "lowest_wins": lowest_wins and game_called(name) is OTHER}


def _typed(form: Form) -> Json:
    typed: Json = {"results": dict(_typed_rows(form))} | given(form, "played")
    if game := form.get("game") or form.get("other"):
        typed["game"] = _game(game, "lowest_wins" in form)
    return typed


def _typed_rows(form: Form) -> Iterator[tuple[int, Json]]:
    for row in range(_MOST_ROWS):
        name, place, score = (form.get(f"{field}.{row}") for field in ("player", "place", "score"))
        if name:
            line = {"place": place and whole(place), "score": score and number(score)}
            yield row, {"player": name} | line
        elif place or score:
            raise Malformed("Row {row} has no name. Give one, or clear the whole row.", row=row + 1)


def _require_unopposed(changed: Json, known: _Shown, now: _Shown) -> None:
    """Shows what someone else has changed since, where this save would overturn it."""
    theirs = [
        _told(part, now.parts[part])
        for part, mine in changed.items()
        if now.parts[part] not in (known.parts[part], mine)
    ]
    if theirs:
        raise Conflict(
            "Someone else has changed this match since you opened it. It now has {theirs}. "
            "Save again to put yours in its place, or reload the page to keep theirs.",
            theirs=theirs,
            details={"events": len(now.match.events)},
        )


def _told(part: str, value: Any) -> Message:
    if part == "played":
        return say("the date {day}", day=value)
    if part == "game":
        return say("the game {game}", game=word(value["game"]))
    lines = [
        f"{row['place'] or '-'}. {row['player']}"
        + f" ({row['score']})" * (row["score"] is not None)
        for row in sorted(value.values(), key=lambda row: row["place"] or _MOST_ROWS)
    ]
    return say("the result {lines}", lines=lines)


def _finishers(rows: dict[int, Json], seen: _Shown, match: Match) -> list[Json]:
    # The list of names numbers namesakes, and only its own ids say who each of those is.
    ids = {player.name: player.id for player in players.to_choose_from(caller())}
    labels = {fold(player.label) for player in match.roster.players}

    def finisher(at: int, row: Json) -> Json:
        if fold(name := row["player"]) in labels:
            return row
        was = seen.parts["results"].get(at, {}).get("player", "")
        seat = {"instead_of": was} if match.roster.player.find(was) else {"joins": True}
        return row | {"player": ids.get(name, name)} | seat

    return list(starmap(finisher, rows.items()))


def _doubts(wanted: Json, lowest_wins: bool, match: Match) -> Iterator[Message | None]:
    rows, known = wanted.get("results", ()), players.to_choose_from(caller())
    names = {one.id: one.name for one in known}
    places, scores = (
        {names.get(r["player"], r["player"]): r[k] for r in rows if r[k] is not None}
        for k in ("place", "score")
    )
    yield doubts.about_a_result(places, scores, lowest_wins)
    yield doubts.about_a_day(wanted.get("played"), club.today(caller()))
    typed = (r["player"] for r in rows if not match.roster.player.find(r["player"]))
    yield from doubts.about_names([name for name in typed if name not in names], names.values())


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
