"""A report as JSON."""

from typing import Annotated, NotRequired, TypedDict, cast

from msgspec import Meta

from events.formats import wire
from events.formats.lines import MalformedLog
from events.match import limits
from events.match.basis import Source, source_of
from events.match.corrections.options import Option, Way
from events.match.disputes import Advice, Case, Draft
from events.match.game import Bonus
from events.match.ranking import Line
from events.match.report import Report, Status
from events.match.review import Decision
from events.match.rules import RULES_VERSION, Finding, Kind
from events.match.values import as_number
from events.messages import Json, WordedJson, about

_MOST_REPLAYED = 30_000

EventJson = Annotated[Json, Meta(extra_json_schema={"$ref": "#/components/schemas/Event"})]
ChangeJson = Annotated[Json, Meta(extra_json_schema={"$ref": "#/components/schemas/Change"})]


class LineJson(TypedDict):
    """A line of a scoreboard. Each game adds its own columns."""

    player: str
    place: int | None
    score: float | None
    side: NotRequired[Annotated[int, about("From 1, in a match with sides")]]


class FindingJson(WordedJson):
    event: int
    rule: str
    kind: Kind
    settled: bool


class BonusJson(WordedJson):
    player: str
    card: str
    kind: str
    times: int
    each: int
    amount: int
    tiles: list[str]
    cards: list[str]


class RulingJson(TypedDict):
    """A ruling, which has its event's own fields too."""

    number: int
    in_force: bool


class OptionJson(TypedDict):
    """One way to decide a dispute, with a ruling that can be sent as it is."""

    kind: Way
    ruling: EventJson
    scoreboard: list[LineJson]


class DraftJson(WordedJson):
    rules: list[str]
    without_changes: list[LineJson]
    with_changes: list[LineJson] | None
    breaks: FindingJson | None
    ruling: EventJson | None
    options: list[OptionJson]


class DisputeJson(TypedDict):
    dispute: int
    event: int
    status: Annotated[str, about("`open`, `upheld` or `rejected`")]
    advice: Advice | None
    by: str
    reason: str
    changes: list[ChangeJson]
    draft: DraftJson | None
    ruling: RulingJson | None


class ReportJson(TypedDict):
    game: str
    status: Status
    events: int
    scoreboard: list[LineJson]
    bonuses: list[BonusJson]
    findings: list[FindingJson]
    unchecked: list[int]
    disputes: list[DisputeJson]
    rulings: list[RulingJson]
    table: Annotated[Json, about("As each game's page describes it")]
    source: Annotated[Source, about("What gives the places")]
    rules_version: int
    lost: NotRequired[Annotated[bool, about("True if nobody won")]]
    probably: NotRequired[Annotated[WordedJson, about("What seems to have broken a file")]]
    suspect: NotRequired[Annotated[list[int], about("The events with a reaction under 100 ms")]]


def affordable_trials(report: Report) -> int:
    """Bounds the drafts, because each costs a replay and one match could hold up a server."""
    return _MOST_REPLAYED // len(report.match.log.in_order())


def write_report(report: Report, trials: int | None = None, first: int | None = None) -> ReportJson:
    """Writes the whole report. `trials` and `first` are as in `write_disputes`."""
    written: ReportJson = {
        "game": str(report.match.game_name),
        "status": report.status,
        "events": len(report.match.events),
        "scoreboard": write_scoreboard(report),
        "bonuses": write_bonuses(report),
        "findings": write_findings(report),
        "unchecked": report.unchecked,
        "disputes": write_disputes(report, trials, first),
        "rulings": write_rulings(report),
        "table": report.match.replay.table.view(),
        "source": source_of(report)[0],
        "rules_version": RULES_VERSION,
    }
    if report.lost:
        written["lost"] = True
    if report.probably:
        written["probably"] = report.probably.worded()
    return {**written, "suspect": suspect} if (suspect := report.suspect) else written


def write_malformed(refusal: MalformedLog) -> Json:
    return {"status": "malformed", "errors": [error.as_json() for error in refusal.errors]}


