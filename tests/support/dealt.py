"""Dealt tables with no store, on a clock that the test moves."""

import json
from hashlib import sha256

from events.dealing.dealer import Answer
from events.dealing.state import DealerState, Sitter, Speed, Stage
from events.dealing.table import DealtTable
from events.formats import wire
from events.formats.logs import read_log
from events.games import DEALERS
from events.match.deal import Seed
from events.match.match import Match
from events.match.report import Report

NAMES = ("Ana", "Ben", "Cho", "Dee", "Eli", "Fay", "Gus", "Hal", "Ivy", "Jun")


class Table:
    def __init__(self, game, bots, seed=0, options=None, cards=(), **state):
        """`bots` has a speed for each seat, or None for a person."""
        self.seed, self.now, self.moves_made = Seed(sha256(str(seed).encode()).digest()), 0, 0
        start = {"type": "start", "game": game, "players": NAMES[: len(bots)]}
        log = read_log(
            json.dumps(start | {"options": options or {}, "deal": self.seed.commitment}).encode()
        )
        sitters = [Sitter(bot and Speed(bot)) for bot in bots]
        self.cards, self.state = cards, DealerState(sitters, 0, **state)
        self.take_up(Match(log.game, log.roster, log.events))

    def take_up(self, match):
        self.dealt = DealtTable(DEALERS[match.game], match, self.seed, self.state, self.cards)
        self.match = self.dealt.match
        self.dealt.run(self.now)

    def player(self, name):
        return self.match.roster.player.read(name)

    def wait(self, ms, there=NAMES):
        """The devices of those who are `there` go on answering."""
        end, players = self.now + ms, [p for p in self.match.roster.players if p.label in there]
        while self.now < end and (due := self.dealt.due(self.now)) is not None:
            self.now = min(max(due, self.now + 1), end)
            self.dealt.run(self.now)
            self.dealt.hear(players, self.now)

    def moves(self, name):
        return {move.__struct_config__.tag: move for move in self.dealt.open_to(self.player(name))}

    def make(self, move, seen=None, ms=None):
        self.moves_made += 1
        answer = Answer(seen or len(self.match.events), ms)
        self.dealt.take(str(self.moves_made), 0, move, answer, self.now)
        self.dealt.run(self.now)

    @property
    def over(self):
        return self.state.stage is Stage.OVER

    @property
    def log(self):
        return [wire.write(event) for event in self.match.events]

    @property
    def report(self):
        return Report(self.match)


def played_by_bots(game, players, seed, options=None, cards=()):
    speeds = [list(Speed)[(seed + seat) % 3] for seat in range(players)]
    return Table(game, speeds, seed, options, cards, at_once=True)


def every_option(seed):
    """The game, the number of players and the options. Any 240 seeds in a row have them all."""
    turn = seed // 2
    if seed % 2:
        mode = ("intern", "employee", "manager")[turn % 3]
        return "speedy-pickers", 2 + turn % 5, {"mode": mode, "seconds": (90, 60)[turn // 15 % 2]}
    variant, players = [*((None, n) for n in range(2, 11)), ("two-hands", 2), ("three-player", 3)][
        turn % 11
    ]
    options = {
        "finish": ("first", "all")[turn % 2],
        "last_card": ("publisher", "plain")[turn // 2 % 2],
    }
    options["deck"] = [{}, {"shapes": 3, "inward": 5, "outward": 5}, {"shapes": 20, "colours": 5}][
        turn % 3
    ]
    options |= {"variant": variant} if variant else {"first": NAMES[turn % players]}
    return "jungle-speed", players, options
