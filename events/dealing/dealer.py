"""What a game must provide to be played on screens, and what all dealers share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from events.dealing.state import DealerState, Sitter, Speed
from events.match.deal import Deal, Seed
from events.match.match import Match
from events.match.play import Event, Part, Play, Start
from events.match.roster import Player
from events.match.rules import Finding, Impossible
from events.match.values import Text
from events.messages import Json, Message, say
from events.refusals import Conflict

MOST_LAG = 500
SLACK = 100
"""What a device is credited beyond its measured lag, for jitter and for drawing the table."""
MOST_AHEAD = 2_000
"""How far past its arrival a device may date a move. The table waits for that moment."""
AWAY = 20_000
AUTOMATIC = say("Made by the dealer, because the player did not move in time")

_PATIENCE_WITH_THE_SILENT, _PATIENCE_WITH_THE_ABSENT = 3_000, 1_500
_UNNOTICED_LAG = 30
_PLAYS_REMEMBERED = 24

M = TypeVar("M")


class Move(Part):
    """What a player asks of the dealer. It becomes an event, at once, later or never."""

    player: Player


class Ready(Move, tag="ready"):
    """The player has found their seat, has seen the cards, or is back."""


class Answer(NamedTuple):
    """Which view a move answers, and how quickly."""

    seen: int
    ms: int | None = None


class Timer(NamedTuple):
    at: int
    ring: Callable[[], None]
    awaits: Player | None = None
    """The person who misses a move if it rings."""
    deadline: int | None = None
    """The time that they have, as long as their device answers."""


class NotOpen(Conflict):
    """The move cannot be made now. Raise it only before anything has changed."""

    def __init__(self, why: str | Message | None = None, /, **params: Any) -> None:
        super().__init__(
            why or say("That move is not open now. Look at the table again."), **params
        )


class Dealer(ABC, Generic[M]):
    """Chooses events, which the game's rules judge as they would a scorer's."""

    move_types: ClassVar[tuple[type[Move], ...]]
    on_one_screen: ClassVar[int] = 1
    """How many can play on one device."""
    short_game: ClassVar[Mapping[str, Any]] = {}
    """The options for a first try."""
    memory_type: type[M]
    deal: Deal

    def __init__(self, match: Match, seed: Seed, state: DealerState, cards: Sequence[Json]) -> None:
        """Takes a match that has only its start, and the `cards` that `cards_from` chose."""
        self.match, self.seed, self.state = match, seed, state
        self.memory: M = msgspec.convert(state.memory or {}, self.memory_type, str_keys=True)
        state.memory = self.memory
        state.shown = state.shown or [(1, 0)]
        self.players = match.roster.players

    @classmethod
    def cards_from(cls, start: Start, catalogue: Sequence[Json]) -> Sequence[Json]:
        """Chooses as much of the club's catalogue as this match is dealt from."""
        return ()

    @abstractmethod
    def open_to(self, player: Player) -> Sequence[Move]:
        """Lists the player's moves, each of which can be sent as it is."""

    @abstractmethod
    def take(self, move: Any, answer: Answer) -> None:
        """Plays a move that is one of `move_types`."""

    @abstractmethod
    def timers(self) -> Iterator[Timer]:
        """Lists what happens unless someone moves first. While the match goes on, there is one."""

    @abstractmethod
    def view(self) -> Json:
        """Shows what everyone may see."""

    def own_view(self, player: Player) -> Json:
        """Shows what only this player sees."""
        return {}

    def is_out(self, player: Player) -> bool:
        """Says whether they have finished, while the others play on."""
        return False

    @property
    def nobody_waits(self) -> bool:
        """Says whether no person has anything to do or watch, so that the clock may skip ahead."""
        return False

    def record(self, play: Play, automatic: bool = False) -> None:
        # After a refusal the table may have changed, so this dealer must not be used again.
        note = Text(AUTOMATIC.template) if automatic else play.note
        try:
            findings = self.follow(replace(play, at=self.now, note=note))
        except Impossible as refusal:
            findings = [refusal.at(len(self.match.events) + 1)]
        if findings:
            raise Conflict(findings[0].message, details={"rule": findings[0].rule.id})
        shown = self.state.shown
        shown[:] = [*shown[-_PLAYS_REMEMBERED:], (len(self.match.events), self.now)]

    def follow(self, event: Event) -> Sequence[Finding]:
        findings = self.match.accept(event)
        if isinstance(event, Play):
            self.deal.follow(event)
        return findings

    @property
    def now(self) -> int:
        return self.state.time

    @property
    def since(self) -> int:
        """Gives the moment of the latest play."""
        return self.state.shown[-1][1]

    @property
    def latest(self) -> int:
        """Gives the number of the latest play."""
        return self.state.shown[-1][0]

    def sitter(self, player: Player) -> Sitter:
        return self.state.sitters[player.index]

    def require_current(self, answer: Answer) -> None:
        if answer.seen < self.latest:
            raise NotOpen("The table has changed since you saw it. Look again.")

    def shown_at(self, answer: Answer) -> tuple[int, int]:
        """Gives the latest play that the player had seen, and its moment."""
        earlier = (one for one in reversed(self.state.shown) if one[0] <= answer.seen)
        if shown := next(earlier, None):
            return shown
        raise NotOpen("The table has changed since you saw it. Look again.")

    def made_at(self, player: Player, answer: Answer) -> int:
        """Dates a move by the device's timing, as far as its measured lag explains the delay."""
        shown, sent = self.shown_at(answer)[1], self.now - self.sitter(player).lag
        if answer.ms is None:
            return max(shown, sent)
        return min(max(shown + answer.ms, sent - SLACK), self.now + MOST_AHEAD)

    def lag_of(self, players: Sequence[Player]) -> int:
        """Says how long to wait for what any of them may have sent already."""
        longest = max((self.sitter(player).lag for player in players), default=0)
        return longest if longest >= _UNNOTICED_LAG else 0

    def waiting_for(
        self, player: Player, since: int, usual: int, ring: Callable[[], None]
    ) -> Timer:
        """Times the dealer's move for a player. One who missed their last has less time."""
        wait = usual // 4 if self.sitter(player).missed else usual
        return Timer(min(since + wait, self.gone_at(player, since)), ring, player, since + wait)

    def gone_at(self, player: Player, since: int) -> int:
        """Says when the dealer stops waiting for one who is away, or whose device is silent."""
        if (sitter := self.sitter(player)).is_away:
            return since + _PATIENCE_WITH_THE_ABSENT
        return max(since + _PATIENCE_WITH_THE_SILENT, sitter.heard + AWAY)

    def pause(self, ms: int) -> int:
        """Scales a pause by the table's pace."""
        return round(ms * min(self.state.pace, 1))

    def paced(self, ms: int) -> int:
        return round(ms * self.state.pace)

    def bot_takes(self, player: Player, spans: Mapping[Speed, tuple[int, int]], what: str) -> int:
        """Draws a bot's delay from the seed, so that every server and every restart agree on it."""
        speed = self.sitter(player).bot
        assert speed
        return self.seed.between(*spans[speed], f"bot {player.index} {what}")

    def bot_slips(self, player: Player, percent: int, what: str) -> bool:
        return self.seed.between(1, 100, f"bot {player.index} slips {what}") <= percent
