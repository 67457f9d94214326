"""Checkpoints and bundles, as a request needs them: covering what is in the log now."""

from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Connection, select

from events.ledger.bundles import Bundle
from events.ledger.notes import Mark
from events.match.report import Status
from events.messages import say
from events.store import books, bundling, log, trees
from events.store.errors import Conflict, Unavailable
from events.store.tables import events
from events.store.trees import Signed
from projections.positions import streams_between
from projections.runner import LEAGUES_BOOKMARK
from projections.scoreboards import scoreboards
from projections.standings import league_matches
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
            raise Conflict(say("The club's log is still empty, so there is nothing to sign."))
        if not reaches(trees.latest(connection, club_id)):
            tablelog.nudger.nudge(club_id, SIGN)
    signed = tablelog.changes.wait_for(club_id, read, reaches)
    if signed is None or not reaches(signed):
        with tablelog.database.reading() as connection:
            tablelog.notary.signer(connection, club_id)  # It raises the reason, if there is one.
        raise _not_yet()
    return signed


def _not_yet() -> Unavailable:
    return Unavailable(say("The worker has not caught up yet. Try again in a moment."))


def bundle(
    tablelog: Tablelog, club_id: str, kind: Literal["match", "league"], id: str, since: int | None
) -> Bundle:
    for _ in range(10):
        signed, match_ids = covering(tablelog, club_id), [id]
        if kind == "league" and not tablelog.caught_up(club_id, LEAGUES_BOOKMARK)[1]:
            break
        with tablelog.database.snapshot() as connection:
            if kind == "league":
                # The league's matches are known as of its bookmark, so the checkpoint must be too.
                if not _is_as_signed(connection, club_id, signed):
                    continue
                match_ids = list(
                    connection.scalars(select(league_matches.c.match_id).filter_by(league_id=id))
                )
                if tournament := books.read(connection, club_id).tournaments.get(id):
                    match_ids = tournament.matches
            signer = tablelog.notary.signer(connection, club_id)
            return bundling.gather(connection, signer, signed, club_id, kind, id, match_ids, since)
    raise _not_yet()


def _is_as_signed(connection: Connection, club_id: str, signed: Signed) -> bool:
    """Moves of running matches change no league, so a busy club need not fall still for this."""
    later = streams_between(club_id, signed.checkpoint.size, log.head(connection, club_id))
    running = select(scoreboards.c.match_id).filter_by(status=str(Status.PLAYING))
    return connection.scalar(later.where(events.c.stream_id.not_in(running)).limit(1)) is None


@dataclass(frozen=True, slots=True)
class Seal:
    """What a player keeps, to hold a later bundle to."""

    seal: Mark
    key: str
    receipt: Mark | None


def seal(tablelog: Tablelog, club_id: str, match_id: str | None = None) -> Seal | None:
    """None while there is no checkpoint to show."""
    with tablelog.database.reading() as connection:
        receipt = (
            log.receipt(connection, match_id, log.length(connection, match_id))
            if match_id
            else None
        )
    try:
        signed = covering(tablelog, club_id, receipt.number if receipt else None)
    except (Conflict, Unavailable):
        return None
    return Seal(
        Mark(signed.checkpoint.size, signed.checkpoint.root), signed.verifier.fingerprint, receipt
    )
