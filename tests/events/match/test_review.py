import pytest

from events.formats.logs import read_log
from events.match.match import Match
from events.match.report import Report
from events.match.rules import Impossible
from tests.support.logs import (
    DUEL,
    as_file,
    audit,
    broken_rules,
    claim,
    column,
    dispute,
    event,
    flip,
    ruling,
    start,
)


def replace(number, play):
    return {"replace": number, "with": play}


@pytest.mark.parametrize(
    "review",
    [
        event("undo", event=9),
        dispute(5),
        dispute(4, changes=[{"void": 1}]),
        ruling(dispute=4, decision="upheld"),
        ruling(overturns=4),
        ruling(settles=[5]),
        ruling(changes=[{"void": 1, "through": 3}]),
        ruling(changes=[{"void": 3, "through": 2}]),
        ruling(changes=[replace(1, flip("Ana", "?"))]),
        ruling(changes=[replace(1, start(players=["Ana", "Ben", "Cho", "Eli"]))]),
        ruling(changes=[replace(1, start(players=["Ana", "Ben"]))]),
        ruling(changes=[replace(1, start(detail="summary"))]),
        ruling(changes=[replace(1, start("speedy-pickers"))]),
        ruling(
            changes=[
                replace(1, start(players=["Ana", "Ben", "Cho", {"name": "Dee", "anonymous": True}]))
            ]
        ),
        ruling(changes=[replace(2, start())]),
        ruling(changes=[{"insert_after": 2, "event": start()}]),
    ],
)
def test_a_review_names_an_event_that_it_may_act_on(review):
    assert broken_rules(*DUEL, review) == [(5, "log.reference")]


def test_the_start_cannot_be_undone():
    assert broken_rules(start(), event("undo", event=1)) == [(2, "log.reference")]


def test_a_ruling_that_breaks_the_log_names_the_event_and_its_rule():
    report = audit(*DUEL, ruling(changes=[replace(2, event("stop"))]))

    [finding] = report["findings"]
    assert finding["rule"] == "log.breaks"
    assert "event 3 is impossible by match.over" in finding["message"]
    assert report["scoreboard"] == audit(*DUEL)["scoreboard"]


def test_overturning_an_overturning_does_not_bring_a_ruling_back():
    report = audit(
        *DUEL, ruling(remedies=[{"annul": True}]), ruling(overturns=5), ruling(overturns=6)
    )

    assert report["status"] == "playing"
    assert [r["in_force"] for r in report["rulings"]] == [False, False, True]


def test_an_inserted_event_stays_when_its_neighbour_is_voided_and_is_settled():
    insert = {"insert_after": 2, "event": flip("Dee", "ring-red")}

    report = audit(*DUEL[:2], ruling(changes=[insert, {"void": 2}]))

    assert column(report, "flips") == {"Ana": 0, "Ben": 0, "Cho": 0, "Dee": 1}
    assert [(f["event"], f["settled"]) for f in report["findings"]] == [(3, True)]


def test_a_draft_shows_the_scoreboard_with_and_without_the_changes():
    [case] = audit(*DUEL, dispute(4, changes=[replace(4, claim("Ana"))]))["disputes"]

    assert case["advice"] == "evidence"
    assert case["draft"]["without_changes"][0] == {"player": "Ben", "place": 1, "score": 19}
    assert case["draft"]["with_changes"][0] == {"player": "Ana", "place": 1, "score": 19}


def test_a_draft_shows_where_the_changes_break_the_log():
    [case] = audit(*DUEL, dispute(2, changes=[replace(2, event("stop"))]))["disputes"]

    assert case["draft"]["with_changes"] is None
    assert (case["draft"]["breaks"]["event"], case["draft"]["breaks"]["rule"]) == (3, "match.over")


def test_a_drafted_ruling_cites_the_rule_and_can_be_sent_as_it_is():
    log = [start(), flip("Ben", "cross-red"), dispute(2)]
    [case] = audit(*log)["disputes"]

    report = audit(*log, case["draft"]["ruling"])

    assert case["draft"]["rules"] == ["js.turn"]
    assert report["disputes"][0]["status"] == "upheld"
    assert report["disputes"][0]["ruling"]["number"] == 4
    assert report["findings"][0]["settled"]


def test_a_stored_match_that_todays_rules_find_impossible_is_broken_until_a_ruling_mends_it():
    stored = [*DUEL[:2], claim("Ana", as_="duel")]
    log = read_log(as_file([*stored, flip("Ben", "?"), ruling(changes=[{"void": 3}])]))
    match = Match(log.game, log.roster, log.events[:3])
    assert Report(match).status == "broken"

    with pytest.raises(Impossible, match=r"log\.breaks"):
        match.accept(log.events[3])
    match.accept(log.events[4])

    assert Report(match).status == "playing"
