"""Importing a results file into a league, with a preview."""

from collections.abc import Sequence
from datetime import date
from itertools import islice
from typing import Any

from flask import render_template, request
from werkzeug import Response
from werkzeug.datastructures import MultiDict

from events.refusals import Malformed
from service.application.club import players
from service.application.leagues import imports, leagues
from service.application.leagues.imports import ImportJson, ImportOutcome, ImportQuery, Upload
from service.auth.visitors import caller
from service.importing.account import described
from service.importing.differences import CONFLICTS
from service.importing.files.model import BadFile, Problem
from service.importing.files.roles import Layout
from service.importing.request import OVERTAKEN
from service.importing.telling import in_short
from service.pages.forms import Form, Pages, given, go_to, load, submitted, with_prefix
from service.pages.leagues import column_roles
from service.web.bodies import LARGEST_IMPORT

routes = Pages("import_pages", __name__)

_MOST_COLUMNS_SHOWN = 100
_FIRST_MATCHES = 5


@routes.get("/leagues/<league_id>/import", offers=imports.run)
def import_form(league_id: str) -> str:
    league = leagues.own(caller(), league_id).settings
    sources: dict[str, list[ImportJson]] = {}
    for one in (one for one in reversed(imports.listing(caller())) if one["league"] == league_id):
        sources.setdefault(one["source"], []).append(one)
    return render_template("leagues/import.html", league=league, sources=sources.values())


@routes.post("/leagues/<league_id>/import", offers=imports.run)
def import_file(league_id: str) -> str | Response:
    request.max_content_length = LARGEST_IMPORT
    form, league = submitted(), leagues.own(caller(), league_id)
    if not (file := request.files.get("file")):
        raise Malformed("Send one file.")
    name = "".join(filter(str.isprintable, file.filename or "")).strip()[:100]
    if form.get("answers_for", name) != name:
        form = MultiDict()  # They were given about another file.
    flags = _flags_in(form)
    upload = Upload(
        name,
        [(name, file.read())],
        league.id,
        flags,
        dry_run="commit" not in form,
        shows_its_choices=True,
        conflicts=_conflicts_in(form),
        previewed=form.get("previewed"),
        starts=form.get("starts", type=date.fromisoformat),
    )
    try:
        outcome = imports.run(caller(), upload)
    except BadFile as bad:
        return _preview(name, form, flags, bad.problems, bad.layout)
    if upload.dry_run or outcome.refused:
        return _preview_of(name, form, outcome)
    return go_to("league_pages.league", league_id=league.id)


def _flags_in(form: Form) -> dict[str, Any]:
    lists = {"sheet": form.getlist("ticked_sheet")}
    lists["player"] = form.getlist("player")
    lists["column"] = list(column_roles.statements(form.getlist("role"), form.getlist("whose")))
    source = form.get("source", "")
    lists["replaces"] = [] if source == "further" else source.split()
    ticked = {"further": source == "further"}
    ticked |= {f"{form['wins']}_wins": True} if form.get("wins") in ("lowest", "highest") else {}
    schema = ImportQuery()
    typed = {"sync": True} | given(form, *schema.fields) | ticked
    return load(schema, typed | {name: values for name, values in lists.items() if values})


def _conflicts_in(form: Form) -> dict[str, str]:
    return {id: how for id, how in with_prefix(form, "conflict-").items() if how in CONFLICTS}


def _preview_of(name: str, form: Form, outcome: ImportOutcome) -> str:
    plan, told, warnings, refused = outcome
    [reading] = plan.request.readings
    choices = plan.request.choices
    overtaken = OVERTAKEN in refused
    return _preview(
        name,
        form,
        (choices.flags if choices else {}) | {"sync": plan.request.sync},
        plan.problems or ([] if overtaken else list(refused)),
        reading.layout,
        plan=plan,
        told=told,
        warnings=warnings,
        told_apart=players.names(caller())[0],
        first=list(map(described, reading.matches[:_FIRST_MATCHES])),
        overtaken=overtaken and OVERTAKEN,
    )


def _preview(
    name: str,
    form: Form,
    flags: dict[str, Any],
    problems: Sequence[Problem],
    layout: Layout | None,
    **planned: object,
) -> str:
    lists = column_roles.lists_above(layout) if layout else ()
    lines = (
        column_roles.for_a_page(one) if isinstance(one, Problem) else one
        for one in in_short(problems)
    )
    offered = next((p.cause.params["names"] for p in problems if p.option == "sheet"), None)
    return render_template(
        "leagues/import_preview.html",
        name=name,
        form=form,
        flags=flags,
        problems=problems,
        problem_lines=list(lines),
        role_groups=column_roles.GROUPS,
        role_labels=column_roles.LABELS,
        layout=layout,
        lists=list(islice(lists, _MOST_COLUMNS_SHOWN)),
        sheets=offered or form.getlist("offered_sheet") or flags.get("sheet", ()),
        **planned,
    )


@routes.get("/leagues/<league_id>/imports/<import_id>/withdraw", offers=imports.withdraw)
def withdrawal(league_id: str, import_id: str) -> str:
    league = leagues.own(caller(), league_id).settings
    whole = "whole" in request.args
    told = imports.what_withdrawing_removes(caller(), import_id, whole=whole)
    return render_template("leagues/import_withdrawal.html", league=league, told=told, whole=whole)


@routes.post("/leagues/<league_id>/imports/<import_id>/withdraw", offers=imports.withdraw)
def withdraw(league_id: str, import_id: str) -> Response:
    imports.withdraw(caller(), import_id, whole="whole" in submitted())
    return go_to(".import_form", league_id=league_id)
