"""A match: its recorded events, and the replay of its effective log."""

from collections.abc import Sequence

from events.match.effective import EffectiveLog, require_play
from events.match.game import Game
from events.match.play import Event, Play, Result, Start
from events.match.replay import Replay
from events.match.replayer import Replayer
from events.match.reveals import mismatches
from events.match.review import REVIEWS, Change, Dispute, Reveal, Ruling, Undo, amendment_in
from events.match.roster import Roster
from events.match.rules import BREAKS, REFERENCE, Finding
from events.match.sides import require_whole_sides
from events.match.values import Text
from events.messages import Message, say

_CAN_HOLD_PLACES = frozenset({Result, Dispute, Ruling})


class Match:
    def __init__(self, game: Game, roster: Roster, events: Sequence[Event]) -> None:
        """Takes up events that were accepted before: a start alone, or a stored match.

        If today's rules find one of them impossible, `replay.halt` says so, and the match takes
        no more play until a review mends it.
        """
        self.game = game
        self.roster = roster
        self.events = list(events)
        self.log = EffectiveLog(self.events)
        self.replay = Replay.run(game, roster, self.log.in_order())
        self._replayer = Replayer(game, roster)
        self._mismatches: tuple[int, list[Finding]] = (0, [])

    def accept(self, event: Event) -> Sequence[Finding]:
        """Adds the event and returns the rules it broke, or raises Impossible and adds nothing."""
        if type(event) in _CAN_HOLD_PLACES:
            require_whole_sides(self.replay.start, event)
        if type(event) in REVIEWS:
            self._review(event)
            self.events.append(event)
            found = self.deal_findings() if type(event) is Reveal else ()
            return [finding for finding in found if finding.event == len(self.events)]
        replay, number = self.replay, len(self.events) + 1
        if replay.halt:
            raise BREAKS.refuse(
                "play cannot go on until a ruling mends this: {finding}",
                finding=cited(replay.halt),
            )
        play: Play = event  # type: ignore[assignment]
        replay.play(number, play)
        self.events.append(play)
        self.log.plays[number] = play
        findings = replay.notes.findings
        return findings[replay.notes.since :] if findings else ()

    @property
    def first_start(self) -> Start:
        """Gives event 1, as amended. `replay.start` is the one that all rulings have left."""
        assert isinstance(self.events[0], Start)
        return self.events[0]

    @property
    def game_name(self) -> str:
        return self.first_start.game

    @property
    def has_moves(self) -> bool:
        """Says whether any of the game's own events was recorded, and not only a result."""
        return not set(map(type, self.log.plays.values())).isdisjoint(self.game.moves)

    def findings(self) -> list[Finding]:
        halt = [self.replay.halt] if self.replay.halt else []
        return self.replay.notes.findings + self.deal_findings() + halt

    def deal_findings(self) -> list[Finding]:
        """Checks the deal. That costs a replay, so the findings are kept until the match grows."""
        count = len(self.events)
        if self._mismatches[0] != count and count > len(self.log.plays):
            self._mismatches = count, list(mismatches(self.game, self.roster, self.events))
        return self._mismatches[1]

    def log_with(self, changes: Sequence[Change[Play]]) -> EffectiveLog:
        return self.log.after(len(self.events) + 1, Ruling(reason=Text(""), changes=list(changes)))

    def replay_of(self, plays: Sequence[tuple[int, Play]]) -> Replay:
        """Replays another version of this match's log, or the beginning of one."""
        return self._replayer.run(plays)

    def _review(self, event: Event) -> None:
        match event:
            case Dispute():
                require_play(self.log.plays, event.event)
                self.log.check_changes(event.changes)
            case Undo():
                self.log.check_undo(event.event)
                self._replay_after(event)
            case Ruling():
                self._check_ruling(event)
                if event.changes or event.overturns:
                    self._replay_after(event)
                else:
                    self.log.rulings[len(self.events) + 1] = event

    def _check_ruling(self, ruling: Ruling[Play]) -> None:
        if ruling.dispute and not isinstance(self._earlier(ruling.dispute), Dispute):
            raise REFERENCE.refuse("{number} is not an earlier dispute", number=ruling.dispute)
        if ruling.overturns and not isinstance(self._earlier(ruling.overturns), Ruling):
            raise REFERENCE.refuse("{number} is not an earlier ruling", number=ruling.overturns)
        if ruling.overturns and amendment_in(self.events[ruling.overturns - 1]):
            raise REFERENCE.refuse(
                "ruling {number} mended the game or the players, which only a further edit undoes",
                number=ruling.overturns,
            )
        for number in ruling.settles:
            if self._earlier(number) is None:
                raise REFERENCE.refuse("{number} is not an earlier event", number=number)
        self.log.check_changes(ruling.changes)

    def _earlier(self, number: int) -> Event | None:
        return self.events[number - 1] if number <= len(self.events) else None

    def _replay_after(self, review: Undo | Ruling[Play]) -> None:
        if isinstance(review, Ruling) and review.overturns in self.log.rulings:
            log = EffectiveLog([*self.events, review])
        else:
            log = self.log.after(len(self.events) + 1, review)
        replay = self._replayer.run(log.in_order())
        if replay.halt:
            raise BREAKS.refuse(
                "after this {type}, {finding}", type=review.type, finding=cited(replay.halt)
            )
        self.log, self.replay = log, replay


def cited(halt: Finding) -> Message:
    return say(
        "event {event} is impossible by {rule}: {what}",
        event=halt.event,
        rule=halt.rule.id,
        what=halt.what,
        on_a_page=say("event {event} cannot have happened: {what}"),
    )
