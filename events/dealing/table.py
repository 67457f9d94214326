"""A dealt match from gathering to reveal: its clock, who is there, and how it ends."""

from collections.abc import Collection, Sequence
from operator import attrgetter
from typing import Any

from events.dealing import endings
from events.dealing.dealer import AWAY, MOST_LAG, Answer, Dealer, Move, NotOpen, Ready
from events.dealing.state import MISSES_ALLOWED, DealerState, Sitter, Stage
from events.match import limits
from events.match.basis import AGREED, STUCK
from events.match.deal import Seed
from events.match.match import Match
from events.match.play import Play, Stop
from events.match.ranking import annulled
from events.match.review import Reveal, Ruling
from events.match.roster import Player
from events.match.values import Hex, Text
from events.messages import Json

COUNTDOWN = 3_000
TICK = 5_000
"""The clock is stored this often, so a killed server gives the players at most this much back."""
OUTAGE = 3_000
PAUSES_AFTER = 45_000
DESERTED_AFTER = 10 * 60_000
NEVER_GATHERED_AFTER = 2 * 60 * 60_000
WAITS_FOR_LATECOMERS = 2 * 60_000
CALL_STANDS, LONG_GONE = 30_000, 2 * 60_000

_HELD_FOR = 24 * 60 * 60_000
_MOVES_REMEMBERED = 48
_LAG_WORTH_NOTING = 25
_LAST_PLAY = limits.PLAY_EVENTS - 100


class Begin(Move, tag="begin"):
    """Play begins without those who have not come."""


class CallTime(Move, tag="call_time"):
    """The player would end the match as it stands. It ends once all who are there have said so."""


class Pause(Move, tag="pause"):
    """Stops the clock, where the others are bots. `ready` starts it again."""


