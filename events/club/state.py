"""What a club's own events add up to: its leagues, tournaments, imports and who is who."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Self
from zoneinfo import ZoneInfo

from events.club.borrowing import Borrowing
from events.club.events import (
    Absent,
    Adjusted,
    Approved,
    Archived,
    ChoicesKept,
    ClubEvent,
    Counted,
    Epoch,
    Erased,
    Imported,
    LeagueSet,
    Merged,
    PhoneLinked,
    Published,
    Relinked,
    Revoked,
    Superseded,
    Unmerged,
    Unwitnessed,
    Withdrawn,
    ZoneSet,
)
from events.club.evidence import AboutAMatch
from events.club.game_list import GameList, GameListed, displaced_by, listed_name
from events.club.nights import Attended, Night, NightEnded
from events.club.reasons import as_shown
from events.club.seasons import CircuitSet, SeasonEnded, SeasonEvent, SeasonReopened, Stage
from events.games import game_key
from events.league.outcomes import Finish, Outcome
from events.league.seasons import Adjustment
from events.tournament.day import Tournament
from events.tournament.decisions import Begun, Decision, Planned, Reseated


@dataclass(slots=True)
class League:
    settings: LeagueSet
    chosen: dict[str, bool] = field(default_factory=dict)
    """The matches that were added or removed by hand."""

    def __copy__(self) -> "League":
        return League(self.settings, dict(self.chosen))

    @property
    def id(self) -> str:
        return self.settings.league

    def has_the_day(self, day: date) -> bool:
        own = self.settings
        is_handed_over = own.hands_over and day >= own.hands_over
        return (own.starts or day) <= day <= (own.ends or day) and not is_handed_over

    def covers(self, outcome: Outcome, listed: GameList | None = None) -> bool:
        if outcome.played and not self.has_the_day(outcome.played.date()):
            return False
        own, *wanted = (
            game_key(listed_name(listed or {}, n)) for n in (outcome.game, *self.settings.games)
        )
        return not wanted or own in wanted


@dataclass(frozen=True, slots=True)
class _TournamentsByMatch(Mapping[str, Tournament]):
    ids: Mapping[str, str]
    tournaments: Mapping[str, Tournament]

    def __getitem__(self, match_id: str) -> Tournament:
        return self.tournaments[self.ids[match_id]]

    def __iter__(self) -> Iterator[str]:
        return iter(self.ids)

    def __len__(self) -> int:
        return len(self.ids)


class ClubState:
    """Threads share a state only once it is frozen. To go on from there, take a `draft`."""

    def __init__(self, events: Iterable[ClubEvent] = ()) -> None:
        self.zone = ZoneInfo("UTC")
        self.leagues: Borrowing[League] = Borrowing()
        self.adjustments: dict[str, Adjusted] = {}
        self.revoked: set[str] = set()
        self.merged: dict[str, str] = {}
        self.relinked: dict[tuple[str, int], str] = {}
        self.absent: set[tuple[str, int]] = set()
        self.unapproved: set[str] = set()
        self.approved: set[str] = set()
        self.awaited: dict[str, tuple[int, ...]] = {}
        self.superseded: dict[str, str] = {}
        self.stands_in_for: dict[str, Superseded] = {}
        self.archived: set[str] = set()
        self.imports: dict[str, Imported] = {}
        self.withdrawn: set[str] = set()
        self.sparing: set[str] = set()
        self.choices: dict[tuple[str, str], str] = {}
        """By league and file, with the latest last."""
        self.evidence: dict[str, tuple[AboutAMatch, ...]] = {}
        """By match."""
        self.erased: set[str] = set()
        self.epochs: list[Epoch] = []
        self.rewrites: tuple[Erased | Epoch, ...] = ()
        """After each of these, a match that is kept in memory must be read afresh."""
        self.ended: dict[str, SeasonEnded] = {}
        self.fixed: dict[str, frozenset[str]] = {}
        """The matches of each ended season."""
        self.circuits: dict[str, tuple[Stage, ...]] = {}
        self.published: dict[str, bool] = {}
        """The latest decision on each league or match."""
        self.games: GameList = {}
        self.displaced: dict[int, GameList] = {}
        """The entries of `games` that each listing replaced, by the number of its event."""
        self.nights: dict[date, Night] = {}
        self.phones: dict[str, str | None] = {}
        """The player whom each recorder is linked to."""
        self.tournaments: Borrowing[Tournament] = Borrowing()
        self._tournament_ids: dict[str, str] = {}
        self.events = 0
        self._frozen = False
        for event in events:
            self.evolve(event)

    @property
    def tournament_of(self) -> Mapping[str, Tournament]:
        return _TournamentsByMatch(self._tournament_ids, self.tournaments)

    @property
    def revision(self) -> Hashable:
        """Gives what differs between any two states of one club, also across a restore."""
        return self.events, self.rewrites[-1:]

    def freeze(self) -> Self:
        self._frozen = True
        self.leagues.stop_copying()
        self.tournaments.stop_copying()
        return self

    def draft(self) -> Self:
        """Copies a frozen state, so that it can take further events. Nothing is replayed."""
        draft = copy(self)
        for name, value in vars(self).items():
            if isinstance(value, Borrowing):
                setattr(draft, name, Borrowing(value))
            elif isinstance(value, dict | list | set):
                setattr(draft, name, value.copy())
        draft._frozen = False
        return draft

    def evolve(self, event: ClubEvent) -> None:  # noqa: C901
        if self._frozen:
            raise TypeError("Other threads may be reading this state. Take a draft of it.")
        self.events += 1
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
            case Absent():
                (self.absent.add if event.absent else self.absent.discard)(
                    (event.match, event.index)
                )
            case Unwitnessed():
                self.unapproved.add(event.match)
                self.awaited[event.match] = event.awaits
            case Approved():
                self.unapproved.discard(event.match)
                self.approved.add(event.match)
            case Superseded():
                self.superseded[event.match] = event.by
                self.stands_in_for[event.by] = event
                self._tournament_ids.pop(event.match, None)
            case Archived():
                (self.archived.add if event.archived else self.archived.discard)(event.league)
            case Imported():
                self.imports[event.id] = event
            case Withdrawn():
                self.withdrawn.add(event.id)
                self.sparing |= {event.id} if event.spares else set()
            case ChoicesKept():
                self.choices.pop((event.league, event.file), None)
                self.choices[event.league, event.file] = event.choices
            case AboutAMatch():
                self.evidence[event.match] = (*self.evidence.get(event.match, ()), event)
            case Erased():
                self.erased.add(event.player)
                self.rewrites += (event,)
            case Epoch():
                self.epochs.append(event)
                self.rewrites += (event,)
            case SeasonEnded():
                self.ended[event.league] = event
                self.fixed[event.league] = frozenset(event.matches)
            case SeasonReopened():
                del self.ended[event.league], self.fixed[event.league]
            case CircuitSet():
                self.circuits[event.league] = event.stages
            case GameListed():
                self.displaced[self.events] = gone = displaced_by(self.games, event)
                kept = {key: one for key, one in self.games.items() if key not in gone}
                self.games = kept | dict.fromkeys(event.keys, event)
            case Attended() | NightEnded():
                self.nights[event.day] = self.nights.get(event.day, Night()).after(event)
            case Published():
                self.published[event.league or event.match or ""] = event.published
            case PhoneLinked():
                self.phones[event.recorder] = event.player
            case Decision():
                self._decide(event)

    def _decide(self, event: Decision) -> None:
        if isinstance(event, Planned):
            self.tournaments.setdefault(event.league, Tournament(event))
        (tournament := self.tournaments[event.league]).evolve(event)
        if isinstance(event, Begun | Reseated):
            self._tournament_ids |= dict.fromkeys(event.matches, tournament.id)

    def league_of(self, event: ClubEvent) -> str | None:
        """Names the one league whose standings an event decides. None means any, or none."""
        if isinstance(event, Revoked):
            return self.adjustments[event.adjustment].league
        if isinstance(event, LeagueSet | Adjusted | Counted | Decision | SeasonEvent):
            return event.league
        return None

    def ended_with(self, match: str) -> League | None:
        """Finds an ended season in which the match counts."""
        return next((self.leagues[id] for id, own in self.fixed.items() if match in own), None)

    def player_of(self, recorder: str | None) -> str | None:
        """Finds the person whose own phone that is. An erased player has none."""
        player = self.phones.get(recorder or "")
        return None if not player or self.person(player) in self.erased else self.person(player)

    def person(self, player: str) -> str:
        """Finds the record that stands for this one, after every merge."""
        while player in self.merged:
            player = self.merged[player]
        return player

    def records_of(self, player: str) -> set[str]:
        person = self.person(player)
        return {person, *(other for other in self.merged if self.person(other) == person)}

    def who_sat(self, match: str, index: int, link: str | None) -> str | None:
        """Finds the person behind one player of a match, whose `start` linked them to `link`."""
        link = self.relinked.get((match, index), link)
        return link and self.person(link)

    def finish(
        self,
        match: str,
        index: int,
        link: str | None,
        place: int | None,
        score: Decimal | int | str | None,
        side: int | None,
    ) -> Finish:
        """Gives one line of a scoreboard as every league counts it."""
        person = self.who_sat(match, index, link)
        if (match, index) in self.absent:
            return Finish(person, None, no_show=True)
        return Finish(person, place, None if score is None else Decimal(score), side=side)

    def adjustments_of(self, league: League, until: date = date.max) -> list[Adjustment]:
        heirs = self.heirs_in(league)
        return [
            Adjustment(heir, one.points, as_shown(one).reason, one.day, one.id)
            for one in self.adjustments.values()
            if one.league == league.id and one.id not in self.revoked and one.day <= until
            if (heir := heirs.get(self.person(one.player), self.person(one.player)))
        ]

    def heirs_in(self, league: League) -> dict[str, str | None]:
        """Says who gets each person's points in a tournament: a substitute, or nobody."""
        if not (tournament := self.tournaments.get(league.id)):
            return {}
        entries = {self.person(p): tournament.entries[id] for p, id in tournament.entry_of.items()}
        return {p: None if e.disqualified else self.person(e.player) for p, e in entries.items()}

    def standing(self, match: str) -> str:
        """Finds the match that stands for this one, after every change of its game or players."""
        while match in self.superseded:
            match = self.superseded[match]
        return match

    def lineage(self, match: str, position: int) -> tuple[list[str], int]:
        """Lists the match and those it stands in for, newest first, and where the oldest began."""
        ids = [match]
        while earlier := self.stands_in_for.get(ids[-1]):
            ids.append(earlier.match)
            position = earlier.position
        return ids, position

    def unchanged_up_to(self, position: int, origin: str | None = None) -> int:
        """Says how much of what a follower has read up to `position` no restore can have replaced.

        A follower who names the `origin` that they read under is not sent back by its own epoch.
        """
        origins = [epoch.origin for epoch in self.epochs]
        for epoch in self.epochs[origins.index(origin) + 1 if origin in origins else 0 :]:
            if epoch.kept is not None and (origin or position <= epoch.reached):
                position = min(position, epoch.kept)
        return position

    def withdrawn_imports(self) -> list[Imported]:
        return [self.imports[id] for id in self.withdrawn]
