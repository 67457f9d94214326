"""Runs every kind of check, and writes what was found as JSON."""

from collections.abc import Mapping
from typing import Annotated, NotRequired, TypedDict

from events.fair_play import changes, officials, pairs, reactions, seats, unopposed
from events.fair_play.field import Field
from events.fair_play.signals import Dots, Examined, Share, Signal, SignalKind, by_match
from events.messages import Message, SentenceJson, WordedJson, about

_CHECKS = (reactions, pairs, seats, officials, changes, unopposed)


class EvidenceJson(TypedDict):
    match: str
    events: list[int]


class ChartRowJson(TypedDict):
    """Times, or so many `hits` out `of` so many."""

    label: SentenceJson
    ms: NotRequired[list[int]]
    hits: NotRequired[int]
    of: NotRequired[int]


class SignalJson(WordedJson):
    id: str
    kind: SignalKind
    players: list[str]
    player_ids: list[str]
    by: Annotated[str | None, about("The recorder's name, or else their id")]
    by_id: str | None
    sample: Annotated[int, about("How many observations it rests on")]
    chance: Annotated[
        float | None, about("How often a clean event shows this much. null for a fact")
    ]
    evidence: list[EvidenceJson]
    chart: list[ChartRowJson]


class ExaminedJson(TypedDict):
    kind: SignalKind
    observations: int
    enough: Annotated[bool, about("False if there was too little to tell")]
    judged: Annotated[int, about("The players, pairs, seats, officials or matches with enough")]
    too_thin: Annotated[int, about("Those with too little")]
    not_tried: Annotated[WordedJson | None, about("Why this kind could not be tried")]


class FairPlayJson(TypedDict):
    signals: Annotated[list[SignalJson], about("The strongest first")]
    examined: list[ExaminedJson]


def check(field: Field) -> FairPlayJson:
    """Gives what was found, with people and recorders by id. `named` makes it readable."""
    found = [kind.check(field) for kind in _CHECKS]
    signals = [signal for own, _ in found for signal in own]
    signals.sort(key=lambda signal: 1.0 if signal.chance is None else signal.chance)
    return {"signals": list(map(_signal, signals)), "examined": [_examined(e) for _, e in found]}


def _signal(signal: Signal) -> SignalJson:
    return {
        "id": signal.id,
        "kind": signal.kind,
        "players": list(signal.people),
        "player_ids": list(signal.people),
        "by": signal.recorder,
        "by_id": signal.recorder,
        "message": "",
        **signal.message.as_json(),
        "sample": signal.sample,
        "chance": signal.chance and float(f"{signal.chance:.2g}"),
        "evidence": [{"match": id, "events": own} for id, own in by_match(signal.evidence)],
        "chart": list(map(_row, signal.chart)),
    }


def _row(row: Dots | Share) -> ChartRowJson:
    if isinstance(row, Dots):
        return {"label": row.label.as_json(), "ms": list(row.ms)}
    return {"label": row.label.as_json(), "hits": row.hits, "of": row.of}


def _examined(examined: Examined) -> ExaminedJson:
    return {
        "kind": examined.kind,
        "observations": examined.observations,
        "enough": examined.judged > 0,
        "judged": examined.judged,
        "too_thin": examined.too_thin,
        "not_tried": examined.not_tried.worded() if examined.not_tried else None,
    }


def named(
    found: FairPlayJson, names: Mapping[str, str], recorders: Mapping[str, str]
) -> FairPlayJson:
    """Puts the names in when it is read, so that nothing stored holds one."""

    def with_names(signal: SignalJson) -> SignalJson:
        players = [names.get(id, id) for id in signal["player_ids"]]
        by = signal["by_id"] and (recorders.get(signal["by_id"]) or signal["by_id"])
        who = dict(zip(("player", "other"), players, strict=False)) | {"official": by or ""}

        def filled(sentence: SentenceJson) -> Message:
            return Message(sentence["template"], sentence["params"] | who)

        chart: list[ChartRowJson] = [
            {**row, "label": filled(row["label"]).as_json()} for row in signal["chart"]
        ]
        return {**signal, **filled(signal).worded(), "players": players, "by": by, "chart": chart}

    return {"signals": list(map(with_names, found["signals"])), "examined": found["examined"]}
