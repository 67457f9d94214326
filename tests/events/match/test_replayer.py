import pytest

from events.formats.logs import read_log
from events.formats.reports import write_disputes
from events.games.simulation import SIMULATORS, simulate
from events.match import replayer
from tests.support.logs import CONFORMANCE, DUEL, as_file, audit_file, dispute, event


def undone_and_done_again(game):
    log = []
    for one in simulate(game, 1):
        log.append(one)
        if len(log) % 7 == 0:
            log += [event("undo", event=len(log)), one]
    return as_file(log)


LOGS = {path.stem: path.read_bytes() for path in CONFORMANCE if "reviewed" in path.stem}
LOGS |= {game: undone_and_done_again(game) for game in SIMULATORS}


@pytest.mark.parametrize("name", LOGS)
def test_going_on_from_a_saved_table_gives_the_same_report(name, monkeypatch):
    afresh = audit_file(LOGS[name])
    monkeypatch.setattr(replayer, "LONG", 5)
    monkeypatch.setattr(replayer, "TAIL", 3)

    assert audit_file(LOGS[name]) == afresh


def test_only_so_many_proposed_changes_are_tried():
    proposal = dispute(4, changes=[{"void": 4}])
    report = read_log(as_file([*DUEL, proposal, proposal, dispute(4)])).audit()

    assert [bool(case["draft"]) for case in write_disputes(report, 1)] == [True, False, True]
