"""A club's own events, and what they add up to: its leagues, tournaments, imports and who is who.

These are in the club's log beside its matches, because each of them can decide a standing.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from zoneinfo import ZoneInfo

from events.games import game_key
from events.league.outcomes import Outcome
from events.league.scoring import Scoring
from events.league.seasons import Adjustment
from events.match.play import Part
from events.match.values import Score, Text
from events.tournament.day import Tournament
from events.tournament.decisions import Begun, Decision, Planned, TournamentEvent


class ZoneSet(Part, tag="time_zone"):
    zone: str


class LeagueSet(Part, tag="league"):
    """Founds a league, or replaces all of its settings."""

    league: str
    name: Text
    starts: date | None = None
    ends: date | None = None
    games: tuple[str, ...] = ()
    scoring: Scoring = Scoring()


class Adjusted(Part, tag="adjustment"):
    """A bonus, or a penalty if `points` is negative."""

    id: str
    league: str
    player: str
    points: Score
    reason: Text
    day: date


class Revoked(Part, tag="revocation"):
    adjustment: str


class Counted(Part, tag="membership"):
    """Adds a match to a league, or removes it, whatever the league's dates and games."""

    league: str
    match: str
    counts: bool


class Merged(Part, tag="merge"):
    player: str
    into: str


class Unmerged(Part, tag="unmerge"):
    player: str


class Relinked(Part, tag="relink"):
    """The wrong namesake was picked for one player of a match."""

    match: str
    index: int
    player: str


class Imported(Part, tag="import"):
    """The matches that begin at positions `first` to `last` came from one file."""

    id: str
    name: Text
    matches: int
    first: int
    last: int
    league: str | None = None
    also: tuple[str, ...] = ()
    """Matches of the file that the club had, but this league did not."""


class Withdrawn(Part, tag="withdrawal"):
    id: str


class Erased(Part, tag="erasure"):
    """A player's personal text was erased. These matches held some of it."""

    player: str
    matches: tuple[str, ...] = ()


class Epoch(Part, tag="epoch"):
    """The club was restored or moved. Its checkpoints have a new origin from here on."""

    origin: str
    reason: str
    continues: str
    """The old head, as the text of a checkpoint."""
    abandons: str | None = None
    """The club's latest checkpoint, if the restore left some of its events behind."""


ClubEvent = (
    ZoneSet
    | LeagueSet
    | Adjusted
    | Revoked
    | Counted
    | Merged
    | Unmerged
    | Relinked
    | Imported
    | Withdrawn
    | Erased
    | Epoch
    | TournamentEvent
)


@dataclass(slots=True)
class League:
    settings: LeagueSet
    chosen: dict[str, bool] = field(default_factory=dict)
    """The matches that were added or removed by hand."""

    @property
    def id(self) -> str:
        return self.settings.league

    def covers(self, outcome: Outcome) -> bool:
        settings, day = self.settings, outcome.played and outcome.played.date()
        if day and not (settings.starts or day) <= day <= (settings.ends or day):
            return False
        return not settings.games or game_key(outcome.game) in map(game_key, settings.games)


class Book:
    def __init__(self, events: Iterable[ClubEvent] = ()) -> None:
        self.zone = ZoneInfo("UTC")
        self.leagues: dict[str, League] = {}
        self.adjustments: dict[str, Adjusted] = {}
        self.revoked: set[str] = set()
        self.merged: dict[str, str] = {}
        self.relinked: dict[tuple[str, int], str] = {}
        self.imports: dict[str, Imported] = {}
        self.withdrawn: set[str] = set()
        self.erased: set[str] = set()
        self.epochs: list[Epoch] = []
        self.rewrites: tuple[Erased | Epoch, ...] = ()
        """After each of these, a match that is kept in memory must be read afresh."""
        self.tournaments: dict[str, Tournament] = {}
        self.tournament_of: dict[str, Tournament] = {}
        """By the id of one of its matches."""
        for event in events:
            self.evolve(event)

    def evolve(self, event: ClubEvent) -> None:  # noqa: C901
        match event:
            case ZoneSet():
                self.zone = ZoneInfo(event.zone)
            case LeagueSet():
                self.leagues.setdefault(event.league, League(event)).settings = event
            case Adjusted():
                self.adjustments[event.id] = event
            case Revoked():
                self.revoked.add(event.adjustment)
            case Counted():
                self.leagues[event.league].chosen[event.match] = event.counts
            case Merged():
                self.merged[event.player] = event.into
            case Unmerged():
                del self.merged[event.player]
            case Relinked():
                self.relinked[event.match, event.index] = event.player
            case Imported():
                self.imports[event.id] = event
            case Withdrawn():
                self.withdrawn.add(event.id)
            case Erased():
                self.erased.add(event.player)
                self.rewrites += (event,)
            case Epoch():
                self.epochs.append(event)
                self.rewrites += (event,)
            case Decision():
                self._decide(event)

    def _decide(self, event: Decision) -> None:
        if isinstance(event, Planned):
            self.tournaments.setdefault(event.league, Tournament(event))
        (tournament := self.tournaments[event.league]).evolve(event)
        if isinstance(event, Begun):
            self.tournament_of |= dict.fromkeys(event.matches, tournament)

    def league_of(self, event: ClubEvent) -> str | None:
        """None for an event that can bear on any league."""
        if isinstance(event, Revoked):
            return self.adjustments[event.adjustment].league
        return (
            event.league if isinstance(event, LeagueSet | Adjusted | Counted | Decision) else None
        )

    def person(self, player: str) -> str:
        """The record that stands for this one, after every merge."""
        while player in self.merged:
            player = self.merged[player]
        return player

    def records_of(self, player: str) -> set[str]:
        person = self.person(player)
        return {person, *(other for other in self.merged if self.person(other) == person)}

    def who_sat(self, match: str, index: int, link: str | None) -> str | None:
        """The person behind one player of a match, whose `start` linked them to `link`."""
        link = self.relinked.get((match, index), link)
        return link and self.person(link)

    def adjustments_of(self, league: League, until: date = date.max) -> list[Adjustment]:
        heirs = self.heirs_in(league)
        return [
            Adjustment(heir, one.points, one.reason, one.day, one.id)
            for one in self.adjustments.values()
            if one.league == league.id and one.id not in self.revoked and one.day <= until
            if (heir := heirs.get(self.person(one.player), self.person(one.player)))
        ]

    def heirs_in(self, league: League) -> dict[str, str | None]:
        """Who gets each person's points in a tournament: a substitute, or nobody."""
        if not (tournament := self.tournaments.get(league.id)):
            return {}
        entries = {self.person(p): tournament.entries[id] for p, id in tournament.entry_of.items()}
        return {p: None if e.disqualified else self.person(e.player) for p, e in entries.items()}

    def withdrawn_imports(self) -> list[Imported]:
        return [self.imports[id] for id in self.withdrawn]
