"""One league, written in every shape that clubs use, has one table."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.results import as_csv, as_xlsx, table_of

# Some of these look like tick marks, headers or sums.
NAMES = ["Ana", "Ben", "V", "X", "O", "Max", "Lead", "민준", "Win", "Kim Lee", "Sum", "Day"]


def order(scores):
    return sorted(scores, key=scores.get, reverse=True)


def everyone(matches):
    return sorted({name for _, scores in matches for name in scores})


def row_per_player(matches):
    yield ["match", "date", "player", "score"]
    for number, (day, scores) in enumerate(matches, 1):
        yield from ([number, day, *line] for line in scores.items())


def with_the_winner_named(matches):
    yield ["경기", "이름", "점수", "승자"]
    for number, (_, scores) in enumerate(matches, 1):
        yield from ([number, *line, order(scores)[0]] for line in scores.items())


def parted_by_blank_lines(matches):
    yield ["Name", "Place"]
    for _, scores in matches:
        yield from ([name, place] for place, name in enumerate(order(scores), 1))
        yield []


def column_per_place(matches):
    yield ["Date", "1st", "2nd", "3rd", "4th"]
    yield from ([day, *order(scores)] for day, scores in matches)


def column_per_player(matches):
    yield ["Date", *everyone(matches)]
    yield from ([day, *map(scores.get, everyone(matches))] for day, scores in matches)


def with_totals(matches):
    header, *rows = column_per_player(matches)
    yield [*header, "Total"]
    yield from ([*row, sum(filter(None, row[1:]))] for row in rows)
    yield ["Total", *(sum(filter(None, column)) for column in list(zip(*rows, strict=True))[1:])]


def places_per_player(matches):
    places = [(day, {n: p for p, n in enumerate(order(scores), 1)}) for day, scores in matches]
    return column_per_player(places)


def by_seat(matches, seats=("Home", "Away", "North", "South"), titles=("{}_Name", "{}_Score")):
    yield ["Date", *(title.format(seat) for seat in seats for title in titles)]
    yield from ([day, *(c for line in scores.items() for c in line)] for day, scores in matches)


def by_korean_seat(matches):
    return by_seat(matches, "동남서북", ("{} 이름", "{} 점수"))


def by_numbered_seat(matches):
    return by_seat(matches, "1234", ("Player {}", "Score"))


def column_per_match(matches):
    yield ["Name", *(f"Game {number}" for number in range(1, len(matches) + 1))]
    yield from ([name, *(scores.get(name) for _, scores in matches)] for name in everyone(matches))


def in_one_cell(matches):
    yield ["Date", "Players", "Winner"]
    yield from ([day, ", ".join(scores), order(scores)[0]] for day, scores in matches)


SHAPES = (
    *(row_per_player, with_the_winner_named, parted_by_blank_lines, column_per_place),
    *(column_per_player, with_totals, places_per_player, column_per_match, in_one_cell),
    *(by_seat, by_korean_seat, by_numbered_seat),
)


def expected(shape, matches):
    rows = [["match", "player", "place"]]
    for number, (_, scores) in enumerate(matches):
        last = 2 if shape is in_one_cell else len(scores)
        rows += ([number, name, min(place, last)] for place, name in enumerate(order(scores), 1))
    table = table_of(as_csv(rows))
    assert table
    return table


@st.composite
def leagues(draw):
    club = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=5, unique=True))
    lines = st.tuples(st.sampled_from(club), st.integers(0, 60))
    scores = st.lists(lines, min_size=2, max_size=4, unique_by=(lambda x: x[0], lambda x: x[1]))
    days = st.integers(1, 28).map("2026-03-{:02}".format)
    return draw(st.lists(st.tuples(days, scores.map(dict)), min_size=1, max_size=6))


@settings(max_examples=60)
@given(leagues(), st.booleans())
def test_any_league_in_any_shape_gives_its_table_or_a_question(matches, in_a_workbook):
    for shape in SHAPES:
        rows = list(shape(matches))
        table = table_of(as_xlsx(Results=rows) if in_a_workbook else as_csv(rows))

        assert table in (None, expected(shape, matches)), (shape.__name__, rows)


def test_a_plain_league_needs_no_question_in_any_shape_of_scores():
    matches = [
        ("2026-03-05", {"Ana": 31, "Ben": 24, "Cho": 12}),
        ("2026-03-12", {"Ben": 40, "Cho": 45}),
        ("2026-03-19", {"Ana": 17, "Cho": 9, "Dee": 22}),
    ]
    for shape in (shape for shape in SHAPES if shape is not places_per_player):
        assert table_of(as_csv(shape(matches))) == expected(shape, matches), shape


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
