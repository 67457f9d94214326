"""What a tournament's decisions add up to."""

from collections.abc import Collection, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field

from events.tournament.decisions import (
    Begun,
    Called,
    Change,
    Changed,
    ClockSet,
    Decision,
    Discarded,
    Extended,
    KeptApart,
    Planned,
    Reopened,
    Reseated,
    Reversed,
    SatOut,
    Sealed,
    Seated,
    Swapped,
    TableFixed,
)
from events.tournament.fixed_tables import renumbered
from events.tournament.knockout import stages_for

MINUTE = 60_000


@dataclass(slots=True)
class Entry:
    id: str
    number: int = 0
    """From 1, in the order of entering. Lots and mixed seating go by it."""
    changes: list[Changed] = field(default_factory=list)
    """Those that stand."""
    has_sat: bool = False

    @property
    def player(self) -> str:
        return next((one.substitute for one in self.changes[::-1] if one.substitute), self.id)

    @property
    def status(self) -> Change:
        return self.changes[-1].change if self.changes else Change.ENTRY

    @property
    def present(self) -> bool:
        return self.status in (Change.CHECK_IN, Change.LATE_ENTRY, Change.SUBSTITUTION)

    @property
    def disqualified(self) -> bool:
        return self.status is Change.DISQUALIFICATION


