"""A league that is carried on from each change equals one that is worked out afresh."""

from hypothesis import given, settings
from hypothesis import strategies as st

from events.store.repository import Repository
from service.upkeep.checking_projections import check_projections
from tests.support.clients import Club
from tests.support.leagues import found, played, player, standings
from tests.support.logs import dispute, ruling

NAMES = ["Ana", "Ben", "Cho", "Dee", "Eli"]
_TABLES = st.lists(st.sampled_from(NAMES), min_size=2, max_size=3, unique=True)
_DAYS = st.integers(1, 28).map("2026-03-{:02}".format)
_SCORING = st.sampled_from(
    [
        {"tiebreak": ["opponents"]},
        {"best": 2, "rating": "elo"},
        {"rank_by": "mean", "best": 2, "min_played": 2},
        {"rank_by": "rating", "rating": None, "min_played": 2},
    ]
)


def act(draw, club, league, matches):
    path, names = draw(st.sampled_from(matches))
    who = player(club, names[0])
    into, day = player(club, draw(st.sampled_from(matches))[1][-1]), draw(_DAYS)
    changes = [
        ("POST", f"{path}/events", dispute(2, by=names[0])),
        ("POST", f"{path}/events", ruling(remedies=[{"forfeit": names[0]}])),
        ("POST", f"{path}/edit", {"reason": "The date", "played": day}),
        ("DELETE", league + path),
        ("PUT", league + path),
        ("POST", f"{league}/adjustments", {"player": who, "points": -5, "reason": "Late"}),
        ("PUT", f"/players/{who}/merge", {"into": into}),
        ("DELETE", f"/players/{who}/merge"),
        ("PATCH", league, {"starts": day}),
        ("POST", "/games", {"name": "Azul", "aliases": draw(st.sampled_from([[], ["Go"]]))}),
        (draw(st.sampled_from(["PUT", "DELETE"])), f"{league}/end"),
    ]
    if change := draw(st.sampled_from([None, None, None, *changes])):
        club.organiser.call(*change)
    else:
        matches.append(play(draw, club))


def play(draw, club):
    names, game = draw(_TABLES), draw(st.sampled_from(["Azul", "Go"]))
    answer = club.scorer.post("/matches", played(" ".join(names), draw(_DAYS), game))
    return f"/matches/{answer.json.get('id')}", names


@settings(max_examples=6)
@given(st.data(), _SCORING)
def test_after_each_change_the_stored_league_equals_a_fresh_one(app, running, data, scoring):
    league = found(club := Club(app, running), scoring=scoring)
    matches = [play(data.draw, club) for _ in range(3)]
    for _ in range(12):
        act(data.draw, club, league, matches)
        standings(club, league)

        with running.database.snapshot() as connection:
            assert not check_projections(Repository(connection, club.id))
