"""Any league, written in any mapping, reads back as itself or as a question.

A league is a list of matches, a match a list of sides, and a side its names and its score. Each way
of writing one gives its columns, each a header with the role that would state it, and its rows.
"""

from collections import namedtuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from service.importing.files.model import BadFile
from tests.support.results import as_csv, as_xlsx, in_brief, read

Side = namedtuple("Side", "names score")
Way = namedtuple("Way", "write sides partners")

# Some of these look like ticks, headers, draws or totals.
NAMES = ["Ana", "Ben", "V", "X", "O", "Max", "Lead", "민준", "Win", "Kim Lee", "Day", "결", "White"]
SEATS = (("Home", "Away", "North", "South"), "1234", "ABCD")


def place_of(side, match):
    return 1 + sum(other.score > side.score for other in match)


def everyone(league):
    return sorted({name for match in league for side in match for name in side.names})


def score_of(name, match):
    return next((side.score for side in match if name in side.names), None)


def padded(cells, width):
    return [*cells, *[None] * (width - len(cells))]


def row_per_player(league, pick):
    result, by_place = pick([("Score", False), ("점수", False), ("Rank", True), ("순위", True)])
    columns = [(pick(["Match", "경기"]), "match"), (pick(["Name", "이름"]), "player")]
    columns += [(pick(["Team", "팀"]), "side"), (result, "place" if by_place else "score")]
    return columns, [
        [number, name, f"T{team}", place_of(side, match) if by_place else side.score]
        for number, match in enumerate(league, 1)
        for team, side in enumerate(match)
        for name in side.names
    ]


def row_per_side(league, pick):
    joint = pick([" & ", "+", " / "])
    return [("Game", "match"), ("Team", "partners"), ("Points", "score")], [
        [number, joint.join(side.names), side.score]
        for number, match in enumerate(league, 1)
        for side in match
    ]


def two_rows_to_a_match(league, pick):
    rows = [[*side.names, side.score] for match in league for side in match]
    return [("Player", "player"), ("Score", "score")], rows


def by_seat(league, pick):
    size, seats = (max(map(len, each)) for each in ([s.names for m in league for s in m], league))
    name, score = pick([("Team {} player {}", "Team {} score"), ("{}_name_{}", "{}_points")])
    labels = pick(SEATS)[:seats]
    columns = [
        column
        for seat, label in enumerate(labels, 1)
        for column in (
            *((name.format(label, n + 1), f"player:{seat}") for n in range(size)),
            (score.format(label), f"score:{seat}"),
        )
    ]
    rows = [[c for side in m for c in (*padded(side.names, size), side.score)] for m in league]
    return columns, [padded(row, len(columns)) for row in rows]


def one_result_for_two(league, pick):
    def result(one, other):
        if in_points:
            return f"{one.score}-{other.score}"
        return "½-½" if one.score == other.score else "1-0" if one.score > other.score else "0-1"

    in_points, titles = pick([True, False]), pick([("White", "Black"), ("Team 1", "Team 2")])
    columns = [(titles[0], "partners:1"), (titles[1], "partners:2"), ("Result", "outcome")]
    return columns, [[*(" & ".join(side.names) for side in m), result(*m)] for m in league]


def winners_and_losers(league, pick):
    columns = [("Winners", "finishing_side:1"), ("Losers", "finishing_side:2"), ("Draw", "draw")]
    ranked = (sorted(match, key=lambda side: -side.score) for match in league)
    return columns, [
        [" & ".join(won.names), " & ".join(lost.names), "yes" * (won.score == lost.score)]
        for won, lost in ranked
    ]


def column_per_place(league, pick):
    titles = pick([("1st", "2nd", "3rd", "4th"), ("1위", "2위", "3위", "4위")])
    return [(title, f"finisher:{place}") for place, title in enumerate(titles, 1)], [
        [", ".join(s.names[0] for s in m if place_of(s, m) == place) for place in (1, 2, 3, 4)]
        for m in league
    ]


def column_per_player(league, pick):
    title, names = pick(["{}", "{} Score"]), everyone(league)
    columns = [(title.format(name), f"results:{name}") for name in names]
    return columns, [[score_of(name, match) for name in names] for match in league]


