"""Each decision, result, change, dispute and ruling of a league, in the order recorded."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from events.club.events import Adjusted, ClubEvent
from events.club.reasons import as_shown
from events.club.reports import Placing
from events.club.seasons import SeasonEnded, SeasonReopened
from events.club.sources import Sources
from events.club.state import ClubState
from events.formats.leaf import Leaf
from events.formats.tables import shown
from events.history.decisions import Teller
from events.history.league import LeagueHistory, who_is
from events.history.matches import MatchHistory, Sitter, Stamp, Step
from events.match.review import Decision
from events.messages import Message, say
from events.tournament.decisions import Begun, Changed, Reopened, Reseated, Sealed


class EntryKind(StrEnum):
    DECISION = "decision"
    RESULT = "result"
    CHANGE = "change"
    """A result was taken back or entered anew, with no ruling."""
    DISPUTE = "dispute"
    RULING = "ruling"


class Entry(NamedTuple):
    stamp: Stamp
    kind: EntryKind
    what: Message
    why: str | None
    people: Collection[str]
    alters: bool
    """Whether it changed a result that stood, points or seats."""
    match: str | None = None
    event: int | None = None
    round: int | None = None
    tables: Sequence[int] = ()
    why_is_private: bool = False


def timeline(
    league: LeagueHistory, names: Mapping[str, str], for_an_official: bool
) -> Iterator[Entry]:
    """An import is one entry, for all of its matches."""
    then, today, own = ClubState(), league.now.club, set(league.its_own)
    links = {one.link for id in own for one in league.matches[id].seated if one.link}
    sources = map(Sources(today).of, own, (league.matches[id].begun.position for id in own))
    imports = {one.id for one in sources if one}
    teller = Teller(then, league.id, names, own, links | set(map(today.person, links)), imports)
    stages = {stage.league for stage in today.circuits.get(league.id, ())}
    where: dict[str, tuple[int, Sequence[int]]] = {}
    byes: set[str] = set()
    for position, one in league.in_order:
        if not isinstance(one, tuple):
            yield from _decision(one, teller, today, for_an_official)
            if (stage := today.league_of(one.event)) and stage in stages:
                yield from _of_a_stage(one, teller._replace(league_id=stage), today)
            then.evolve(one.event)
            if isinstance(one.event, Begun | Reseated) and one.event.league == league.id:
                begun = then.tournaments[league.id].rounds[-1]
                for at, id in enumerate(one.event.matches, 1):
                    where[id] = begun.number, [at]
                    if begun.is_a_bye(at):
                        byes.add(id)
        elif (match := one[0]).id in own:
            step, (round, tables) = one[1], where.get(match.id, (None, ()))
            is_told = position == step.stamp.position and not (
                round and _reseats(step, match, today, match.id in byes)
            )
            if is_told and (entry := _of_a_step(match, step, today, names)):
                yield entry._replace(round=round, tables=tables)


def _reseats(step: Step, match: MatchHistory, club: ClubState, is_a_bye: bool) -> bool:
    """Says whether a ruling only gives a bye or mends the seats, which is told otherwise."""
    ends_it = match.id in club.superseded and step is match.steps[-1]
    begins_it = match.id in club.stands_in_for and step.number == 2 and not step.after.places
    gives_the_bye = is_a_bye and step.number <= 3
    return step.type == "ruling" and (ends_it or begins_it or gives_the_bye)


def _decision(
    leaf: Leaf[ClubEvent], teller: Teller, today: ClubState, for_an_official: bool
) -> Iterator[Entry]:
    if told := teller.tell(leaf.event):
        event = leaf.event
        is_private = as_shown(event) is not event or _was_taken_back(event, today)
        why = getattr(event, "reason", None) or getattr(event, "override", None)
        people, at = (
            set(map(today.person, told.people)),
            (told.match, None, told.round, told.tables),
        )
        told_why = str(why) if why and (for_an_official or not is_private) else None
        yield Entry(
            Stamp.of(leaf),
            EntryKind.DECISION,
            told.what,
            told_why,
            people,
            told.alters,
            *at,
            is_private,
        )


def _was_taken_back(event: ClubEvent, club: ClubState) -> bool:
    if isinstance(event, Changed):
        entry = club.tournaments[event.league].entries.get(event.entry)
        return not entry or event not in entry.changes
    return isinstance(event, Adjusted) and event.id in club.revoked


def _of_a_stage(leaf: Leaf[ClubEvent], teller: Teller, today: ClubState) -> Iterator[Entry]:
    """Tells only what changes a circuit's table, and no reason, as the stage may be private."""
    is_a_closing = isinstance(leaf.event, Sealed | Reopened | SeasonEnded | SeasonReopened)
    if is_a_closing and (told := teller.tell(leaf.event)):
        stage = today.leagues[teller.league_id].settings.name
        what = say("{stage}: {what}", stage=str(stage), what=told.what)
        yield Entry(Stamp.of(leaf), EntryKind.DECISION, what, None, (), told.alters)


def _of_a_step(
    match: MatchHistory, step: Step, club: ClubState, names: Mapping[str, str]
) -> Entry | None:
    def name(sitter: Sitter) -> str:
        return names.get(who_is(club, match.id, sitter) or "", sitter.label)

    def lines(one: Step) -> Sequence[str | Message]:
        return _lines(one, {sitter.seat: name(sitter) for sitter in one.seated})

    earlier = [one for one in match.steps if one.number < step.number]
    before, after = lines(earlier[-1]) if earlier else [], lines(step)
    stood = next(filter(None, map(lines, reversed(earlier))), None)
    alters = bool(stood) and after != stood
    if step.type == "dispute":
        by = next((name(sitter) for sitter in step.seated if sitter.seat == step.by), "?")
        what = say("{player} disputed an event", player=by)
        kind, alters = EntryKind.DISPUTE, False
    elif step.type == "ruling":
        kind, what = EntryKind.RULING, _RULINGS[step.decision]
        if before != after and after:
            what = say("{what}. The result is now: {lines}", what=what, lines=after)
        elif before != after:
            what = say("{what}. The match no longer has a result", what=what)
        alters = bool(step.favours) or (alters and before != after)
    elif before == after:
        return None
    elif not after:
        kind, what = (
            EntryKind.CHANGE,
            say("The result was taken back. It was: {lines}", lines=before),
        )
        alters = match.lost_its_result and not any(
            s.after.places for s in match.steps[len(earlier) :]
        )
    elif stood:
        kind, what = EntryKind.CHANGE, say("The result was entered anew: {lines}", lines=after)
    else:
        kind, what = EntryKind.RESULT, say("Result: {lines}", lines=after)
    people = {who_is(club, match.id, s) for one in (*earlier[-1:], step) for s in one.seated}
    concerned = set(filter(None, people))
    return Entry(step.stamp, kind, what, step.reason, concerned, alters, match.id, step.number)


_RULINGS = {
    Decision.UPHELD: say("A dispute was upheld"),
    Decision.REJECTED: say("A dispute was rejected"),
    None: say("Ruling"),
}


def _lines(step: Step, names: Mapping[int, str]) -> Sequence[str | Message]:
    def line(one: Placing) -> str:
        score = f" ({shown(one.score)})" if step.has_scores and one.score is not None else ""
        return f"{one.place}. {names[one.seat]}{score}"

    placed = (one for one in step.after.placings if one.place)
    return [say("Nobody won")] if step.after.lost else list(map(line, placed))
