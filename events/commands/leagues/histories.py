"""Reads a league's whole history from the log."""

from collections.abc import Iterator

from msgspec.structs import replace
from sqlalchemy import ColumnElement, or_, select

from events.club.events import ClubEvent, LeagueSet
from events.club.game_list import GameListed
from events.club.state import League
from events.fair_play.field import Field
from events.formats.leaf import Leaf, LeafReader
from events.games import game_key
from events.history.league import LeagueHistory
from events.history.matches import MatchHistory
from events.store import matches, schema
from events.store.log import Stream
from events.store.repository import Repository

_EVENTS_TO_A_UNIT = 10


def history_of(repo: Repository, league_id: str) -> LeagueHistory:
    """Takes a repository that reads one snapshot. Only the matches that changed are replayed."""
    own = repo.club_events(0, repo.club.events)
    query = select(matches.ID).where(or_(*_ever_near(repo, league_id, own)))
    ids = repo.connection.scalars(query.order_by(schema.matches.c.position)).all()
    read = repo.shared(ids, _boiled_down, events_to_a_unit=_EVENTS_TO_A_UNIT)
    return LeagueHistory(league_id, own, [read[id] for id in ids])


def _boiled_down(stream: Stream) -> MatchHistory:
    reader = LeafReader.of(stream.leaves[0], stream.texts)
    return MatchHistory.stored(stream.id, reader, reader.read(stream.leaves))


def _ever_near(
    repo: Repository, league_id: str, own: list[Leaf[ClubEvent]]
) -> Iterator[ColumnElement[bool]]:
    """Narrows the search to the matches that may have counted, under any of its settings."""
    club = repo.club
    if day := club.tournaments.get(league_id):
        yield matches.one_of(day.matches_ever)
        return
    chosen = club.leagues[league_id].chosen
    in_their_place = (id for one in chosen for id in club.lineage(club.standing(one), 0)[0])
    yield matches.one_of({*chosen, *in_their_place, *club.fixed.get(league_id, ())})
    if league_id not in club.circuits:
        (running := club.draft()).fixed.pop(league_id, None)
        every = (
            e for leaf in own if isinstance(e := leaf.event, LeagueSet) and e.league == league_id
        )
        for one in {(e.starts, e.ends, e.games, e.all_imports): e for e in every}.values():
            wider = replace(one, games=_ever_called(own, one.games))
            yield matches.near_a_league(running, repo.club_id, League(wider))
        yield matches.ID.in_(matches.with_a_mended_start(repo.club_id))


def _ever_called(own: list[Leaf[ClubEvent]], games: tuple[str, ...]) -> tuple[str, ...]:
    """Gives every name by which these games have gone, because a merge of two can be undone."""
    keys = set(map(game_key, games))
    listed = (leaf.event.keys for leaf in own if isinstance(leaf.event, GameListed))
    return tuple(keys.union(*(names for names in listed if names & keys)))


def field_of(repo: Repository, league_id: str) -> Field:
    """Gives a league's matches for the fair-play check."""
    history = history_of(repo, league_id)
    given = repo.confirmations(*history.its_own)

    def standing(match: MatchHistory) -> set[int]:
        decided = match.decided_by
        return {one.player for one in given[match.id] if decided and one.events >= decided.number}

    return Field.of_a_league(history, {id: standing(history.matches[id]) for id in list(given)})