@dataclass(slots=True)
class Round:
    number: int
    seated: Seated
    plan: Planned
    """As it was when this round was seated."""
    tables: list[list[str]]
    """After any swaps."""
    matches: Sequence[str] = ()
    """None until it begins."""
    elapsed: int = 0
    running_since: int | None = None
    vacant: Sequence[Sequence[int]] = ()
    as_begun: Sequence[Sequence[str]] = ()
    """The tables as the first slips show them."""
    sitting_out: Collection[str] = ()
    stages_left: int = 0
    """1 for a final, 2 for semi-finals and so on. 0 before the cut."""

    def is_a_bye(self, table: int) -> bool:
        return len(self.tables[table - 1]) == 1

    @property
    def berths(self) -> Sequence[int]:
        """Says where in the bracket each table is."""
        return sorted({berth // 2 for berth in self.seated.berths}) or range(len(self.tables))

    def is_for_third(self, table: int) -> bool:
        return bool(self.seated.left) and self.stages_left == 1 and table > 1

    def seats_at(self, table: int) -> list[str | None]:
        """Lists a table's entries as the lines of its slip, with None for a vacant seat."""
        seats: list[str | None] = list(self.tables[table - 1])
        for number in self.vacant[table - 1] if self.vacant else ():
            seats.insert(number - 1, None)
        return seats

    def is_mended(self, table: int) -> bool:
        return bool(self.as_begun) and self.seats_at(table) != self.as_begun[table - 1]

    @property
    def entries(self) -> list[str]:
        return [entry for table in self.tables for entry in table]

    def time_left(self, now: int) -> int:
        """Gives milliseconds, which are negative in overtime."""
        running = max(now - self.running_since, 0) if self.running_since else 0
        return self.plan.round_minutes * MINUTE - self.elapsed - running


def numbers_of(seats: Sequence[str | None]) -> list[int]:
    """Numbers the seats that are taken, in the order of the match's players."""
    return [number for number, entry in enumerate(seats, 1) if entry]


class Tournament:
    def __init__(self, plan: Planned) -> None:
        self.plan = plan
        self.entries: dict[str, Entry] = {}
        self.entry_of: dict[str, str] = {}
        """By the id of anyone who has, or has played for, that entry."""
        self.rounds: list[Round] = []
        """Those that have begun."""
        self.waiting: Round | None = None
        """The round that is seated, and has not begun."""
        self.extra_minutes: dict[str, int] = {}
        self.calls: set[str] = set()
        self.answered: set[str] = set()
        """The matches whose latest call the desk has answered."""
        self.fixed_tables: dict[str, int] = {}
        self.sitting_out: set[str] = set()
        """Those who miss the round that begins next."""
        self.apart: list[tuple[str, ...]] = []
        self.seal: Sealed | None = None
        self.history: list[Decision] = []
        self._have_played: set[str] = set()
        self._entered = 0

    def __copy__(self) -> "Tournament":
        own = Tournament(self.plan)
        vars(own).update({name: copy(value) for name, value in vars(self).items()})
        own.rounds = list(map(copy, self.rounds))
        own.entries = {
            id: Entry(id, entry.number, list(entry.changes), entry.has_sat)
            for id, entry in self.entries.items()
        }
        return own

    @property
    def id(self) -> str:
        return self.plan.league

    @property
    def final(self) -> Round | None:
        """Gives the round that the cut seated."""
        return next(self.finals, None)

    @property
    def finals(self) -> Iterator[Round]:
        """Lists the rounds after the cut. Only a knockout has several."""
        return (round for round in self.every_round() if round.seated.final)

    @property
    def due(self) -> set[str]:
        """Gives the entries that the next round seats, unless it is after the cut."""
        return {entry.id for entry in self.entries.values() if entry.present} - self.sitting_out

    @property
    def matches(self) -> list[str]:
        return [match for round in self.rounds for match in round.matches]

    @property
    def matches_ever(self) -> set[str]:
        """Includes the matches whose place another took when the seats were mended."""
        begun = (one for one in self.history if isinstance(one, Begun | Reseated))
        return {match for one in begun for match in one.matches}

    def protests_are_over(self, decided: int | None, now: int) -> bool:
        """Takes the time of a result's latest change, each of which opens the window afresh."""
        return decided is not None and now >= decided + self.plan.protest_minutes * MINUTE

    def table_of(self, match: str) -> tuple[Round, int]:
        """Finds the round of one of its matches, and the number of that table."""
        round = next(round for round in self.rounds if match in round.matches)
        return round, round.matches.index(match) + 1

    def seated_at(self, match: str) -> list[str]:
        """Lists the match's entries by seat."""
        round, number = self.table_of(match)
        return round.tables[number - 1]

    @property
    def qualifying_matches(self) -> set[str]:
        return set(self.matches).difference(*(round.matches for round in self.finals))

    def every_round(self) -> Iterator[Round]:
        return filter(None, [*self.rounds, self.waiting])

    def evolve(self, event: Decision) -> None:  # noqa: C901
        self.history.append(event)
        match event:
            case Planned():
                self.plan = event
            case Changed():
                if event.entry not in self.entries:
                    self._entered += 1
                    self.entries[event.entry] = Entry(event.entry, self._entered)
                self.entries[event.entry].changes.append(event)
                self.entry_of[event.substitute or event.entry] = event.entry
            case Reversed():
                self._reverse(self.entries[event.entry])
            case Seated():
                self._seat(event)
            case SatOut():
                (self.sitting_out.add if event.sits_out else self.sitting_out.discard)(event.entry)
            case KeptApart():
                others = [group for group in self.apart if set(group) != set(event.entries)]
                self.apart = others + [event.entries] * event.apart
            case TableFixed():
                self.fixed_tables.pop(event.entry, None)
                self.fixed_tables |= {event.entry: event.table} if event.table else {}
                self._keep_the_fixed_tables()
            case Discarded():
                self.waiting = None
            case Swapped() if self.waiting:
                trade = {event.one: event.other, event.other: event.one}
                self.waiting.tables = [[trade.get(e, e) for e in t] for t in self.waiting.tables]
            case Begun() if self.waiting:
                self._begin(self.waiting, event.matches)
            case Reseated():
                self._reseat(self.rounds[-1], event)
            case ClockSet():
                round = self.rounds[-1]
                round.elapsed += max(event.time - (round.running_since or event.time), 0)
                round.running_since = event.time if event.running else None
            case Extended():
                self.extra_minutes[event.match] = event.minutes
            case Called():
                (self.calls.add if event.waiting else self.calls.discard)(event.match)
                (self.answered.add if event.answered else self.answered.discard)(event.match)
            case Sealed():
                self.seal, self.calls = event, set()
            case Reopened():
                self.seal = None

    def _seat(self, event: Seated) -> None:
        stages = stages_for(self.plan, event.left, event.berths) if event.final else 0
        tables = list(map(list, event.tables))
        self.waiting = Round(len(self.rounds) + 1, event, self.plan, tables, stages_left=stages)
        self._keep_the_fixed_tables()

    def _keep_the_fixed_tables(self) -> None:
        # The order of a final's tables decides places, so those stay as they are.
        if self.waiting and not self.waiting.seated.final:
            self.waiting.tables = renumbered(self.waiting.tables, self.fixed_tables)

    def _reverse(self, entry: Entry) -> None:
        # Whoever has played stays tied to the entry, or their results would belong to nobody.
        substitute = entry.changes.pop().substitute
        still_named = {entry.id, *(change.substitute for change in entry.changes)}
        if substitute and substitute not in self._have_played | still_named:
            del self.entry_of[substitute]
        if not (entry.changes or entry.has_sat):
            del self.entries[entry.id], self.entry_of[entry.id]
            self.fixed_tables.pop(entry.id, None)
            self.sitting_out.discard(entry.id)
            smaller = (tuple(id for id in group if id != entry.id) for group in self.apart)
            self.apart = [group for group in smaller if len(group) > 1]

    def _begin(self, round: Round, matches: Sequence[str]) -> None:
        round.matches, round.as_begun, self.waiting = matches, round.tables, None
        round.sitting_out, self.sitting_out = self.sitting_out, set()
        self.rounds.append(round)
        self._sit(round)

    def _reseat(self, round: Round, event: Reseated) -> None:
        for old, new in zip(round.matches, event.matches, strict=True):
            if old in self.extra_minutes:
                self.extra_minutes[new] = self.extra_minutes.pop(old)
            if old in self.calls:
                self.calls = self.calls - {old} | {new}
        round.tables, round.matches = list(map(list, event.tables)), event.matches
        round.vacant = event.vacant
        self._sit(round)

    def _sit(self, round: Round) -> None:
        for entry in map(self.entries.__getitem__, round.entries):
            entry.has_sat = True
            self._have_played.add(entry.player)
