"""Extends each club's tree and signs its checkpoints."""

import logging

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from sqlalchemy import Connection, insert, select

from events.club.events import Epoch
from events.commands import club_states, trees
from events.commands.club_writer import ClubTransaction
from events.commands.tables import checkpoints
from events.ledger.merkle import Frontier
from events.ledger.notes import Checkpoint, Signer
from events.messages import say
from events.refusals import Conflict
from events.stamps import new_id
from events.store import log
from events.store.database import Database, passing_over
from events.store.tables import clubs, events
from worker.keys import Keys

logger = logging.getLogger(__name__)

_STRETCH = 10_000


class CheckpointSigner:
    def __init__(self, database: Database, keys: Keys) -> None:
        self._database = database
        self.keys = keys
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
                signer, last = self.signer(connection, club_id), trees.latest(connection, club_id)
                if not size or (last and last.checkpoint.size == size):
                    return
                root = trees.tree(connection, club_id).root(size)
                note = signer.sign(Checkpoint(signer.name, size, root).text)
                # First, so that no checkpoint is ever served that the key does not remember.
                self.keys.note_signed(club_id, note)
                row = {"club_id": club_id, "size": size, "note": note}
                connection.execute(
                    insert(checkpoints), row | {"public_key": signer.verifier.public_key}
                )
                return

    def key(self, connection: Connection, club_id: str) -> Ed25519PrivateKey | None:
        """None only for a club that has never signed."""
        last, key = trees.latest(connection, club_id), self.keys.find(club_id)
        if last and (key is None or key.public_key().public_bytes_raw() != last.public_key):
            raise Conflict(
                say("The club's signing key is missing. Restore the keys folder from a backup.")
            )
        return key

    def signer(self, connection: Connection, club_id: str) -> Signer:
        """The club's key, provided that the log still begins with all that the key has signed."""
        book = club_states.read(connection, club_id)
        last, key = trees.latest(connection, club_id), self.key(connection, club_id)
        witnessed = trees.still_binding(self.keys.last_signed(club_id), book)
        ahead = witnessed and trees.size(connection, club_id) < witnessed.size
        if witnessed and ahead and self._reaches(connection, club_id, witnessed.size):
            witnessed = None  # It is being signed now, or a crash came before its tree was stored.
        for earlier in filter(None, (witnessed, last and last.checkpoint)):
            reaches = earlier.size <= trees.size(connection, club_id)
            if not reaches or trees.tree(connection, club_id).root(earlier.size) != earlier.root:
                raise Conflict(
                    say(
                        "The log no longer begins with what was signed. If an older database was "
                        "put back on purpose, record that with `tablelog restore --in-place`."
                    )
                )
        return Signer(trees.origin_of(club_id, book), key or self.keys.create(club_id))

    def _reaches(self, connection: Connection, club_id: str, size: int) -> bool:
        if size <= log.head(connection, club_id):
            return True
        with self._database.reading() as afresh:  # `connection` may hold an earlier snapshot.
            return size <= log.head(afresh, club_id)

    def begin_epoch(self, desk: ClubTransaction, reason: str) -> None:
        """Its origin is new, so no later checkpoint can contradict one of the old origin."""
        old_origin = trees.origin_of(desk.club_id, desk.book)
        frontier, signed = Frontier(), self.keys.last_signed(desk.club_id)
        left_behind = signed.text if signed else None
        hashes = (
            select(events.c.leaf_hash).filter_by(club_id=desk.club_id).order_by(events.c.position)
        )
        for leaf in desk.connection.scalars(hashes):
            frontier.add(leaf)
            if signed and signed.size == frontier.size and signed.root == frontier.root():
                left_behind = None
        desk.record(
            Epoch(
                origin=f"tablelog/{desk.club_id}/{new_id()}",
                reason=reason,
                continues=Checkpoint(old_origin, frontier.size, frontier.root()).text,
                abandons=left_behind,
            )
        )
