"""Events about the record itself. `P` is the union of one game's play events."""

from collections.abc import Sequence
from typing import Annotated, Generic, TypeVar

from msgspec import Meta, field

from events.match.play import Event, GameName, Part, Play, require_places_from_the_top
from events.match.roster import Newcomer, Player, Roster
from events.match.values import Choice, Hex, Number, Score, Text
from events.messages import say
from events.refusals import Malformed, require_distinct

P = TypeVar("P", bound=Play, covariant=True)


def _given(part: Part) -> set[str]:
    return {name for name in part.__struct_fields__ if getattr(part, name) is not None}


class Change(Part, Generic[P]):
    """Mends a wrong record: `replace` and `with`, `void`, or `insert_after` and `event`."""

    replace: Number | None = None
    with_: P | None = field(default=None, name="with")
    void: Number | None = None
    through: Number | None = None
    insert_after: Number | None = None
    event: P | None = None

    def __post_init__(self) -> None:
        forms = ({"replace", "with_"}, {"void"}, {"void", "through"}, {"insert_after", "event"})
        if _given(self) not in forms:
            raise Malformed(
                "A change has replace and with, or void and perhaps through, "
                "or insert_after and event. Use one of these forms.",
                on_a_page=say("Say what the record should be."),
            )

    @property
    def play(self) -> P | None:
        """Gives the event that it puts in, unless it only voids."""
        return self.with_ or self.event


class Remedy(Part):
    """Answers wrong play: `adjust` and `amount`, `places`, `forfeit`, or `annul`."""

    adjust: Player | None = None
    amount: Score | None = None
    places: Annotated[dict[Player, Number], Meta(min_length=1)] | None = None
    forfeit: Player | None = None
    annul: bool | None = None

    def __post_init__(self) -> None:
        forms = ({"adjust", "amount"}, {"places"}, {"forfeit"}, {"annul"})
        if _given(self) not in forms or self.annul is False:
            raise Malformed(
                "A remedy has adjust and amount, or places, or forfeit, or annul: true. "
                "Use one of these forms."
            )


class PlayerChange(Part):
    """With both, a player takes another's seat and moves. With one, they leave or join."""

    out: Player | None = None
    in_: Newcomer | None = field(default=None, name="in")

    def __post_init__(self) -> None:
        if not _given(self):
            raise Malformed("A change of players has out, in, or both. Add one of them.")


class Amendment(Part):
    """Mends what no other ruling can: the game, or who played it."""

    game: GameName | None = None
    was: GameName | None = None
    """The game that it replaces."""
    players: Annotated[list[PlayerChange], Meta(max_length=128)] = []

    def __post_init__(self) -> None:
        if not (self.game or self.players):
            raise Malformed("An amendment has a game, players, or both. Add one of them.")
        if bool(self.game) != bool(self.was):
            raise Malformed("An amendment has both game and was, or neither. Add the other.")
        require_distinct((change.out for change in self.players if change.out), "players")

    @property
    def newcomers(self) -> list[Player]:
        return [change.in_.player for change in self.players if change.in_]

    @property
    def resizes(self) -> bool:
        return not all(change.out and change.in_ for change in self.players)


class Undo(Event, tag="undo"):
    """Voids the latest play event."""

    event: Number


class Dispute(Event, Generic[P], tag="dispute"):
    """Challenges an earlier play event."""

    event: Number
    by: Player
    reason: Text
    changes: list[Change[P]] = []

    def fit(self, roster: Roster) -> None:
        _fit_changes(self.changes, roster)


class Decision(Choice):
    UPHELD = "upheld"
    REJECTED = "rejected"


class Ruling(Event, Generic[P], tag="ruling"):
    """The referee's word."""

    reason: Text
    dispute: Number | None = None
    decision: Decision | None = None
    changes: list[Change[P]] = []
    remedies: list[Remedy] = []
    settles: list[Number] = []
    overturns: Number | None = None
    walkover: bool = False
    """Whether it ends the match for want of opponents. A later result then takes its place."""
    amends: Amendment | None = None

    def __post_init__(self) -> None:
        acts = (
            self.dispute,
            self.changes,
            self.remedies,
            self.settles,
            self.overturns,
            self.walkover,
        )
        if self.amends and any(acts):
            raise Malformed("A ruling that amends does nothing else. Make it two.", "amends")
        if (self.dispute is None) != (self.decision is None):
            raise Malformed(
                "A ruling has both dispute and decision, or neither. Add the other.",
                "decision" if self.decision is None else "dispute",
            )

    def fit(self, roster: Roster) -> None:
        _fit_changes(self.changes, roster)
        for remedy in self.remedies:
            require_places_from_the_top(remedy.places or {}, roster.players)


class Reveal(Event, tag="reveal"):
    """The seed of a dealt match, once it has ended."""

    seed: Hex


REVIEWS = frozenset({Undo, Dispute, Ruling, Reveal})
"""For the paths that every event takes, where `isinstance` on a Struct is too slow."""


def amendment_in(event: Event) -> Amendment | None:
    return event.amends if type(event) is Ruling else None


def _fit_changes(changes: Sequence[Change[Play]], roster: Roster) -> None:
    for change in changes:
        if play := change.play:
            play.fit(roster)
