import stat

import pytest
from sqlalchemy import text

from events.commands.ledger import trees
from events.formats.leaf import leaf_hash
from events.ledger.notes import NotProved
from events.refusals import Conflict
from events.store import schema
from events.store.repository import Repository
from service.app import create_app
from service.application.installation.installation import check_club, rebuild
from service.upkeep.backups.restoring import record_a_restore
from service.upkeep.checking import check_log
from service.upkeep.checking_projections import check_projections
from tests.support.clients import Club
from tests.support.logs import DUEL, as_lines, event
from tests.support.rows import rows
from tests.support.tournaments import Day

UNGUARD = {
    "sqlite": [
        f"DROP TRIGGER events_{name}" for name in ("no_update", "no_delete", "only_at_the_end")
    ],
    "postgresql": ["DROP TRIGGER events_no_change ON events"],
}


@pytest.fixture
def signed(idle, referee):
    """Two matches of four events, with a checkpoint after each. Returns a way to tamper."""
    for _ in range(2):
        idle.match_writer.start(referee, as_lines(DUEL))
        idle.signer.sign(referee.club_id)
    idle.runner.sweep()
    assert check(idle) == 8

    def tamper(*statements):
        with idle.database.writing() as connection:
            leaf = connection.scalar(text("SELECT leaf FROM events WHERE position = 6")).replace(
                b"cross", b"star"
            )
            for statement in (*UNGUARD[idle.database.engine.name], *statements):
                connection.execute(text(statement), {"leaf": leaf, "hash": leaf_hash(leaf)})

    return tamper


def check(tablelog):
    with tablelog.database.snapshot() as connection:
        count = check_log(connection, tablelog.signer.keys, tablelog.first_club.id)
        check_projections(Repository(connection, tablelog.first_club.id))
        return count


REHASH = "UPDATE events SET leaf = :leaf, leaf_hash = :hash WHERE position = 6"
CUT = ["DELETE FROM events WHERE position = 8", "DELETE FROM tree_nodes WHERE position = 8"]
CUT += ["UPDATE clubs SET head = 7", "DELETE FROM checkpoints WHERE size = 8"]
AFRESH = [REHASH, "DELETE FROM tree_nodes", "DELETE FROM checkpoints WHERE size = 8"]
TAMPERING = {
    "alter": (
        ["UPDATE events SET leaf = :leaf WHERE position = 6"],
        r"position 6 \(event 2 of match",
    ),
    "alter and rehash": ([REHASH], "position 6 .* altered"),
    "remove": (["DELETE FROM events WHERE position = 6"], "position 6 is missing"),
    "insert": (
        [
            "INSERT INTO events SELECT club_id, 9, stream_id, 5, leaf, leaf_hash "
            "FROM events WHERE position = 8"
        ],
        "position 9 .* out of place",
    ),
    "reorder": (
        [
            f"UPDATE events SET position = {new} WHERE position = {old}"
            for old, new in ((6, 0), (7, 6), (0, 7))
        ],
        "position 6 .* moved",
    ),
    "cut off the tail": (CUT, "cut off: the event at position 8"),
    "rewrite with fresh hashes": (AFRESH, "rewritten: .* positions 5 to 8"),
    "forge a checkpoint": (
        ["UPDATE checkpoints SET note = replace(note, '\n4\n', '\n3\n')"],
        "size 4 is not signed",
    ),
    "change a name": (["UPDATE texts SET text = 'Zed' WHERE text = 'Ana'"], "name or note"),
    "change a projection": (
        ["UPDATE placings SET place = 1"],
        "placings differs from a fresh replay",
    ),
}


@pytest.mark.parametrize("how", TAMPERING)
def test_tampering_in_the_database_is_named(idle, signed, how):
    statements, says = TAMPERING[how]

    signed(*statements)

    with pytest.raises(NotProved, match=says):
        check(idle)


@pytest.mark.parametrize("statements", [CUT, AFRESH], ids=["cut", "rewritten"])
def test_no_checkpoint_contradicts_an_earlier_one_without_a_new_epoch(
    idle, referee, signed, statements
):
    signed(*statements)
    idle.match_writer.start(referee, as_lines([*DUEL, event("stop")]))

    with pytest.raises(Conflict, match="no longer begins with what was signed"):
        idle.signer.sign(referee.club_id)

    record_a_restore(idle)
    idle.signer.sign(referee.club_id)
    with idle.database.reading() as connection:
        assert trees.latest(connection, referee.club_id).checkpoint.origin.count("/") == 2


def test_the_key_is_its_owners_alone_and_is_never_replaced(idle, referee, signed):
    key = idle.signer.keys.path(referee.club_id)
    assert stat.S_IMODE(key.stat().st_mode) == 0o600

    key.unlink()
    idle.match_writer.start(referee, as_lines(DUEL))

    with pytest.raises(Conflict, match="key is missing"):
        idle.signer.sign(referee.club_id)


DAMAGE = {
    "matches": "UPDATE matches SET bots = true, day = NULL",
    "entrants": "DELETE FROM entrants WHERE player_index = 1",
    "leagues": "UPDATE leagues SET published = true",
    "tree_nodes": "DELETE FROM tree_nodes WHERE position = 2",
    "tournament_displays": "DELETE FROM tournament_displays",
}


@pytest.mark.parametrize("table", DAMAGE)
def test_check_names_a_damaged_index_and_rebuild_mends_it(idle, table):
    Day(club := Club(create_app(idle), idle)).play()
    idle.sweep()
    before = rows(idle, schema.metadata.tables[table])
    with idle.database.writing() as connection:
        connection.execute(text(DAMAGE[table]))

    with pytest.raises(NotProved, match=f"{table} differs"):
        check_club(idle, club.id, lambda *_: None)
    rebuild(idle, club.id, lambda *_: None)

    assert rows(idle, schema.metadata.tables[table]) == before
    assert check_club(idle, club.id, lambda *_: None)[1] is False
