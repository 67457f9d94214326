"""A broken log says what probably happened."""

import pytest

from events.games.simulation import simulate
from tests.support.logs import PLAYERS, audit, event

LOG = simulate("speedy-pickers", 0, PLAYERS)
FIND = next(at for at, one in enumerate(LOG) if one["type"] == "claim")


@pytest.mark.parametrize(
    ("log", "words"),
    [
        ([*LOG[: FIND + 1], *LOG[FIND:]], f"Event {FIND + 2} seems to have been entered twice"),
        ([*LOG[:2], LOG[3], LOG[2], *LOG[4:]], "Events 3 and 4 seem to be out of order"),
        ([*LOG[:4], event("pass", player="Ana"), *LOG[4:]], "Event 5 alone seems to be wrong"),
        ([LOG[0], *LOG[FIND:]], "Moves seem to be missing before event 2"),
        ([*LOG[:5], event("stop"), *LOG[5:]], "ended too early"),
    ],
)
def test_the_usual_slips_are_told_apart(log, words):
    assert words in audit(*log)["probably"]["message"]


def test_a_sound_log_has_no_diagnosis():
    assert "probably" not in audit(*LOG)
