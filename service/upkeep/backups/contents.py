"""What a backup holds. It is written into the backup, so that a list need not unpack each one."""

from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Self

import msgspec
from sqlalchemy import Connection, and_, func, select

from events.club.events import Epoch
from events.club.state import ClubState
from events.commands import club_log, club_states, clubs, erasure, evidence, players, tables
from events.commands.tournaments.sittings import SittingState, sittings
from events.match.values import fold
from events.stamps import THE_SAME_DAY
from events.store import log
from events.store.database import OUTAGES
from events.store.tables import clubs as club_table
from events.store.tables import events
from migrations import NewerSchema
from service.auth.tokens import tokens
from service.upkeep.archives import BadArchive, reading_archive
from service.upkeep.backups.copies import DATABASE, unpacked
from service.upkeep.backups.promises import Promises
from worker.scrubbing import workspace
from worker.webhooks.tables import webhooks

CONTENTS = "contents.json"


class LatestRound(msgspec.Struct):
    tournament: str
    number: int
    tables: int
    results: int
    is_final: bool = False
    is_sealed: bool = False


class Contents(msgspec.Struct):
    mark: str
    promises: Promises = msgspec.field(default_factory=Promises)
    heads: dict[str, int] = {}
    """How long each club's log is. Like the figures below, it leaves the demo club out."""
    latest: int = 0
    """The time of the last event."""
    matches: int = 0
    round: LatestRound | None = None
    """Of a tournament that is under way, or was sealed that day."""
    named: dict[str, str] = {}
    """The folded name of each player whose name it holds."""
    epochs: dict[str, list[Epoch]] = {}
    files: dict[str, dict[str, set[str]]] = {}
    """Each club's videos and photos, with the players of their matches."""

    @classmethod
    def of(cls, connection: Connection) -> Self:
        contents = cls(mark_of(connection))
        for club in clubs.every(connection):
            book = club_states.read(connection, club.id)
            contents.promises.update(Promises.of(connection, club.id))
            nameless = erasure.nameless(connection, club.id)
            names = players.names(connection, club.id).items()
            contents.named |= {id: fold(name) for id, name in names if id not in nameless}
            contents.epochs[club.id] = book.epochs
            contents.files[club.id] = _who_is_shown(connection, book)
            if not club.demo:
                contents._count(connection, club.id, book)
        return contents

    def _count(self, connection: Connection, club_id: str, book: ClubState) -> None:
        self.heads[club_id] = head = log.head(connection, club_id)
        for last, _ in club_log.entries(connection, club_id, head - 1, 1):
            self.latest = max(self.latest, last.time)
        stored = select(func.count()).where(tables.matches.c.club_id == club_id)
        self.matches += (connection.scalar(stored) or 0) - len(book.superseded)
        self.round = _latest_round(connection, book, self.latest) or self.round


def mark_of(connection: Connection) -> str:
    """It changes with every event, and when someone is let in or shut out."""
    real = select(club_table.c.id).where(~club_table.c.demo)
    last = and_(events.c.club_id == club_table.c.id, events.c.position == club_table.c.head)
    queries = (
        select(events.c.leaf_hash).join(club_table, last).where(~club_table.c.demo),
        select(tokens.c.kind, func.count(), func.count(tokens.c.revoked))
        .where(tokens.c.club_id.in_(real))
        .group_by(tokens.c.kind),
        select(webhooks.c.id),
    )
    found = [sorted(map(tuple, connection.execute(query))) for query in queries]
    return sha256(repr(found).encode()).hexdigest()


def _latest_round(connection: Connection, book: ClubState, now: int) -> LatestRound | None:
    days = [
        one
        for one in book.tournaments.values()
        if one.rounds and one.id not in book.archived
        if not one.seal or one.seal.time > now - THE_SAME_DAY
    ]
    if not days:
        return None
    day = max(days, key=lambda one: one.rounds[-1].seated.after)
    round, name = day.rounds[-1], str(book.leagues[day.id].settings.name)
    states = [one.state for one in sittings(connection, day) if one.match_id in round.matches]
    results = len(states) - states.count(SittingState.PLAYING)
    return LatestRound(name, round.number, len(states), results, round.seated.final, bool(day.seal))


def _who_is_shown(connection: Connection, book: ClubState) -> dict[str, set[str]]:
    shown: dict[str, set[str]] = {}
    for match_id in book.evidence:
        seats = connection.execute(select(tables.entrants).filter_by(match_id=match_id))
        people = {person for seat in seats if (person := book.who_sat(*seat))}
        for file in evidence.kept_files(book, [match_id]):
            shown.setdefault(file, set()).update(people)
    return shown


def contents_of(file: Path) -> Contents | None:
    with suppress(OSError, *OUTAGES):
        status = file.stat()
        return _read(file, status.st_mtime_ns, status.st_size)
    return None


@lru_cache(maxsize=128)
def _read(file: Path, *_version: int) -> Contents | None:
    """A backup of an earlier release does not say what it holds, and is looked into."""
    with suppress(BadArchive, NewerSchema), reading_archive(file, DATABASE) as archive:
        with suppress(KeyError, msgspec.DecodeError):
            return msgspec.json.decode(archive.read(CONTENTS), type=Contents)
        with (
            workspace(file.parent) as folder,
            unpacked(archive, folder) as copy,
            copy.reading() as connection,
        ):
            return Contents.of(connection)
    return None
