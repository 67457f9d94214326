"""A simulated table of Jungle Speed, with invented names for the shapes."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import cycle, product
from random import Random

from events.messages import Json

SHAPES = [
    f"{weight}{figure}"
    for figure in ("cross", "ring", "star", "square", "wave", "knot")
    for weight in ("", "thin-", "double-")
]
COLOURS = ("green", "orange", "purple", "yellow")
TIME_IS_CALLED = 200
"""After this many turns. A real match can go round for a long time too."""


def play_jungle_speed(random: Random, players: Sequence[str]) -> Iterator[Json]:
    variant = (
        {2: "two-hands", 3: "three-player"}.get(len(players)) if random.random() < 0.5 else None
    )
    play_on = not variant and random.random() < 0.25
    options = {"variant": variant} if variant else {"finish": "all"} if play_on else None
    yield {"options": options} if options else {}

    table = SimulatedTable(random, players, variant, play_on)
    for _ in range(TIME_IS_CALLED):
        yield table.turn()
        if not table.over() and (grab := table.grab()):
            yield grab
        if table.over():
            return
    yield {"type": "stop"}


class SimulatedTable:
    def __init__(
        self, random: Random, players: Sequence[str], variant: str | None, play_on: bool
    ) -> None:
        self.random, self.variant = random, variant
        hands = ("/right", "/left") if variant == "two-hands" else ("",)
        self.owner = {player + hand: player for hand in hands for player in players}
        self.seats = list(self.owner)
        self.outs_to_end = len(self.seats) - 1 if play_on else len(hands)
        deck = [f"{shape}-{colour}" for shape, colour in product(SHAPES, COLOURS)]
        deck += ["inward", "outward"] * 3 + ["colour"] * (0 if variant else 2)
        random.shuffle(deck)
        each = len(deck) // len(self.seats)
        self.draw = {seat: deque(deck.pop() for _ in range(each)) for seat in self.seats}
        self.up: dict[str, list[str]] = {seat: [] for seat in self.seats}
        self.pot = deck
        self.restart(self.seats[0])

    def restart(self, lead: str) -> None:
        self.lead = lead
        self.by_colour = self.race = self.all_flip = False
        self.at_stake: list[str] = []

    def round_from(self, seat: str) -> list[str]:
        index = self.seats.index(seat)
        return self.seats[index:] + self.seats[:index]

    def playing(self) -> list[str]:
        return [seat for seat in self.seats if self.draw[seat] or self.up[seat]]

    def over(self) -> bool:
        return len(self.seats) - len(self.playing()) >= self.outs_to_end

    def rivals(self, seat: str) -> list[str]:
        part = int(self.by_colour)
        tops = {s: up[-1].rsplit("-", 1)[part] for s, up in self.up.items() if up and "-" in up[-1]}
        others = [s for s in self.round_from(seat) if self.owner[s] != self.owner[seat]]
        return [s for s in others if seat in tops and tops.get(s) == tops[seat]]

    def turn(self) -> Json:
        seats = [seat for seat in self.round_from(self.lead) if self.draw[seat]]
        if not seats:
            return self.foul("knock")
        together, self.all_flip, self.race, self.at_stake = self.all_flip, False, False, []
        cards = {seat: self.draw[seat].popleft() for seat in (seats if together else seats[:1])}
        for seat, card in cards.items():
            self.up[seat].append(card)
        if not together:
            self.lead = self.round_from(seats[0])[1]
        self.obey(cards, together)
        if together:
            return {"type": "flip_all", "cards": cards}
        return {"type": "flip", "player": seats[0], "card": cards[seats[0]]}

    def obey(self, cards: dict[str, str], together: bool) -> None:
        def turned(kind: str, last: bool | None = None) -> list[str]:
            return [s for s, c in cards.items() if c == kind and last in (None, not self.draw[s])]

        if all("-" in card for card in cards.values()):
            colours = {
                up[-1].partition("-")[2].rpartition("-")[2] if up else "" for up in self.up.values()
            }
            self.race = self.variant == "three-player" and len(colours) == 1 and all(colours)
            return
        self.by_colour = False
        for seat in turned("outward", last=True):
            self.shed(seat)
        if self.over():
            return
        if takers := turned("colour", last=True):
            self.take_all(takers[0])
        elif turned("inward"):
            self.race, self.at_stake = True, turned("inward", last=True)
        elif callers := turned("outward", last=False):
            if not (together and any(map(self.rivals, self.seats))):
                self.all_flip, self.lead = True, callers[0]
        elif turned("colour"):
            self.by_colour = True

    def grab(self) -> Json | None:
        duellists = [seat for seat in self.seats if self.rivals(seat)]
        if self.race:
            return self.win_race(self.random.choice(self.playing()))
        if duellists and self.random.random() < 0.95:
            return self.win_duel(self.random.choice(duellists))
        if not duellists and self.random.random() < 0.015:
            return self.foul(self.random.choice(("claim", "claim", "knock", "foul")))
        return None

    def win_race(self, winner: str) -> Json:
        if self.at_stake and winner not in self.at_stake:
            self.take_all(next(seat for seat in self.round_from(winner) if seat in self.at_stake))
        else:
            self.shed(winner)
            self.restart(winner)
        return {"type": "claim", "player": winner, "as": "inward"}

    def win_duel(self, winner: str) -> Json:
        losers = self.rivals(winner)
        self.shed(winner)
        for loser in losers:
            self.draw[loser].extend(self.up[loser])
            self.up[loser] = []
        for loser, card in zip(cycle(losers), self.pot):
            self.draw[loser].append(card)
        self.pot = []
        self.restart(losers[0])
        if self.random.random() < 0.85:
            return {"type": "claim", "player": winner}
        fingers = self.random.randint(2, 5)
        hands = [
            {"player": winner, "fingers": fingers},
            {"player": losers[0], "fingers": fingers - 1},
        ]
        return {"type": "claim", "hands": hands}

    def foul(self, kind: str) -> Json:
        seat = self.random.choice(self.playing())
        self.take_all(seat)
        return {"type": kind, "player": seat}

    def shed(self, seat: str) -> None:
        self.pot += self.up[seat]
        self.up[seat] = []

    def take_all(self, taker: str) -> None:
        for seat in self.seats:
            self.shed(seat)
        self.draw[taker].extend(self.pot)
        self.pot = []
        self.restart(taker)
