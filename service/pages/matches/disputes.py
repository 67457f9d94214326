"""Filing a dispute, the referee's queue, and ruling."""

from dataclasses import replace
from typing import Any

from flask import abort, render_template, request
from werkzeug import Response

from events.formats import wire
from events.match.corrections.options import Option, Way, meant_by, with_the_win, won_by
from events.match.disputes import Case
from events.match.match import Match
from events.match.play import Play, Result
from events.match.report import Report
from events.match.review import Dispute, Ruling
from events.match.sides import Speakers
from events.match.values import Text
from events.messages import Json
from events.refusals import Conflict, Malformed
from service.application.matches import match_queries, matches
from service.application.matches.match_queries import EffectJson, PreviewJson
from service.application.matches.matches import as_lines
from service.application.tournaments import tournaments
from service.auth.visitors import caller
from service.pages.forms import Form, Pages, given, go_to, number, submitted, whole, with_prefix
from service.pages.matches import exhibits
from service.pages.matches.differences import changed
from service.pages.matches.event_forms import EventForms
from service.pages.matches.match_view import MatchView
from service.pages.matches.scoring import forms_for

routes = Pages("disputes", __name__)


def _open(match_id: str) -> dict[str, Any]:
    forms = replace(forms_for(match_id), correcting=True)
    view = MatchView(Report(forms.match))
    setting = match_queries.setting(caller(), match_id, view.report)
    return {
        "record": caller().own_match(match_id),
        "view": view,
        "forms": forms,
        "setting": setting,
        "where": tournaments.whereabouts(caller(), match_id),
    }


@routes.get("/disputes", offers=match_queries.for_a_referee)
def queue() -> str:
    reports = match_queries.for_a_referee(caller())
    places = {one["id"]: tournaments.whereabouts(caller(), one["id"]) for one, _ in reports}
    calling = tournaments.calling_tables(caller())
    return render_template("matches/queue.html", reports=reports, places=places, calling=calling)


@routes.get("/matches/<match_id>/events/<int:event>/dispute", offers=matches.append)
def dispute_form(match_id: str, event: int) -> str:
    context = _open(match_id)
    if event not in context["view"].match.log.plays:
        abort(404)
    return render_template("matches/dispute.html", frame=context["view"].frame(event), **context)


@routes.post("/matches/<match_id>/events/<int:event>/dispute", offers=matches.append)
def dispute(match_id: str, event: int) -> Response:
    form = submitted()
    filed: Json = {"type": "dispute", "id": form.get("id"), "event": event, "by": form.get("by")}
    if not (reason := form.get("reason") or form.get("plea")):
        raise Malformed("Say what you dispute.")
    forms = _open(match_id)["forms"]
    if "reason" not in form and _speaks_against_themselves(forms.match, event, form.get("by", "")):
        raise Malformed("The record already says so. Choose the player who disputes it.")
    filed |= {"reason": reason, "changes": _corrections(form, forms, event)}
    matches.append(caller(), match_id, as_lines([filed]))
    return go_to("replay.match", match_id=match_id, at=event, _anchor="review")


def _speaks_against_themselves(match: Match, event: int, by: str) -> bool:
    """Says whether the event went this player's way, so that the usual plea can change nothing."""
    player = match.roster.player.read(by)
    credited = getattr(match.log.plays.get(event), "player", None)
    dispute: Dispute[Play] = Dispute(event=event, by=player, reason=Text(""))
    return player is getattr(credited, "player", credited) and not meant_by(match, dispute)


@routes.get("/matches/<match_id>/rule", offers=match_queries.preview)
def ruling_form(match_id: str) -> str:
    context = _open(match_id)
    view, case = context["view"], _case(context["view"], request.args.get("dispute", type=int))
    event = (
        case.dispute.event if case else request.args.get("event", view.match.log.latest, type=int)
    )
    if event not in view.match.log.plays:
        abort(404)
    return render_template(
        "matches/ruling.html",
        case=case,
        frame=view.frame(event),
        choices=_choices(match_id, view.match, case) if case and case.draft else [],
        shown=exhibits.shown(match_id, case.number if case else None),
        **context,
    )


def _choices(match_id: str, match: Match, case: Case) -> list[tuple[str, Option, EffectJson, Json]]:
    """Gives each way to decide, with what it does to the leagues and to the tallies."""
    offered = _offered(match, case)
    ruled = [Match(match.game, match.roster, [*match.events, o.ruling]) for o in offered.values()]
    effects = match_queries.effects_of(caller(), match_id, match, ruled)
    tables = [one.replay.table for one in ruled]
    tallies = [{p.label: table.counted(p) for p in match.roster.players} for table in tables]
    return list(zip(offered, offered.values(), effects, _where_they_differ(tallies), strict=True))


