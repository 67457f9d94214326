import pytest

from tests.support.logs import DUEL, PLAYERS, audit, broken_rules, column, event, ruling, start


def places(*events, **options):
    report = audit(start("Azul", options=options), *events)
    return [column(report, "place")[player] for player in PLAYERS]


def result(**fields):
    return event("result", **fields)


@pytest.mark.parametrize(
    ("reported", "expected"),
    [
        (result(places={"Ben": 1}), [2, 1, 2, 2]),
        (result(places={"Ana": 2, "Ben": 5, "Cho": 5, "Dee": 9}), [1, 2, 2, 4]),
        (result(places={"Ana": 1, "Ben": 1, "Cho": 2}), [1, 1, 3, 4]),
        (result(places={"Ana": 1, "Ben": 1, "Cho": 3}), [1, 1, 3, 4]),
        (result(scores={"Ana": -2, "Ben": 0}), [2, 1, 3, 3]),
        (result(scores={"Ana": 9, "Ben": 1}, unplaced=["Ana"]), [None, 1, 2, 2]),
        (result(places={"Ana": 1}, scores={"Ben": 9, "Cho": 5}), [1, 2, 2, 2]),
    ],
)
def test_a_reported_result_gives_the_places(reported, expected):
    assert places(reported) == expected


def test_the_lowest_score_can_win():
    assert places(result(scores={"Ana": 3, "Ben": 1}), lowest_wins=True) == [2, 1, 3, 3]


def test_adjusting_is_exact_and_leaves_a_missing_score_missing():
    remedies = [{"adjust": "Ana", "amount": 0.2}, {"adjust": "Cho", "amount": 5}]

    report = audit(
        start("Azul"), result(scores={"Ana": 0.1, "Ben": 0.3}), ruling(remedies=remedies)
    )

    assert column(report, "score") == {"Ana": 0.3, "Ben": 0.3, "Cho": None, "Dee": None}
    assert column(report, "place") == {"Ana": 1, "Ben": 1, "Cho": 3, "Dee": 3}


def test_a_places_remedy_ranks_the_unplaced_and_forfeits_come_after_it():
    reported = result(scores={"Ana": 1}, unplaced=["Dee"])
    remedies = [{"forfeit": "Ana"}, {"places": {"Ben": 1}}, {"places": {"Ana": 1, "Dee": 2}}]

    assert places(reported, ruling(remedies=remedies)) == [4, 2, 2, 1]


def test_a_forfeit_ranks_nobody_while_there_is_no_result():
    assert places(ruling(remedies=[{"forfeit": "Ana"}])) == [None] * 4


def test_a_result_is_compared_with_the_log_before_any_remedy():
    adjusted = [*DUEL, ruling(remedies=[{"adjust": "Ben", "amount": 9}])]

    assert broken_rules(*adjusted, result(places={"Ben": 1}, scores={"Ben": 19})) == []
    assert broken_rules(*adjusted, result(scores={"Ben": 28})) == [(6, "result.mismatch")]


def test_a_match_takes_one_result():
    reported = result(places={"Ana": 1})

    assert broken_rules(start("Azul"), event("stop"), reported, reported) == [(4, "match.over")]
