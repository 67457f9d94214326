"""What a player's latest matches of Speedy Pickers show, and what they should practise."""

from collections import Counter
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

from events.games.speedy_pickers.cards import Auction, Collector
from events.games.speedy_pickers.moves import Mode
from events.games.speedy_pickers.studying import Takings
from events.messages import Message, say
from service.application.club.profiles import FEWEST_MATCHES, Studied
from service.pages.games.speedy_pickers.drawing import collector_name
from service.web.language import word

_SOURCES_SHOWN = 6


class Means(NamedTuple):
    """One figure for a match: the player's, and that of their opponents."""

    own: float
    others: float

    @property
    def shortfall(self) -> float:
        return 1 - self.own / self.others if self.others else 0

    def shown(self, digits: int = 1) -> dict[str, str]:
        return {"own": f"{self.own:.{digits}f}", "others": f"{self.others:.{digits}f}"}


class Habits:
    def __init__(self, matches: Sequence[Studied]) -> None:
        # Interns sell nothing, and with too few other matches there is no money to speak of.
        sold = [one for one in matches if one.study.mode is not Mode.INTERN]
        self._sold = sold if len(sold) >= FEWEST_MATCHES else []
        self.found = _means(matches, lambda takings: takings.found)
        self.wrong = _means(matches, lambda takings: len(takings.wrong_finds))
        self.a_tile = _means(self._sold, lambda takings: takings.money / (takings.found or 1))
        self.unsold = _means(self._sold, lambda takings: takings.unsold)

    @property
    def sources(self) -> list[tuple[Message, int]]:
        """Lists what has earned them the most, with its total."""
        earned = Counter[tuple[str, str]]()
        for deal in (deal for one in self._sold for deal in one.study.takings[one.seat].deals):
            card = deal.card
            kind = "auction" if isinstance(card, Auction) else "online"
            earned[
                ("collector", card.collector) if isinstance(card, Collector) else (kind, "")
            ] += card.pays
            if isinstance(card, Auction):
                earned["bonus", card.bonus.kind] += deal.bonus
        return [(_source(*key), money) for key, money in (+earned).most_common(_SOURCES_SHOWN)]

    @property
    def advice(self) -> tuple[Message, Message]:
        """Says what to practise, and on what grounds."""
        if self.wrong.own >= max(1, 1.5 * self.wrong.others):
            return say("Practise checking each item before marking it."), say(
                "Wrong finds come to {own} a match, and the opponents' to {others}.",
                **self.wrong.shown(),
            )
        if self.found.shortfall > max(self.a_tile.shortfall, 0) or not self._sold:
            return say("Practise the search, and learn where things lie in the pictures."), say(
                "Tiles found come to {own} a match, and the opponents' to {others}.",
                **self.found.shown(),
            )
        why = say(
            "Each tile earns ${own}, and the opponents' earn ${others}.", **self.a_tile.shown(2)
        )
        if self.a_tile.shortfall <= 0:
            return say("Keep it up: neither the search nor the selling lags the others."), why
        if self.unsold.own > self.unsold.others:
            return say("Practise searching only for what the cards on the table ask for."), why
        return say("Practise saving tiles for the cards that pay the most."), why


def _means(matches: Sequence[Studied], figure: Callable[[Takings], float]) -> Means:
    def of_the_others(match: Studied) -> float:
        return fmean(figure(one) for seat, one in match.study.takings.items() if seat != match.seat)

    own = [figure(match.study.takings[match.seat]) for match in matches]
    return Means(fmean(own), fmean(map(of_the_others, matches))) if own else Means(0, 0)


def _source(kind: str, which: str) -> Message:
    if kind == "collector":
        return say("Collector: {name}", name=collector_name(which))
    if kind == "bonus":
        return say("Bonus: {kind}", kind=word(which))
    return say("Auction cards") if kind == "auction" else say("Online deals")
