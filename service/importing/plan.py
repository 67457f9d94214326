"""What an import would do."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, select

from events.club.events import LeagueSet
from events.club.membership import Membership
from events.club.state import ClubState, League
from events.commands import club_states, imports, leagues, players, tables
from events.commands.club_writer import require_unarchived
from events.commands.imports import Identity, Known
from events.commands.matches import not_withdrawn
from events.commands.players import ClubPlayer
from events.games import game_called
from events.match.errors import Malformed
from events.match.values import Text, fold, read_name
from events.messages import Message, say
from events.refusals import Conflict, Declined
from service.importing.files.model import FileMatch, FileResult, Reading
from service.importing.identities import identities


@dataclass(frozen=True, slots=True)
class ImportRequest:
    name: str
    readings: Sequence[Reading]
    league: str | None = None
    """Its id, or its name. A new name founds a league."""
    players: Mapping[str, str] = field(default_factory=dict)
    """The id or name of the club's player who is meant by a name in the file."""
    scoring: Mapping[str, Any] = field(default_factory=dict)
    """Changes to the league's scoring, made together with the import."""
    publish: bool = False


def read_meant(text: str) -> tuple[str, str]:
    """One pair of `ImportRequest.players`."""
    name, _, player = text.rpartition("=")
    if not (name.strip() and player.strip()):
        raise Malformed(say("Write the file's name, =, and the id or name of the club's player."))
    return read_name(name), read_name(player)


class Plan:
    def __init__(self, connection: Connection, club_id: str, request: ImportRequest) -> None:
        self.request = request
        self.book: ClubState = club_states.read(connection, club_id)
        self.league: League | None = (
            leagues.called(self.book, request.league) if request.league else None
        )
        require_unarchived(self.book, self.league.id if self.league else "")
        if self.league and self.league.id in self.book.tournaments:
            raise Conflict(say("A tournament takes results at its desk. Import into a league."))
        self.problems = [problem for reading in request.readings for problem in reading.problems]
        self.new: list[tuple[FileMatch, Identity]] = []
        self.known: list[tuple[FileMatch, Known]] = []
        self.changed: list[FileMatch] = []
        """Imported before, with another result. The earlier one stands."""
        self.repeated = 0
        self.namesakes: dict[str, Any] = {}
        """The candidates for each name that could be several of the club's players."""
        self.links: dict[str, str] = {}
        """The club's player for each entry's key."""
        self.newcomers: list[ClubPlayer] = []
        self.names = players.names(connection, club_id)
        self._connection, self._club_id = connection, club_id
        self._sort_matches()
        self._link_players()
        for match, _ in self.new:
            self._check(match)

    @property
    def also(self) -> list[str]:
        """The matches that the club has, but that are not yet offered to this league."""
        if not self.request.league:
            return []
        league = self.league or League(LeagueSet(league="", name=Text()))
        membership = Membership(self.book, league)
        return [
            k.match_id for _, k in self.known if not membership.is_offered(k.match_id, k.position)
        ]

    def _sort_matches(self) -> None:
        by_key = imports.known_keys(self._connection, self._club_id)
        by_id = self._own_ids()
        in_this_import: set[str] = set()
        for reading in self.request.readings:
            for match, identity in zip(reading.matches, identities(reading.matches), strict=True):
                if identity.key in in_this_import:
                    self.repeated += 1
                elif known := by_key.get(identity.key) or by_id.get(
                    (match.source, match.source_id)
                ):
                    self.known.append((match, known))
                    self.changed += [match] if known.content not in (None, identity.content) else []
                else:
                    self.new.append((match, identity))
                in_this_import.add(identity.key)

    def _own_ids(self) -> dict[tuple[str | None, str | None], Known]:
        """The club's own matches come back under their ids in an export, or a log's start."""
        stored = tables.matches.c
        query = select(stored.id, stored.position, stored.start_id)
        query = query.where(stored.club_id == self._club_id, not_withdrawn(self.book))
        found: dict[tuple[str | None, str | None], Known] = {}
        for match_id, position, start_id in self._connection.execute(query):
            found[None, match_id] = Known(match_id, position)
            if start_id:
                found["log", start_id] = Known(match_id, position)
        return found

    def _link_players(self) -> None:
        first: dict[str, tuple[FileResult, FileMatch]] = {}
        for match, _ in self.new:
            for entry in match.entries:
                if entry.key:
                    first.setdefault(entry.key, (entry, match))
        namesakes = Counter(fold(entry.name or "") for entry, _ in first.values() if entry.id)
        meant = {fold(name): player for name, player in self.request.players.items()}
        by_name: dict[str, str] = {}
        for key, (entry, match) in first.items():
            name = fold(entry.name or "")
            try:
                if entry.id and entry.id in self.names:
                    self.links[key] = entry.id
                elif entry.id and namesakes[name] > 1:
                    self.links[key] = self._newcomer(entry)
                else:
                    by_name[name] = by_name.get(name) or self._player(entry, meant.get(name))
                    self.links[key] = by_name[name]
            except Declined as doubt:
                self.namesakes[entry.name or ""] = doubt.details.get("candidates", [])
                self.problems.append(match.problem(_which(entry, doubt), "player"))

    def _player(self, entry: FileResult, meant: str | None) -> str:
        asking = (self._connection, self.book, self._club_id)
        if meant:
            return players.meant(*asking, meant).id
        player = players.called(*asking, entry.name or "") if self.names else None
        return player.id if player else self._newcomer(entry)

    def _newcomer(self, entry: FileResult) -> str:
        self.newcomers.append(players.newcomer(entry.name or ""))
        return self.newcomers[-1].id

    def _check(self, match: FileMatch) -> None:
        game, count = game_called(match.game or ""), len(match.entries)
        if count not in game.players:
            cause = say(
                "{game} takes at most {most} players, and this match has {count}. "
                "Give each table its own match id.",
                game=match.game or game.title,
                most=game.players[-1],
                count=count,
            )
            self.problems.append(match.problem(cause))
        links = {self.links[entry.key] for entry in match.entries if entry.key in self.links}
        keys = {entry.key for entry in match.entries if entry.key in self.links}
        if len({self.book.person(link) for link in links}) < len(keys):
            cause = say("Two names in this match are one player of the club. Check their aliases.")
            self.problems.append(match.problem(cause))


def _which(entry: FileResult, doubt: Declined) -> Message:
    candidates = doubt.details.get("candidates")
    if not isinstance(candidates, list):
        return doubt.why
    return say(
        'Several players are called {name}. Say which: --player "{name}=ID", with one of {ids}.',
        name=entry.name,
        ids=[candidate["id"] for candidate in candidates],
    )
