"""A match whose game or players a ruling has amended.

Each event is stored, and read back, with the game and the players of its own time. A `Match` knows
only one of each, so its events are first carried over to those that the last amendment left.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar, cast

from msgspec.structs import asdict, replace

from events.effort import paced
from events.games import game_called, game_key
from events.games.other import sides_from
from events.match.effective import EffectiveLog
from events.match.game import Game
from events.match.match import Match, cited
from events.match.parts import found_in, swapped
from events.match.play import Detail, Event, Gap, Play, Result, Start, Stop
from events.match.review import Amendment, Dispute, Ruling, Undo, amendment_in
from events.match.roster import Entrant, Named, Player, Roster, Seat
from events.match.rules import BREAKS, REFERENCE
from events.match.values import fold
from events.refusals import Malformed, require_distinct

T = TypeVar("T")


class Lineup(NamedTuple):
    """The game and the players of one stretch of a match's events."""

    game: Game
    roster: Roster

    def after(self, amendment: Amendment) -> "Lineup":
        game = game_called(amendment.game) if amendment.game else self.game
        hands = self.roster.hands if game is self.game and not amendment.resizes else ()
        changes = [(one.out, one.in_.player if one.in_ else None) for one in amendment.players]
        return Lineup(game, self.roster.after(changes, hands))

    def carry_all(self, events: Sequence[Event]) -> list[Event]:
        return list(map(self._carrier(), paced(events)))

    def carry(self, value: T) -> T:
        """Gives an event, or a part of one, in which each player and seat is this roster's own."""
        return cast(T, self._carrier()(value))

    def _carrier(self) -> Callable[[Any], Any]:
        players, seats = self.roster.by_index, {seat.index: seat for seat in self.roster.seats}

        def own(one: Named) -> Named:
            # Only a move that was undone can name a seat which is no longer there.
            return seats.get(one.index, one) if type(one) is Seat else players[one.index]

        return partial(swapped, kind=Named, swap=own)


def require_a_table(game: Game, name: str, players: Sequence[Player]) -> None:
    if len(players) not in game.players:
        raise Malformed(
            "{game} takes {least} to {most} players, not {count}.",
            "players",
            game=name,
            least=game.players[0],
            most=game.players[-1],
            count=len(players),
        )
    require_distinct((fold(player.label) for player in players), "players")
    require_distinct((player.link for player in players if player.link), "players")


def as_it_stands(first: Lineup, recorded: Sequence[Event]) -> Match:
    """Takes up events that were accepted before."""
    if Ruling not in map(type, recorded):
        return Match(*first, recorded)
    lineup, events = first, list(recorded)
    for number, event in enumerate(recorded):
        if amendment := amendment_in(event):
            lineup, events[:number] = _restated(lineup, events[:number], amendment)
    return Match(*lineup, events if lineup is first else lineup.carry_all(events))


def amended(match: Match, ruling: Ruling[Play]) -> Match:
    """Gives the match that an amending ruling leaves, or raises if its moves forbid that."""
    assert ruling.amends
    before = Lineup(match.game, match.roster)
    _require_moves_kept(match, before.after(ruling.amends), ruling.amends)
    lineup, events = _restated(before, match.events, ruling.amends)
    _require_a_fit(lineup, EffectiveLog(events).plays[1])
    after = Match(*lineup, lineup.carry_all(events))
    if after.replay.halt:
        raise BREAKS.refuse(
            "after this {type}, {finding}", type=ruling.type, finding=cited(after.replay.halt)
        )
    after.accept(ruling)
    return after


def require_present(event: Event, roster: Roster) -> None:
    """Lets only a ruling name someone who was taken out, as it may repeat an earlier result."""
    named = _named_in(list(_moves_in(event)) if isinstance(event, Ruling) else event)
    if amendment := amendment_in(event):
        named += (change.out for change in amendment.players if change.out)
    if absent := next((player for player in named if player in roster.gone), None):
        raise roster.player.stranger(absent.label)


def _require_a_fit(lineup: Lineup, start: Play) -> None:
    try:
        start.fit(lineup.roster)
    except Malformed as error:
        raise REFERENCE.refuse(
            "the start would not fit its players. {why}", why=error.cause
        ) from None


def _require_moves_kept(match: Match, after: Lineup, amendment: Amendment) -> None:
    if amendment.was and game_key(amendment.was) != game_key(match.game_name):
        raise REFERENCE.refuse("the game was not {game}", game=amendment.was)
    reseats = after.game is not match.game or after.roster.hands != match.roster.hands
    if match.first_start.commitment and (reseats or amendment.resizes):
        raise REFERENCE.refuse("a dealt match keeps its game and its number of players")
    if not (reseats or after.roster.gone):
        return
    undone = () if reseats else {event.event for event in match.events if type(event) is Undo}
    for number, event in enumerate(paced(match.events), 1):
        for move in () if number in undone else _moves_in(event):
            if reseats or _names_any(move, after.roster.gone):
                raise REFERENCE.refuse(
                    "event {number} is a move that the amended match cannot hold", number=number
                )


def _names_any(value: object, players: Sequence[Player]) -> bool:
    return not {one.index for one in players}.isdisjoint(one.index for one in _named_in(value))


def _restated(
    before: Lineup, events: Sequence[Event], amendment: Amendment
) -> tuple[Lineup, list[Event]]:
    lineup = before.after(amendment)

    def restate(event: Any) -> Any:
        if isinstance(event, Start):
            return _start(event, before, lineup, amendment)
        starts = [
            replace(one, with_=restate(one.with_)) if one.replace == 1 else one
            for one in event.changes
        ]
        return replace(event, changes=starts)

    return lineup, [
        restate(one) if isinstance(one, Start | Ruling | Dispute) else one for one in events
    ]


def _start(start: Start, before: Lineup, after: Lineup, amendment: Amendment) -> Start:
    game, roster = after
    stay = [roster.by_index[player.index] for player in start.seated]
    seated = [
        player for player in dict.fromkeys(stay + roster.players) if player not in roster.gone
    ]
    mended: dict[str, Any] = {
        "game": amendment.game or start.game,
        "players": list(map(Entrant, seated)),
    }
    if game is not before.game:
        shared = {name: getattr(start, name) for name in Start.__struct_fields__}
        mended["detail"] = Detail.SUMMARY
        return game.start(**shared | mended)
    if start.given_sides:
        mended["sides"] = _sides(start, seated)
    if amendment.resizes and (options := getattr(start, "options", None)):
        unfit = {*game.full_table_options}
        if roster.hands != before.roster.hands or _names_any(options, roster.gone):
            unfit.update(game.seating_options)
        kept = {name: value for name, value in asdict(options).items() if name not in unfit}
        mended["options"] = type(options)(**kept)
    return replace(start, **mended)


def _sides(start: Start, seated: Sequence[Player]) -> list[list[Player]]:
    """A seat keeps its side. One who joins plays alone, unless all play together."""
    was = {player.index: start.side_of(player) for player in start.seated}
    numbers = {player: was.get(player.index) for player in seated}
    return [list(seated)] if start.is_cooperative else sides_from(numbers)


def _moves_in(event: Event) -> Iterator[Play]:
    """Lists a game's own events: this one, or those that it proposes or rules."""
    held: list[object] = [event]
    if isinstance(event, Ruling | Dispute):
        held = [change.play for change in event.changes]
    shared = Start | Gap | Stop | Result
    return (one for one in held if isinstance(one, Play) and not isinstance(one, shared))


def _named_in(value: object) -> list[Player]:
    return [one.player if isinstance(one, Seat) else one for one in found_in(value, Named)]
