"""Reads the catalogue's form for a card."""

from typing import Any

from events.games.speedy_pickers.deal import INVENTED
from events.games.speedy_pickers.invented_cards import AUCTIONS, DEALS
from events.games.speedy_pickers.tiles import Category
from events.match.values import fold
from events.refusals import Malformed
from service.pages.forms import Form, whole
from service.pages.games.speedy_pickers.drawing import marking

USUAL_FOR_A_COLLECTOR, MOST_COPIES = 20, 100


def cards_in(form: Form) -> list[dict[str, Any]]:
    if "invented" in form:
        return [face | {"id": INVENTED + face["id"]} for face in DEALS + AUCTIONS]
    copies = whole(form.get("copies", "1"))
    if not 1 <= copies <= (1 if "card" in form else MOST_COPIES):
        raise Malformed("Give 1 to {most} copies, and 1 for a card with an id.", most=MOST_COPIES)
    if "card" in form and not marking({"id": fold(form["card"])}):
        raise Malformed(
            "Tablelog numbers unmarked cards like {id}, so that id would not show. "
            "Write it with a sign, as in #{id}.",
            id=form["card"],
        )
    return [_face(form)] * copies if "kind" in form else []


def _face(form: Form) -> dict[str, Any]:
    kind = form.get("kind")
    face: dict[str, Any] = {"id": form.get("card"), "kind": kind, "pays": whole(form.get("pays"))}
    if kind == "auction":
        face["bonus"] = _bonus(form)
    else:
        counts = {c: min(whole(form.get(f"needs.{c}", "0")), 9) for c in Category}
        face["needs"] = [str(category) for category, n in counts.items() for _ in range(n)]
        face["collector"] = form.get("collector")
        face["power"] = form.get("power") if kind == "online" else None
    return _given(face)


def _bonus(form: Form) -> dict[str, Any]:
    kind = form.get("bonus", "")
    usual = USUAL_FOR_A_COLLECTOR if kind == "collector" else None
    bonus = {
        "kind": kind,
        "amount": whole(form["amount"]) if "amount" in form else usual,
        "collector": form.get("collector") if "collector" in kind else None,
        "category": form.get("one") if kind == "single" else None,
        "categories": [form.get("one"), form.get("other")] if kind == "pair" else None,
    }
    return _given(bonus)


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
