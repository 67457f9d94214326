import io
import json
import zipfile
from contextlib import suppress
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from service.importing.files import limits
from service.importing.files.lookalikes import lookalikes
from service.importing.files.model import BadFile
from tests.support.logs import DUEL, as_file, event
from tests.support.results import (
    CLEAN,
    FORMS,
    HEADER,
    ROWS,
    as_csv,
    as_xlsx,
    bgstats,
    days,
    places,
    problems,
    read,
)
from tests.support.strategies import damaged


def changed(column, change):
    index = HEADER.index(column)
    return [HEADER, *([*row[:index], change(row[index]), *row[index + 1 :]] for row in ROWS)]


def dated(form):
    return changed("date", lambda text: form.format(date.fromisoformat(text)))


def merged(rows):
    return [
        row if row[0] != above[0] else ["", "", *row[2:]]
        for above, row in zip([[""], *rows], rows, strict=False)
    ]


PIVOT = [["", "player", "points"], ["", "Ana", "999"], ["", "Zed", "1"]] + [[]] * 20
SAVED = {path.name: path.read_bytes() for path in FORMS} | {
    "semicolons": as_csv([HEADER, *ROWS], delimiter=";"),
    "tabs in UTF-16": as_csv([HEADER, *ROWS], "utf-16", delimiter="\t"),
    "a separator line": b"sep=|\n" + as_csv([HEADER, *ROWS], delimiter="|"),
    "titles, gaps and repeats": as_csv(
        [["Spring, 2026"], [], HEADER, *ROWS[:4], [], HEADER, *ROWS[4:]]
    ),
    "other headers": as_csv([["Game #", "DATE", " Name ", "Position", "Points"], *ROWS]),
    "numbers under Game": as_csv([["Game", *HEADER[1:]], *ROWS]),
    "round and table": as_csv([["table", *HEADER[1:], "round"], *([*row, 1] for row in ROWS)]),
    "scores only": as_csv([[*row[:3], row[4]] for row in [HEADER, *ROWS]]),
    "merged cells": as_csv(merged([HEADER, *ROWS])),
    "a pivot in the margin": as_csv([a + b for a, b in zip([HEADER, *ROWS], PIVOT, strict=False)]),
    "a total": as_csv([HEADER, *ROWS, ["Total", "", "", "", "930"]]),
    "dense places": as_csv(changed("place", str)).replace(b"Dee,4", b"Dee,3"),
    **{
        form: as_csv(changed("place", form.format))
        for form in ("T{}", "={}", "{}th", "{}.0", "공동 {}위")
    },
    **{
        form: as_csv(dated(form))
        for form in (
            "{:%d/%m/%Y}",
            "{:%m/%d/%y}",
            "{:%d-%b.-%Y}",
            "{:%B %d, %Y} 7:30 PM",
            "{:%Y년 %m월 %d일} (목)",
            "{:%Y%m%d}",
        )
    },
    "serial dates": as_csv(
        changed("date", lambda text: date.fromisoformat(text).toordinal() - 693594)
    ),
    "xlsx": as_xlsx(Notes=[["Read me"]], Results=[["Title"], *changed("date", date.fromisoformat)]),
    "xlsx with =2": as_xlsx(Results=changed("place", "={}".format)),
    "Ana Score": "Date,Winner,Ana Score,Ben Score,Cho Score,Dee Score,민준 Score,Minutes\n".encode()
    + b"2026-03-05,Ana,9,5,5,1,,30\n2026-03-05,ben,7,7,,,1,45\n2026-03-19,Dee,1,,3,4,2,20\n",
}


@pytest.mark.parametrize("form", SAVED)
def test_a_league_reads_the_same_however_it_was_saved(form):
    assert places(SAVED[form]) == [
        {"Ana": 1, "Ben": 2, "Cho": 2, "Dee": 4},
        {"Ben": 1, "Ana": 2, "민준": 3},
        {"Dee": 1, "Cho": 2, "민준": 3, "Ana": 4},
    ]
    if form != "averaged-places.csv":  # It has no dates.
        assert days(SAVED[form]) == ["2026-03-05", "2026-03-05", "2026-03-19"]


@given(st.permutations(ROWS))
def test_shuffled_rows_make_the_same_matches(rows):
    found = places(as_csv([HEADER, *rows]))

    assert len(found) == 3
    assert all(match in found for match in places(CLEAN))


