"""Filing a dispute, the referee's queue, and ruling."""

from dataclasses import replace
from typing import Any

from flask import Blueprint, abort, render_template, request
from werkzeug import Response

from events.formats import wire
from events.match.disputes import Case
from events.match.errors import Malformed
from events.match.report import Report
from events.messages import Json, say
from service.application import match_queries, matches
from service.application.matches import as_lines
from service.auth.visitors import caller
from service.pages.event_forms import EventForms
from service.pages.forms import (
    Form,
    given,
    go_to,
    number,
    offers,
    submitted,
    whole,
    with_prefix,
)
from service.pages.match_view import MatchView
from service.pages.scoring import forms_for

routes = Blueprint("disputes", __name__)


def _open(match_id: str) -> dict[str, Any]:
    forms = replace(forms_for(match_id), correcting=True)
    view = MatchView(Report(forms.match))
    setting = match_queries.setting(caller(), match_id, view.report)
    return {
        "record": caller().own_match(match_id),
        "view": view,
        "forms": forms,
        "setting": setting,
    }


@routes.get("/disputes")
@offers(match_queries.for_a_referee)
def queue() -> str:
    return render_template("queue.html", reports=match_queries.for_a_referee(caller()))


@routes.get("/matches/<match_id>/events/<int:event>/dispute")
@offers(matches.append)
def dispute_form(match_id: str, event: int) -> str:
    context = _open(match_id)
    if event not in context["view"].match.log.plays:
        abort(404)
    return render_template("dispute.html", frame=context["view"].frame(event), **context)


@routes.post("/matches/<match_id>/events/<int:event>/dispute")
@offers(matches.append)
def dispute(match_id: str, event: int) -> Response:
    form = submitted()
    filed: Json = {"type": "dispute", "id": form.get("id"), "event": event, "by": form.get("by")}
    filed |= {
        "reason": form.get("reason"),
        "changes": _corrections(form, _open(match_id)["forms"], event),
    }
    matches.append(caller(), match_id, as_lines([filed]))
    return go_to("replay.match", match_id=match_id, at=event)


@routes.get("/matches/<match_id>/rule")
@offers(match_queries.preview)
def ruling_form(match_id: str) -> str:
    context = _open(match_id)
    view, case = context["view"], _case(context["view"], request.args.get("dispute", type=int))
    event = (
        case.dispute.event if case else request.args.get("event", view.match.log.latest, type=int)
    )
    if event not in view.match.log.plays:
        abort(404)
    preview = None
    if case and case.draft and not case.draft.breaks:
        changes = list(map(wire.write, case.dispute.changes))
        decision = str(case.draft.decision or "upheld")
        drafted = {"type": "ruling", "reason": "", "dispute": case.number, "decision": decision}
        preview = _preview(match_id, drafted | {"changes": changes})
    return render_template(
        "ruling.html", case=case, frame=view.frame(event), preview=preview, **context
    )


@routes.post("/matches/<match_id>/rule")
@offers(match_queries.preview)
def rule(match_id: str) -> str | Response:
    form, context = submitted(), _open(match_id)
    ruling = _ruling(form, context["view"], context["forms"])
    if "preview" in form:
        return render_template("preview.html", preview=_preview(match_id, ruling), **context)
    if not ruling["reason"]:
        raise Malformed(say("Give the reason for the ruling."))
    matches.enter(
        caller(), match_id, context["view"].match, [ruling], False, whole(form.get("expect"))
    )
    return go_to("replay.match", match_id=match_id)


@routes.post("/matches/<match_id>/rulings/<int:ruling>/overturn")
@offers(match_queries.preview)
def overturn(match_id: str, ruling: int) -> Response:
    form, match = submitted(), forms_for(match_id).match
    if "reason" not in form:
        raise Malformed(say("Give the reason for the ruling."))
    event = {"type": "ruling", "overturns": ruling, **given(form, "id", "reason")}
    matches.enter(caller(), match_id, match, [event], False, whole(form.get("expect")))
    return go_to("replay.match", match_id=match_id)


def _preview(match_id: str, ruling: Json) -> Json:
    return match_queries.preview(caller(), match_id, as_lines([ruling]))


def _case(view: MatchView, number: int | None) -> Case | None:
    return next((case for case in view.report.disputes if case.number == number), None)


def _ruling(form: Form, view: MatchView, forms: EventForms) -> Json:
    case = _case(view, form.get("dispute", type=int))
    upheld = case and form.get("decision") == "upheld"
    proposed = case.dispute.changes if case and upheld and "proposed" in form else []
    if case and "decision" not in form:
        raise Malformed(say("Choose whether the dispute is upheld or rejected."))
    return {
        "type": "ruling",
        "id": form.get("id"),
        "reason": form.get("reason", ""),
        "dispute": case and case.number,
        "decision": case and form.get("decision"),
        "changes": [
            *map(wire.write, proposed),
            *_corrections(form, forms, whole(form.get("event"))),
        ],
        "remedies": _remedies(form, forms),
        "settles": list(map(whole, form.getlist("settles"))),
        "overturns": whole(form["overturns"]) if "overturns" in form else None,
    }


def _corrections(form: Form, forms: EventForms, event: int) -> list[Json]:
    correction, kind = form.get("correction"), form.get("type", "")
    if correction == "void":
        return [{"void": event, "through": whole(form["through"]) if "through" in form else None}]
    if correction == "seats":
        start = forms.match.replay.start
        seated = sorted(start.seated, key=lambda player: whole(form.get(f"seat.{player.index}")))
        mended = wire.write(start) | {"players": [player.label for player in seated], "id": None}
        return [{"replace": 1, "with": mended}]
    if correction not in ("replace", "insert"):
        return []
    own = with_prefix(form, f"{kind}-")
    own["type"] = kind
    play = forms.read(own)
    return [
        {"replace": event, "with": play}
        if correction == "replace"
        else {"insert_after": event, "event": play}
    ]


def _remedies(form: Form, forms: EventForms) -> list[Json]:
    def each(name: str) -> dict[str, Any]:
        given = {p.label: form.get(f"{name}.{p.index}") for p in forms.match.roster.players}
        return {label: number(text) for label, text in given.items() if text}

    remedies: list[Json] = [{"adjust": p, "amount": n} for p, n in each("adjust").items()]
    remedies += [{"places": places}] if (places := each("places")) else []
    remedies += [{"forfeit": label} for label in form.getlist("forfeit")]
    return remedies + [{"annul": True}] * ("annul" in form)
