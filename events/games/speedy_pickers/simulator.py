"""A simulated table of Speedy Pickers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

from events.games.speedy_pickers.invented_cards import AUCTIONS, CATEGORIES, DEALS, TILES, Face
from events.messages import Json


def play_speedy_pickers(random: Random, players: Sequence[str]) -> Iterator[Json]:
    mode = random.choice(("intern", "employee", "employee", "manager", "manager", "manager"))
    yield {"options": {"mode": mode}}
    table = _Table(random, players, mode)
    for number in range(5):
        yield table.lay_out(number)
        yield from table.use_powers()
        yield from table.search()
        if mode != "intern":
            yield from table.take_tokens()
        yield table.check()
        if mode != "intern":
            yield from table.trade()


class _Table:
    def __init__(self, random: Random, players: Sequence[str], mode: str) -> None:
        self.random, self.players, self.mode = random, list(players), mode
        self.bag = list(TILES)
        self.deals = random.sample(DEALS, len(DEALS))
        self.auctions = random.sample(AUCTIONS, len(AUCTIONS))
        self.tiles: list[str] = []
        self.cards: list[Face] = []
        self.held: dict[str, list[str]] = {player: [] for player in players}
        self.reserved: dict[str, list[str]] = {player: [] for player in players}
        self.unused: dict[str, list[Face]] = {player: [] for player in players}
        self.armed: Counter[tuple[str, str]] = Counter()
        self.tokens: list[str] = []
        self.wrong: dict[str, str] = {}
        self.penalised: set[str] = set()

    def draw_tiles(self, count: int) -> list[str]:
        drawn = [self.bag.pop(self.random.randrange(len(self.bag))) for _ in range(count)]
        self.tiles += drawn
        return drawn

    def fill_rows(self) -> list[Face]:
        auctions = sum(card["kind"] == "auction" for card in self.cards)
        deals = 0 if self.mode == "intern" else 2 * len(self.players) - (len(self.cards) - auctions)
        auctions = 4 - auctions if self.mode == "manager" else 0
        return self.draw_cards(self.deals, deals) + self.draw_cards(self.auctions, auctions)

    def draw_cards(self, deck: list[Face], count: int) -> list[Face]:
        drawn = [deck.pop() for _ in range(min(count, len(deck)))]
        self.cards += drawn
        return drawn

    def lay_out(self, number: int) -> Json:
        count = len(self.players)
        tiles = self.draw_tiles(3 * count + (self.mode != "intern") - len(self.tiles))
        event = {"type": "round", "tiles": tiles, "cards": self.fill_rows()}
        if number < count:
            passed_on = {p: (seat - number) % count + 1 for seat, p in enumerate(self.players)}
            return event | {"pictures": passed_on}
        return event

    def use_powers(self) -> Iterator[Json]:
        applied: list[tuple[str, str]] = []
        for player in self.tokens:
            for card in list(self.unused[player]):
                power, target = card["power"], player
                if power in ("cloth", "upside-down", "stand"):
                    target = self.random.choice([p for p in self.players if p != player])
                cloths = sum(used == power == "cloth" for used, _ in applied)
                if (power, target) in applied or cloths == 4 or self.random.random() < 0.3:
                    continue
                applied.append((power, target))
                self.unused[player].remove(card)
                special = {"type": "special", "player": player, "card": card["id"]}
                yield special | (
                    {"target": target} if target != player else self.use(player, power)
                )

    def use(self, player: str, power: str) -> Json:
        if power in ("focus", "double"):
            self.armed[player, power] += 1
            return {}
        tile = self.tiles.pop()
        if power == "reserve":
            self.reserved[player].append(tile)
            return {"tile": tile}
        self.bag.append(tile)
        swap: Json = {"tiles_out": [tile], "tiles_in": self.draw_tiles(1)}
        if self.cards:
            card = self.cards.pop(0)
            deck = self.auctions if card["kind"] == "auction" else self.deals
            swap |= {"cards_out": [card["id"]], "cards_in": self.draw_cards(deck, 1)}
        return swap

    def search(self) -> Iterator[Json]:
        yield {"type": "search"}
        tries = self.players * 4
        self.random.shuffle(tries)
        markers: Counter[str] = Counter()
        for step, player in enumerate(tries, 1):
            source = self.reserved[player] or self.tiles
            needs_extra = markers[player] >= 3 and self.mode != "intern"
            if not source or self.random.random() < 0.2:
                continue
            if needs_extra and not self.armed[player, "focus"]:
                continue
            self.armed[player, "focus"] -= needs_extra
            markers[player] += 1
            tile = source.pop(self.random.randrange(len(source)))
            self.held[player].append(tile)
            spot = "a look-alike" if self.random.random() < 0.1 else tile
            ms = step * 88_000 // len(tries)
            yield {"type": "claim", "player": player, "tile": tile, "spot": spot, "ms": ms}
            if spot != tile and self.random.random() < 0.5:
                yield {"type": "move", "player": player, "tile": tile, "spot": tile}
            elif spot != tile:
                self.wrong[tile] = player

    def take_tokens(self) -> Iterator[Json]:
        self.tokens = self.random.sample(self.players, len(self.players))
        in_time = self.random.randint(1, len(self.players))
        for count, player in enumerate(self.tokens):
            if count == in_time:
                yield {"type": "time_up"}
            yield {"type": "done", "player": player}

    def check(self) -> Json:
        wrong, self.wrong = self.wrong, {}
        for tile, player in wrong.items():
            self.held[player].remove(tile)
        self.bag += wrong
        self.penalised = set(wrong.values())
        if self.mode != "intern":
            self.bag += self.tiles
            self.tiles = []
        return {"type": "check", "wrong": list(wrong)} if wrong else {"type": "check"}

    def trade(self) -> Iterator[Json]:
        if not self.cards:
            return
        for player, held in self.held.items():
            if spare := held[5:]:
                del held[5:]
                self.bag += spare
                yield {"type": "discard", "player": player, "tiles": spare}
        trading = list(self.tokens)
        lap = [player for player in trading if player not in self.penalised]
        while trading:
            for player in lap:
                if not self.cards:
                    return
                if not (sale := self.sell(player)):
                    trading.remove(player)
                yield sale or {"type": "pass", "player": player}
                if sale and self.armed[player, "double"] and (second := self.sell(player)):
                    self.armed[player, "double"] -= 1
                    yield second | {"double": True}
            lap = list(trading)

    def sell(self, player: str) -> Json | None:
        held = self.held[player]
        offers = [(card, tiles) for card in self.cards if (tiles := _payment(card, held))]
        if not offers or self.random.random() < 0.15:
            return None
        auctions = [offer for offer in offers if offer[0]["kind"] == "auction"]
        card, tiles = self.random.choice(auctions or offers)
        self.cards.remove(card)
        self.held[player] = [tile for tile in held if tile not in tiles]
        if card["kind"] == "online":
            self.unused[player].append(card)
        sale = {"type": "trade", "player": player, "card": card["id"], "tiles": tiles}
        refill = self.draw_cards(self.auctions, card["kind"] == "auction")
        return sale | {"refill": refill[0]} if refill else sale


def _payment(card: Face, held: Sequence[str]) -> list[str] | None:
    kinds = {kind: [tile for tile in held if tile.startswith(kind)] for kind in CATEGORIES}
    if card["kind"] == "auction":
        return next((tiles[:3] for tiles in kinds.values() if len(tiles) >= 3), None)
    if all(kinds[kind] for kind in card["needs"]):
        return [kinds[kind][0] for kind in card["needs"]]
    return None
