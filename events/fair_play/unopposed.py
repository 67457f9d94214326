"""A rank that rests on wins which the winner recorded, and no opponent confirmed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache

from events.club.events import PhoneLinked
from events.fair_play.field import Field
from events.fair_play.signals import Examined, Share, Signal, SignalKind, Where
from events.history.league import LeagueHistory
from events.league.standings import places_in, standings
from events.messages import say

_FEWEST = 2
"""One win is often just waiting to be confirmed."""


def check(field: Field) -> tuple[list[Signal], Examined]:
    if not field.league or field.confirmed is None:
        why = say("Only the club's own server knows who has confirmed each result.")
        return [], Examined(SignalKind.UNOPPOSED, 0, 0, not_tried=why)
    club, played = field.league.now.club, field.league.now.played
    counted = {outcome.match for outcome in played}
    # A phone that has since been unlinked was still that player's.
    links = (leaf.event for leaf in field.league.own if isinstance(leaf.event, PhoneLinked))
    phones = {one.recorder: club.person(one.player) for one in links if one.player}
    alone: defaultdict[str, list[Where]] = defaultdict(list)
    for seen in (one for one in field.played if one.match.id in counted):
        match, places = seen.match, seen.match.now.places
        if not (decided := match.decided_by):
            continue
        sides = {one.seat: one.side for one in match.now.placings}
        for seat, person in seen.people.items():
            partners = {one for one in sides if sides[one] and sides[one] == sides.get(seat)}
            others = set(field.confirmed.get(match.id, ())) - {seat} - partners
            is_own_word = phones.get(decided.stamp.recorder or "") == person
            if places.get(seat) == 1 and is_own_word and not others:
                alone[person].append((match.id, decided.number))
    signals = list(_deciding_a_rank(field.league, alone))
    return signals, Examined(SignalKind.UNOPPOSED, len(counted), len(counted))


def _deciding_a_rank(league: LeagueHistory, alone: dict[str, list[Where]]) -> Iterator[Signal]:
    club, played, own = league.now.club, league.now.played, league.now.club.leagues[league.id]

    @cache
    def ranks_without(matches: frozenset[str]) -> Mapping[str, int | None]:
        kept = (outcome for outcome in played if outcome.match not in matches)
        return places_in(standings(kept, own.settings.scoring, club.adjustments_of(own)))

    for person, wins in alone.items():
        if len(wins) < _FEWEST or not (rank := ranks_without(frozenset()).get(person)):
            continue
        without = ranks_without(frozenset(match for match, _ in wins)).get(person)
        if without is None or without > rank:
            results = sum(person in outcome.players for outcome in played)
            message = say(
                "{player} recorded {count} of their own wins, which no opponent has confirmed. "
                "They rank {rank} with those, and {without} without.",
                count=len(wins),
                rank=rank,
                without=without or "-",
            )
            chart = [Share(say("Unconfirmed wins"), len(wins), results)]
            yield Signal(SignalKind.UNOPPOSED, "", [person], message, results, wins, chart)
