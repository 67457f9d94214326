"""What a backup holds. It is written into the backup, so that a list need not unpack each one."""

from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Self

import msgspec
from sqlalchemy import Connection, and_, func, select

from events.club.events import Epoch
from events.commands.club import clubs
from events.commands.matches import evidence
from events.commands.players import erasure, players
from events.commands.tournaments.sittings import SittingState, sittings
from events.match.values import fold
from events.stamps import THE_SAME_DAY
from events.store import schema
from events.store.database import OUTAGES
from events.store.repository import Repository
from events.store.schema import clubs as club_table
from events.store.schema import events
from migrations import NewerSchema
from service.auth.tokens import tokens
from service.upkeep.archives import BadArchive, reading_archive
from service.upkeep.backups.copies import DATABASE, unpacked
from service.upkeep.backups.promises import Promises
from worker.scrubbing import workspace
from worker.webhooks.schema import webhooks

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
            repo = Repository(connection, club.id)
            contents.promises.update(Promises.of(repo))
            nameless = erasure.nameless(connection, club.id)
            names = players.names(repo).items()
            contents.named |= {id: fold(name) for id, name in names if id not in nameless}
            contents.epochs[club.id] = repo.club.epochs
            contents.files[club.id] = _who_is_shown(repo)
            if not club.demo:
                contents._count(repo)
        return contents

    def _count(self, repo: Repository) -> None:
        self.heads[repo.club_id] = head = repo.head()
        for last, _ in repo.entries(head - 1, 1):
            self.latest = max(self.latest, last.time)
        stored = select(func.count()).where(schema.matches.c.club_id == repo.club_id)
        self.matches += (repo.connection.scalar(stored) or 0) - len(repo.club.superseded)
        self.round = _latest_round(repo, self.latest) or self.round


def mark_of(connection: Connection) -> str:
    """Gives a mark that changes with every event, and when someone is let in or shut out."""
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


def _latest_round(repo: Repository, now: int) -> LatestRound | None:
    days = [
        one
        for one in repo.club.tournaments.values()
        if one.rounds and one.id not in repo.club.archived
        if not one.seal or one.seal.time > now - THE_SAME_DAY
    ]
    if not days:
        return None
    day = max(days, key=lambda one: one.rounds[-1].seated.after)
    round, name = day.rounds[-1], str(repo.club.leagues[day.id].settings.name)
    states = [one.state for one in sittings(repo, day) if one.match_id in round.matches]
    results = len(states) - states.count(SittingState.PLAYING)
    return LatestRound(
        name, round.number, len(states), results, round.stages_left == 1, bool(day.seal)
    )


def _who_is_shown(repo: Repository) -> dict[str, set[str]]:
    shown: dict[str, set[str]] = {}
    for match_id in repo.club.evidence:
        seats = repo.connection.execute(select(schema.entrants).filter_by(match_id=match_id))
        people = {person for seat in seats if (person := repo.club.who_sat(*seat))}
        for file in evidence.kept_files(repo.club, [match_id]):
            shown.setdefault(file, set()).update(people)
    return shown


def contents_of(file: Path) -> Contents | None:
    with suppress(OSError, *OUTAGES):
        status = file.stat()
        return _read(file, status.st_mtime_ns, status.st_size)
    return None


@lru_cache(maxsize=128)
def _read(file: Path, *_version: int) -> Contents | None:
    # A backup of an earlier release does not say what it holds, and is looked into.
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