def _offered(match: Match, case: Case) -> dict[str, Option]:
    offered: dict[str, Option] = {one.kind: one for one in case.draft.options} if case.draft else {}
    if not (mend := offered.get(Way.MEND)):
        return offered
    # Where nothing follows the disputed event, to end the match there is only to mend it.
    if Way.END in offered and offered[Way.END].ruling.changes == mend.ruling.changes:
        del offered[Way.END]
    win = with_the_win(match, mend, case.dispute.by)
    return {"win": win} | offered if win else offered


def _where_they_differ(tallies: list[dict[str, dict[str, int]]]) -> list[Json]:
    """Keeps, of each player's tallies under each choice, those that some choice changes."""
    names = (
        {p: {name: None for one in tallies for name in one[p]} for p in tallies[0]}
        if tallies
        else {}
    )
    differ = {
        player: [name for name in own if len({one[player].get(name, 0) for one in tallies}) > 1]
        for player, own in names.items()
    }
    return [{p: {n: one[p].get(n, 0) for n in own} for p, own in differ.items()} for one in tallies]


@routes.post("/matches/<match_id>/rule", offers=match_queries.preview)
def rule(match_id: str) -> str | Response:
    form, context = submitted(), _open(match_id)
    if form.get("option", "own") != "own":
        return _take_an_option(match_id, form)
    ruling = _ruling(form, context["view"], context["forms"])
    if "preview" in form:
        preview, match = _preview(match_id, ruling), context["view"].match
        read = wire.Reader(match.game, match.roster).read(as_lines([ruling])[0][1])
        assert isinstance(read, Ruling)
        changes = changed(match, read.changes)
        return render_template("matches/preview.html", preview=preview, changes=changes, **context)
    if not ruling["reason"]:
        raise Malformed("Give the reason for the ruling.")
    matches.enter(
        caller(), match_id, context["view"].match, [ruling], False, whole(form.get("expect"))
    )
    return go_to("replay.match", match_id=match_id)


def _take_an_option(match_id: str, form: Form) -> Response:
    """Drafts the ruling from the match as the referee saw it, so that it is what was promised."""
    seen = match_queries.replay(caller(), match_id, expect := whole(form.get("expect")) or 1)
    if not (option := _chosen(seen, form)):
        raise Conflict("The match has changed. Reload the page, and look again.")
    # A table that plays on must not keep the referee from a ruling that is still the same.
    now = match_queries.replay(caller(), match_id)
    if all(isinstance(event, Play) for event in now.events[expect:]):
        still = _chosen(now, form)
        if still and wire.write(still.ruling) == wire.write(option.ruling):
            expect = len(now.events)
    ruling = wire.write(option.ruling) | given(form, "id", "reason")
    lines = as_lines([ruling | {"note": exhibits.citation(form)}])
    matches.append(caller(), match_id, lines, expect=expect)
    return go_to("replay.match", match_id=match_id)


def _chosen(match: Match, form: Form) -> Option | None:
    case = _case(MatchView(Report(match)), form.get("dispute", type=int))
    return _offered(match, case).get(form["option"]) if case else None


@routes.post("/matches/<match_id>/rulings/<int:ruling>/overturn", offers=match_queries.preview)
def overturn(match_id: str, ruling: int) -> Response:
    form, match = submitted(), forms_for(match_id).match
    if "reason" not in form:
        raise Malformed("Give the reason for the ruling.")
    event = {"type": "ruling", "overturns": ruling, **given(form, "id", "reason")}
    matches.enter(caller(), match_id, match, [event], False, whole(form.get("expect")))
    return go_to("replay.match", match_id=match_id)


def _preview(match_id: str, ruling: Json) -> PreviewJson:
    return match_queries.preview(caller(), match_id, as_lines([ruling]))


def _case(view: MatchView, number: int | None) -> Case | None:
    return next((case for case in view.report.disputes if case.number == number), None)


def _ruling(form: Form, view: MatchView, forms: EventForms) -> Json:
    case = _case(view, form.get("dispute", type=int))
    upheld = case and form.get("decision") == "upheld"
    meant = case and (case.draft.changes if case.draft else case.dispute.changes)
    proposed = meant if meant and upheld and "proposed" in form else []
    if case and "decision" not in form:
        raise Malformed("Choose whether the dispute is upheld or rejected.")
    return {
        "type": "ruling",
        "id": form.get("id"),
        "reason": form.get("reason", ""),
        "note": exhibits.citation(form),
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
    if "winner" in form and isinstance(result := forms.match.log.plays.get(event), Result):
        winner = forms.match.roster.player.read(form["winner"])
        start = forms.match.replay.start
        # A result that names only the winner says nothing of the order of the others.
        ranks_several = len(set(map(Speakers(start.rivals).of, result.places))) > 1
        places = won_by(start, result.places if ranks_several else {}, winner)
        return [{"replace": event, "with": wire.write(Result(places=places))}]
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
