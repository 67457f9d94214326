"""Who did what in a league, when and why, and how its table stood at any moment."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, date, datetime, time
from typing import Annotated, NamedTuple, TypedDict

from marshmallow import Schema, fields

from events.club.state import ClubState
from events.commands.leagues import histories
from events.commands.players import players
from events.history.league import LeagueHistory, Moment, Rank
from events.history.timeline import Entry, EntryKind, timeline
from events.match.report import Status
from events.messages import Message, WordedJson, about, say
from events.refusals import Malformed
from events.stamps import as_datetime
from events.store.repository import Repository
from projections.queries.previews import RankChangeJson, RankJson, rank_changes
from service.application.fields import NameField, ReadBy, whole
from service.application.matches.recorded import RecorderJson
from service.application.use_case import use_case
from service.auth import tokens
from service.auth.access import Caller

__all__ = ["EntryKind"]

MOST_ENTRIES = 500
_LAST_POSITION = 2**53 - 1

When = int | datetime


def read_when(raw: object) -> When:
    """Reads a position in the club's log, or an ISO time. A day alone means its end."""
    text = str(raw).strip()
    try:
        if text.isascii() and text.isdigit():
            return min(int(text[:20]), _LAST_POSITION)
        if len(text) == len("2026-03-05"):
            return datetime.combine(date.fromisoformat(text), time.max)
        # In an address, the + of an offset that was not escaped arrives as a space.
        return datetime.fromisoformat(text[:11] + text[11:].replace(" ", "+"))
    except ValueError:
        raise Malformed("Give a position in the log, or a time such as 2026-03-05T14:30.") from None


def when_field(**options: object) -> ReadBy:
    said = "A position in the club's log, or an ISO time. With no offset, it is the club's time"
    return ReadBy(read_when, {"type": "string", "description": said}, **options)


class TimelineQuery(Schema):
    after = whole(0, _LAST_POSITION, "Only what was recorded after this position")
    before = whole(1, _LAST_POSITION, "The last entries before this position, and not the first")
    limit = whole(1, MOST_ENTRIES)
    player = NameField("A player's id")
    official = NameField("A recorder's id")
    round = whole(1)
    table = whole(1)
    changes = fields.Boolean(metadata={"description": "Leave out the plain results"})


class NamedPlayerJson(TypedDict):
    player: str
    player_id: str


class TimelineEntryJson(WordedJson):
    position: int
    at: datetime
    kind: EntryKind
    by: RecorderJson
    why: str | None
    why_is_private: Annotated[bool, about("Whether only officials can read `why`")]
    alters: Annotated[bool, about("Whether it changed a result that stood, points or seats")]
    match: str | None
    event: Annotated[int | None, about("Its number in the match")]
    round: int | None
    stages_left: Annotated[int, about("Of that round: 1 for a final, and 0 before the cut")]
    tables: list[int]
    players: list[NamedPlayerJson]
    ranks: Annotated[list[RankChangeJson], about("Whose rank or points it moved")]


class TimelineJson(TypedDict):
    entries: list[TimelineEntryJson]
    more: Annotated[int, about("How many more fit, beyond the limit")]
    withheld: Annotated[int, about("Matches that no longer count, and that you may not read")]
    players: Annotated[list[NamedPlayerJson], about("Everyone whom any entry concerns")]
    officials: Annotated[list[RecorderJson], about("Everyone who recorded any entry")]


@contextmanager
def history_of(caller: Caller, league_id: str) -> Iterator[tuple[Repository, LeagueHistory]]:
    club_id = caller.readable_league(league_id).club_id
    with caller.tablelog.database.snapshot() as connection:
        history = histories.history_of(repo := Repository(connection, club_id), league_id)
        yield repo, history if caller.has_role_in(club_id) else history.of_what_counts()


def moment_at(history: LeagueHistory, club: ClubState, when: When) -> tuple[int, Moment]:
    if isinstance(when, datetime):
        aware = when if when.tzinfo else when.replace(tzinfo=club.zone)
        since_1970 = aware - datetime(1970, 1, 1, tzinfo=UTC)
        when = history.position_at(round(since_1970.total_seconds() * 1000))
    return when, history.at(when)


@use_case(Caller.readable_league)
def read(
    caller: Caller,
    /,
    league_id: str,
    after: int = 0,
    before: int | None = None,
    limit: int = MOST_ENTRIES,
    player: str | None = None,
    official: str | None = None,
    round: int | None = None,
    table: int | None = None,
    changes: bool = False,
    ranks_of_results: bool = True,
) -> TimelineJson:
    """Lists each decision, result, change, dispute and ruling, and whose rank it moved."""
    with history_of(caller, league_id) as (repo, history):
        names = players.told_apart(repo)
        every = _readable(caller, repo, history, names)
        recorders = tokens.names_of(repo.connection, {one.stamp.recorder or "" for one in every})
    fitting = [
        one
        for one in every
        if after < one.stamp.position < (before or _LAST_POSITION)
        if official in (None, one.stamp.recorder) and round in (None, one.round)
        if (not table or table in one.tables) and not (changes and one.kind is EntryKind.RESULT)
        if not player or history.now.club.person(player) in one.people
    ]
    chosen, then = fitting[-limit:] if before else fitting[:limit], Moment(history)

    day = history.now.club.tournaments.get(league_id)
    stages_left = {round.number: round.stages_left for round in (day.finals if day else ())}

    def written(entry: Entry) -> TimelineEntryJson:
        position, moved = entry.stamp.position, list[RankChangeJson]()
        if entry.kind is not EntryKind.DISPUTE and (
            ranks_of_results or entry.kind is not EntryKind.RESULT
        ):
            moved = _moves(names, *(then.go_to(position + n).ranks for n in (-1, 0)))
        return {
            "position": position,
            "at": as_datetime(entry.stamp.time),
            "kind": entry.kind,
            **entry.what.worded(),
            "by": _recorder(entry, recorders),
            "why": entry.why,
            "why_is_private": entry.why_is_private,
            "alters": entry.alters,
            "match": entry.match,
            "event": entry.event,
            "round": entry.round,
            "stages_left": stages_left.get(entry.round or 0, 0),
            "tables": list(entry.tables),
            "players": _players(entry.people, names),
            "ranks": moved,
        }

    return {
        "entries": list(map(written, chosen)),
        "more": len(fitting) - len(chosen),
        "withheld": history.withheld,
        "players": _players({id for one in every for id in one.people}, names),
        "officials": list(
            {one.stamp.recorder: _recorder(one, recorders) for one in every}.values()
        ),
    }


