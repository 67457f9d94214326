"""Each decision, result, change, dispute and ruling of a league, in the order recorded."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from events.club.events import ClubEvent
from events.club.reasons import as_shown
from events.club.reports import Summary
from events.club.state import ClubState
from events.formats.leaf import Leaf
from events.history.decisions import Teller
from events.history.league import LeagueHistory, people_in
from events.history.matches import MatchHistory, Stamp, Step
from events.match.review import Decision
from events.messages import Message, say
from events.tournament.decisions import Begun, Reseated


class Kind(StrEnum):
    DECISION = "decision"
    RESULT = "result"
    CHANGE = "change"
    """A result was taken back or entered anew, with no ruling."""
    DISPUTE = "dispute"
    RULING = "ruling"


class Entry(NamedTuple):
    stamp: Stamp
    kind: Kind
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
    teller = Teller(then, league.id, names, own, links | set(map(today.person, links)))
    where: dict[str, tuple[int, Sequence[int]]] = {}
    stood: dict[str, Summary] = {}
    for position, one in league.in_order:
        if not isinstance(one, tuple):
            yield from _decision(one, teller, today, for_an_official)
            then.evolve(one.event)
            if isinstance(one.event, Begun | Reseated) and one.event.league == league.id:
                number = len(then.tournaments[league.id].rounds)
                where |= {id: (number, [at]) for at, id in enumerate(one.event.matches, 1)}
        elif (match := one[0]).id in own:
            step, (round, tables) = one[1], where.get(match.id, (None, ()))
            if position == step.stamp.position and not (round and _reseats(step, match, today)):
                people = people_in(today, match)
                shown = {s.seat: names.get(people.get(s.seat, ""), s.label) for s in match.seated}
                told = _of_a_step(step, stood.get(match.id), shown, match)
                if told:
                    kind, what, alters = told
                    at = match.id, step.number, round, tables
                    yield Entry(step.stamp, kind, what, step.reason, people.values(), alters, *at)
            if step.after.places or match.id in stood:
                stood[match.id] = step.after


def _reseats(step: Step, match: MatchHistory, club: ClubState) -> bool:
    """Says whether a ruling only ends or begins a table whose seats were mended, as is told."""
    ends_it = match.id in club.superseded and step is match.steps[-1]
    begins_it = match.id in club.stands_in_for and step.number == 2 and not step.after.places
    return step.type == "ruling" and (ends_it or begins_it)


def _decision(
    leaf: Leaf[ClubEvent], teller: Teller, today: ClubState, for_an_official: bool
) -> Iterator[Entry]:
    if told := teller.tell(leaf.event):
        event = as_shown(leaf.event, for_an_official)
        why = getattr(event, "reason", None) or getattr(event, "override", None)
        people, at = (
            set(map(today.person, told.people)),
            (told.match, None, told.round, told.tables),
        )
        is_private = as_shown(leaf.event) is not leaf.event
        told_why = str(why) if why else None
        yield Entry(
            Stamp.of(leaf), Kind.DECISION, told.what, told_why, people, told.alters, *at, is_private
        )


def _of_a_step(
    step: Step, stood: Summary | None, names: Mapping[int, str], match: MatchHistory
) -> tuple[Kind, Message, bool] | None:
    before, after = (_lines(one, names) if one else [] for one in (stood, step.after))
    if step.type == "dispute":
        by = names.get(step.by, "?")
        return Kind.DISPUTE, say("{player} disputed an event", player=by), False
    if step.type == "ruling":
        what = _RULINGS[step.decision]
        if before != after and after:
            what = say("{what}. The result is now: {lines}", what=what, lines=after)
        elif before != after:
            what = say("{what}. The match no longer has a result", what=what)
        return Kind.RULING, what, bool(step.favours or (before and before != after))
    if before == after:
        return None
    if not after:
        return Kind.CHANGE, say("The result was taken back. It was: {lines}", lines=before), False
    if stood is None:
        return Kind.RESULT, say("Result: {lines}", lines=after), False
    earlier = (one.after for one in match.steps if one.number < step.number and one.after.places)
    alters = [*earlier][-1].places != step.after.places
    return Kind.CHANGE, say("The result was entered anew: {lines}", lines=after), alters


_RULINGS = {
    Decision.UPHELD: say("A dispute was upheld"),
    Decision.REJECTED: say("A dispute was rejected"),
    None: say("Ruling"),
}


def _lines(summary: Summary, names: Mapping[int, str]) -> list[str]:
    return [f"{place}. {names.get(seat, '?')}" for seat, place in summary.places.items()]
