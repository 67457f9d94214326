"""Which of a match's sources gives its result, and why."""

from collections.abc import Iterator
from enum import StrEnum

from events.match.play import Detail, Stop
from events.match.report import Report
from events.messages import Message, say

AGREED, STUCK = say("All the players at the table agreed to stop"), say("Nobody could play on")
"""A dealer writes these in the note of its own `stop`."""
_STOPPED = say("The match was stopped early, and counts as it stood.")
_STOPS = {
    AGREED.template: say("All the players at the table agreed to end the match early."),
    STUCK.template: say("Nobody could play on, so the match ended as it stood."),
}


class Source(StrEnum):
    NONE = "none"
    MOVES = "moves"
    SHEETS = "sheets"
    REPORT = "report"
    WALKOVER = "walkover"
    RULING = "ruling"
    REMOVED = "removed"


def walkovers(report: Report) -> list[int]:
    return [number for number, ruling in report.match.log.rulings.items() if ruling.walkover]


def source_of(report: Report) -> tuple[Source, Message]:
    replay, rulings = report.match.replay, report.match.log.rulings.items()
    if annulling := [n for n, ruling in rulings if any(r.annul for r in ruling.remedies)]:
        why = say(
            "Ruling {number} removed this match, so it counts nowhere.",
            number=annulling[-1],
            on_a_page=say("A ruling removed this match, so it counts nowhere."),
        )
        return Source.REMOVED, why
    if placing := [n for n, ruling in rulings if any(r.places for r in ruling.remedies)]:
        why = say(
            "Ruling {number} set the places, over all that was recorded.",
            number=placing[-1],
            on_a_page=say("A ruling set the places, over all that was recorded."),
        )
        return Source.RULING, why
    if walkovers(report):
        return Source.WALKOVER, say("This is a walkover, because the others left the table.")
    if replay.table.standings() is None:
        if replay.result:
            return Source.REPORT, say("The places are those that the table reported.")
        return Source.NONE, say("No result has been entered yet.")
    if replay.detail is Detail.MOVES:
        return Source.MOVES, say("The places follow from the recorded moves.")
    return Source.SHEETS, say("The places follow from the score sheets.")


def _how_it_stopped(report: Report) -> Iterator[Message]:
    plays = report.match.log.in_order() if report.match.first_start.commitment else ()
    stops = (play for _, play in plays if isinstance(play, Stop))
    return (_STOPS.get(stop.note or "", _STOPPED) for stop in stops)


def explained(report: Report) -> Iterator[Message]:
    """Names the source, and then each thing that bears on it."""
    source, why = source_of(report)
    yield why
    if source is Source.REMOVED:
        return
    yield from _how_it_stopped(report) if source is Source.MOVES else ()
    if report.mismatches and source is not Source.RULING:
        yield say("The reported result differs, and does not count.")
    for number, ruling in report.match.log.rulings.items():
        if ruling.changes and number not in walkovers(report):
            yield say(
                "Ruling {number} corrected the record.",
                number=number,
                on_a_page=say("A ruling corrected the record."),
            )
        if ruling.amends:
            yield say(
                "Ruling {number} mended the players or the game. Earlier events are shown as it "
                "left them, and the log keeps them as recorded.",
                on_a_page=say(
                    "A ruling mended the players or the game. The replay shows them as they are "
                    "now, and the log keeps them as first recorded."
                ),
                number=number,
            )
        for remedy in ruling.remedies:
            if remedy.forfeit:
                yield say(
                    "{player} forfeits by ruling {number}, and comes last.",
                    player=remedy.forfeit,
                    on_a_page=say("{player} forfeits by a ruling, and comes last."),
                    number=number,
                )
            elif remedy.adjust:
                yield say(
                    "Ruling {number} changed {player}'s score by {amount}.",
                    number=number,
                    player=remedy.adjust,
                    on_a_page=say("A ruling changed {player}'s score by {amount}."),
                    amount=f"{remedy.amount:+}",
                )
