"""The tiles, cards and pictures that the seed gives in a dealt match of Speedy Pickers."""

from collections.abc import Collection, Sequence
from functools import cache
from itertools import islice

import msgspec

from events.games.speedy_pickers import invented_cards
from events.games.speedy_pickers.cards import Face
from events.games.speedy_pickers.layout import Deck
from events.games.speedy_pickers.moves import Round, Special, Trade
from events.games.speedy_pickers.pictures import ITEMS
from events.games.speedy_pickers.tables import MovesTable
from events.games.speedy_pickers.tiles import Tile
from events.match.deal import Deal, Seed
from events.match.play import Play
from events.match.roster import Player
from events.messages import Json, Message, say

INVENTED = "invented-"
_PICTURES = range(1, 9)
_AS_STORED = msgspec.json.Encoder(enc_hook=str, order="sorted").encode


def read_faces(faces: Sequence[Json]) -> list[Face]:
    return msgspec.convert(faces, list[Face], dec_hook=lambda kind, raw: kind.read(raw))


@cache
def _invented() -> list[Face]:
    faces = invented_cards.DEALS + invented_cards.AUCTIONS
    return read_faces([face | {"id": INVENTED + face["id"]} for face in faces])


class PickersDeal(Deal):
    def __init__(self, seed: Seed, table: MovesTable, catalogue: Sequence[Face] = ()) -> None:
        # With no catalogue, the cards are the invented set.
        self._seed, self._layout, self._plays = seed, table.layout, 0
        self._decks: dict[Deck, list[Face]] = {table.layout.deals: [], table.layout.auctions: []}
        for card in sorted(catalogue or _invented(), key=self._lot):
            self._decks[table.layout.deck_of(card)].append(card)
        self._seen: dict[Deck, list[Face]] = {deck: [] for deck in self._decks}

    def _lot(self, card: Face) -> bytes:
        return self._seed.lot(f"card {_AS_STORED(card).decode()}")

    def tiles(self, count: int, put_back: Collection[Tile] = ()) -> list[Tile]:
        shaken = self._seed.shuffled(ITEMS, f"bag {self._plays + 1}") if count else ()
        out = self._layout.out_of_the_bag.difference(put_back)
        return list(islice((tile for tile in shaken if tile not in out), count))

    def cards(self, deck: Deck, count: int) -> list[Face]:
        return self._decks[deck][deck.revealed : deck.revealed + count]

    def pictures(self) -> dict[Player, int]:
        """Deals the next pictures. They pass left, and are new once everyone has had each."""
        order, players = self._seed.shuffled(_PICTURES, "pictures"), self._layout.pickers
        sets, passes = divmod(self._layout.round, count := len(players))
        return {p: order[count * sets + (seat - passes) % count] for seat, p in enumerate(players)}

    def differs(self, play: Play) -> Message | None:
        match play:
            case Round() if play.pictures != self.pictures():
                return say("the pictures were not those that the seed gives")
            case Round():
                return self._other_tile(play.tiles) or self._other_card(play.cards)
            case Special():
                other_tile = self._other_tile(play.tiles_in, play.tiles_out)
                return other_tile or self._other_card(play.cards_in)
            case Trade() if play.refill:
                return self._other_card([play.refill])
        return None

    def follow(self, play: Play) -> None:
        self._plays += 1

    def _other_tile(self, tiles: Sequence[Tile], put_back: Collection[Tile] = ()) -> Message | None:
        for given, due in zip(tiles, self.tiles(len(tiles), put_back), strict=False):
            if given != due:
                return say("{given} was turned up, but the seed gives {due}", given=given, due=due)
        return None

    def _other_card(self, cards: Sequence[Face]) -> Message | None:
        # The log lacks a club's own deck, so only the order of its cards can be checked.
        for card in cards:
            seen = self._seen[deck := self._layout.deck_of(card)]
            if any(one.id.startswith(INVENTED) for one in (card, *seen[:1])):
                fits = [*seen, card] == self._decks[deck][: len(seen) + 1]
            else:
                fits = not seen or self._lot(seen[-1]) < self._lot(card)
            if not fits:
                return say("{card} was not the next card by the seed", card=card.id)
            seen.append(card)
        return None
