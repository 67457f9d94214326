"""The ways to decide a dispute. Each is a ruling that the match takes as it is."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from typing import Any

from msgspec.structs import replace

from events.match.effective import EffectiveLog
from events.match.match import Match
from events.match.play import Gap, Play, Result, Start, Stop
from events.match.quota import room_for_rulings
from events.match.ranking import Line, share_places
from events.match.review import Change, Decision, Dispute, Remedy, Ruling
from events.match.roster import Player
from events.match.values import Score, Text
from events.messages import say


class Way(StrEnum):
    MEND = "mend"
    COMPENSATE = "compensate"
    END = "end"
    ANNUL = "annul"
    REJECT = "reject"


REASONS = {
    Way.MEND: say("The record was wrong, and is corrected."),
    Way.COMPENSATE: say("The table was wrong. Play stands, and what it cost is made up."),
    Way.END: say("The table was wrong, so the match ends at that moment."),
    Way.ANNUL: say("The match cannot be put right, so it counts nowhere."),
    Way.REJECT: say("The event stands as it was recorded."),
}
STANDS = say("The table was wrong. Play stands, and no score changes.")
WON = say("The record is corrected, and that decides who won.")


@dataclass(frozen=True, slots=True)
class Option:
    kind: Way
    ruling: Ruling[Play]
    scoreboard: Sequence[Line]


def meant_by(match: Match, dispute: Dispute[Play]) -> list[Change[Play]]:
    """Gives the changes that a dispute proposes, or else those that its player must mean."""
    number = dispute.event
    if dispute.changes or number == 1 or number in match.log.void:
        return dispute.changes
    before = match.replay_of(match.log.in_order(number - 1))
    plays = None if before.halt else before.table.as_they_say(match.log.plays[number], dispute.by)
    if plays is None:
        return []
    return [Change(replace=number, with_=plays[0]) if plays else Change(void=number)]


def _as_far_as(log: EffectiveLog, last: int) -> list[tuple[int, Play]]:
    """Cuts the log, without the gap that ends a transcribed stretch and leaves nobody a score."""
    plays = log.in_order(last)
    return plays[:-1] if isinstance(plays[-1][1], Gap) and plays[-1][0] != last else plays


class Trial:
    """Tries some changes: as far as the last event that they touch, and then to the end."""

    def __init__(
        self, match: Match, event: int, changes: Sequence[Change[Play]], remedies: Sequence[Remedy]
    ) -> None:
        self.changes, self.remedies = list(changes), remedies
        touched = (c.through or c.void or c.replace or c.insert_after or 0 for c in changes)
        self.last = max(event, *touched)
        log = match.log_with(changes)
        replay = match.replay_of(so_far := _as_far_as(log, self.last))
        self.then = None if replay.halt else replay.scoreboard()
        """The scoreboard at that time. None if the changes themselves cannot have happened."""
        self.ended_then, self.if_it_ended = replay.table.ended, replay.scoreboard(remedies)
        replay.go_on(rest := log.in_order()[len(so_far) :])
        self.inserted_later = any(number not in log.plays for number, _ in rest)
        self.halt, self.ended = replay.halt, replay.table.ended
        self.scoreboard = None if replay.halt else replay.scoreboard(remedies)


def options(
    match: Match, dispute: int, trial: Trial | None, remedies: Sequence[Remedy]
) -> Iterator[Option]:
    """Lists the ways to decide a dispute, given the `remedies` that are already in force."""
    rulings, inserts = room_for_rulings(match.events)

    def option(kind: Way, scoreboard: Sequence[Line] = (), **acts: Any) -> Iterator[Option]:
        decision = Decision.REJECTED if kind is Way.REJECT else Decision.UPHELD
        changes_nothing = kind is Way.COMPENSATE and not acts["remedies"]
        reason = Text(str(STANDS if changes_nothing else REASONS[kind]))
        ruling: Ruling[Play] = Ruling(reason=reason, dispute=dispute, decision=decision, **acts)
        if rulings and sum(change.event is not None for change in ruling.changes) <= inserts:
            own = scoreboard or match.replay.scoreboard([*remedies, *ruling.remedies])
            yield Option(kind, ruling, own)

    if trial and trial.scoreboard and _still_decided(match, trial):
        yield from option(Way.MEND, trial.scoreboard, changes=trial.changes)
    yield from option(Way.COMPENSATE, remedies=_what_it_cost(match, trial) if trial else [])
    if trial and (ending := _ending(match, trial)) is not None:
        yield from option(Way.END, trial.if_it_ended, changes=[*trial.changes, *ending])
    yield from option(Way.ANNUL, remedies=[Remedy(annul=True)])
    yield from option(Way.REJECT)


def with_the_win(match: Match, mend: Option, player: Player) -> Option | None:
    """Makes the disputing player the winner too, where no move can change a reported result."""
    places = {line.player: line.place for line in mend.scoreboard if line.place}
    if match.replay.table.standings() is not None or not places:
        return None
    if any(isinstance(change.play, Result) for change in mend.ruling.changes):
        return None
    ruling = replace(
        mend.ruling,
        reason=Text(str(WON)),
        remedies=[Remedy(places=won_by(match.replay.start, places, player))],
    )
    lines = match.replay.scoreboard([*match.log.remedies, *ruling.remedies])
    has_won = any(one.player is player and one.place == 1 for one in lines)
    return Option(Way.MEND, ruling, lines) if has_won and lines != mend.scoreboard else None


def won_by(start: Start, places: Mapping[Player, int], winner: Player) -> dict[Player, int]:
    """Puts one player first, with any partners. The other sides keep their order."""
    [own] = (side for side in start.rivals if winner in side)
    others = [side for side in start.rivals if winner not in side]
    were = {n: places[one] for n, side in enumerate(others) for one in side if one in places}
    behind = {one: place + 1 for n, place in share_places(were).items() for one in others[n]}
    return dict.fromkeys(own, 1) | behind


def _still_decided(match: Match, trial: Trial) -> bool:
    def ranks(scoreboard: Sequence[Line] | None) -> bool:
        return any(line.place for line in scoreboard or ())

    lost_its_places = ranks(match.replay.scoreboard()) and not ranks(trial.scoreboard)
    return not match.replay.table.ended or (trial.ended and not lost_its_places)


def _what_it_cost(match: Match, trial: Trial) -> list[Remedy]:
    if not trial.then:
        return []
    as_played = match.replay_of(_as_far_as(match.log, trial.last))
    had = {line.player: line.score for line in as_played.scoreboard()}
    scored = {line.player for line in match.replay.scoreboard() if line.score is not None}
    scored &= {side[0] for side in match.replay.start.rivals}  # A side's score changes once.
    remedies = [
        Remedy(adjust=line.player, amount=Score(Decimal(line.score) - own))
        for line in sorted(trial.then, key=lambda line: line.player.index)
        if line.player in scored and line.score is not None
        if (own := had[line.player]) is not None and own != line.score
    ]
    # No later play can have changed the places of a match that had ended, so those are owed too.
    owed = {line.player: line.place for line in trial.then if line.place}
    given = {line.player: line.place for line in as_played.scoreboard(remedies) if line.place}
    if as_played.table.ended and trial.ended_then and owed and owed != given:
        return [*remedies, Remedy(places=owed)]
    return remedies + _tie_breaks_owed(match, trial, remedies)


def _tie_breaks_owed(match: Match, trial: Trial, remedies: Sequence[Remedy]) -> list[Remedy]:
    # Where the scores come out as if it had not happened, the event must not break their ties.
    if not (remedies and trial.scoreboard and trial.ended and match.replay.table.ended):
        return []
    made_up = match.replay.scoreboard([*trial.remedies, *remedies])
    scores, mended = ({one.player: one.score for one in b} for b in (made_up, trial.scoreboard))
    given, owed = ({o.player: o.place for o in b if o.place} for b in (made_up, trial.scoreboard))
    return [Remedy(places=owed)] if scores == mended and owed and owed != given else []


def _ending(match: Match, trial: Trial) -> list[Change[Play]] | None:
    """Ends the match here, unless that ranks nobody or an earlier ruling inserted later play."""
    if trial.inserted_later or not any(line.place for line in trial.then or ()):
        return None
    later = [n for n in match.log.plays if n > trial.last and n not in match.log.void]
    voiding: list[Change[Play]] = [Change(void=later[0], through=later[-1])] if later else []
    return (
        voiding if trial.ended_then else [*voiding, Change(insert_after=trial.last, event=Stop())]
    )
