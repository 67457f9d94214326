"""A report as JSON."""

from collections.abc import Sequence

from events.formats import wire
from events.formats.lines import MalformedLog
from events.match import limits
from events.match.basis import source_of
from events.match.disputes import Case, Draft
from events.match.game import Bonus
from events.match.options import Option
from events.match.ranking import Line
from events.match.report import Report
from events.match.review import Decision
from events.match.rules import RULES_VERSION, Finding
from events.match.values import as_number
from events.messages import Json

_MOST_REPLAYED = 30_000


def affordable_trials(report: Report) -> int:
    """Each draft costs a replay. Without a bound, one match could hold up a whole server."""
    return _MOST_REPLAYED // len(report.match.log.in_order())


def write_report(report: Report, trials: int | None = None, first: int | None = None) -> Json:
    """`trials` and `first` are as in `write_disputes`."""
    match = report.match
    return {
        "game": str(match.game_name),
        "status": str(report.status),
        "events": len(match.events),
        "scoreboard": write_scoreboard(report),
        "bonuses": write_bonuses(report),
        "findings": write_findings(report),
        "unchecked": report.unchecked,
        "disputes": write_disputes(report, trials, first),
        "rulings": write_rulings(report),
        "table": match.replay.table.view(),
        "source": str(source_of(report)[0]),
        "rules_version": RULES_VERSION,
    } | ({"suspect": suspect} if (suspect := report.suspect) else {})


def write_malformed(refusal: MalformedLog) -> Json:
    return {"status": "malformed", "errors": [error.as_json() for error in refusal.errors]}


def write_scoreboard(report: Report) -> list[Json]:
    tallies = report.match.replay.table.tallies
    return [_line(line) | tallies(line.player) for line in report.scoreboard]


def _line(line: Line) -> Json:
    score = None if line.score is None else as_number(line.score)
    return {"player": line.player.label, "place": line.place, "score": score}


def _lines(lines: Sequence[Line] | None) -> list[Json] | None:
    return None if lines is None else list(map(_line, lines))


def write_bonuses(report: Report) -> list[Json]:
    return list(map(_bonus, report.match.replay.table.bonuses()))


def _bonus(bonus: Bonus) -> Json:
    return {
        "player": bonus.player.label,
        "card": bonus.card,
        "kind": bonus.kind,
        "times": bonus.times,
        "each": bonus.each,
        "amount": bonus.amount,
        "tiles": list(bonus.tiles),
        "cards": list(bonus.cards),
        "message": str(bonus.working),
        **bonus.working.as_json(),
    }


def write_findings(report: Report) -> list[Json]:
    return [write_finding(finding, report.settled(finding)) for finding in report.findings]


def write_finding(finding: Finding, settled: bool = False) -> Json:
    return {
        "event": finding.event,
        "rule": finding.rule.id,
        "kind": str(finding.rule.kind),
        "settled": settled,
        "message": str(finding.message),
        **finding.what.as_json(),
    }


def write_rulings(report: Report) -> list[Json]:
    return [_ruling(report, number) for number in report.rulings]


def _ruling(report: Report, number: int) -> Json:
    in_force = number in report.match.log.rulings
    return {"number": number, "in_force": in_force, **wire.write(report.rulings[number])}


def write_disputes(
    report: Report, trials: int | None = None, first: int | None = None
) -> list[Json]:
    """`trials` is how many proposed changes to try, and how many drafts get their options.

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


def _dispute(report: Report, case: Case, drafted: bool, offered: bool) -> Json:
    return {
        "dispute": case.number,
        "event": case.dispute.event,
        "status": str(case.decision or "open"),
        "advice": case.draft and str(case.draft.advice),
        "by": case.dispute.by.label,
        "reason": str(case.dispute.reason),
        "changes": list(map(wire.write, case.dispute.changes)),
        "draft": _draft(report, case, case.draft, offered) if case.draft and drafted else None,
        "ruling": case.decided_by and _ruling(report, case.decided_by),
    }


def _draft(report: Report, case: Case, draft: Draft, offered: bool) -> Json:
    return {
        "message": str(draft.reason),
        **draft.reason.as_json(),
        "rules": [finding.rule.id for finding in draft.cites],
        "without_changes": _lines(report.scoreboard),
        "with_changes": _lines(draft.with_changes),
        "breaks": draft.breaks and write_finding(draft.breaks),
        "ruling": draft.decision and _ready_to_send(case, draft, draft.decision),
        "options": list(map(write_option, draft.options)) if offered else [],
    }


def write_option(option: Option) -> Json:
    return {
        "kind": str(option.kind),
        "ruling": wire.write(option.ruling),
        "scoreboard": _lines(option.scoreboard),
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
