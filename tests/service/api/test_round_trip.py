"""A log gives the same report from its file, from the API and from the worker's tables."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from events.games.simulation import simulate
from tests.support.logs import CONFORMANCE, audit, audit_file, events_in


@pytest.mark.parametrize("log", CONFORMANCE, ids=lambda path: path.stem)
def test_a_log_comes_back_with_the_same_report(club, log):
    events = events_in(log)
    report = audit(*events)
    if report["status"] == "broken":
        refusal = club.referee.post("/matches?irregular=accept", events)
        assert (refusal.status_code, refusal.json["rule"]) == (422, report["findings"][-1]["rule"])
        events = events[: report["events"]]
        report = audit(*events)

    path = club.referee.record(events)

    def part(*keys):
        return {"as_of": len(events)} | {key: report[key] for key in keys}

    assert club.viewer.get(f"{path}/replay").json == report
    assert audit_file(club.viewer.get(f"{path}/log").data) == report
    assert club.viewer.get(f"{path}/scoreboard").json == part("status", "scoreboard")
    assert club.viewer.get(f"{path}/bonuses").json == part("bonuses")
    assert club.viewer.get(f"{path}/rulings").json == part("findings", "disputes", "rulings")


def test_a_match_posted_event_by_event_gets_its_bonuses_projected(club):
    start, *moves = log = next(
        log for seed in range(50) if audit(*(log := simulate("speedy-pickers", seed)))["bonuses"]
    )
    path = club.scorer.record(start)

    for count, move in enumerate(moves, 2):
        assert club.scorer.post(f"{path}/events?expect={count - 1}", move).json["events"] == count

    bonuses = club.viewer.get(f"{path}/bonuses?wait_for={len(log)}").json
    assert bonuses == {"as_of": len(log), "bonuses": audit(*log)["bonuses"]}


@given(st.sampled_from([p for p in CONFORMANCE if "reviewed" in p.stem]), st.integers(1, 250))
def test_the_replay_at_n_is_the_audit_of_the_first_n_events(club, log, n):
    events = events_in(log)
    events = events[: audit(*events)["events"]]
    match_id = club.referee.post("/matches?irregular=accept", events).json["id"]

    assert club.viewer.get(f"/matches/{match_id}/replay?at={n}").json == audit(*events[:n])