def column_per_match(league, pick):
    columns = [("Name", "player"), *((f"Week {n + 1}", "one_match") for n in range(len(league)))]
    return columns, [[name, *(score_of(name, m) for m in league)] for name in everyone(league)]


WAYS = [
    *(Way(write, 4, 2) for write in (row_per_player, row_per_side, by_seat)),
    *(Way(write, 2, 2) for write in (one_result_for_two, winners_and_losers)),
    *(Way(write, 4, 1) for write in (column_per_place, column_per_player, column_per_match)),
    Way(two_rows_to_a_match, 2, 1),
]
STRAYS = {
    "Notes": ["", "close one", "rematch"],
    "Minutes": [20, 45, 90],
    "Location": ["Hall", "Library"],
    "Map": ["Coast", "Desert", ""],
    "Temperature": [17, 21, 24],
}


@st.composite
def leagues(draw, way):
    size = draw(st.integers(1, way.partners))

    def match():
        count = draw(st.integers(2, way.sides))
        names = iter(draw(st.permutations(NAMES)))
        scores = (draw(st.sampled_from([0, 3, 12, 25, 31, 58])) for _ in range(count))
        return [Side([next(names) for _ in range(size)], score) for score in scores]

    return [match() for _ in range(draw(st.integers(1, 5)))]


def expected(league):
    def one(match):
        scores = sorted({side.score for side in match}, reverse=True)
        tiers = (["+".join(sorted(s.names)) for s in match if s.score == n] for n in scores)
        return " > ".join(" = ".join(sorted(tier)) for tier in tiers)

    return " / ".join(map(one, league))


def with_figures_and_strays(draw, columns, rows):
    """Adds totals, and columns of other things. It gives the rows under their header."""
    scored = [n for n, (_, role) in enumerate(columns) if role.startswith(("results", "one_match"))]
    if scored and draw(st.booleans()):
        columns = [*columns, ("Total", "ignore")]
        rows = [[*row, sum(row[n] or 0 for n in scored)] for row in rows]
    for title in draw(st.lists(st.sampled_from(sorted(STRAYS)), unique=True, max_size=2)):
        at = draw(st.sampled_from([0, len(columns)]))
        columns = [*columns[:at], (title, "ignore"), *columns[at:]]
        rows = [[*row[:at], draw(st.sampled_from(STRAYS[title])), *row[at:]] for row in rows]
    if draw(st.booleans()):
        sums = (sum(c for c in column if isinstance(c, int)) for column in zip(*rows, strict=True))
        rows = [*rows, ["Total", *[total or None for total in sums][1:]]]
    return columns, rows


def unaided(data):
    try:
        return in_brief(read(data).matches)
    except BadFile as refusal:
        return "a question" if refusal.problems[0].option else str(refusal)


@pytest.mark.parametrize("way", WAYS, ids=lambda way: way.write.__name__)
@settings(max_examples=40)
@given(data=st.data())
def test_a_league_reads_back_or_is_asked_about_and_reads_back_once_that_is_answered(way, data):
    draw, league = data.draw, data.draw(leagues(way))
    written = way.write(league, lambda options: draw(st.sampled_from(options)))
    columns, rows = with_figures_and_strays(draw, *written)
    has_a_header = draw(st.sampled_from([True, True, False]))
    rows = [[title for title, _ in columns], *rows] if has_a_header else rows
    save = draw(st.sampled_from([as_csv, as_csv, lambda rows: as_xlsx(Results=rows)]))
    roles = {f"#{number}": role for number, (_, role) in enumerate(columns, 1)}
    width = max(max(n for n, cell in enumerate(row, 1) if cell not in (None, "")) for row in rows)
    stated = [f"{column}={role}" for column, role in list(roles.items())[:width]]
    answers = {"column": stated, "no_header": not has_a_header, "highest_wins": True}
    answers["rows_per_match"] = 2 if way.write is two_rows_to_a_match else None

    assert in_brief(read(save(rows), **answers).matches) == expected(league), rows
    # Among columns of players, nothing tells numbers under an unknown word from a player's.
    is_like_a_player = way.write is column_per_player and "Temperature" in rows[0]
    if has_a_header and not is_like_a_player:
        assert unaided(save(rows)) in (expected(league), "a question"), rows
