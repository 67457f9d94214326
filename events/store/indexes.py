"""The rows of `matches`, `entrants` and `leagues`, all of which the log implies."""

import re
from collections.abc import Sequence

import msgspec
from sqlalchemy import Connection, delete, insert, select, update

from events.club.events import ClubEvent, LeagueSet, Published
from events.formats import first_format
from events.formats.holders import amendments_in, holders, taken_out
from events.games import game_key
from events.messages import Json
from events.stamps import as_datetime
from events.store import log, schema
from events.store.driver import insert_all
from events.store.log import PendingEvents

_STRETCH = 500
_ABOUT_EVENT_1 = re.compile(b'"(?:replace":1,|amends":{)').search


def rows_of(first_leaf: bytes, events: Sequence[bytes]) -> tuple[Json, list[Json]]:
    """Gives a match's row of `matches`, and its rows of `entrants`."""
    leaf = msgspec.json.decode(first_leaf)
    id, start = leaf["match"], leaf["event"]
    match = {"id": id, "club_id": leaf["club"], "position": leaf["position"], "published": False}
    match |= {"start_id": start.get("id"), "rules_version": leaf["rules"], "recorded": leaf["time"]}
    amendments = amendments_in(events)
    game = next((one["game"] for one in reversed(amendments) if "game" in one), start["game"])
    match |= {"game": game, "game_key": game_key(game)}
    match |= {"bots": start.get("bots", False), "rematch_of": leaf.get("rematch_of")}
    match["night_table"] = leaf.get("night_table")
    played = start.get("played") or as_datetime(leaf["time"]).isoformat()
    match["day"] = None if mends_the_start(events) else played[:10]
    if leaf["format"] == 1 and "id" in start:
        match |= first_format.facts_in(start["id"])
    links, empty = {one.seat: one.link for one in holders(leaf, amendments)}, taken_out(amendments)
    seats = ({"player_index": n, "player_id": link} for n, link in links.items() if n not in empty)
    return match, [seat | {"match_id": id} for seat in seats]


def add_matches(connection: Connection, begun: Sequence[PendingEvents]) -> None:
    for at in range(0, len(begun), _STRETCH):
        rows = [rows_of(one.first, one.events) for one in begun[at : at + _STRETCH]]
        insert_all(connection, schema.matches, (match for match, _ in rows))
        insert_all(connection, schema.entrants, (seat for _, seats in rows for seat in seats))


def mends_the_start(leaves: Sequence[bytes]) -> bool:
    """Looks at the bytes of leaves, or of their events. Quotes inside a text are escaped."""
    return any(b'"type":"ruling"' in leaf for leaf in filter(_ABOUT_EVENT_1, leaves))


def follow_the_start(connection: Connection, match_id: str) -> None:
    """Indexes a match afresh, once a ruling has replaced or amended its start."""
    match, seats = rows_of((leaves := log.leaves(connection, match_id))[0], leaves)
    mended = {column: match[column] for column in ("day", "game", "game_key")}
    connection.execute(update(schema.matches).filter_by(id=match_id).values(mended))
    connection.execute(delete(schema.entrants).filter_by(match_id=match_id))
    insert_all(connection, schema.entrants, seats)


def follow(connection: Connection, club_id: str, event: ClubEvent) -> None:
    """Indexes one of the club's own events in its transaction, so that access never lags."""
    if isinstance(event, LeagueSet):
        if not connection.scalar(select(schema.leagues.c.id).filter_by(id=event.league)):
            row = {"id": event.league, "club_id": club_id, "published": False}
            connection.execute(insert(schema.leagues), row)
    elif isinstance(event, Published):
        table = schema.leagues if event.league else schema.matches
        own = update(table).filter_by(id=event.league or event.match)
        connection.execute(own.values(published=event.published))
