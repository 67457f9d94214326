"""Checkpoints and seals, as a request needs them: covering what is in the log now."""

from dataclasses import dataclass

from events.commands.ledger import trees
from events.commands.ledger.trees import Signed
from events.ledger.notes import Mark
from events.messages import say
from events.refusals import Conflict, Unavailable
from events.store import log
from events.store.repository import Repository
from projections.engine.bookmarks import LEAGUES_BOOKMARK
from projections.leagues import standings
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
        raise Unavailable(
            "The worker has not caught up yet. Try again in a moment.",
            on_a_page=say("Tablelog is still working on this. Try again in a moment."),
        )
    return signed


@dataclass(frozen=True, slots=True)
class Seal:
    """What a player keeps, to hold a later bundle to."""

    seal: Mark
    key: str
    receipt: Mark | None


def seal(
    tablelog: Tablelog, club_id: str, size: int | None, receipt: Mark | None = None
) -> Seal | None:
    """Seals the log at this size, or else as it is."""
    try:
        signed = covering(tablelog, club_id, size)
    except (Conflict, Unavailable):
        return None
    size = size or signed.checkpoint.size
    with tablelog.database.reading() as connection:
        root = trees.tree(connection, club_id).root(size)
    return Seal(Mark(size, root), signed.verifier.fingerprint, receipt)


def size_for_a_league(tablelog: Tablelog, club_id: str, league_id: str) -> int | None:
    """Finds where a league last changed, so that its seal stays the same until it changes again."""
    with tablelog.database.reading() as connection:
        club = (repo := Repository(connection, club_id)).club
        day = club.tournaments.get(league_id)
        if closed := (day and day.seal) or club.ended.get(league_id):
            return max(leaf.position for leaf in repo.club_events() if leaf.event == closed)
    # A running tournament's final and a circuit's stages are in no projected table.
    if day or league_id in club.circuits:
        return None
    _, is_current = tablelog.caught_up(club_id, LEAGUES_BOOKMARK, True)
    with tablelog.database.reading() as connection:
        revisions = standings.revisions(connection, league_id).values()
    return max(revisions, default=None) if is_current else None
