from datetime import datetime
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from openskill.models import PlackettLuce

from events.formats.tables import in_table_order, shown, write_table
from events.league.outcomes import Finish, Outcome
from events.league.ratings import histories
from events.league.scoring import TIE_BREAKS, Points, RankBy, Scoring, System, Ties, read_tie_breaks
from events.league.seasons import Adjustment
from events.league.standings import standings
from events.match.ranking import share_places
from events.refusals import Malformed


def match(order, day=None, lowest_wins=False, **scores):
    """`A B=C ? -D`: A won, B and C tied, an anonymous player came next, and D did not finish."""
    finishes = []
    for group in order.split():
        place = None if group.startswith("-") else len(finishes) + 1
        for name in group.lstrip("-").split("="):
            finishes.append(Finish(None if name == "?" else name, place, scores.get(name)))
    played = day and datetime.fromisoformat(f"2026-03-{day:02}")
    return Outcome(order, "Azul", played, finishes, lowest_wins)


def table(*outcomes, adjustments=(), points="linear", **settings):
    scoring = Scoring(points=Points.read(points), **settings)
    return {
        row["player"]: row for row in in_table_order(write_table(outcomes, scoring, adjustments))
    }


def column(rows, key):
    return {player: row[key] for player, row in rows.items()}


@pytest.mark.parametrize(
    ("order", "settings", "points"),
    [
        ("A B C D", {}, [100, 66.67, 33.33, 0]),
        ("A B=C D", {}, [100, 50, 50, 0]),
        ("A B=C D", {"ties": Ties.FULL}, [100, 66.67, 66.67, 0]),
        ("A ? B -C", {}, [100, 33.33, 0]),
        ("A B=C D", {"points": "9, 6"}, [9, 3, 3, 0]),
        ("A B C", {"points": {"3": [5, 2.5], "4": [9]}}, [5, 2.5, 0]),
        ("A B", {"points": "3=5,2;7,-1"}, [7, -1]),
        ("A B C", {"points": "5 3 2"}, [5, 3, 2]),
        ("A B", {"points": "3=5,2"}, [100, 0]),
    ],
)
def test_a_place_gives_points(order, settings, points):
    assert list(column(table(match(order), **settings), "points").values()) == points


def test_a_match_of_one_or_with_nobody_placed_does_not_count():
    assert table(match("A"), match("-A -B")) == {}


def test_dropped_results_are_shown_and_still_break_ties():
    rows = table(match("A B C"), match("B A C"), match("C B A"), best=1, tiebreak=("countback",))

    assert column(rows, "points") == {"B": 100, "A": 100, "C": 100}
    assert column(rows, "rank") == {"B": 1, "A": 2, "C": 3}
    assert [result["dropped"] for result in rows["B"]["results"]] == [True, False, True]
    assert rows["B"]["above_next"]["message"] == "finishes in place 2: 2 to 1"


@pytest.mark.parametrize(
    ("tiebreak", "outcomes"),
    [
        ("wins", [match("B C"), match("C A"), match("C A")]),
        ("countback:2", [match("C B A")]),
        ("score", [match("A=B", A=1, B=Decimal("1.5"))]),
        ("score", [match("A=B", lowest_wins=True, A=9, B=2)]),
        ("head-to-head", [match("B -A"), match("A ?"), match("A ?")]),
    ],
)
def test_a_tie_break_separates_players_who_are_level(tiebreak, outcomes):
    level = table(*outcomes, points="0", tiebreak=())
    rows = table(*outcomes, points="0", tiebreak=(tiebreak,))

    assert level["A"]["rank"] == level["B"]["rank"]
    assert rows["B"]["rank"] < rows["A"]["rank"]
    assert rows["B"]["above_next"]["by"] == tiebreak.partition(":")[0]


def test_stronger_opponents_break_a_tie():
    rows = table(match("A C"), match("B D"), match("D ? C"), match("? D"), tiebreak=("opponents",))

    assert (rows["B"]["rank"], rows["B"]["above_next"]["own"]) == (2, 33.33)


def test_players_still_level_share_the_rank_and_are_listed_by_name():
    rows = table(match("b=A C"), match("D C"), adjustments=[Adjustment("D", Decimal("-100.5"))])

    assert list(column(rows, "rank").items()) == [("A", 1), ("b", 1), ("C", 3), ("D", 4)]
    assert rows["D"]["points"] == -0.5


def test_points_are_exact_and_only_shown_rounded():
    thirds = [match("? ? A ?")] * 3

    assert column(table(*thirds, match("B ?"), tiebreak=()), "rank") == {"A": 1, "B": 1}
    assert [shown(Fraction(n, 8)) for n in (1, -1, 8)] == [0.13, -0.13, 1]


@pytest.mark.parametrize("bad", ["", "9,,6", "1e9", "3=5;3=4", "9;6", "linear,3"])
def test_a_bad_scheme_is_refused(bad):
    with pytest.raises(Malformed):
        Points.read(bad)


@pytest.mark.parametrize("bad", ["luck", "countback:0", "wins:2", "wins,wins"])
def test_a_bad_tie_break_is_refused(bad):
    with pytest.raises(Malformed):
        read_tie_breaks(bad)


def test_elo_plays_all_pairs_at_once_in_the_order_played():
    first = table(match("A B=C"), rating=System.ELO)
    entered_late = table(match("A B", day=9), match("B A", day=1), rating=System.ELO)

    assert column(first, "rating") == {"A": 1016, "B": 992, "C": 992}
    assert column(entered_late, "rating") == {"A": 1001.47, "B": 998.53}


