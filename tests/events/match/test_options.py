from hypothesis import given, settings
from hypothesis import strategies as st

from events.formats.logs import read_log
from events.games.simulation import SIMULATORS, simulate
from events.match.corrections.effect import side_effects
from tests.support.logs import (
    DUEL,
    as_far_as,
    as_file,
    audit,
    claim,
    column,
    dispute,
    event,
    flip,
    ruling,
    start,
)


def options_of(*log):
    return {one["kind"]: one for one in audit(*log)["disputes"][-1]["draft"]["options"]}


@given(st.sampled_from(list(SIMULATORS)), st.integers(0, 10**6), st.data())
@settings(max_examples=120)
def test_every_option_is_accepted_and_gives_the_scoreboard_that_it_promised(game, seed, data):
    log = simulate(game, seed)
    claims = [n for n, one in enumerate(log, 1) if one["type"] == "claim"]
    numbers = st.integers(2, len(log))
    number = data.draw(st.sampled_from(claims) | numbers if claims else numbers)
    other = log[data.draw(numbers) - 1]
    proposals = [[], [{"void": number}], [{"replace": number, "with": other}]]
    proposals.append([{"insert_after": number, "event": other}])
    by, changes = (data.draw(st.sampled_from(of)) for of in (log[0]["players"], proposals))
    log.append(dispute(number, by, changes=changes))

    options = options_of(*log)

    assert options.keys() >= {"compensate", "annul", "reject"}
    for kind, option in options.items():
        report = audit(*log, option["ruling"])
        assert report["status"] == ("annulled" if kind == "annul" else "finished"), kind
        assert as_far_as(option["scoreboard"], report["scoreboard"]) == option["scoreboard"], kind
        assert report["disputes"][0]["status"] == ("rejected" if kind == "reject" else "upheld")


def test_the_loser_of_a_duel_need_only_say_that_they_were_first():
    options = options_of(*DUEL, event("stop"), dispute(4, "Ana"))

    for kind in ("mend", "compensate"):
        assert column(options[kind], "score") == {"Ana": 19, "Ben": 21, "Cho": 20, "Dee": 20}


def test_a_mend_is_not_offered_where_later_play_cannot_follow_it():
    small = start(players=["Ana", "Ben"], options={"deck": {"shapes": 1, "inward": 0}})
    small["options"]["deck"] |= {"outward": 0, "colour": 0}
    first = [flip("Ana", "x-red"), flip("Ben", "x-blue"), claim("Ben")]
    second = [flip("Ana", "x-green"), flip("Ben", "x-pink"), claim("Ben")]

    options = options_of(small, *first, *second, dispute(4, "Ana"))

    assert list(options) == ["compensate", "end", "annul", "reject"]


def test_a_preview_warns_of_a_lost_result_and_of_new_findings():
    played = [*DUEL, flip("Ana", "ring-red"), event("stop")]
    changes = [{"replace": 4, "with": claim("Ana")}, {"void": 6}]
    logs = (played, [*played, ruling(changes=changes)])

    unfinished, findings = side_effects(*(read_log(as_file(log)).audit() for log in logs))

    assert "no longer have a result" in str(unfinished)
    assert "it was Ben's turn" in str(findings)


def test_a_tile_that_is_made_up_does_not_still_break_the_tie():
    finds = [("Ana", "sport-0"), ("Ana", "sport-1")]
    options = options_of(
        start("speedy-pickers", ["Ana", "Ben"], options={"mode": "intern"}),
        event("round", tiles=[f"sport-{n}" for n in range(6)]),
        event("search"),
        *(claim(player, tile=tile) for player, tile in finds),
        event("stop"),
        dispute(4, "Ben"),
    )

    assert [line["place"] for line in options["compensate"]["scoreboard"]] == [1, 1]


def test_a_ruling_that_makes_nothing_up_does_not_say_that_it_does():
    [filed] = audit(*DUEL[:2], dispute(2))["disputes"]

    [ruled] = (one["ruling"] for one in filed["draft"]["options"] if one["kind"] == "compensate")

    assert ("remedies" in ruled, "no score changes" in ruled["reason"]) == (False, True)
