"""What a phone's entry means, and when it is asked about or refused."""

import pytest

from events.games.simulation import simulate
from tests.support.logs import claim, event, ruling, start

LIVE = [start(detail="summary"), claim("Ana", against=["Ben"])]
AUCTION = {"id": "a1", "kind": "auction", "pays": 10, "bonus": {"kind": "all", "amount": 7}}
MANAGER = start("speedy-pickers", ["Ana", "Ben"], detail="summary", options={"mode": "manager"})


@pytest.fixture
def at_table(club, signed_in):
    class Table:
        def __init__(self, log):
            self.path, self.browser, self.sent = (
                club.referee.record(log),
                signed_in(club.referee),
                0,
            )

        def tap(self, **fields):
            self.sent += 1
            own = {"id": f"k{self.sent}", "expect": self.report["events"]}
            return self.browser.post(f"{self.path}/entries", own | fields)

        def rule(self, **fields):
            own = {"reason": "Seen", "event": 2, "expect": self.report["events"]}
            return self.browser.post(f"{self.path}/rule", own | fields)

        @property
        def report(self):
            return club.viewer.get(f"{self.path}/replay").json

    return Table


def test_an_undo_takes_back_the_entry_that_it_names_or_nothing(at_table):
    table = at_table(LIVE)
    table.tap(type="foul", player="Cho")

    assert "Other entries follow" in table.tap(type="undo", event=2).json["detail"]
    assert [table.tap(type="undo", undoes="k1").json["expect"] for _ in range(2)] == [4, 4]
    assert sum(row["duels_won"] + row["fouls"] for row in table.report["scoreboard"]) == 1


def test_an_entry_that_came_late_goes_before_the_result_and_can_be_undone(at_table):
    table = at_table([*LIVE, event("result", places={"Ana": 1})])

    assert table.tap(type="foul", player="Cho").json["rule"] == "match.over"
    table.tap(type="foul", player="Cho", late="insert")
    assert (table.report["status"], table.report["scoreboard"][2]["fouls"]) == ("finished", 1)

    table.tap(type="undo", undoes="k2")
    assert (table.report["status"], table.report["scoreboard"][2]["fouls"]) == ("finished", 0)


def test_a_second_result_is_the_same_or_goes_to_the_referee(at_table):
    table = at_table([*LIVE, event("result", places={"Ana": 1})])

    assert table.tap(type="winner", player="Ana").json == {"expect": 3}
    table.tap(type="winner", player="Ben", late="dispute")

    [dispute] = table.report["disputes"]
    assert (dispute["by"], dispute["draft"]["with_changes"][0]["player"]) == ("Ben", "Ben")


@pytest.mark.parametrize("remedy", [{"places": {"Ben": 1}}, {"forfeit": "Ana"}, {"annul": True}])
def test_a_result_that_a_ruling_would_hide_is_refused(at_table, remedy):
    table = at_table([*LIVE, ruling(remedies=[remedy])])

    assert "Edit result" in table.tap(type="winner", player="Ana").json["detail"]


def test_a_ruling_that_would_not_show_is_refused(at_table):
    result = event("result", places={"Ana": 1})
    table = at_table([LIVE[0], result, ruling(remedies=[{"places": {"Ben": 1}}])])
    corrected = {"correction": "replace", "type": "result", "result-places.2": 1}

    assert "set the places" in table.rule(**corrected).json["detail"]
    assert "no score to add to" in table.rule(**{"adjust.0": 3}).json["detail"]
    table.browser.post(f"{table.path}/rulings/3/overturn", {"reason": "Wrong table", "expect": 3})
    assert table.rule(**corrected).status_code == 303


def test_a_find_made_in_time_is_entered_after_the_timer_without_a_finding(at_table):
    log = simulate("speedy-pickers", 1, ["Ana", "Ben"])
    table = at_table([*log[: [one["type"] for one in log].index("search") + 1], event("time_up")])
    find = {"type": "claim", "player": "Ana", "tile": table.report["table"]["tiles"][0]}

    assert table.tap(**find).json["rule"] == "sp.late"
    assert table.tap(**find, in_time="yes").status_code == 200
    assert (table.report["findings"], table.report["table"]["held"]["Ana"]) == ([], [find["tile"]])


def test_what_is_probably_a_mistake_is_asked_about_first(club, signed_in, at_table):
    club.scorer.post("/catalogue", {"cards": [AUCTION]})
    sheets = at_table([MANAGER, event("sheet", player="Ana", tiles={"sport": 3}, cards=[AUCTION])])
    new = {"game": "jungle-speed", "name.0": "Ana", "name.1": "Ben", "winner": 0}
    attempts = [
        lambda **more: sheets.tap(
            type="sheet", player="Ben", cards="a1", **{"tiles.sport": 3}, **more
        ),
        lambda **more: sheets.browser.post("/matches", new | {"score.0": 9, "score.1": 2} | more),
        lambda **more: sheets.browser.post("/matches", new | {"played": "2999-01-01"} | more),
    ]

    for attempt in attempts:
        assert (attempt().json["doubt"], attempt(sure="yes").status_code) == (True, 200)


def test_an_auction_card_outside_manager_mode_is_a_finding(at_table):
    sheet = event("sheet", player="Ana", tiles={"sport": 3}, cards=[AUCTION])

    [finding] = at_table([MANAGER | {"options": {}}, sheet]).report["findings"]

    assert finding["rule"] == "sp.sheet"


def test_time_called_leads_to_the_result(at_table):
    table = at_table([*LIVE, event("stop")])

    assert "Time was called. Enter the result." in table.browser.get(f"{table.path}/score").text
    table.tap(type="winner", player="Cho")
    assert table.report["scoreboard"][0]["player"] == "Cho"