def _readable(
    caller: Caller, repo: Repository, history: LeagueHistory, names: Mapping[str, str]
) -> list[Entry]:
    every = timeline(history, names, caller.is_an_official(repo.club_id))
    if caller.has_role_in(repo.club_id) or not (day := repo.club.tournaments.get(history.id)):
        return list(every)
    # A slip opens only its own table, and a match that was replaced is not public.
    is_published = caller.reads_the_matches_of(caller.readable_league(history.id))
    own = {None, *(day.matches if is_published else caller.linked_matches)}
    return [
        one if one.match in own else one._replace(why=None, match=None, event=None) for one in every
    ]


def _recorder(entry: Entry, names: Mapping[str, str]) -> RecorderJson:
    id = entry.stamp.recorder or ""
    return RecorderJson(id=id, role=entry.stamp.role or "", name=names.get(id))


def _players(ids: Iterable[str], names: Mapping[str, str]) -> list[NamedPlayerJson]:
    listed = (NamedPlayerJson(player=names[id], player_id=id) for id in ids)
    return sorted(listed, key=lambda one: one["player"].casefold())


def _moves(names: Mapping[str, str], *tables: Mapping[str, Rank]) -> list[RankChangeJson]:
    before, after = ({id: RankJson(rank=r, points=p) for id, (r, p) in t.items()} for t in tables)
    return list(rank_changes(names, before, after))


class Row(NamedTuple):
    id: str
    name: str
    then: Rank | None
    now: Rank | None
    in_the_cut: bool


class Compared(NamedTuple):
    position: int
    time: datetime | None
    rows: Sequence[Row]
    leaves_out_a_final: bool


@use_case(Caller.readable_league)
def compared(caller: Caller, league_id: str, at: When) -> Compared:
    """Sets the table of a moment beside today's. Before a final, both leave the final out."""
    with history_of(caller, league_id) as (repo, history):
        club, names = repo.club, players.told_apart(repo)
    (position, then), now = moment_at(history, club, at), history.now
    before, after = then.ranks, now.ranks if then.has_a_final else now.before_any_final()
    day = club.tournaments.get(league_id)
    cut = day.final.entries if day and day.final and day.final.seated.after == position else ()
    through = {club.person(day.entries[entry].player) for entry in cut if day}
    rows = [
        Row(id, names[id], before.get(id), after.get(id), id in through)
        for id in {**before, **after}
    ]
    rows.sort(key=lambda row: ((row.then and row.then.rank) or len(names), not row.in_the_cut))
    return Compared(
        position,
        as_datetime(then.time) if then.time else None,
        rows,
        now.has_a_final and not then.has_a_final,
    )


class Milestone(NamedTuple):
    position: int
    round: int
    """The round that had been played."""
    is_the_cut: bool


@use_case(Caller.readable_league)
def milestones(caller: Caller, league_id: str) -> list[Milestone]:
    """Lists the moments at which a tournament's rounds were seated, by the standings of then."""
    day = caller.club(caller.readable_league(league_id).club_id).tournaments.get(league_id)
    later = list(day.every_round())[1:] if day else ()
    cut = day and day.final
    return [Milestone(one.seated.after, one.number - 1, one is cut) for one in later]


@use_case(Caller.readable_league)
def unresolved(caller: Caller, league_id: str) -> list[Message]:
    """Lists the matches that wait for a referee or a result, and so keep the table provisional."""
    with history_of(caller, league_id) as (_, history):
        day = history.now.club.tournaments.get(league_id)
    found = []
    lost = (id for id in history.its_own if history.matches[id].lost_its_result)
    for id in day.matches if day else [*(outcome.match for outcome in history.now.played), *lost]:
        if not (match := history.matches.get(id)):
            continue  # It is a circuit's stage.
        where = say("The match of {players}", players=[one.label for one in match.seated])
        if day:
            round, table = day.table_of(id)
            where = say("Round {round}, table {table}", round=round.number, table=table)
        if not match.now.official:
            found.append(say("{where}: a dispute or a finding waits for a referee.", where=where))
        elif not match.now.has_a_result and match.now.status is not Status.ANNULLED:
            found.append(say("{where}: there is no result yet.", where=where))
    return found
