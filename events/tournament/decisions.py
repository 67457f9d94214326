"""Every decision of a tournament day, as one of the club's own events.

An *entry* is a place in the tournament. It goes by the id of the player who first had it, also
after a substitute has taken it over.
"""

from typing import Any

from events.match.play import Detail, Part
from events.match.values import Choice, Score, Text
from events.tournament.seating import Seating


class Decision(Part):
    league: str
    """A tournament is a league with rounds, and has its id."""


class Planned(Decision, tag="tournament"):
    """Makes a league a tournament, or replaces its plan."""

    game: str
    options: dict[str, Any] = {}
    detail: Detail = Detail.SUMMARY
    table_size: int = 4
    rounds: int = 3
    seating: Seating = Seating.MIXED
    seed: int = 0
    cut: int = 0
    """How many go on to the final tables."""
    round_minutes: int = 30
    protest_minutes: int = 10
    dealt: bool = False
    """Whether its tables play on phones."""
    self_entry: bool = False
    """Whether members may register and check in by themselves, until the first round is seated."""
    byes: bool = False
    """Whether an odd field at tables of two has a bye, and not a table of three."""
    knockout: bool = False
    """Whether stage follows stage after the cut, until one table is left."""
    advance: int = 0
    """How many go on from each table of a knockout. 0 means half."""
    third_place: bool = False


class Change(Choice):
    ENTRY = "entry"
    CHECK_IN = "check_in"
    LATE_ENTRY = "late_entry"
    NO_SHOW = "no_show"
    WITHDRAWAL = "withdrawal"
    SUBSTITUTION = "substitution"
    DISQUALIFICATION = "disqualification"


class Forfeit(Part):
    match: str
    ruling: int
    """0 for a no-show who was last already, and so needed none."""


class Changed(Decision, tag="attendance"):
    entry: str
    change: Change
    substitute: str | None = None
    reason: Text | None = None
    forfeit: Forfeit | None = None
    """Of the match that they left unfinished."""
    public: bool = False
    """Whether others than officials may read the reason."""


class Reversed(Decision, tag="reversal"):
    """Takes back an entry's latest change."""

    entry: str
    change: Change


class Placed(Part):
    entry: str
    rank: int
    points: Score


class Seated(Decision, tag="seating"):
    """The next round, in place of one that has not begun. With the plan, it can be done again."""

    tables: tuple[tuple[str, ...], ...]
    standings: tuple[Placed, ...]
    """Of those who could be seated, with ties broken by lot."""
    seed: int
    seating: Seating
    method: int
    after: int
    """How long the club's log was. A ruling beyond that came late."""
    final: bool = False
    override: Text | None = None
    """Why it did not wait for every result to be confirmed."""
    apart: tuple[tuple[str, ...], ...] = ()
    """The groups that it tried to keep apart."""
    left: int = 0
    """In a knockout, how many can still win. They come first in `standings`."""
    berths: tuple[int, ...] = ()
    """For each of those, where in the bracket their last table was."""


class Discarded(Decision, tag="discard"):
    """Drops the round that has not begun."""


class Swapped(Decision, tag="swap"):
    one: str
    other: str


class TableFixed(Decision, tag="fixed_table"):
    """Someone stays at one table, from the round that has not begun on. None ends that."""

    entry: str
    table: int | None = None


class SatOut(Decision, tag="sitting_out"):
    """Someone misses the round that begins next, or will play it after all."""

    entry: str
    sits_out: bool = True


class KeptApart(Decision, tag="apart"):
    """These are not to meet before the cut, or may again."""

    entries: tuple[str, ...]
    apart: bool = True


class Begun(Decision, tag="round_start"):
    matches: tuple[str, ...]
    """One for each table."""


class Reseated(Decision, tag="reseating"):
    """Mends the seats of the round under way. Each table that changes has a new match."""

    tables: tuple[tuple[str, ...], ...]
    matches: tuple[str, ...]
    vacant: tuple[tuple[int, ...], ...] = ()
    """For each table, the numbers of the seats that were given up. The others keep theirs."""


class ClockSet(Decision, tag="clock"):
    running: bool
    time: int


class Extended(Decision, tag="extra_time"):
    match: str
    minutes: int
    """In all."""


class Called(Decision, tag="call"):
    """A table calls for a referee, or has been answered."""

    match: str
    waiting: bool
    answered: bool = False
    """False where the table took its call back."""


class Sealed(Decision, tag="seal"):
    table: tuple[Placed, ...]
    events: tuple[int, ...]
    """How many each match had, by round and table."""
    rules: int
    time: int


class Reopened(Decision, tag="reopening"):
    reason: Text
    time: int


TournamentEvent = (
    Planned
    | Changed
    | Reversed
    | Seated
    | Discarded
    | Swapped
    | TableFixed
    | SatOut
    | KeptApart
    | Begun
    | Reseated
    | ClockSet
    | Extended
    | Called
    | Sealed
    | Reopened
)
