"""What a restore means for those who were playing."""

from datetime import datetime

from sqlalchemy import Connection

from events.club.events import Epoch
from events.club.roles import Role
from events.commands import club_log, club_states
from events.commands.tournaments import plans, sittings
from events.commands.tournaments.sittings import SittingState
from events.formats.leaf import Leaf
from events.ledger.notes import Checkpoint
from events.stamps import THE_SAME_DAY, as_datetime, now
from events.store import log
from service.application.use_case import use_case
from service.auth import tokens
from service.auth.access import Caller


def _todays_restore(connection: Connection, club_id: str) -> Leaf[Epoch] | None:
    for epoch in club_states.read(connection, club_id).epochs[-1:]:
        [(leaf, _)] = club_log.entries(
            connection, club_id, Checkpoint.parse(epoch.continues).size, 1
        )
        if epoch.kept is not None and leaf.time > now() - THE_SAME_DAY:
            return leaf
    return None


@use_case(Role.SCORER)
def taken_back(caller: Caller, match_id: str) -> datetime | None:
    """When a restore took entries from this match, unless another has been recorded since."""
    with caller.reading() as connection:
        if not (restore := _todays_restore(connection, caller.own_match(match_id).club_id)):
            return None
        last = log.receipt(connection, match_id, log.length(connection, match_id))
        zone = club_states.read(connection, caller.club_id).zone
    is_shorter = restore.event.shortened is None or match_id in restore.event.shortened
    return (
        as_datetime(restore.time).astimezone(zone)
        if is_shorter and last.number < restore.position
        else None
    )


@use_case(Role.REFEREE)
def tables_without_a_slip(caller: Caller, league_id: str) -> tuple[int, ...]:
    """Those of the latest round that are playing, and that no printed code opens."""
    with caller.reading() as connection:
        day = plans.get(club_states.read(connection, caller.club_id), league_id)
        if not (day.rounds and _todays_restore(connection, caller.club_id)):
            return ()
        without = set(day.rounds[-1].matches) - tokens.with_a_link(
            connection, day.rounds[-1].matches
        )
        return tuple(
            table.number
            for table in sittings.sittings(connection, day)
            if table.match_id in without and table.state is SittingState.PLAYING
        )
