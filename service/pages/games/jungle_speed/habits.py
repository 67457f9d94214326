"""What a player's latest matches of Jungle Speed show, and what they should practise."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple, Self

from events.games.jungle_speed.cards import Card
from events.games.jungle_speed.studying import Cause, Swing
from events.messages import Message, say
from service.application.club.profiles import Studied
from service.pages.games.jungle_speed.drawing import STROKES, shape_name

_FEWEST_GRABS, _FEWEST_DUELS, _FEWEST_FOULS = 10, 10, 3
_RIVALS_SHOWN, _SHAPES_SHOWN = 5, 3


class Costs(NamedTuple):
    """One player's duels and fouls, and the cards that each cause added to their piles."""

    won: int
    duels: int
    fouls: int
    by_duels: int
    by_fouls: int
    by_last_cards: int

    @classmethod
    def of(cls, swings: Sequence[Swing], player: int) -> Self:
        won = [one for one in swings if one.cause is Cause.DUEL and one.player == player]
        lost = [one for one in swings if player in one.losers]
        fouls = [one for one in swings if one.is_a_foul and one.player == player]
        special = [one for one in swings if one.cause in (Cause.RACE, Cause.LAST_CARD)]
        added = (sum(max(one.gained(player), 0) for one in own) for own in (lost, fouls, special))
        return cls(len(won), len(won) + len(lost), len(fouls), *added)


class Reactions(NamedTuple):
    own: int
    others: int
    """Both are medians, in milliseconds."""
    grabs: int
    by_match: list[tuple[int, int]]
    """The same two for each match in which both were timed, the oldest first."""


class Rival(NamedTuple):
    name: str
    won: int
    lost: int


class Trap(NamedTuple):
    """A shape that the player showed when they grabbed wrongly."""

    shape: str
    times: int
    beside: str | None
    """The lookalike that was most often on the table then."""


def lookalike(swing: Swing) -> Card | None:
    """Finds a card of the same family as the player's own, going by the shapes' names."""

    def family(card: Card) -> set[str]:
        return set(re.findall(r"[^\W\d_]+", card.shape)) - STROKES - {"shape"}

    own = family(swing.own_card) if swing.own_card else set()
    return next((card for card in swing.other_cards if own & family(card)), None)


class Habits:
    def __init__(self, matches: Sequence[Studied]) -> None:
        each = [Costs.of(one.study.swings, one.seat) for one in matches]
        self.costs = Costs(*map(sum, zip(*each, strict=True)))
        self.reactions, self.traps = _reactions(matches), _traps(matches)
        self.rivals = _rivals(matches)

    @property
    def advice(self) -> tuple[Message, Message] | None:
        """Says what to practise, and on what grounds."""
        costs = self.costs
        # A foul can be avoided altogether, while even an equal player loses half of their duels.
        if costs.fouls >= _FEWEST_FOULS and 2 * costs.by_fouls >= max(costs.by_duels, 1):
            return self._on_fouls()
        if costs.duels < _FEWEST_DUELS:
            return None
        record = {"won": costs.won, "duels": costs.duels}
        rival = max(self.rivals, key=lambda one: one.lost - one.won)
        against = say("Practise against {rival}, the hardest to beat.", rival=rival.name)
        if 2 * costs.won >= costs.duels:
            return against, say("Duels are a strength: {won} won of {duels}.", **record)
        sooner = say("Practise grabbing sooner, with eyes on the card that is being turned.")
        if self.reactions and (behind := self.reactions.own - self.reactions.others) > 0:
            return sooner, say(
                "Only {won} of {duels} duels were won, and grabs come {ms} ms after the others'.",
                ms=behind,
                **record,
            )
        what = against if self.reactions else sooner
        return what, say("Only {won} of {duels} duels were won.", **record)

    def _on_fouls(self) -> tuple[Message, Message]:
        why = say(
            "{fouls} fouls added {cards} cards. Unlike a lost duel, a foul can always be avoided.",
            fouls=self.costs.fouls,
            cards=self.costs.by_fouls,
        )
        if trap := next((one for one in self.traps if one.beside and one.times > 1), None):
            one, other = shape_name(trap.shape), shape_name(trap.beside or "")
            return say("Practise telling {one} from {other}.", one=one, other=other), why
        return say("Practise checking the shapes before each grab."), why


def _reactions(matches: Sequence[Studied]) -> Reactions | None:
    own: list[int] = []
    others: list[int] = []
    by_match = []
    for match in reversed(matches):
        times = match.study.reactions
        mine = times.get(match.seat, ())
        theirs = [ms for seat in times if seat != match.seat for ms in times[seat]]
        if mine and theirs:
            by_match.append((round(median(mine)), round(median(theirs))))
            own += mine
            others += theirs
    if min(len(own), len(others)) < _FEWEST_GRABS:
        return None
    return Reactions(round(median(own)), round(median(others)), len(own), by_match)


def _rivals(matches: Sequence[Studied]) -> list[Rival]:
    won, lost = Counter[str](), Counter[str]()
    for match in matches:
        for duel in (one for one in match.study.swings if one.cause is Cause.DUEL):
            if duel.player == match.seat:
                won.update(match.names[loser] for loser in duel.losers)
            elif match.seat in duel.losers:
                lost[match.names[duel.player]] += 1
    most_met = (won + lost).most_common(_RIVALS_SHOWN)
    return [Rival(name, won[name], lost[name]) for name, _ in most_met]


def _traps(matches: Sequence[Studied]) -> list[Trap]:
    beside: defaultdict[str, list[Card | None]] = defaultdict(list)
    for match in matches:
        for swing in match.study.swings:
            if swing.player == match.seat and swing.own_card and swing.own_card.shape:
                beside[swing.own_card.shape].append(lookalike(swing))
    traps = []
    for shape, others in beside.items():
        alike = [card.shape for card in others if card]
        traps.append(Trap(shape, len(others), max(alike, key=alike.count, default=None)))
    traps.sort(key=lambda trap: (-trap.times, not trap.beside))
    return traps[:_SHAPES_SHOWN]
