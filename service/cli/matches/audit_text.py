"""A report, as a person reads it."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from events.club.deals import DealVerdict, verdict_on
from events.formats.lines import MalformedLog
from events.formats.logs import Log
from events.formats.reports import write_scoreboard
from events.games.other import OTHER
from events.match.corrections.options import Way
from events.match.disputes import Case, Draft
from events.match.game import Bonus
from events.match.play import Detail, Play
from events.match.ranking import Line
from events.match.report import Report, Status
from events.match.review import Change, Remedy
from events.match.rules import Kind
from service.cli.terminal import columns, printable


def readable(file: str, log: Log, report: Report) -> str:
    def place(event: int) -> str:
        return f"{file}:{log.lines[event - 1]}"

    count = len(report.match.events)
    game = log.start.game if log.game is OTHER else log.game.title
    sections = {
        "Scoreboard": _scoreboard(report),
        "Auction bonuses": _bonuses(report),
        "Findings": [
            f"{place(f.event)}: [{f.rule.id}, {'settled' if report.settled(f) else f.rule.kind}] "
            f"{f.message}"
            for f in report.findings
        ],
        "Disputes": [line for c in report.disputes for line in _case(report, c, place(c.number))],
        "Rulings": [line for n in report.rulings for line in _ruling(report, n, place(n))],
        "Not checked": _unchecked(report),
    }
    lines = [f"{file}: {game}, {report.status}, {_count(count, 'event')}", *_verdict(report)]
    if (deal := verdict_on(report.match)) is DealVerdict.SECRET:
        lines.append("The deal cannot be checked, because its seed was never revealed.")
    elif deal is DealVerdict.UNVOUCHED:
        lines.append("The cards fit the revealed seed. Only a bundle can show who dealt them.")
    for title, section in sections.items():
        if section:
            lines += ["", title, *(f"  {line}" for line in section)]
    return "\n".join(map(printable, [*lines, ""]))


def malformed(file: str, refusal: MalformedLog) -> str:
    lines = [f"{file}: not read, so nothing was replayed"]
    for bad in refusal.errors:
        place = f"{file}:{bad.line}: " if bad.line else ""
        field = f"{bad.detail}: " if bad.detail else ""
        lines.append(f"  {place}{field}{bad.error.cause}")
    return "\n".join(map(printable, [*lines, ""]))


def summary(in_order: int, for_a_referee: int, unread: int) -> str:
    return (
        f"{in_order + for_a_referee + unread:,} files: {in_order:,} in order, "
        f"{for_a_referee:,} for a referee, {unread:,} not read."
    )


def _verdict(report: Report) -> Iterator[str]:
    firsts = ", ".join(line.player.label for line in report.scoreboard if line.place == 1)
    if report.status is Status.BROKEN:
        halt = next(f for f in report.findings if f.rule.kind is Kind.IMPOSSIBLE)
        yield f"The replay halts before event {halt.event}, which cannot have happened. Edit it."
        yield from [str(report.probably)] if report.probably else ()
        return
    if report.status is Status.ANNULLED:
        yield "A ruling annulled the match."
    elif report.lost:
        yield "Nobody won."
    elif report.is_a_draw:
        yield f"A draw: {firsts}"
    elif firsts:
        yield f"{'Won by' if report.status is Status.FINISHED else 'In the lead'}: {firsts}"
    else:
        yield "There is no result."
    if report.needs_referee:
        yield (
            f"For a referee: {_count(report.unsettled_findings, 'unsettled finding')}, "
            f"{_count(report.open_disputes, 'open dispute')}."
        )
    else:
        yield "No finding is unsettled, and no dispute is open."


def _scoreboard(report: Report) -> list[str]:
    rows = write_scoreboard(report)
    keys = [
        "place",
        "player",
        *(key for key in rows[0] if key not in ("place", "player", "bonuses")),
    ]
    head = [key.replace("_", " ").capitalize() for key in keys]
    head[2] = report.match.game.score
    cells = [["-" if (cell := row.get(key)) is None else str(cell) for key in keys] for row in rows]
    return columns([head, *cells], left=[1])


def _bonuses(report: Report) -> list[str]:
    return [
        f"{bonus.player}, card {bonus.card}: {bonus.working}"
        + (f" ({', '.join(earners)})" if (earners := _earners(bonus)) else "")
        for bonus in report.match.replay.table.bonuses()
    ]


def _earners(bonus: Bonus) -> list[str]:
    runs = [(name, len(list(run))) for name, run in groupby([*bonus.tiles, *bonus.cards])]
    return [name if count == 1 else f"{count} {name}" for name, count in runs]


def _case(report: Report, case: Case, place: str) -> Iterator[str]:
    dispute = case.dispute
    yield f'{place}: {dispute.by} disputes event {dispute.event}: "{dispute.reason}"'
    if case.draft:
        yield from (f"  {line}" for line in _draft(report, case.draft))
    else:
        yield f"  {str(case.decision).capitalize()} by the ruling at event {case.decided_by}."


def _draft(report: Report, draft: Draft) -> Iterator[str]:
    yield f"Open. Advice: {draft.advice}. {draft.reason}"
    if draft.breaks:
        yield f"The proposed changes break the log. {draft.breaks.message}"
    elif draft.with_changes:
        yield f"As it stands:     {_in_brief(report.scoreboard)}"
        yield f"With the changes: {_in_brief(draft.with_changes)}"
    for option in draft.options:
        result = _in_brief(option.scoreboard) if option.kind is not Way.ANNUL else "no result"
        yield f"Option {option.kind + ':':<11} {result}"


def _in_brief(lines: Sequence[Line]) -> str:
    return ", ".join(
        f"{line.place or '-'}. {line.player}" + ("" if line.score is None else f" ({line.score})")
        for line in lines
    )


def _ruling(report: Report, number: int, place: str) -> Iterator[str]:
    ruling = report.rulings[number]
    lapsed = "" if number in report.match.log.rulings else " (overturned)"
    yield f'{place}: Event {number}{lapsed}: "{ruling.reason}"'
    acts = [*map(_change, ruling.changes), *map(_remedy, ruling.remedies)]
    acts += [f"settles event {event}" for event in ruling.settles]
    acts += [f"overturns the ruling at event {ruling.overturns}"] if ruling.overturns else []
    if acts:
        yield f"  It {'; '.join(acts)}."


def _change(change: Change[Play]) -> str:
    if change.with_:
        return f"replaces event {change.replace} with a {change.with_.type}"
    if change.event:
        return f"inserts a {change.event.type} after event {change.insert_after}"
    if change.through:
        return f"voids events {change.void} to {change.through}"
    return f"voids event {change.void}"


def _remedy(remedy: Remedy) -> str:
    if remedy.adjust:
        return f"adjusts {remedy.adjust}'s score by {remedy.amount:+}"
    if remedy.places:
        return "sets the places: " + ", ".join(f"{p} {n}" for p, n in remedy.places.items())
    return f"makes {remedy.forfeit} forfeit" if remedy.forfeit else "annuls the match"


def _unchecked(report: Report) -> list[str]:
    if not report.unchecked:
        return []
    why = "The log holds too little to judge. Unchecked does not mean passed."
    if report.match.replay.start.detail is report.match.replay.detail is Detail.SUMMARY:
        why = "A summary does not hold the moves, so nothing in it can be judged."
    return [
        f"{'Event' if len(report.unchecked) == 1 else 'Events'} {_ranges(report.unchecked)}",
        why,
    ]


def _ranges(numbers: Sequence[int]) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    return ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)


def _count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"
