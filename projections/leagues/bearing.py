"""What a stretch of a club's log can have changed in its leagues."""

from dataclasses import dataclass, field
from typing import Self

from sqlalchemy import select

from events.club.events import (
    WITHOUT_EFFECT_ON_STANDINGS,
    Absent,
    Adjusted,
    Approved,
    ClubEvent,
    Counted,
    Erased,
    Imported,
    Merged,
    Relinked,
    Revoked,
    Superseded,
    Unmerged,
    Unwitnessed,
)
from events.club.game_list import GameList, GameListed, listed_name
from events.commands.players import identities
from events.games import game_key
from events.store import log, schema
from events.store.matches import one_of
from events.store.repository import Repository


@dataclass(slots=True)
class Bearing:
    matches: set[str] = field(default_factory=set)
    """Those whose outcome, or whose place in a league, may have changed."""
    adjusted: set[str] = field(default_factory=set)
    afresh: set[str] = field(default_factory=set)
    """The leagues in which anything may have changed."""
    tournaments: set[str] = field(default_factory=set)
    """Those whose display may have changed."""

    @classmethod
    def between(cls, repo: Repository, origin: int, target: int) -> Self:
        if origin <= 0:
            return cls(afresh=set(repo.club.leagues), tournaments=set(repo.club.tournaments))
        streams = log.streams_between(repo.connection, repo.club_id, origin, target)
        bearing = cls(
            set(repo.connection.scalars(select(schema.matches.c.id).where(one_of(streams))))
        )
        for leaf in repo.club_events_between(origin, target):
            if isinstance(leaf.event, GameListed):
                bearing._rename_games(repo, leaf.event, repo.club.displaced[leaf.number])
            else:
                bearing._add(repo, leaf.event)
        bearing.matches.update(list(map(repo.club.standing, bearing.matches)))
        touched = map(repo.club.tournament_of.get, {*bearing.matches, *map(log.match_of, streams)})
        bearing.tournaments = {tournament.id for tournament in touched if tournament}
        bearing.tournaments |= (bearing.afresh | bearing.adjusted) & repo.club.tournaments.keys()
        return bearing

    def _add(self, repo: Repository, event: ClubEvent) -> None:
        match event:
            case Counted() | Relinked() | Absent() | Unwitnessed() | Approved():
                self.matches.add(event.match)
            case Superseded():
                self.matches.update((event.match, event.by))
            case Imported():
                self.matches.update(event.also, event.dropped)
            case Erased():
                self.matches.update(event.matches)
                self.adjusted |= {one.league for one in repo.club.adjustments.values()}
            case Merged() | Unmerged():
                self.matches.update(
                    repo.connection.scalars(identities.matches_of(repo.club, event.player))
                )
                records = repo.club.records_of(event.player)
                self.adjusted |= {
                    a.league for a in repo.club.adjustments.values() if a.player in records
                }
                self.afresh |= {
                    t.id for t in repo.club.tournaments.values() if records & {*t.entry_of}
                }
            case Adjusted() | Revoked():
                self.adjusted.add(repo.club.league_of(event) or "")
            case _ if not isinstance(event, WITHOUT_EFFECT_ON_STANDINGS):
                league = repo.club.league_of(event)
                self.afresh.update([league] if league else repo.club.leagues)

    def _rename_games(self, repo: Repository, listed: GameListed, before: GameList) -> None:
        now, stored = repo.club.games, schema.matches.c
        keys = {
            key
            for key in listed.keys | before.keys()
            if not (key in before and key in now and before[key].name == now[key].name)
        }

        def is_renamed(game: str) -> bool:
            return game_key(game) in keys and listed_name(before, game) != listed_name(now, game)

        query = select(stored.id, stored.game).filter_by(club_id=repo.club_id)
        found = repo.connection.execute(query.where(stored.game_key.in_(keys)))
        self.matches.update(id for id, game in found if is_renamed(game))
        leagues = repo.club.leagues.values()
        self.afresh.update(one.id for one in leagues if any(map(is_renamed, one.settings.games)))
