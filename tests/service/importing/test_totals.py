"""Rows and columns of figures that stand beside the results."""

import pytest

from tests.support.results import table_of

BY_PLAYER = "Game no,Ana,Ben,Cho\n1,30,20,10\n2,10,31,20\n3,15,5,25\n"
BY_MATCH = "Player,R1,R2,R3\nAna,30,10,15\nBen,20,31,5\nCho,10,20,25\n"


@pytest.mark.parametrize(
    "data",
    [
        BY_PLAYER + "Wins,1,1,1\n",
        BY_PLAYER + "Total,55,56,55\nAvg.,18,19,18\nBest,30,31,25\n",
        BY_PLAYER + "합계,55,56,55\n순위,2,1,2\n",
        BY_PLAYER + ",18.3,18.7,18.3\n",
        BY_PLAYER + ",55,56,55\n,18.33,18.67,18.33\n",
        BY_MATCH + "참가 인원,3,3,3\n",
        BY_MATCH + "Dee,결석,absent,\n",
        "Ana,Ben,Cho,판돈,소요시간(분)\n30,20,10,500,45\n10,31,20,500,50\n15,5,25,900,40\n",
    ],
)
def test_figures_beside_the_results_are_read_past(data):
    assert (
        table_of(data) == table_of(BY_PLAYER) == [(1, "Ana", 150), (1, "Ben", 150), (1, "Cho", 150)]
    )


@pytest.mark.parametrize(
    "data",
    [
        BY_PLAYER + ",55,56,55\n,2,1,2\n",
        BY_PLAYER + "Season so far,55,56,55\n",
        BY_PLAYER + ",1,1,1\n",
        BY_MATCH + "Max,30,31,25\n",
        BY_MATCH + "Top score,30,31,25\n",
        "Ana,Ben,Kasse\n30,20,5000\n10,31,7000\n15,5,9000\n",
    ],
)
def test_figures_that_may_be_results_are_asked_about(data):
    assert table_of(data) is None


@pytest.mark.parametrize(
    "data",
    [
        "Jungle Speed - cards left\nAna,Ben\n0,12\n40,50\n",
        "match,player,Score,Cards left\n1,Ana,9,\n1,Ben,4,\n2,Ana,,0\n2,Ben,,12\n",
    ],
)
def test_cards_left_are_recognised_in_a_title_or_beside_scores(data):
    assert table_of(data) == [(1, "Ana", 200), (2, "Ben", 0)]
