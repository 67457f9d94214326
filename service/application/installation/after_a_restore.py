"""What a restore means for those who were playing."""

from datetime import datetime

from events.club.events import Epoch
from events.club.roles import Role
from events.commands.tournaments import plans, sittings
from events.commands.tournaments.sittings import SittingState
from events.formats.leaf import Leaf
from events.ledger.notes import Checkpoint
from events.stamps import THE_SAME_DAY, as_datetime, now
from events.store import log
from events.store.repository import Repository
from service.application.use_case import use_case
from service.auth import tokens
from service.auth.access import Caller


def _todays_restore(repo: Repository) -> Leaf[Epoch] | None:
    for epoch in repo.club.epochs[-1:]:
        [(leaf, _)] = repo.entries(Checkpoint.parse(epoch.continues).size, 1)
        if epoch.kept is not None and leaf.time > now() - THE_SAME_DAY:
            return leaf
    return None


@use_case(Role.SCORER)
def taken_back(caller: Caller, match_id: str) -> datetime | None:
    """Says when a restore took entries from this match, unless another has been recorded since."""
    with caller.reading(caller.own_match(match_id).club_id) as repo:
        if not (restore := _todays_restore(repo)) or not restore.event.may_have_shortened(match_id):
            return None
        last = log.receipt(repo.connection, match_id, log.length(repo.connection, match_id))
    is_untouched = last.number < restore.position
    return as_datetime(restore.time).astimezone(repo.club.zone) if is_untouched else None


@use_case(Role.REFEREE)
def tables_without_a_slip(caller: Caller, league_id: str) -> tuple[int, ...]:
    """Lists the tables of the latest round that are playing, and that no printed code opens."""
    with caller.reading() as repo:
        if not ((day := plans.get(repo.club, league_id)).rounds and _todays_restore(repo)):
            return ()
        without = set(own := day.rounds[-1].matches) - tokens.with_a_link(repo.connection, own)
        playing = (t for t in sittings.sittings(repo, day) if t.state is SittingState.PLAYING)
        return tuple(table.number for table in playing if table.match_id in without)
