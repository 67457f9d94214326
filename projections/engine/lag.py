"""How far the workers are behind, over all clubs."""

from dataclasses import dataclass

import msgspec
from sqlalchemy import Connection, func, select

from events.commands.ledger.trees import UNSIGNED
from events.stamps import now
from events.store.schema import clubs, events
from projections.engine.bookmarks import BOOKMARK, STALE_BOOKMARK
from projections.engine.failures import failures


@dataclass(frozen=True, slots=True)
class Lag:
    events: int
    seconds: float
    """The age of the oldest event that is still to be projected."""
    to_rebuild: int
    unsigned: int
    failures: int


def lag(connection: Connection) -> Lag:
    reached = func.coalesce(BOOKMARK.of_each_club(), 0)
    each = (
        clubs.c.head - reached,
        func.coalesce(STALE_BOOKMARK.of_each_club(), reached),
        UNSIGNED,
    )
    sums = select(*(func.sum(one) for one in each)).select_from(clubs)
    behind, stale, unsigned = (int(total or 0) for total in connection.execute(sums).one())
    waiting = select(events.c.leaf).join_from(clubs, events).where(events.c.position == reached + 1)
    times = [msgspec.json.decode(leaf)["time"] for leaf in connection.scalars(waiting)]
    seconds = max(now() - min(times), 0) / 1000 if times else 0
    failed = connection.execute(select(func.count()).select_from(failures)).scalar_one()
    return Lag(behind, seconds, stale, unsigned, failed)