@pytest.mark.parametrize(
    ("rows", "flags", "expected"),
    [
        ("player,winner|A,|B,yes|C,no", {}, [2, 1, 2]),
        ("player,winner|A,X|B,O|C,X", {}, [2, 1, 2]),
        ("player,winner|A,B|B,B|C,B", {}, [2, 1, 2]),
        ("player,score,winner|A,9,0|B,7,1|C,5,0", {}, [2, 1, 3]),
        ("player,score,winner|A,9,0|B,5,1|C,7,0", {}, [3, 1, 2]),
        ("player,score,winner|A,9,0|B,5,1|C,7,0", {"highest_wins": True}, [2, 1, 3]),
        ("player,남은 카드|A,9|B,0|C,7", {}, [3, 1, 2]),
        ("player,score|A,9|B,|C,DNF", {}, [1, 2, None]),
        ("player,score|A,9|B,-5|C,7", {"lowest_wins": True}, [3, 1, 2]),
        ("player,score|A,9|B,0|C,7", {"game": "정글 스피드"}, [3, 1, 2]),
        ("player,place|A,DQ|B,1|C,", {}, [None, 1, None]),
    ],
)
def test_the_order_comes_from_places_else_scores_and_winners(rows, flags, expected):
    header, *lines = rows.split("|")
    data = "\n".join([f"match,{header}", *(f"1,{line}" for line in lines)])

    assert places(data, **flags) == [dict(zip("ABC", expected, strict=True))]


@pytest.mark.parametrize(
    ("texts", "scores"),
    [
        (["21,7", "1,234"], ["21.7", "1.234"]),
        (["1,234.5", "1,234"], ["1234.5", "1234"]),
        (["1.234,5", "1.234"], ["1234.5", "1234"]),
        (["1.10E+02", "2e-1"], ["110", "0.2"]),
        (["10+5+3", "86+84+"], ["18", "170"]),
        (["\u22125", "1 200점"], ["-5", "1200"]),
    ],
)
def test_scores_are_numbers_and_sums(texts, scores):
    data = f"match;player;score\n1;A;{texts[0]}\n1;B;{texts[1]}"

    assert [entry.score for entry in read(data).matches[0].entries] == list(map(Decimal, scores))


@pytest.mark.parametrize(
    ("data", "says", "flags"),
    [
        ("date,A,B\n03/04/2026,10,20", "--date-order", {"date_order": "dmy"}),
        ("date,A,B\n26.03.05,10,20", "--date-order", {"date_order": "ymd"}),
        ("date,A,B\n5 Mar,10,20", "--year", {"year": 2026}),
        ("Ana,Ben\n1,2\n2,1", "--order-by place", {"order_by": "place"}),
        ("Ana,Ben,Lead\n10,20,3", "--ignore", {"ignore": ["Lead"]}),
        ("Ana,Ben,Lead\n10,20,3", "be no player", {"also_player": ["Lead"]}),
        ("match,player,score\n1,A,5\n1,B,3\n2,A,4", "--leave-out", {"leave_out": True}),
        ("match;player;score\n1;A;1.234\n1;B;900", "--decimal", {"decimal": ","}),
        (
            "match,player,rank,score,winner\n1,A,1,5,0\n1,B,2,9,1",
            "--order-by",
            {"order_by": "score"},
        ),
        (
            "Runde,Spieler,Platz\n1,A,1\n1,B,2",
            "--player-column",
            {"match_column": "runde", "player_column": "B", "place_column": "Platz"},
        ),
        (
            "Pub,A,B\nHome,1,2\nAway,3,4",
            "--player-columns",
            {"player_columns": "A,B"},
        ),
        (
            "date,tisch,player,place\n"
            + "".join(f"2026-03-05,{n // 2},P{n},{n % 2 + 1}\n" for n in range(4)),
            "--match-column",
            {"match_column": "tisch"},
        ),
        (as_xlsx(March=[HEADER, *ROWS], April=[HEADER, *ROWS]), "--sheet", {"sheet": ["april"]}),
    ],
    ids=range(13),
)
def test_an_ambiguity_is_refused_and_names_the_flag_that_settles_it(data, says, flags):
    [problem] = problems(data)

    assert says in str(problem)
    assert read(data, **flags).matches


def test_every_problem_is_listed_by_row_and_column():
    data = "match,date,player,place,score\n1,2026-02-30,A,1,5\n\n1,,B,first,__import__('os')\n"
    data += "1,,,3,\n2,,C,1,\n2,,c,2,"

    found = problems(data)

    assert [(p.row, p.column) for p in found] == [(2, "B"), (4, "D"), (4, "E"), (5, "C"), (6, None)]
    assert str(found[1]).startswith("Row 4, column D: first is not a place. Write 1")


def test_a_quotation_mark_that_is_never_closed_swallows_no_rows():
    assert "quotation mark" in str(problems(CLEAN.replace(b"Dee,1", b'"Dee,1'))[0])


