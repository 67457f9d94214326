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
from events.fair_play.signals import Examined, Share, Signal, SignalKind, Trial, Where, within
from events.history.league import LeagueHistory, Moment
from events.match.report import Status
from events.messages import say
from events.tournament.decisions import Reseated, Swapped

BUDGET = 0.008
_FEWEST = 3


class _Act(NamedTuple):
    """All that one official decided in one match, or about one round's seats, or one penalty."""

    recorder: str
    gainers: Collection[str]
    concerns: Collection[str]
    at: Sequence[Where] = ()


def check(field: Field) -> tuple[list[Signal], Examined]:
    if not field.league:
        why = say("A plain log does not say who recorded each event.")
        return [], Examined(SignalKind.OFFICIAL, 0, 0, not_tried=why)
    acts: defaultdict[str, list[_Act]] = defaultdict(list)
    for act in chain(
        *(_in_a_match(field.league, one) for one in field.matches), _at_the_desk(field.league)
    ):
        acts[act.recorder].append(act)
    seats = Counter(person for seen in field.matches for person in seen.people.values())
    found = within(BUDGET, (_trial(own, seats) for own in acts.values()))
    return found.signals, Examined(SignalKind.OFFICIAL, sum(map(len, acts.values())), *found[1:])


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
        SignalKind.OFFICIAL, "", [person], message, len(acts), evidence, chart, acts[0].recorder
    )


def _in_a_match(league: LeagueHistory, seen: Seen) -> Iterator[_Act]:
    match, acts = seen.match, dict[str, _Act]()
    places: Mapping[str, int] = {}
    ruled_on: str | None = None
    is_removed = match.now.status is Status.ANNULLED and match.id not in league.now.club.superseded
    for step in match.steps:
        sat = seen.among(step.seated)
        now = {sat[seat]: place for seat, place in step.after.places.items() if seat in sat}
        # A result that a referee took back is theirs to answer for, once it is entered anew.
        if step.type == "ruling" and not step.walkover and step.stamp.time > match.begun.time:
            ruled_on = step.stamp.recorder
        if ruled_on and (step.type == "ruling" or now):
            gainers = [sat[seat] for seat in step.favours if seat in sat] or gained_most(
                places, now
            )
            if is_removed and step.after.status is Status.ANNULLED:
                last = max(places.values(), default=1)
                gainers = [
                    p for p, at in places.items() if at == last > 1 and p in league.now.ranks
                ]
            earlier = acts.get(ruled_on) or _Act(ruled_on, (), seen.people.values())
            at = [*earlier.at, (match.id, step.number)]
            acts[ruled_on] = earlier._replace(gainers=gainers or earlier.gainers, at=at)
            ruled_on = None if now or not places else ruled_on
        places = now or places
    return iter(acts.values())


def _at_the_desk(league: LeagueHistory) -> Iterator[_Act]:
    club, then = league.now.club, Moment(league)
    moved: defaultdict[tuple[str, int], set[str]] = defaultdict(set)
    for leaf in (leaf for leaf in league.own if club.league_of(leaf.event) == league.id):
        event = leaf.event
        if isinstance(event, Adjusted) and event.id not in club.revoked:
            gainers = [club.person(event.player)]
            if event.points <= 0:
                before, after = (then.go_to(leaf.position + n).ranks for n in (-1, 0))
                ranks = ({p: one.rank for p, one in t.items() if one.rank} for t in (before, after))
                gainers = list(map(club.person, gained_most(*ranks)))
            yield _Act(leaf.recorder, gainers, gainers)
        elif isinstance(event, Swapped | Reseated):
            rounds = then.go_to(leaf.position - 1).club.tournaments[league.id].rounds
            if isinstance(event, Swapped):
                moved[leaf.recorder, len(rounds) + 1] |= {event.one, event.other}
            else:
                tables = zip(rounds[-1].tables, event.tables, strict=True)
                moved[leaf.recorder, len(rounds)] |= {
                    e for old, new in tables for e in {*new} - {*old}
                }
    for (recorder, _), entries in moved.items():
        people = set(map(club.person, entries))
        yield _Act(recorder, people, people)
