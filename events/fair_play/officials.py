"""An official whose decisions keep going one player's way."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from events.club.events import Adjusted
from events.fair_play import chances
from events.fair_play.changes import gained_most
from events.fair_play.field import Field, Seen
from events.fair_play.signals import Examined, Kind, Share, Signal, Trial, Where, within
from events.history.league import LeagueHistory, Moment
from events.messages import say
from events.tournament.decisions import Reseated, Swapped

BUDGET = 0.008
_FEWEST = 3


class _Act(NamedTuple):
    """All that one official decided in one match, or one penalty, bonus or change of seats."""

    recorder: str
    gainers: Collection[str]
    concerns: Collection[str]
    at: Sequence[Where] = ()


def check(field: Field) -> tuple[list[Signal], Examined]:
    if not field.league:
        why = say("A plain log does not say who recorded each event.")
        return [], Examined(Kind.OFFICIAL, 0, 0, not_tried=why)
    acts: defaultdict[str, list[_Act]] = defaultdict(list)
    for act in chain(*map(_in_a_match, field.matches), _at_the_desk(field.league)):
        acts[act.recorder].append(act)
    seats = Counter(person for seen in field.matches for person in seen.people.values())
    found = within(BUDGET, (_trial(own, seats) for own in acts.values()))
    return found.signals, Examined(Kind.OFFICIAL, sum(map(len, acts.values())), *found[1:])


def _trial(acts: Sequence[_Act], seats: Mapping[str, int]) -> Trial:
    """Asks how likely it is that any player gains so often, if each gains by how much they play."""
    gains = Counter(person for act in acts for person in act.gainers)
    decided = [act for act in acts if act.gainers]
    if len(decided) < _FEWEST or not seats:
        return Trial(1.0, lambda: None, least=1.0)
    each = gains.total() / len(decided) / sum(seats.values())

    def chance(person: str) -> float:
        return chances.of_so_many(
            gains[person], len(decided), min(each * seats.get(person, 1), 0.99)
        )

    person = min(gains, key=chance)
    return Trial(chance(person) * len(seats), partial(_if_one_sided, person, acts))


def _if_one_sided(person: str, acts: Sequence[_Act]) -> Signal | None:
    theirs = [act for act in acts if person in act.gainers]
    # A player who disputes everything wins some, and loses the others.
    about_them = sum(person in act.concerns for act in acts)
    if len(theirs) < max(_FEWEST, 2 / 3 * about_them):
        return None
    message = say(
        "{count} of {official}'s {of} rulings, edits, penalties and seat changes "
        "went {player}'s way.",
        count=len(theirs),
        of=len(acts),
    )
    gains = Counter(one for act in acts for one in act.gainers if one != person)
    chart = [
        Share(say("{player}"), len(theirs), len(acts)),
        Share(say("The most for anyone else"), max(gains.values(), default=0), len(acts)),
    ]
    evidence = [where for act in theirs for where in act.at]
    return Signal(
        Kind.OFFICIAL, "", [person], message, len(acts), evidence, chart, acts[0].recorder
    )


def _in_a_match(seen: Seen) -> Iterator[_Act]:
    match, acts = seen.match, dict[str, _Act]()
    places: Mapping[int, int] = {}
    ruled_on: str | None = None
    for step in match.steps:
        now, recorder = step.after.places, step.stamp.recorder
        # A result that a referee took back is theirs to answer for, once it is entered anew.
        if step.type == "ruling" and not step.walkover and step.stamp.time > match.begun.time:
            ruled_on = recorder
        if ruled_on and (step.type == "ruling" or now):
            seats = step.favours or gained_most(places, now)
            earlier = acts.get(ruled_on) or _Act(ruled_on, (), seen.people.values())
            gainers = {seen.people[seat] for seat in seats if seat in seen.people}
            at = [*earlier.at, (match.id, step.number)]
            acts[ruled_on] = earlier._replace(gainers=gainers or earlier.gainers, at=at)
            ruled_on = None if now or not places else ruled_on
        places = now or places
    return iter(acts.values())


def _at_the_desk(league: LeagueHistory) -> Iterator[_Act]:
    club, then = league.now.club, Moment(league)
    for leaf in league.own:
        event, gainers = leaf.event, set[str]()
        if club.league_of(event) != league.id:
            continue
        if isinstance(event, Adjusted) and event.points > 0:
            gainers = {event.player}
        elif isinstance(event, Adjusted):
            before, after = (then.go_to(leaf.position + n).ranks for n in (-1, 0))
            ranks = ({p: one.rank for p, one in t.items() if one.rank} for t in (before, after))
            gainers = set(gained_most(*ranks))
        elif isinstance(event, Swapped):
            gainers = {event.one, event.other}
        elif isinstance(event, Reseated):
            was = then.go_to(leaf.position - 1).club.tournaments[league.id].rounds[-1].tables
            tables = zip(was, event.tables, strict=True)
            gainers = {entry for old, new in tables for entry in new if entry not in old}
        else:
            continue
        people = set(map(club.person, gainers))
        yield _Act(leaf.recorder, people, people)
