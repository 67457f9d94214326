"""Edit result, and Remove."""

from collections.abc import Collection, Iterator
from itertools import starmap

from flask import render_template
from werkzeug import Response

from events.games import GAMES, game_called
from events.match.basis import Source
from events.match.match import Match
from events.match.report import Report
from events.match.values import fold
from events.messages import Json, Message, say
from events.refusals import Conflict, Malformed
from service.application.club import club, players
from service.application.matches import editing, match_queries
from service.application.matches.editing import MendedJson
from service.auth.visitors import caller
from service.pages.forms import Form, Pages, given, go_to, perform, submitted, whole
from service.pages.matches import doubts
from service.pages.matches.edit_form import Part, Parts, Row, Seat
from service.web.language import translate

routes = Pages("edit_pages", __name__)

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
        setting=(setting := match_queries.setting(caller(), match_id, report)),
        rows=[row._asdict() for row in Parts.shown(report, setting.day).rows.values()],
        roster=players.to_choose_from(caller()),
        games=GAMES,
    )


@routes.post("/matches/<match_id>/edit", offers=editing.edit)
def edit(match_id: str) -> str | Response:
    caller().own_match(match_id)
    form = submitted()
    (_, seen), (_, known) = (
        _at(match_id, form.get(f, form.get("expect"))) for f in ("seen", "expect")
    )
    report, now = _at(match_id)
    mine = seen.changes_to(seen.as_typed(form))
    clashes, merged = now.clashes(mine, known), Parts(now | mine)
    if clashes and "preview" not in form:
        # The form then knows of their change, so saving again is a decision to replace it.
        raise Conflict(_overtaken(clashes), details={"events": len(report.match.events)})
    wanted, rules = _wanted(report, merged, mine), game_called(merged["game"]["game"])
    tried = perform(editing.edit, match_id, reason="?", dry_run=True, **wanted)
    if "preview" in form:
        theirs = [translate(_overtaken(clashes))] if clashes else []
        shown = {"preview": tried, "score_name": rules.score, "changes": theirs}
        return render_template("matches/preview.html", editing=True, **shown)
    reason, lowest_wins = _reason(form), merged["game"]["lowest_wins"] or rules.lowest_wins
    losses = [_LOSES_THE_MOVES] if tried["supersedes"] else _losing_the_sheets(tried)
    doubts.ask_first(form, [*_doubts(wanted, lowest_wins, report.match), *losses])
    return go_to("replay.match", match_id=perform(editing.edit, match_id, **wanted, **reason)["id"])


def _at(match_id: str, events: str | None = None) -> tuple[Report, Parts]:
    report = Report(
        match_queries.replay(caller(), match_id, whole(events) or 1 if events else None)
    )
    return report, Parts.shown(report, match_queries.setting(caller(), match_id, report).day)


def _overtaken(theirs: list[Message]) -> Message:
    return say(
        "Someone else has changed this match since you opened it. It now has {theirs}. "
        "Save again to put yours in its place, or reload the page to keep theirs.",
        theirs=theirs,
    )


def _losing_the_sheets(tried: MendedJson) -> list[Message]:
    if (tried["before"]["source"], tried["after"]["source"]) != (Source.SHEETS, Source.REPORT):
        return []
    why = say(
        "The score sheets would no longer give the result. "
        "Leave the new player's place and score blank, and the match waits for their sheet."
    )
    return [why]


def _wanted(report: Report, merged: Parts, mine: Collection[Part]) -> Json:
    match = report.match
    wanted: Json = {"expect": len(match.events)} | (merged["game"] if "game" in mine else {})
    wanted |= {"played": merged["played"]} if "played" in mine else {}
    if set(mine) <= {"played"}:
        return wanted
    # The list of names numbers namesakes, and only its own ids say who each of those is.
    ids = {player.name: player.id for player in players.to_choose_from(caller())}
    own: dict[Seat, str] = {player.index: player.label for player in match.roster.players}
    # Scores that one game's rules worked out mean nothing in another.
    were_worked_out = match.replay.table.standings() is not None
    lapse = were_worked_out and game_called(merged["game"]["game"]) is not match.game

    def finisher(seat: Seat, row: Row) -> Json:
        line = row._asdict() | ({"score": None} if lapse and ("score", seat) not in mine else {})
        if fold(row.player) in map(fold, own.values()):
            return line
        taking = {"instead_of": own[seat]} if seat in own else {"joins": True}
        return line | {"player": ids.get(row.player, row.player)} | taking

    results = list(starmap(finisher, merged.rows.items()))
    # Those with no side play alone, so each gets a number of their own.
    free = (number for number in range(1, 65) if number not in merged["sides"].values())
    for line in results:
        line["side"] = (line["side"] or next(free, None)) if "sides" in mine else None
    # Ticking that nobody won clears the places, and giving places clears the tick.
    lost = merged["lost"] and ("lost" in mine or not merged["places"])
    results = [line | {"place": None} for line in results] if lost else results
    return wanted | {"results": results, "lost": lost}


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
