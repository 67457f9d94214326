"""Checkpoints and seals, as a request needs them: covering what is in the log now."""

from dataclasses import dataclass

from events.commands.ledger import trees
from events.commands.ledger.trees import Signed
from events.ledger.notes import Mark
from events.refusals import Conflict, Unavailable
from events.store import log
from events.store.repository import Repository
from service.wiring import Tablelog
from worker.tasks import SIGN


def covering(tablelog: Tablelog, club_id: str, position: int | None = None) -> Signed:
    """Asks the worker for a checkpoint that reaches the position, or the head, and waits for it."""

    def read() -> Signed | None:
        with tablelog.database.reading() as connection:
            return trees.latest(connection, club_id)

    def reaches(signed: Signed | None) -> bool:
        return signed is not None and signed.checkpoint.size >= wanted

    with tablelog.database.reading() as connection:
        wanted = position or log.head(connection, club_id)
        if not wanted:
            raise Conflict("The club's log is still empty, so there is nothing to sign.")
        if not reaches(trees.latest(connection, club_id)):
            tablelog.signer.key(connection, club_id)  # Without it, waiting would be in vain.
            tablelog.nudger.nudge(club_id, SIGN)
    signed = tablelog.changes.wait_for(club_id, read, reaches)
    if signed is None or not reaches(signed):
        with tablelog.database.reading() as connection:
            tablelog.signer.require_able(Repository(connection, club_id))  # It raises any reason.
        raise Unavailable("The worker has not caught up yet. Try again in a moment.")
    return signed


@dataclass(frozen=True, slots=True)
class Seal:
    """What a player keeps, to hold a later bundle to."""

    seal: Mark
    key: str
    receipt: Mark | None


def seal(
    tablelog: Tablelog, club_id: str, match_id: str | None = None, size: int | None = None
) -> Seal | None:
    """Seals the log at this size, or at its latest checkpoint if there is one."""
    with tablelog.database.reading() as connection:
        receipt = (
            log.receipt(connection, match_id, log.length(connection, match_id))
            if match_id
            else None
        )
        # Evidence can come after the match's last event, and the seal must cover that too.
        has_evidence = match_id in Repository(connection, club_id).club.evidence
    try:
        signed = covering(
            tablelog, club_id, receipt.number if receipt and not has_evidence else size
        )
    except (Conflict, Unavailable):
        return None
    size = size or signed.checkpoint.size
    with tablelog.database.reading() as connection:
        root = trees.tree(connection, club_id).root(size)
    return Seal(Mark(size, root), signed.verifier.fingerprint, receipt)