def test_openskill_is_its_librarys():
    model = PlackettLuce()
    expected = model.rate([[model.rating()] for _ in range(4)], ranks=[1, 2, 2, 4])

    steps = histories([match("A B=? -D")], System.OPENSKILL, 32)

    ratings = [expected[i][0].ordinal() for i in (0, 1, 3)]
    assert [steps[p][0].rating for p in "ABD"] == pytest.approx(ratings, abs=1e-12)


@st.composite
def outcomes(draw, everyone_finishes=False):
    players = draw(st.lists(st.sampled_from("ABCDEF"), min_size=2, unique=True))
    scores = {player: draw(st.integers(0, 3)) for player in players}
    places = share_places({p: -s for p, s in scores.items() if s or everyone_finishes})
    return Outcome("", "Azul", None, [Finish(p, places.get(p), scores[p]) for p in players])


schemes = st.sampled_from(["linear", "9,6,4,3", "1", "3=2,1;5,3,1"]).map(Points.read)
scorings = st.builds(
    Scoring,
    points=schemes,
    ties=st.sampled_from(Ties),
    best=st.none() | st.integers(1, 3),
    tiebreak=st.lists(st.sampled_from(TIE_BREAKS), unique=True).map(tuple),
    rating=st.none(),
    elo_k=st.none(),
)


@given(st.lists(outcomes(), max_size=8), scorings, st.randoms())
def test_shuffling_never_changes_points_or_ranks(played, scoring, random):
    def shuffled(things):
        return random.sample(things, len(things))

    def figures(played):
        return {
            row.season.player: (row.rank, row.season.points) for row in standings(played, scoring)
        }

    assert figures(
        shuffled([o._replace(finishes=shuffled(o.finishes)) for o in played])
    ) == figures(played)


@given(outcomes(everyone_finishes=True), schemes)
def test_split_ties_conserve_the_points(outcome, scheme):
    rows = standings([outcome], Scoring(points=scheme))

    assert sum(row.season.points for row in rows) == sum(scheme.by_place(len(rows)))


def places(outcomes, *adjustments, **scoring):
    rows = in_table_order(write_table(outcomes, Scoring(**scoring), adjustments))
    return [(row["rank"], row["player"]) for row in rows]


def test_the_mean_is_of_the_results_that_count_after_penalties():
    played = [match("A C"), match("A C"), match("C A"), match("B C")]
    by_mean = {"rank_by": RankBy.MEAN, "tiebreak": ()}

    assert places(played, **by_mean) == [(1, "B"), (2, "A"), (3, "C")]
    assert places(played, best=2, **by_mean) == [(1, "A"), (1, "B"), (3, "C")]
    assert places(played, Adjustment("B", Decimal(-40)), **by_mean)[:2] == [(1, "A"), (2, "B")]


def test_those_who_played_too_little_are_listed_last_by_name_and_take_no_rank():
    played = [match("Z A"), match("Y B"), match("A B")]

    assert places(played, min_played=2) == [(1, "A"), (2, "B"), (None, "Y"), (None, "Z")]


def test_ranking_by_rating_values_a_win_over_a_strong_player():
    played = [match("S W", 1), match("S W", 2), match("A W", 3), match("B S", 4)]

    ranked = [name for _, name in places(played, rank_by=RankBy.RATING, rating=System.ELO)]

    assert ranked.index("B") < ranked.index("A")
    assert "rating" in write_table(played, Scoring(rank_by=RankBy.RATING))[0]


@given(st.lists(outcomes(), max_size=8), scorings, st.none() | st.sampled_from(System))
def test_a_side_of_one_scores_exactly_as_a_player_does(played, scoring, rating):
    def in_sides(outcome):
        numbered = enumerate(outcome.finishes, 1)
        return outcome._replace(finishes=[one._replace(side=side) for side, one in numbered])

    scoring = replace(scoring, rating=rating)

    assert write_table(list(map(in_sides, played)), scoring) == write_table(played, scoring)


def test_elo_rates_a_side_by_its_mean():
    pairs = [Finish("A", 1, side=1), Finish("B", 1, side=1), Finish("C", 2, side=2)]

    steps = histories([match("A X"), Outcome("", "Azul", None, pairs)], System.ELO, 32)

    gain = 32 * (1 - 1 / (1 + 10 ** (-8 / 400)))
    assert [steps[p][-1].rating for p in "ABC"] == pytest.approx(
        [1016 + gain, 1000 + gain, 1000 - gain]
    )


def test_buchholz_and_sonneborn_berger_are_those_of_chess():
    played = [match(one) for one in ("A C", "B D", "C D", "A=B", "C B", "D A")]

    rows = table(*played, points="1,0", tiebreak=read_tie_breaks("Sonneborn Berger"))
    # C has 2 points, A and B have 1.5, and D has 1. A beat C, and B beat D.
    assert (rows["A"]["above_next"]["own"], rows["A"]["above_next"]["next"]) == (2.75, 1.75)
    swiss = table(match("A C"), match("B D"), match("C E"), points="1,0", tiebreak=("buchholz",))
    assert [swiss[player]["rank"] for player in "ABC"] == [1, 3, 1]


def test_someone_who_has_long_been_away_has_no_rank():
    rows = table(match("A B", 1), match("B C", 20), rank_by=RankBy.RATING, active_days=10)

    assert {player: row["rank"] for player, row in rows.items()} == {"B": 1, "C": 2, "A": None}