class DealtTable:
    def __init__(
        self,
        kind: type[Dealer[Any]],
        match: Match,
        seed: Seed,
        state: DealerState,
        cards: Sequence[Json] = (),
    ) -> None:
        self.state, self.seed = state, seed
        self.dealer = kind(Match(match.game, match.roster, match.events[:1]), seed, state, cards)
        log = match.log
        amended = any(ruling.amends for ruling in log.rulings.values())
        self._mended = bool(
            log.void or log.replaced or log.inserted or amended or match.replay.halt
        )
        if self._mended:
            # The hidden cards no longer fit the table, so all that is left is to end it.
            self.dealer.match = match
        for event in () if self._mended else match.events[1:]:
            self.dealer.follow(event)
        self.match = self.dealer.match
        self._people = [one for one in state.sitters if not one.bot]
        self.was_cut_short = self.match.replay.table.ended and state.stage is not Stage.OVER
        """Whether an official ended it, because the dealer closes its own endings at once."""
        self.no_shows: dict[Player, int] = {}
        """Those who never came, each with the number of the ruling by which the closing says so."""

    @property
    def move_types(self) -> tuple[type[Move], ...]:
        return (Ready, Begin, CallTime, Pause, *self.dealer.move_types)

    def run(self, now: int) -> None:
        """Does all that was due by this real time."""
        state = self.state
        if state.is_held:
            return
        if state.stage is Stage.PLAYING and not self._has_ended():
            self._play_until(now)
        elif state.stage is Stage.GATHERING and not self._has_ended():
            state.time = now - state.origin
            if not self._awaited():
                self._begin(now)
        if state.stage is not Stage.OVER and not self._has_ended() and now >= self._deserted_at():
            self._close(*endings.for_the_absent(self.match, state, is_deserted=True))
        self.close_if_ended()

    def close_if_ended(self, is_reported: bool = False) -> None:
        """`is_reported` says that a slip has given the result, and so says who played."""
        if self.state.stage is not Stage.OVER and self._has_ended():
            absences = endings.for_the_absent(self.match, self.state, is_deserted=False)
            self._close(*() if is_reported else absences)

    def hold(self, is_held: bool, now: int) -> bool:
        """Stops the clock, or starts it where it stood. Says whether that is a change."""
        if is_news := is_held != self.state.is_held and self.state.stage is not Stage.OVER:
            self.state.is_held, self.state.origin = is_held, now + COUNTDOWN - self.state.time
        return is_news

    def _play_until(self, now: int) -> None:
        state = self.state
        if now - state.origin > self._next_moment() + OUTAGE and not self.paused:
            state.origin = now + COUNTDOWN - state.time  # No server was dealing meanwhile.
        while not self._has_ended():
            timer = min(self.dealer.timers(), key=attrgetter("at"))
            if self.dealer.nobody_waits or state.at_once:
                self._skip_to(timer.at, now)
            until = max(state.time, min(now - state.origin, self._pauses_at()))
            if timer.at > until or now - state.origin < state.time:
                state.time = until
                return
            # Play is stamped with the present, from which the players will time their reactions.
            state.time = until
            timer.ring()
            if timer.awaits:
                self.dealer.sitter(timer.awaits).missed += 1

    def _skip_to(self, moment: int, now: int) -> None:
        if (ahead := moment - (now - self.state.origin)) > 0:
            self.state.origin -= ahead
            for one in self._people:
                one.heard += ahead

    def _next_moment(self) -> int:
        return min(self.state.time + TICK, self._pauses_at(), *(t.at for t in self.dealer.timers()))

    def _playing(self) -> list[Sitter]:
        """Lists the people who still have a part in the game."""
        seats = zip(self.dealer.players, self.state.sitters, strict=False)
        return [one for player, one in seats if not (one.bot or self.dealer.is_out(player))]

    def _pauses_at(self) -> int:
        if self.state.resting or ((playing := self._playing()) and all(p.is_away for p in playing)):
            return self.state.time
        return max((one.heard for one in self._people), default=2**53) + PAUSES_AFTER

    @property
    def paused(self) -> bool:
        """Says whether the clock waits, because nobody is playing."""
        return self.state.stage is Stage.PLAYING and self.state.time >= self._pauses_at()

    def _deserted_at(self) -> int:
        if self.state.stage is Stage.GATHERING:
            return self.state.origin + NEVER_GATHERED_AFTER
        return self.state.origin + self._pauses_at() + DESERTED_AFTER

    def due(self, now: int) -> int | None:
        """Gives the real time by which `run` must be called again, or None once it is over."""
        if self.state.stage is Stage.OVER:
            return None
        if self.state.is_held:
            return now + _HELD_FOR
        if self.paused or self.state.stage is Stage.GATHERING:
            return now + 2 * TICK
        return self.state.origin + max(self.state.time, self._next_moment())

    def _has_ended(self) -> bool:
        is_over = self.match.replay.table.ended or annulled(self.match.log.remedies)
        return self._mended or is_over or len(self.match.log.plays) >= _LAST_PLAY

    def _close(self, *rulings: Ruling[Play]) -> None:
        match = self.match
        if not (match.replay.table.ended or match.replay.halt):
            is_full = len(match.log.plays) >= _LAST_PLAY
            note = Text(STUCK.template) if is_full else None
            match.accept(Stop(at=self.state.time, note=note))
        for ruling in rulings:
            match.accept(ruling)
            if (player := ruling.remedies[0].forfeit) and self.dealer.sitter(player).never_came:
                self.no_shows[player] = len(match.events)
        match.accept(Reveal(seed=Hex(self.seed.hex())))
        self.state.stage = Stage.OVER

    def _awaited(self) -> list[Player]:
        gone = self.match.log.forfeited
        sitters = zip(self.match.roster.players, self.state.sitters, strict=True)
        return [player for player, one in sitters if not (one.ready or one.bot or player in gone)]

    def _begin(self, now: int) -> None:
        self.state.stage, self.state.origin, self.state.time = Stage.PLAYING, now + COUNTDOWN, 0
        for one in self._people:
            one.heard, one.missed = (0, 0) if one.ready else (-AWAY, MISSES_ALLOWED)
            one.moved_at = 0

    def hear(self, players: Collection[Player], now: int, lag: int | None = None) -> bool:
        """Notes that their device is there. False if that is no news worth storing."""
        if self.state.stage is Stage.OVER or self.state.is_held:
            return False
        news, was_paused = False, self.paused
        for one in map(self.dealer.sitter, players):
            measured = one.lag if lag is None else max(0, min(lag, MOST_LAG))
            is_stale = self.state.time - one.heard >= TICK or not one.came
            if is_stale or abs(measured - one.lag) > _LAG_WORTH_NOTING:
                one.heard, one.lag, one.came, news = self.state.time, measured, True, True
        self._go_on(was_paused, now)
        return news

    def _go_on(self, was_paused: bool, now: int) -> None:
        if was_paused and not self.paused:
            self.state.origin = now + COUNTDOWN - self.state.time

    def open_to(self, player: Player) -> Sequence[Move]:
        sitter, ready = self.dealer.sitter(player), Ready(player=player)
        if self.state.stage is Stage.OVER or self.state.is_held:
            return ()
        if self.state.stage is Stage.PLAYING:
            moves = self.dealer.open_to(player)
            may_return = (sitter.is_away or self.state.resting) and ready not in moves
            return [*moves, *[ready] * may_return]
        if not sitter.ready:
            return [ready]
        return [Begin(player=player)] * (self.state.time >= WAITS_FOR_LATECOMERS)

    def take(self, id: str, checksum: int, move: Move, answer: Answer, now: int) -> bool:
        """Takes a move, and returns False for a retry."""
        key, taken = f"{move.player.index} {id}", self.state.taken
        if key in taken:
            if taken[key] != checksum:
                raise NotOpen("That id was given to another move. Give each move its own.")
            return False
        if answer.seen > len(self.match.events):
            raise NotOpen("The match has no such event yet. Look at the table again.")
        was_paused, sitter = self.paused, self.dealer.sitter(move.player)
        self._make(move, answer, now)
        sitter.ready, sitter.missed = True, 0
        sitter.heard = sitter.moved_at = self.state.time
        self.state.resting = isinstance(move, Pause)
        self._go_on(was_paused, now)
        if isinstance(move, CallTime) and self._all_have_called_time():
            self.dealer.record(Stop(note=Text(AGREED.template)))
        self.state.taken = dict([*taken.items(), (key, checksum)][-_MOVES_REMEMBERED:])
        return True

    def _make(self, move: Move, answer: Answer, now: int) -> None:
        is_playing = self.state.stage is Stage.PLAYING and not self.state.is_held
        if is_playing and isinstance(move, CallTime):
            self.dealer.sitter(move.player).called_time = self.state.time
        elif is_playing and isinstance(move, Pause):
            if self._people[1:]:
                raise NotOpen("Only a game against bots can be paused.")
        elif is_playing and not isinstance(move, Ready | Begin):
            self.dealer.take(move, answer)
        elif move not in self.open_to(move.player):
            raise NotOpen
        elif isinstance(move, Begin):
            self._begin(now)
        elif is_playing and move in self.dealer.open_to(move.player):
            self.dealer.take(move, answer)

    def _has_called_time(self, sitter: Sitter) -> bool:
        return sitter.called_time is not None and self.state.time < sitter.called_time + CALL_STANDS

    def _all_have_called_time(self) -> bool:
        def is_long_gone(one: Sitter) -> bool:
            # Whoever leads must not end the match while another is away for a moment.
            return one.is_away and (one.never_came or self.state.time >= one.moved_at + LONG_GONE)

        return all(is_long_gone(one) or self._has_called_time(one) for one in self._playing())

    def is_there(self, sitter: Sitter) -> bool:
        if self.state.stage is Stage.GATHERING:
            return sitter.ready or bool(sitter.bot)
        is_heard = self.state.time - sitter.heard < AWAY
        return bool(sitter.bot) or (is_heard and not sitter.is_away)

    def _deadlines(self) -> dict[str, int]:
        if self.state.stage is not Stage.PLAYING or self._mended:
            return {}
        return {t.awaits.label: t.deadline for t in self.dealer.timers() if t.awaits and t.deadline}

    def own_view(self, player: Player) -> Json:
        return self.dealer.own_view(player) if self.state.stage is Stage.PLAYING else {}

    def view(self) -> Json:
        # A mended table's dealer is out of step, so it shows only the scoreboard.
        lines = {
            line.player: line for line in self.match.replay.scoreboard(self.match.log.remedies)
        }
        players = [
            {
                "name": player.label,
                "bot": sitter.bot and str(sitter.bot),
                "there": self.is_there(sitter),
                "away": sitter.is_away,
                "calls_time": self._has_called_time(sitter),
                "place": lines[player].place,
                "score": None if (score := lines[player].score) is None else float(score),
            }
            for player, sitter in zip(self.match.roster.players, self.state.sitters, strict=True)
        ]
        own: Json = {"stage": str(self.state.stage), "paused": self.paused, "players": players}
        own |= {"archived": self.state.is_held, "deadlines": self._deadlines()}
        if self.state.stage is Stage.OVER:
            own["stopped"] = Stop in map(type, self.match.events)
        return own | ({"mended": True} if self._mended else self.dealer.view())