def test_a_match_that_is_left_out_is_pointed_out():
    data = CLEAN + b"4,2026-03-26,Ben,1,70\n"
    [notice] = read(data, leave_out=True).account()

    assert str(problems(data)[0]).startswith("Row 13: This would be left out: only one player.")
    assert str(notice) == "Skipped 1: only one player. The first: Row 13."


def test_names_that_are_also_words_head_their_own_columns():
    assert places("Max,Min,\uff21na,Total\n30,20,10,60") == [{"Max": 1, "Min": 2, "Ana": 3}]


@pytest.mark.parametrize(
    ("data", "flags"),
    [
        ("Date,Ana,Ben,Fee\n2026-03-01,1,2,50\n2026-03-08,2,1,50", {"order_by": "place"}),
        ("Date,Ana,Ben\n2026-03-01,1st,2nd\n2026-03-08,2nd,1st", {}),
        ("Ana,Ben\n1위,2위\n2위,1위", {}),
        ("1st,2nd,3rd\nAna (45),Ben (30),없음\nBen (50),Ana (12),-", {}),
    ],
)
def test_places_are_not_taken_for_scores_or_for_names(data, flags):
    assert places(data, **flags) == [{"Ana": 1, "Ben": 2}, {"Ana": 2, "Ben": 1}]


def test_a_match_whose_winner_has_gone_astray_is_named():
    [problem] = problems("match,player,place\n1,A,1\n1,B,2\n2,A,2\n2,B,3")

    assert str(problem).startswith("Row 4: This match has no first place.")


def test_a_row_of_totals_is_no_match():
    assert len(places("date,A,B\n2026-03-05,1,2\n2026-03-06,4,3\n,5,5")) == 2


def test_a_match_log_counts_once_it_is_finished():
    assert places(as_file([*DUEL, event("stop")])) == [{"Ben": 1, "Cho": 2, "Dee": 2, "Ana": 4}]
    assert read(as_file(DUEL)).skipped == {"incomplete": 1}


def with_sheet(change):
    source, file = zipfile.ZipFile(io.BytesIO(as_xlsx(Results=[HEADER, *ROWS]))), io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in source.namelist():
            archive.writestr(name, (change if "worksheets/" in name else bytes)(source.read(name)))
    return file.getvalue()


ENTITY = b'<!DOCTYPE x [<!ENTITY a "aaaa">]>'
REFUSED = {
    "32 MiB": lambda: b"x" * (limits.FILE_BYTES + 1),
    "200,000 rows": lambda: CLEAN + b"9,,A,1\n" * limits.ROWS,
    "500 columns": lambda: b"a," * 600,
    "128 MiB unpacked": lambda: with_sheet(lambda xml: xml + b" " * limits.UNPACKED_BYTES),
    "XML entities": lambda: ENTITY + b"<plays>&a;</plays>",
    "declares XML entities": lambda: with_sheet(lambda xml: ENTITY + xml),
    "damaged": lambda: with_sheet(lambda xml: xml[:300]),
    "has a password": lambda: b"\xd0\xcf\x11\xe0",
    "empty": lambda: b"\n",
}


@pytest.mark.parametrize("says", REFUSED)
def test_a_file_past_a_limit_or_unreadable_is_refused_plainly(says):
    assert says in str(problems(REFUSED[says]())[0])


@given(
    st.one_of(
        st.binary(),
        st.sampled_from(list(SAVED.values())).flatmap(
            lambda data: st.tuples(
                st.integers(0, len(data)), st.integers(0, 9), st.text(max_size=4)
            ).map(lambda cut: data[: cut[0]] + cut[2].encode() + data[cut[0] + cut[1] :])
        ),
        damaged(json.loads(bgstats({"playDate": "2026-03-05", "usesTeams": True}))).map(
            lambda d: json.dumps(d).encode()
        ),
    )
)
@settings(max_examples=1500)
def test_no_damaged_file_gives_a_traceback(data):
    with suppress(BadFile):
        outcomes = (match.outcome() for match in read(data).matches)
        assert all(one.ranks_anyone or one.is_won_or_lost_by_all for one in outcomes)


def test_names_one_slip_apart_look_alike():
    new = ["Jonathon", "Jose", "Min-jun Kim", "김민중", "Ada", "Player 12"]
    known = ["Jonathan", "José", "Kim Minjun", "Minjun Kim", "김민준", "Ana", "Player 13"]

    assert list(lookalikes(new, known)) == new[:4]


def test_the_29th_of_february_is_read_in_the_year_that_the_season_has_reached():
    data = "date,A,B\n12 Dec,10,20\n29 Feb,20,10"

    assert days(data, year=2027) == ["2027-12-12", "2028-02-29"]
    with pytest.raises(BadFile, match=r"29 Feb would be in 2029.*--year"):
        read(data, year=2028)
