"""Finds the entries that the log would take, and that would not do what was meant."""

from collections.abc import Iterator, Sequence
from math import inf

from msgspec.structs import replace

from events.match.basis import Source, source_of
from events.match.corrections.mending import already_gives, forfeits_against, require_a_ranking
from events.match.match import Match
from events.match.play import Event, Play, Result
from events.match.report import Report, Status
from events.match.review import Ruling
from events.match.roster import Player
from events.match.rules import Impossible
from events.messages import Message, say


def why_in_vain(match: Match, events: Sequence[Event]) -> Message | None:
    """Says why events would do nothing. Where the rules refuse them, the rules say why."""
    trial = Match(match.game, match.roster, match.events)
    try:
        for event in events:
            trial.accept(event)
    except Impossible:
        return None
    before, after = Report(match), Report(trial)
    rulings = [event for event in events if isinstance(event, Ruling)]
    for ruling in rulings:
        if why_not := _against_a_ruling(match, after, ruling):
            return why_not
    (source, why), result = source_of(after), trial.replay.result
    if source is Source.REMOVED:
        return why if source_of(before)[0] is source and not rulings else None
    if result and result is not match.replay.result and not already_gives(after, result):
        if why_not := _against_a_forfeit(after, result):
            return why_not
        # A scorer may put on record a result that the log contradicts. It becomes a finding.
        if source is Source.RULING or (rulings and source is not Source.REPORT):
            return None if any(ruling.remedies for ruling in rulings) else why
    moved = _own_places(before) != _own_places(after) != _places(after) == _places(before)
    return why if source is Source.RULING and trial.replay.table.ended and moved else None


def _against_a_ruling(match: Match, after: Report, ruling: Ruling[Play]) -> Message | None:
    if ruling.overturns and (later := _replacing_the_same(match, ruling.overturns)):
        return say("Ruling {number} has corrected the same event since.", number=later)
    if why := _changes_nothing(match, ruling):
        return why
    unscored = {line.player for line in after.scoreboard if line.score is None}
    for remedy in ruling.remedies:
        if remedy.adjust in unscored:
            return say("{player} has no score to add to.", player=remedy.adjust)
        if remedy.places and (why := _against_places(after, remedy.places)):
            return why
    return None


def _changes_nothing(match: Match, ruling: Ruling[Play]) -> Message | None:
    log, before = match.log, Report(match)
    for change in () if ruling.overturns else ruling.changes:
        if change.with_ and change.replace and change.replace not in log.void:
            was = log.plays[change.replace]
            envelope = {name: getattr(was, name) for name in Event.__struct_fields__}
            if replace(change.with_, **envelope) == was:
                return say("Event {event} already reads like this.", event=change.replace)
        elif change.void and not change.through and change.void in log.void:
            return say("Event {event} is void already.", event=change.void)
    if ruling.changes or ruling.decision or ruling.settles or ruling.overturns:
        return None
    adjusts = any(remedy.amount for remedy in ruling.remedies)
    new = [one for one in ruling.remedies if not one.adjust and one not in before.remedies]
    moves = match.replay.scoreboard([*before.remedies, *ruling.remedies]) != before.scoreboard
    if adjusts or moves or any(not remedy.places for remedy in new):
        return None
    return say("The ruling corrects, remedies and settles nothing.")


def _replacing_the_same(match: Match, number: int) -> int | None:
    """Finds the latest ruling in force that replaces an event which this earlier one replaced."""
    replaced = {
        n: {c.replace for c in r.changes if c.replace} for n, r in match.log.rulings.items()
    }
    later = (
        n for n, events in replaced.items() if n > number and events & replaced.get(number, set())
    )
    return max(later, default=None)


def _against_places(after: Report, places: dict[Player, int]) -> Message | None:
    require_a_ranking(places)
    if after.status is Status.PLAYING:
        return say("The match has not ended, so it would count nowhere.")
    return _against_a_forfeit(after, Result(places=places))


def _against_a_forfeit(after: Report, result: Result) -> Message | None:
    gone = sorted(map(str, forfeits_against(after, result)))
    return say("{player} has forfeited, and so comes last.", player=gone[0]) if gone else None


def _places(report: Report) -> dict[Player, int | None]:
    return {line.player: line.place for line in report.scoreboard}


def _own_places(report: Report) -> dict[Player, int | None]:
    others = [remedy for remedy in report.remedies if not remedy.places]
    return {line.player: line.place for line in report.match.replay.scoreboard(others)}


def side_effects(before: Report, after: Report) -> Iterator[Message]:
    """Says what a ruling would do that its referee is unlikely to want."""
    if before.has_a_result and not after.has_a_result and after.status is not Status.ANNULLED:
        yield say("The match would no longer have a result, and so would count nowhere.")
    lost = (after.match.log.void - before.match.log.void) & before.match.log.plays.keys()
    if len(lost) > 1:
        yield say("It voids this many recorded moves: {count}.", count=len(lost))
    was, now = before.match.log, after.match.log
    since = min((one.number for one in before.disputes if one.decision is None), default=inf)
    for number, ruling in was.rulings.items():
        replaced = (change.replace for change in ruling.changes if change.replace)
        if number > since and any(was.plays[one] != now.plays.get(one) for one in replaced):
            yield say(
                "It replaces what ruling {number} corrected after the dispute.", number=number
            )
    known = {(finding.event, finding.rule.id) for finding in before.findings}
    if new := [
        f for f in after.findings if (f.event, f.rule.id) not in known and not after.settled(f)
    ]:
        yield say(
            "It adds findings for a referee to settle: {count}. The first is this. {finding}",
            count=len(new),
            finding=new[0].message,
        )
