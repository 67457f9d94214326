"""The exports of BG Stats and BoardGameGeek."""

import pytest

from tests.support.results import bgstats, in_brief, read


def test_bg_stats_keeps_anonymous_players_and_namesakes_apart():
    [match] = read(bgstats({}, highestWins=False)).matches

    assert [(e.name, e.place) for e in match.entries] == [
        (None, 3),
        (None, 2),
        ("Kim", 1),
        ("Kim (2)", 4),
    ]
    assert read(bgstats({}, bggId=8098)).matches[0].game == "jungle-speed"


def lines(*each):
    keys = ("playerRefId", "score", "winner", "rank", "team")
    return [dict(zip(keys, line, strict=False)) for line in each]


WON, LOST = lines((2, "", True), (4, "", True)), lines((2, "", False), (4, "", False))
BY_POINTS = lines((2, "5", True), (3, "3"), (4, "1"))


@pytest.mark.parametrize(
    ("play", "game", "expected"),
    [
        (
            {
                "manualWinner": True,
                "playerScores": lines((2, "", False, 1), (3, "", False, 2), (4, "", True, 3)),
            },
            {},
            "Ana > Kim > Kim (2)",
        ),
        ({"playerScores": lines((5, "9", True), (2, "7"), (4, "3"))}, {}, "? > Kim > Ana"),
        ({"playerScores": BY_POINTS}, {"bggId": 8098, "highestWins": True}, "Kim > Kim (2) > Ana"),
        (
            {"playerScores": lines((2, "0", True), (3, "12"), (4, "5"))},
            {"bggId": 8098, "highestWins": True},
            "Kim > Ana > Kim (2)",
        ),
        ({"playerScores": WON}, {"cooperative": True}, "Ana+Kim"),
        ({"playerScores": LOST, "scoringSetting": 6}, {}, "lost"),
        ({"playerScores": WON, "scoringSetting": 4}, {}, "Ana+Kim"),
        (
            {"playerScores": BY_POINTS, "scoringSetting": 1},
            {"cooperative": True},
            "Kim > Kim (2) > Ana",
        ),
        (
            {
                "usesTeams": True,
                "playerScores": lines(
                    (2, "4", False, 0, "0"), (3, "9", True, 0, "1"), (4, None, False, 0, "0")
                ),
            },
            {},
            "Kim (2) > Ana+Kim",
        ),
    ],
)
def test_a_play_of_bg_stats_is_read_as_its_app_shows_it(play, game, expected):
    assert in_brief(read(bgstats(play, **game)).matches) == expected


def test_plays_that_do_not_count_are_skipped_and_counted():
    solo, nobody = {"playerScores": WON[:1]}, {"playerScores": []}

    skipped = read(bgstats({"ignored": True}, {"incomplete": True}, solo, nobody)).skipped

    assert list(skipped) == ["ignored", "incomplete", "solo", "no_players"]


def play(*players, game="Azul", flags=""):
    each = (f'<player name="{name}" {said}/>' for name, said in zip("ABCD", players, strict=False))
    return f'<play {flags}><item name="{game}"/><players>{"".join(each)}</players></play>'


@pytest.mark.parametrize(
    ("plays", "expected"),
    [
        ([play('score="5 stars"', 'score="Decisive" win="1"')], "B > A"),
        ([play('score="3"', 'score="12"', game="Jungle Speed")], "A > B"),
        ([play('win="1"', "", flags='nowinstats="1"')], ""),
        ([play(*['score="10" win="1"'] * 2)], "A = B"),
        ([play(*['score="0" win="0"'] * 2)], "lost"),
        ([play(*['win="1"'] * 3), play(*['win="0"'] * 3)], "A+B+C / lost"),
        ([play(*['win="1"'] * 2), play('win="1"', 'win="0"')], "A = B / A > B"),
        ([play(*['color="Team 1" win="1"', 'color="Team 2" win="0"'] * 2)], "A+C > B+D"),
        ([play('color="x" win="1"', 'color="x" win="0"', 'color="y" win="0"')], "A > B = C"),
    ],
)
def test_boardgamegeek_s_plays_are_told_apart_by_who_won(plays, expected):
    assert in_brief(read(f"<plays>{''.join(plays)}</plays>").matches) == expected
