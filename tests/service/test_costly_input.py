"""What these cost is measured by `make bench ARGS=costly`."""

import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from events.formats.logs import read_log
from events.match.effective import EffectiveLog
from service.importing.files.model import BadFile, Options
from service.importing.files.reader import read_results
from tests.support import costly
from tests.support.logs import as_file, claim, event, ruling, start
from tests.support.results import as_xlsx


def test_only_the_first_hundred_bad_lines_are_named(club):
    answer = club.scorer.post("/matches", data=costly.unknown_types())

    assert answer.status_code == 422
    assert len(answer.json["errors"]) == 101
    assert answer.json["errors"][-1]["message"].startswith("Line 102: More lines are bad")


def test_ranges_that_repeat_void_each_event_once():
    report = read_log(costly.voiding("ruling", plays=50, ranges=200, times=3)).audit()

    assert report.match.log.void == set(range(2, 51))


FOUL = claim("Ana", as_="wrong", irregular=True)
_NUMBERS = st.integers(2, 8)
_CHANGES = st.lists(
    st.builds(lambda *ends: {"void": min(ends), "through": max(ends)}, _NUMBERS, _NUMBERS)
    | st.builds(lambda n: {"replace": n, "with": FOUL}, _NUMBERS)
    | st.builds(lambda n: {"insert_after": n, "event": FOUL}, _NUMBERS),
    max_size=4,
)


@given(st.lists(_CHANGES, min_size=1, max_size=3), st.booleans())
def test_the_last_change_to_an_event_stands_however_the_log_was_built(rulings, overturns):
    log = [start(), *[FOUL] * 7, *(ruling(changes=changes) for changes in rulings)]
    log += [*[ruling(overturns=9)] * overturns, FOUL]
    log.append(event("undo", event=len(log)))
    void = {len(log) - 1}
    for change in (change for changes in rulings[overturns:] for change in changes):
        void |= set(range(change.get("void", 1), change.get("through", 0) + 1))
        void -= {change.get("replace")}

    match = read_log(as_file(log)).audit().match

    assert match.log.void == void
    assert vars(match.log) == vars(EffectiveLog(match.events))


@pytest.mark.parametrize("name", [*costly.workbooks(), "commas"])
def test_a_small_file_that_would_take_much_room_is_refused(name):
    data = costly.commas() if name == "commas" else costly.workbooks()[name]

    with pytest.raises(BadFile, match="damaged" if "never close" in name else "over the limit"):
        read_results(data, Options())


def test_a_hidden_sheet_is_not_measured():
    book = openpyxl.load_workbook(io.BytesIO(as_xlsx(Sheet=[["Ana", "Ben"], [10, 20]], Old=[])))
    book["Old"]["ZZ9000"], book["Old"].sheet_state = 1, "hidden"
    book.save(file := io.BytesIO())

    assert len(read_results(file.getvalue(), Options()).matches) == 1
