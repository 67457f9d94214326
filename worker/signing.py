"""Extends each club's tree and signs its checkpoints."""

import logging

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from sqlalchemy import Connection, insert, select

from events.club.events import NEW_KEY, Epoch
from events.commands.ledger import trees
from events.ledger.merkle import Frontier
from events.ledger.notes import Checkpoint, Signer
from events.messages import say
from events.refusals import Conflict
from events.stamps import new_id
from events.store import log
from events.store.database import Database, passing_over
from events.store.repository import Repository
from events.store.schema import checkpoints, clubs, events
from events.store.transaction import ClubTransaction
from worker.keys import Keys

logger = logging.getLogger(__name__)

_STRETCH = 10_000


class CheckpointSigner:
    def __init__(self, database: Database, keys: Keys) -> None:
        self._database = database
        self.keys = keys
        self.makes_the_first_key = True
        """False in a separate worker, whose folder may by mistake not be the servers'."""
        self._complained: set[str] = set()

    def sweep(self) -> None:
        behind = select(clubs.c.id).where(trees.UNSIGNED > 0)
        with self._database.reading() as connection:
            club_ids = connection.scalars(behind).all()
        for club_id in club_ids:
            with passing_over(club_id):
                self.try_to_sign(club_id)

    def try_to_sign(self, club_id: str) -> None:
        try:
            self.sign(club_id, patient=False)
        except Conflict as refusal:
            if club_id not in self._complained:
                logger.error("Club %s gets no checkpoint. %s", club_id, refusal)
            self._complained.add(club_id)

    def sign(self, club_id: str, patient: bool = True) -> None:
        """Signs the log as far as it reaches. Raises Conflict rather than contradict itself."""
        while True:
            with self._database.writing(club_id, patient) as connection:
                log.lock(connection, club_id)
                size = trees.extend(connection, club_id, _STRETCH)
                if size < log.head(connection, club_id):
                    continue
                signer = self.signer(Repository(connection, club_id))
                last = trees.latest(connection, club_id)
                if size and not (last and last.checkpoint.size == size):
                    self._store_checkpoint(connection, club_id, signer, size)
                return

    def _store_checkpoint(
        self, connection: Connection, club_id: str, signer: Signer, size: int
    ) -> None:
        root = trees.tree(connection, club_id).root(size)
        note = signer.sign(Checkpoint(signer.name, size, root).text)
        # First, so that no checkpoint is ever served that the key does not remember.
        self.keys.note_signed(club_id, note)
        row = {"club_id": club_id, "size": size, "note": note}
        connection.execute(insert(checkpoints), row | {"public_key": signer.verifier.public_key})

    def provide_key(self, club_id: str) -> None:
        # A separate worker knows the servers' folder by a key that is in it.
        with passing_over(club_id), self._database.writing(club_id, patient=False) as connection:
            log.lock(connection, club_id)
            if not trees.latest(connection, club_id):
                self.keys.create(club_id)

    def begin_with_a_new_key(self, transaction: ClubTransaction) -> None:
        """Replaces a lost key. The epoch and its first checkpoint are stored together."""
        connection, club_id = transaction.connection, transaction.club_id
        try:
            self.key(connection, club_id)
        except Conflict:
            self.begin_epoch(transaction, NEW_KEY)
        else:
            raise Conflict("The club's key is not lost, so it needs no new one.")
        size = trees.extend_to_the_head(connection, club_id)
        self.keys.set_aside(club_id)
        signer = Signer(trees.origin_of(club_id, transaction.club), self.keys.create(club_id))
        self._store_checkpoint(connection, club_id, signer, size)

    def key(self, connection: Connection, club_id: str) -> Ed25519PrivateKey | None:
        """Loads the club's key. Only a club that has never signed has none."""
        last, key = trees.latest(connection, club_id), self.keys.find(club_id)
        if last and (key is None or key.public_key().public_bytes_raw() != last.public_key):
            raise Conflict(
                "The club's signing key is missing. Restore the keys folder from a backup. "
                "If there is none, run `tablelog new-key`.",
                on_a_page=say(
                    "The club's signing key is missing. Tell whoever looks after Tablelog."
                ),
            )
        return key

    def signer(self, repo: Repository) -> Signer:
        """Gives the signer, with a new key if it has never signed. The club must be locked."""
        key = self.require_able(repo) or self._first_key(repo.connection, repo.club_id)
        return Signer(trees.origin_of(repo.club_id, repo.club), key)

    def _first_key(self, connection: Connection, club_id: str) -> Ed25519PrivateKey:
        others = (
            self.keys.path(id).exists() for id in connection.scalars(select(clubs.c.id)).all()
        )
        if not (self.makes_the_first_key or any(others)):
            raise Conflict(
                "This worker's data folder has no keys. Give it the servers' with --data.",
                on_a_page=say(
                    "The club's signing key is missing. Tell whoever looks after Tablelog."
                ),
            )
        return self.keys.create(club_id)

    def require_able(self, repo: Repository) -> Ed25519PrivateKey | None:
        """Gives the club's key, if the log still begins with all that the key has signed."""
        club = repo.club
        last = trees.latest(repo.connection, repo.club_id)
        key = self.key(repo.connection, repo.club_id)
        witnessed = trees.still_binding(self.keys.last_signed(repo.club_id), club)
        ahead = witnessed and trees.size(repo.connection, repo.club_id) < witnessed.size
        if witnessed and ahead and self._reaches(repo.connection, repo.club_id, witnessed.size):
            witnessed = None  # It is being signed now, or a crash came before its tree was stored.
        for earlier in filter(None, (witnessed, last and last.checkpoint)):
            reaches = earlier.size <= trees.size(repo.connection, repo.club_id)
            if (
                not reaches
                or trees.tree(repo.connection, repo.club_id).root(earlier.size) != earlier.root
            ):
                raise Conflict(
                    "The log no longer begins with what was signed. If an older database was "
                    "put back on purpose, record that with `tablelog restore --in-place`.",
                    on_a_page=say(
                        "The record is older than what was signed. "
                        "Tell whoever looks after Tablelog."
                    ),
                )
        return key

    def _reaches(self, connection: Connection, club_id: str, size: int) -> bool:
        if size <= log.head(connection, club_id):
            return True
        with self._database.reading() as afresh:  # `connection` may hold an earlier snapshot.
            return size <= log.head(afresh, club_id)

    def begin_epoch(
        self,
        transaction: ClubTransaction,
        reason: str,
        kept: int | None = None,
        reached: int = 0,
        shortened: tuple[str, ...] | None = None,
    ) -> None:
        """Begins a new origin, so that no later checkpoint can contradict one of the old."""
        old_origin = trees.origin_of(transaction.club_id, transaction.club)
        frontier, signed = Frontier(), self.keys.last_signed(transaction.club_id)
        left_behind = signed.text if signed else None
        hashes = (
            select(events.c.leaf_hash)
            .filter_by(club_id=transaction.club_id)
            .order_by(events.c.position)
        )
        for leaf in transaction.connection.scalars(hashes):
            frontier.add(leaf)
            if signed and signed.size == frontier.size and signed.root == frontier.root():
                left_behind = None
        transaction.record(
            Epoch(
                origin=f"tablelog/{transaction.club_id}/{new_id()}",
                reason=reason,
                continues=Checkpoint(old_origin, frontier.size, frontier.root()).text,
                abandons=left_behind,
                kept=kept,
                reached=reached,
                shortened=shortened,
            )
        )
