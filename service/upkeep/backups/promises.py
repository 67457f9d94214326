"""The decisions about privacy that a club has made, and that no restore may undo."""

from collections.abc import Collection
from typing import Self

import msgspec
from sqlalchemy import Connection, delete, select

from events.club.events import Published, Unmerged
from events.club.state import ClubState
from events.commands import club_states, erasure, evidence, leagues, matches, players, publishing
from events.commands.club_writer import ClubTransaction
from events.store import log
from events.store.tables import texts
from service.auth.tokens import revoke, tokens
from service.upkeep.backups.losses import Replaced
from service.upkeep.erasing import erase_from_the_database


class Promises(msgspec.Struct):
    erased: set[str] = set()
    """Every record of each erased player."""
    revoked: set[str] = set()
    published: dict[str, bool] = {}
    """The latest decision on each league or match."""
    deleted: dict[str, dict[str, bool]] = {}
    """For each match, whether each of its videos and photos is deleted."""

    @classmethod
    def of(cls, connection: Connection, club_id: str) -> Self:
        book = club_states.read(connection, club_id)
        decided = (leaf.event for leaf in club_states.recorded(connection, club_id))
        revoked = select(tokens.c.id).where(tokens.c.club_id == club_id, tokens.c.revoked > 0)
        return cls(
            erased_in(connection, book, club_id),
            set(connection.scalars(revoked)),
            {e.league or e.match or "": e.published for e in decided if isinstance(e, Published)},
            {
                id: {file: one.deleted for file, one in evidence.exhibits_of(book, id).items()}
                for id in book.evidence
            },
        )

    def update(self, later: "Promises") -> None:
        self.erased |= later.erased
        self.revoked |= later.revoked
        self.published |= later.published
        for id, files in later.deleted.items():
            self.deleted[id] = self.deleted.get(id, {}) | files

    def keep(self, desk: ClubTransaction, replaced: Replaced | None) -> None:
        """Makes each decision again, in a copy that is from before it."""
        live = select(tokens.c.id).filter_by(club_id=desk.club_id, revoked=None)
        for token_id in self.revoked.intersection(desk.connection.scalars(live)):
            revoke(desk.connection, desk.club_id, token_id)
        _unpublish(desk, {id for id, published in self.published.items() if not published})
        for match_id, files in self.deleted.items():
            for file in sorted(evidence.kept_files(desk.book, [match_id])):
                if files.get(file):
                    evidence.delete(desk, [match_id], file)
        erase_again(desk, self.erased, replaced)


def erased_in(connection: Connection, book: ClubState, club_id: str) -> set[str]:
    nameless = erasure.nameless(connection, club_id)
    return {id for id in nameless if {id, book.person(id)} & book.erased}


def _unpublish(desk: ClubTransaction, private: set[str]) -> None:
    connection = desk.connection
    for id in sorted(private & leagues.published_by(connection, desk.club_id)):
        publishing.publish_league(desk, id, False)
    # `publish_match` would refuse one that a published league still shows.
    for match in matches.records(connection, private).values():
        if match.published and match.club_id == desk.club_id:
            matches.publish(connection, match.id, False)
            desk.record(Published(match=match.id, published=False))


def erase_again(desk: ClubTransaction, erased: set[str], replaced: Replaced | None) -> None:
    """The texts that the organiser chose to keep are those that the replaced data still has."""
    connection, book, club_id = desk.connection, desk.book, desk.club_id
    done = erased_in(connection, book, club_id)
    if not (due := erased.intersection(players.names(connection, club_id)) - done):
        return
    for player, into in list(book.merged.items()):
        # They were told apart before one was erased, and the other must keep their name.
        if {player, into} & due and not {player, into} <= erased:
            desk.record(Unmerged(player=player))
    remaining = _hashes(replaced.connection, club_id) if replaced else set()
    for person in sorted(set(map(book.person, due))):
        naming = erasure.traces_of(connection, book, club_id, person).naming
        erase_from_the_database(desk, person, {row.text for row in naming if row.hash in remaining})
    if replaced:
        _drop_texts(
            connection, club_id, remaining | log.texts_after(connection, club_id, replaced.kept)
        )


def _hashes(connection: Connection, club_id: str) -> set[str]:
    return {row.hash for row in erasure.texts_of_the_club(connection, club_id)}


def _drop_texts(connection: Connection, club_id: str, but: Collection[str]) -> None:
    """The erasure may have found these by a nickname that the copy does not know yet."""
    for row in erasure.texts_of_the_club(connection, club_id):
        if row.hash not in but:
            connection.execute(delete(texts).filter_by(stream_id=row.stream_id, hash=row.hash))
