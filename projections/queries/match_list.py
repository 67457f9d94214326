"""A club's matches, newest first, as far as the projections know them."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from heapq import merge
from itertools import islice
from typing import Annotated, Any, NotRequired, TypedDict

from sqlalchemy import ColumnElement, and_, func, or_, select

from events.club.game_list import listed_name
from events.club.nights import night_of
from events.club.reports import when_played
from events.club.state import ClubState
from events.commands.players import players
from events.commands.players.identities import matches_of
from events.games import GAMES, game_called, game_key
from events.match.report import Report, Status
from events.match.values import fold, letters_of
from events.messages import about
from events.stamps import as_datetime
from events.store.matches import not_withdrawn, one_of, since_about
from events.store.repository import Repository
from events.store.schema import matches
from projections.leagues.standings import league_matches
from projections.matches.placings import placings
from projections.matches.scoreboards import scoreboards


class MatchPlayerJson(TypedDict):
    index: int
    label: str
    name: Annotated[str, about("Today's, with a number for a namesake")]
    id: Annotated[str | None, about("null for an anonymous player")]
    place: int | None
    side: Annotated[int | None, about("From 1. null where each plays for themselves")]


class MatchJson(TypedDict):
    id: str
    club: str
    position: Annotated[int, about("Where it begins in the club's log")]
    game: str
    played: str | None
    day: Annotated[date, about("When it was played, by the club's clock")]
    night: Annotated[date, about("The day on which its club night began")]
    recorded: datetime
    superseded_by: Annotated[str | None, about("After an edit")]
    table: Annotated[int | None, about("At a club night")]
    published: bool
    rules_version: int
    events: NotRequired[Annotated[int, about("How many are stored. Not in lists")]]
    as_of: Annotated[int, about("How many events the fields below reflect")]
    status: str | None
    lost: Annotated[bool, about("Whether nobody won")]
    draw: Annotated[bool, about("Whether all share first place, in a game where that is no win")]
    needs_referee: bool | None
    needs_approval: Annotated[bool, about("A member's match that no opponent could confirm")]
    players: list[MatchPlayerJson]


@dataclass(frozen=True, slots=True)
class MatchFilter:
    game: str | None = None
    status: str | None = None
    player: str | None = None
    league: str | None = None
    needs_referee: bool | None = None
    published: bool | None = None
    bots: bool | None = None
    since: date | None = None
    until: date | None = None
    before: int | None = None
    """A position in the club's log, for paging."""
    text: str | None = None
    """Each of its words is part of the game's name, or of a player's."""
    as_played: bool = False
    """The latest played first, and not the latest recorded. `skip` pages through those."""
    skip: int = 0
    ids: Collection[str] | None = None
    by_aliases: bool = True
    """Whether `text` finds a player by an alias too. Those are not published."""
    entered_since: int | None = None
    """Only those that were recorded since this time, and not by an import."""


_DAY = 24 * 60 * 60 * 1000
_EPOCH, _LAST_DAY = date(1970, 1, 1).toordinal(), date.max.toordinal()
_MOST_WORDS, _MOST_NAMED, _MOST_IMPORTS = 8, 5_000, 100
_MARGIN = 2
"""No two clocks are further apart than this many days."""

_MATCHES = select(
    matches.c.id,
    matches.c.position,
    matches.c.game,
    matches.c.night_table,
    matches.c.rules_version,
    matches.c.recorded,
    matches.c.published,
    func.coalesce(scoreboards.c.as_of, 0).label("as_of"),
    scoreboards.c.status,
    scoreboards.c.lost,
    scoreboards.c.needs_referee,
    scoreboards.c.played,
).outerjoin(scoreboards)


def page(repo: Repository, wanted: MatchFilter, limit: int) -> list[MatchJson]:
    club = repo.club
    query = _MATCHES.where(not_withdrawn(club), *_conditions(repo, wanted))
    if wanted.player:
        player = players.meant(repo, wanted.player)
        query = query.where(matches.c.id.in_(matches_of(club, player.id)))
    # Given the club's index, SQLite would walk all of it, and not begin with the few that wait.
    own = (
        matches.c.club_id.concat("") if wanted.needs_referee else matches.c.club_id
    ) == repo.club_id
    if not wanted.as_played:
        latest = query.where(own).order_by(matches.c.position.desc()).limit(limit)
        return _with_players(repo, repo.connection.execute(latest))
    played, day, last = scoreboards.c.played, matches.c.day, wanted.skip + limit
    by_day = query.with_only_columns(day).where(own, day.is_not(None)).order_by(day.desc())
    if earliest := repo.connection.scalar(by_day.offset(last - 1).limit(1)):
        own = since_about(repo.club_id, date.fromisoformat(earliest))
    # A match that gives no day is dated by when it was recorded, which is another column.
    dated, undated = (
        repo.connection.execute(
            query.where(own, kind).order_by(by.desc(), matches.c.position.desc()).limit(last)
        ).all()
        for kind, by in ((played.is_not(None), played), (played.is_(None), matches.c.position))
    )
    rows = merge(
        dated, undated, key=lambda r: when_played(club, r.played, r.recorded), reverse=True
    )
    return _with_players(repo, islice(rows, wanted.skip, last))


