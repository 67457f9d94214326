"""Erasing a player from everywhere that the installation keeps text."""

from collections.abc import Collection

from sqlalchemy import delete, select, update

from events.club.roles import Recorder, Role
from events.commands import erasure, evidence, identities
from events.commands.dealing import rows
from projections.engine.runner import PROJECTIONS
from service.auth.tokens import revoke, tokens
from service.evidence.files import EvidenceFiles
from service.evidence.uploads import drop_uploads
from service.wiring import Tablelog
from worker import scrubbing
from worker.scrubbing import Scrubber

_REWRITTEN = "texts, players, aliases, tokens, scoreboards, placings, bonuses, rulings"
_REWRITTEN += ", league_tables, dealt_tables"


def erase_player(
    tablelog: Tablelog, recorder: Recorder, player_id: str, keep: Collection[str] = ()
) -> None:
    with tablelog.clerk.open(recorder) as desk:
        files = evidence.kept_files(desk.book)
        erased, mentions = erasure.erase(desk, player_id, keep)
        connection = desk.connection
        for token in connection.execute(select(tokens).filter_by(club_id=desk.club_id)).all():
            linked = desk.book.phones.get(token.id)
            theirs = linked and desk.book.person(linked) == erased.player
            if theirs and token.role == Role.VIEWER:
                revoke(connection, desk.club_id, token.id)
            if theirs or mentions(token.name):
                connection.execute(update(tokens).filter_by(id=token.id).values(name=""))
        sat_in = connection.scalars(identities.matches_of(desk.book, player_id)).all()
        drop_uploads(tablelog.settings, sat_in)
        rows.drop_lobbies(connection, club_id=desk.club_id)
        for table in (projection.table for projection in PROJECTIONS):
            for match_id in erased.matches:
                connection.execute(delete(table).filter_by(match_id=match_id))
        scrubbing.note_due(connection, desk.club_id, _REWRITTEN)
        EvidenceFiles(tablelog.settings, desk.club_id).remove(
            files - evidence.kept_files(desk.book)
        )
    scrubber(tablelog).finish()


def scrubber(tablelog: Tablelog) -> Scrubber:
    return Scrubber(tablelog.database, tablelog.runner, tablelog.settings.data)
