"""What is new in some matches, as the messages of their feeds."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, func, select

from events.commands import club_states, confirmations, matches, tables
from events.ledger.notes import Checkpoint
from events.store import log
from events.store.tables import events
from projections.matches.scoreboards import scoreboards
from service.application.recorded import as_recorded
from service.application.use_case import use_case
from service.auth.access import Caller

_SCOREBOARD = select(*scoreboards.c["match_id", "as_of", "status", "scoreboard"])
_LENGTH = select(func.max(events.c.number)).filter_by(stream_id=tables.matches.c.id)
_REACHED = select(
    tables.matches.c.id, _LENGTH.scalar_subquery(), func.coalesce(scoreboards.c.as_of, 0)
).outerjoin(scoreboards)


class Reached(NamedTuple):
    events: int
    scoreboard: int = 0
    confirmations: int = 0


@dataclass(slots=True)
class News:
    """Messages of one match, each by the count that it brings a reader to."""

    events: dict[int, bytes] = field(default_factory=dict)
    scoreboards: dict[int, bytes] = field(default_factory=dict)
    confirmations: dict[int, bytes] = field(default_factory=dict)

    def _kinds(self, seen: Reached) -> Iterator[tuple[dict[int, bytes], int]]:
        return zip((self.events, self.scoreboards, self.confirmations), seen, strict=True)

    def since(self, seen: Reached) -> list[bytes]:
        return [text for kind, had in self._kinds(seen) for n, text in kind.items() if n > had]

    def reaches(self, seen: Reached) -> Reached:
        return Reached(*(max([had, *kind]) for kind, had in self._kinds(seen)))


def read_news(connection: Connection, seen: Mapping[str, Reached]) -> dict[str, News]:
    """Scoreboards are read first, so that none comes before the events that it reflects."""
    news: defaultdict[str, News] = defaultdict(News)
    reached = connection.execute(_REACHED.where(tables.matches.c.id.in_(seen))).all()
    grown = {id for id, events, _ in reached if events > seen[id].events}
    if scored := [id for id, _, as_of in reached if as_of > seen[id].scoreboard]:
        for row in connection.execute(_SCOREBOARD.where(scoreboards.c.match_id.in_(scored))):
            board = {"as_of": row.as_of, "status": row.status, "scoreboard": row.scoreboard}
            news[row.match_id].scoreboards[row.as_of] = _message("event: scoreboard", board)
            if row.as_of > seen[row.match_id].events:
                grown.add(row.match_id)
    new = [(id, leaf) for id in grown for leaf in matches.recorded(connection, id, seen[id].events)]
    recorded = as_recorded(connection, [leaf for _, leaf in new])
    for (id, leaf), event in zip(new, recorded, strict=True):
        event["recorded_at"] = event["recorded_at"].isoformat()
        news[id].events[leaf.number] = _message(f"id: {leaf.number}", event)
    for id, count in confirmations.counts(connection, seen).items():
        if count > seen[id].confirmations:
            standing = confirmations.as_json(connection, id)
            news[id].confirmations[count] = _message("event: confirmations", standing)
    return dict(news)


def _message(head: str, data: object) -> bytes:
    return b"%s\ndata: %s\n\n" % (head.encode(), msgspec.json.encode(data))


@use_case(Caller.readable_match)
def beginning(caller: Caller, match_id: str, after: int, resume: int | None = None) -> Reached:
    """Where a feed begins. `resume` stands over `after`, and may be from before a restore."""
    if resume is None:
        return Reached(after)
    club_id = caller.readable_match(match_id).club_id
    with caller.reading() as connection:
        book = club_states.read(connection, club_id)
        begun = log.receipt(connection, match_id, 1).number
        taken_back_after = (
            epoch.kept
            for epoch in book.epochs
            if epoch.kept is not None and begun <= Checkpoint.parse(epoch.continues).size
            if epoch.shortened is None or match_id in epoch.shortened
        )
        safe = min(taken_back_after, default=log.head(connection, club_id))
        own = select(func.max(events.c.number)).where(events.c.stream_id == match_id)
        return Reached(min(resume, connection.scalar(own.where(events.c.position <= safe)) or 0))
