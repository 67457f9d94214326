"""Who did what in a league, when and why."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Annotated, TypedDict

from marshmallow import Schema, fields

from events.commands.players import players
from events.history.league import LeagueHistory, Moment, Rank
from events.history.timeline import Entry, EntryKind, timeline
from events.match.report import Status
from events.messages import Message, WordedJson, about, say
from events.stamps import as_datetime
from events.store.repository import Repository
from projections.queries.previews import RankChangeJson, RankJson, rank_changes
from service.application.fields import LAST_POSITION, NameField, whole
from service.application.leagues.past import history_of
from service.application.matches.recorded import RecorderJson
from service.application.use_case import use_case
from service.auth import tokens
from service.auth.access import Caller

__all__ = ["EntryKind"]

MOST_ENTRIES = 500


class TimelineQuery(Schema):
    after = whole(0, LAST_POSITION, "Only what was recorded after this position")
    before = whole(1, LAST_POSITION, "The last entries before this position, and not the first")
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
        if after < one.stamp.position < (before or LAST_POSITION)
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