def write_scoreboard(report: Report) -> list[LineJson]:
    start, tallies = report.match.replay.start, report.match.replay.table.tallies

    def own(line: Line) -> Json:
        return {"side": start.side_of(line.player)} if start.given_sides else tallies(line.player)

    return [cast(LineJson, {**_line(line), **own(line)}) for line in report.scoreboard]


def _line(line: Line) -> LineJson:
    score = None if line.score is None else as_number(line.score)
    return {"player": line.player.label, "place": line.place, "score": score}


def write_bonuses(report: Report) -> list[BonusJson]:
    return list(map(_bonus, report.match.replay.table.bonuses()))


def _bonus(bonus: Bonus) -> BonusJson:
    return {
        "player": bonus.player.label,
        "card": bonus.card,
        "kind": bonus.kind,
        "times": bonus.times,
        "each": bonus.each,
        "amount": bonus.amount,
        "tiles": list(bonus.tiles),
        "cards": list(bonus.cards),
        **bonus.working.worded(),
    }


def write_findings(report: Report) -> list[FindingJson]:
    return [write_finding(finding, report.settled(finding)) for finding in report.findings]


def write_finding(finding: Finding, settled: bool = False) -> FindingJson:
    return {
        "event": finding.event,
        "rule": finding.rule.id,
        "kind": finding.rule.kind,
        "settled": settled,
        "message": str(finding.message),
        **finding.what.as_json(),
    }


def write_rulings(report: Report) -> list[RulingJson]:
    return [_ruling(report, number) for number in report.rulings]


def _ruling(report: Report, number: int) -> RulingJson:
    own = {"number": number, "in_force": number in report.match.log.rulings}
    return cast(RulingJson, own | wire.write(report.rulings[number]))


def write_disputes(
    report: Report, trials: int | None = None, first: int | None = None
) -> list[DisputeJson]:
    """Writes the disputes, trying at most `trials` proposals and the options of as many drafts.

    Each costs a replay. A later dispute with changes gets no draft, and a later draft no options.
    The dispute with the number `first` is tried before the others.
    """
    drafted = [case for case in report.disputes if case.draft]
    drafted.sort(key=lambda case: case.number != first)
    proposing = [case.number for case in drafted if case.dispute.changes]
    untried = () if trials is None else proposing[trials:]
    offered = [case.number for case in drafted[:trials]]
    return [
        _dispute(report, case, case.number not in untried, case.number in offered)
        for case in report.disputes
    ]


def _dispute(report: Report, case: Case, drafted: bool, offered: bool) -> DisputeJson:
    return {
        "dispute": case.number,
        "event": case.dispute.event,
        "status": str(case.decision or "open"),
        "advice": case.draft.advice if case.draft else None,
        "by": case.dispute.by.label,
        "reason": str(case.dispute.reason),
        "changes": list(map(wire.write, case.dispute.changes)),
        "draft": _draft(report, case, case.draft, offered) if case.draft and drafted else None,
        "ruling": _ruling(report, case.decided_by) if case.decided_by else None,
    }


def _draft(report: Report, case: Case, draft: Draft, offered: bool) -> DraftJson:
    return {
        **draft.reason.worded(),
        "rules": [finding.rule.id for finding in draft.cites],
        "without_changes": list(map(_line, report.scoreboard)),
        "with_changes": list(map(_line, draft.with_changes)) if draft.with_changes else None,
        "breaks": write_finding(draft.breaks) if draft.breaks else None,
        "ruling": _ready_to_send(case, draft, draft.decision) if draft.decision else None,
        "options": list(map(write_option, draft.options)) if offered else [],
    }


def write_option(option: Option) -> OptionJson:
    return {
        "kind": option.kind,
        "ruling": wire.write(option.ruling),
        "scoreboard": list(map(_line, option.scoreboard)),
    }


def _ready_to_send(case: Case, draft: Draft, decision: Decision) -> Json:
    ruling: Json = {
        "type": "ruling",
        "dispute": case.number,
        "decision": str(decision),
        "reason": str(draft.reason)[: limits.TEXT_CHARACTERS],
    }
    if draft.with_changes is not None:
        ruling["changes"] = list(map(wire.write, case.dispute.changes))
    return ruling
