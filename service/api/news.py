"""What is new in some matches, as the messages of their feeds."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, func, select

from events.store import matches, tables
from projections.scoreboards import scoreboards
from service.api.match_events import RecordedEventSchema, as_recorded
from service.api.report_schemas import ScoreboardSchema

_EVENT, _SCOREBOARD = RecordedEventSchema(), ScoreboardSchema()
_LENGTH = select(func.max(tables.events.c.number)).filter_by(stream_id=tables.matches.c.id)
_REACHED = select(
    tables.matches.c.id, _LENGTH.scalar_subquery(), func.coalesce(scoreboards.c.as_of, 0)
).outerjoin(scoreboards)


class Reached(NamedTuple):
    events: int
    scoreboard: int = 0


@dataclass(slots=True)
class News:
    """Messages of one match, each by the number of the event that it brings or reflects."""

    events: dict[int, bytes] = field(default_factory=dict)
    scoreboards: dict[int, bytes] = field(default_factory=dict)

    def since(self, seen: Reached) -> list[bytes]:
        events = [text for number, text in self.events.items() if number > seen.events]
        return events + [text for n, text in self.scoreboards.items() if n > seen.scoreboard]

    def reaches(self, seen: Reached) -> Reached:
        return Reached(max([seen.events, *self.events]), max([seen.scoreboard, *self.scoreboards]))


def read_news(connection: Connection, seen: Mapping[str, Reached]) -> dict[str, News]:
    """Scoreboards are read first, so that none comes before the events that it reflects."""
    news: defaultdict[str, News] = defaultdict(News)
    reached = connection.execute(_REACHED.where(tables.matches.c.id.in_(seen))).all()
    grown = {id for id, events, _ in reached if events > seen[id].events}
    if scored := [id for id, _, as_of in reached if as_of > seen[id].scoreboard]:
        query = select(scoreboards).where(scoreboards.c.match_id.in_(scored))
        for row in connection.execute(query):
            message = _message("event: scoreboard", _SCOREBOARD.dump(row._asdict()))
            news[row.match_id].scoreboards[row.as_of] = message
            if row.as_of > seen[row.match_id].events:
                grown.add(row.match_id)
    new = [(id, leaf) for id in grown for leaf in matches.recorded(connection, id, seen[id].events)]
    recorded = as_recorded(connection, [leaf for _, leaf in new])
    for (id, leaf), event in zip(new, recorded, strict=True):
        news[id].events[leaf.number] = _message(f"id: {leaf.number}", _EVENT.dump(event))
    return dict(news)


def _message(head: str, data: object) -> bytes:
    return b"%s\ndata: %s\n\n" % (head.encode(), msgspec.json.encode(data))
