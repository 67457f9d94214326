"""The decisions about privacy that a club has made, and that no restore may undo."""

from collections.abc import Collection
from typing import Self

import msgspec
from sqlalchemy import Connection, delete, select

from events.club.events import Published, Unmerged
from events.commands.club import publishing
from events.commands.leagues import leagues
from events.commands.matches import evidence
from events.commands.players import erasure, players
from events.store import log, matches
from events.store.matches import MatchRecord
from events.store.repository import Repository
from events.store.schema import texts
from events.store.transaction import ClubTransaction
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
    def of(cls, repo: Repository) -> Self:
        club = repo.club
        revoked = select(tokens.c.id).where(tokens.c.club_id == repo.club_id, tokens.c.revoked > 0)
        return cls(
            erased_in(repo),
            set(repo.connection.scalars(revoked)),
            dict(club.published),
            {
                id: {file: one.deleted for file, one in evidence.exhibits_of(club, id).items()}
                for id in club.evidence
            },
        )

    def update(self, later: "Promises") -> None:
        self.erased |= later.erased
        self.revoked |= later.revoked
        self.published |= later.published
        for id, files in later.deleted.items():
            self.deleted[id] = self.deleted.get(id, {}) | files

    def keep(self, transaction: ClubTransaction, replaced: Replaced | None) -> None:
        """Makes each decision again, in a copy that is from before it."""
        live = select(tokens.c.id).filter_by(club_id=transaction.club_id, revoked=None)
        for token_id in self.revoked.intersection(transaction.connection.scalars(live)):
            revoke(transaction.connection, transaction.club_id, token_id)
        _unpublish(transaction, {id for id, published in self.published.items() if not published})
        for match_id, files in self.deleted.items():
            for file in sorted(evidence.kept_files(transaction.club, [match_id])):
                if files.get(file):
                    evidence.delete(transaction, [match_id], file)
        erase_again(transaction, self.erased, replaced)


def erased_in(repo: Repository) -> set[str]:
    nameless = erasure.nameless(repo.connection, repo.club_id)
    return {id for id in nameless if {id, repo.club.person(id)} & repo.club.erased}


def _unpublish(transaction: ClubTransaction, private: set[str]) -> None:
    connection, club_id = transaction.connection, transaction.club_id
    for id in sorted(private & leagues.published_by(connection, club_id)):
        publishing.publish_league(transaction, id, False)
    # `publish_match` would refuse one that a published league still shows.
    for id in sorted(private):
        if matches.find(connection, id) == MatchRecord(id, club_id, published=True):
            transaction.record(Published(match=id, published=False))


def erase_again(transaction: ClubTransaction, erased: set[str], replaced: Replaced | None) -> None:
    # The texts that the organiser chose to keep are those that the replaced data still has.
    connection, club, club_id = transaction.connection, transaction.club, transaction.club_id
    done = erased_in(transaction)
    if not (due := erased.intersection(players.names(transaction)) - done):
        return
    for player, into in list(club.merged.items()):
        # They were told apart before one was erased, and the other must keep their name.
        if {player, into} & due and not {player, into} <= erased:
            transaction.record(Unmerged(player=player))
    remaining = _hashes(replaced.connection, club_id) if replaced else set()
    for person in sorted(set(map(club.person, due))):
        naming = erasure.traces_of(transaction, person).naming
        erase_from_the_database(
            transaction, person, {row.text for row in naming if row.hash in remaining}
        )
    if replaced:
        _drop_texts(
            connection, club_id, remaining | log.texts_after(connection, club_id, replaced.kept)
        )


def _hashes(connection: Connection, club_id: str) -> set[str]:
    return {row.hash for row in erasure.texts_of_the_club(connection, club_id)}


def _drop_texts(connection: Connection, club_id: str, but: Collection[str]) -> None:
    # The erasure may have found these by a nickname that the copy does not know yet.
    for row in erasure.texts_of_the_club(connection, club_id):
        if row.hash not in but:
            connection.execute(delete(texts).filter_by(stream_id=row.stream_id, hash=row.hash))