def one(repo: Repository, match_id: str) -> MatchJson:
    [match] = _with_players(repo, repo.connection.execute(_MATCHES.where(matches.c.id == match_id)))
    return match


def day_of(repo: Repository, match_id: str, report: Report) -> date:
    """Dates a match from its report, with no wait for the projection."""
    recorded = repo.connection.execute(
        select(matches.c.recorded).filter_by(id=match_id)
    ).scalar_one()
    return when_played(repo.club, report.match.replay.start.played, recorded).date()


def _conditions(repo: Repository, wanted: MatchFilter) -> Iterator[ColumnElement[bool]]:
    for column, value in (
        (matches.c.published, wanted.published),
        (matches.c.bots, wanted.bots),
        (scoreboards.c.status, wanted.status),
        (scoreboards.c.needs_referee, wanted.needs_referee),
    ):
        if value is not None:
            yield column == value
    if wanted.ids is not None:
        yield one_of(wanted.ids)
    yield from _searched(repo, wanted)
    if wanted.entered_since:
        yield matches.c.recorded >= wanted.entered_since
        for one in [one for one in repo.club.imports.values() if one.matches][-_MOST_IMPORTS:]:
            yield ~matches.c.position.between(one.first, one.last)
    if wanted.needs_referee or wanted.as_played:
        yield ~one_of(repo.club.superseded)
    if wanted.league:
        counted = select(league_matches.c.match_id).filter_by(league_id=wanted.league)
        yield matches.c.id.in_(counted)
    if wanted.before:
        yield matches.c.position < wanted.before
    if wanted.since or wanted.until:
        yield _between(repo, wanted.since or date.min, wanted.until or date.max)


def _searched(repo: Repository, wanted: MatchFilter) -> Iterator[ColumnElement[bool]]:
    if wanted.game:
        listed = repo.club.games.get(key := game_key(wanted.game))
        yield matches.c.game_key.in_(listed.keys if listed else [key])
    for word in (wanted.text or "").split()[:_MOST_WORDS]:
        found = players.page(repo, word, 0, _MOST_NAMED)
        named = [one.id for one in found if wanted.by_aliases or fold(word) in fold(one.name)]
        yield _of_a_game_with(repo.club, word) | matches.c.id.in_(matches_of(repo.club, *named))


def _of_a_game_with(club: ClubState, word: str) -> ColumnElement[bool]:
    part = letters_of(word) or word
    games = {key for own, listed in club.games.items() if part in own for key in listed.keys}
    games |= {game.name for game in GAMES if part in letters_of(f"{game.name} {game.korean}")}
    return matches.c.game_key.in_(games) | matches.c.game_key.contains(part, autoescape=True)


def _between(repo: Repository, since: date, until: date) -> ColumnElement[bool]:
    """Filters by the club's clock. The database knows only the written or the UTC day."""
    day = func.substr(scoreboards.c.played, 1, 10)

    def roughly(margin: int) -> ColumnElement[bool]:
        first, last = since.toordinal() + margin, until.toordinal() - margin
        low, high = (date.fromordinal(min(max(n, 1), _LAST_DAY)).isoformat() for n in (first, last))
        recorded = matches.c.recorded.between((first - _EPOCH) * _DAY, (last + 1 - _EPOCH) * _DAY)
        return or_(and_(day.is_not(None), day.between(low, high)), and_(day.is_(None), recorded))

    near = _MATCHES.where(matches.c.club_id == repo.club_id, roughly(-_MARGIN), ~roughly(_MARGIN))
    rows = repo.connection.execute(near)
    inside = [
        r.id for r in rows if since <= when_played(repo.club, r.played, r.recorded).date() <= until
    ]
    return roughly(_MARGIN) | matches.c.id.in_(inside)


def _with_players(repo: Repository, rows: Iterable[Any]) -> list[MatchJson]:
    club, found = repo.club, dict[str, MatchJson]()
    for row in rows:
        moment = when_played(club, row.played, row.recorded)
        found[row.id] = {
            "id": row.id,
            "club": repo.club_id,
            "position": row.position,
            "game": listed_name(club.games, row.game),
            "played": row.played,
            "day": moment.date(),
            "night": night_of(moment),
            "recorded": as_datetime(row.recorded),
            "superseded_by": club.superseded.get(row.id),
            "table": row.night_table,
            "published": row.published,
            "rules_version": row.rules_version,
            "as_of": row.as_of,
            "status": row.status,
            "lost": bool(row.lost),
            "draw": False,
            "needs_referee": row.needs_referee and row.id not in club.superseded,
            "needs_approval": row.id in club.unapproved,
            "players": [],
        }
    names = players.told_apart(repo) if found else {}
    seats = select(placings).where(placings.c.match_id.in_(found)).order_by(placings.c.player_index)
    for seat in repo.connection.execute(seats):
        id = club.who_sat(seat.match_id, index := seat.player_index, seat.player_id)
        name = names.get(id or "", label := seat.label)
        player = MatchPlayerJson(
            index=index, label=label, name=name, id=id, place=seat.place, side=seat.side
        )
        found[seat.match_id]["players"].append(player)
    for match in (one for one in found.values() if one["status"] == Status.FINISHED):
        places = {one["side"] or -one["index"]: one["place"] for one in match["players"]}
        match["draw"] = game_called(match["game"]).is_drawn(places.values())
    return list(found.values())
