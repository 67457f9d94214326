"""Pebbles, an invented game: players take pebbles from a heap, and whoever holds most wins."""

from events.match.game import Catalogue, Game, Standing, Table
from events.match.play import Detail, Part, Play, Start
from events.match.roster import Player
from events.match.rules import impossible
from events.messages import say

TOO_FEW = impossible("pb.heap", "A player takes only what the heap holds")


class Options(Part):
    heap: int = 5


class PebblesStart(Start):
    """Begins a match of Pebbles."""

    options: Options = Options()


class Take(Play, tag="take"):
    """A player takes a pebble."""

    player: Player


class Heap(Table):
    def __init__(self, start, roster, notes):
        self.left, self.held = start.options.heap, dict.fromkeys(start.seated, 0)
        self.counts = start.detail is Detail.MOVES

    def play(self, event):
        if not self.left:
            raise TOO_FEW.refuse("the heap is empty")
        self.left -= 1
        self.held[event.player] += 1
        self.ended = not self.left

    def standings(self):
        return [Standing(*held) for held in self.held.items()] if self.counts else None


def play_pebbles(random, players):
    yield {}
    yield from ({"type": "take", "player": random.choice(players)} for _ in range(5))


PEBBLES = Game(
    name="pebbles",
    title="Pebbles",
    korean="조약돌",
    players=range(2, 7),
    start=PebblesStart,
    moves=(Take,),
    set_up=Heap,
    rules=(TOO_FEW,),
    words={"pebbles": say("Pebbles"), "take": say("Take a pebble")},
    catalogue=Catalogue("beach", "beaches"),
    simulator=play_pebbles,
)
