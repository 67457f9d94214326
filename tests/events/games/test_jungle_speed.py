import pytest

from tests.support.logs import audit, broken_rules, claim, column, event, flip, start


def small(players=("Ana", "Ben"), options=None, **deck):
    deck = {"shapes": 2, "colours": 2, "inward": 0, "outward": 0, "colour": 0} | deck
    return start(players=list(players), options={"deck": deck} | (options or {}))


def message(*events):
    [finding] = audit(*events)["findings"]
    return finding["message"]


def test_a_finding_says_what_happened_and_what_the_rule_is():
    log = [
        start(),
        flip("Ana", "cross-red"),
        flip("Ben", "thin-cross-red"),
        claim("Ben", against=["Ana"]),
    ]

    [finding] = audit(*log)["findings"]

    assert finding["message"] == (
        "Event 4: Ben was given a duel against Ana, but thin-cross is not cross. A duel is between "
        "all who show one shape, or one colour in colour mode, and in a race anyone may claim."
    )
    assert finding["template"] == "{player} was given a duel against {loser}, but {why}"
    assert finding["params"]["why"]["params"] == {"one": "thin-cross", "other": "cross"}


def test_a_card_seen_twice_names_the_earlier_sighting():
    assert "seen at event 2 and lay in Ana's face-up pile" in message(
        start(), flip("Ana", "cross-red"), flip("Ben", "cross-red")
    )


def test_a_card_may_come_round_again_from_the_pile_that_took_it():
    log = [start(), flip("Ana", "cross-red"), event("foul", player="Ben")]

    assert broken_rules(*log, flip("Ben", "cross-red")) == []
    assert "Ben's draw pile" in message(*log, flip("Ben", "ring-red"), flip("Cho", "cross-red"))


def test_a_draw_pile_of_known_cards_holds_no_other():
    log = [small(), flip("Ana", "a-red"), flip("Ben", "b-red"), flip("Ana", "a-blue")]
    log += [event("foul", player="Ana")]

    assert "held only a-blue, a-red, b-red" in message(*log, flip("Ana", "b-blue"))


@pytest.mark.parametrize(
    ("card", "why"),
    [
        ("c-red", "all 2 shapes"),
        ("a-green", "colours were seen to be blue, red"),
        ("inward", "no such"),
    ],
)
def test_a_card_that_the_deck_lacks_is_found(card, why):
    assert why in message(small(), flip("Ana", "a-red"), flip("Ben", "b-blue"), flip("Ana", card))


def test_special_cards_are_counted_until_they_go_under_a_draw_pile():
    log = [small(shapes=5, inward=1), flip("Ana", "inward")]

    assert "all 1 special cards" in message(*log, flip("Ben", "inward"))
    assert broken_rules(*log, event("foul", player="Ben"), flip("Ben", "inward")) == []


def test_an_all_flip_with_two_bad_cards_has_one_finding_for_the_rule():
    log = [start(), flip("Ana", "a-red"), flip("Ben", "b-red"), flip("Cho", "outward")]
    cards = {"Ana": "b-red", "Ben": "a-red", "Cho": "c-red", "Dee": "d-red"}

    assert broken_rules(*log, event("flip_all", cards=cards)) == [(5, "js.card")]


def test_a_grab_with_no_single_winner_voids_the_round_but_not_a_due_all_flip():
    hands = [{"player": "Ana", "fingers": 3, "layer": 1}, {"player": "Ben", "fingers": 3}]

    report = audit(start(), flip("Ana", "outward"), event("claim", hands=hands))

    assert report["table"]["all_flip_due"]
    assert set(column(report, "fouls").values()) == {0}


def test_players_who_go_out_in_one_event_share_a_place():
    log = [small(("Ana", "Ben", "Cho"), shapes=3, colours=1)]
    log += [flip("Ana", "a-red"), flip("Ben", "b-red"), event("foul", player="Cho")]

    assert column(audit(*log), "place") == {"Ana": 1, "Ben": 1, "Cho": 3}


def test_a_player_who_is_out_cannot_be_named():
    log = [small(("Ana", "Ben", "Cho"), {"finish": "all"}, shapes=3, colours=1)]
    log += [flip("Ana", "a-red"), event("foul", player="Cho")]

    assert broken_rules(*log, claim("Ben", against=["Ana"])) == [(4, "js.no-cards")]


def test_the_first_player_can_be_chosen():
    assert audit(start(options={"first": "cho"}))["table"]["next"] == "Cho"


@pytest.mark.parametrize(
    ("move", "rule"),
    [
        (flip("Ana", "cross-red"), "match.detail"),
        (claim("Ana"), "match.detail"),
        (claim("Ana", as_="duel"), "js.unclear"),
        (claim("Ana", as_="duel", against=["Ana"]), "js.unclear"),
    ],
)
def test_a_summary_takes_only_what_a_scorer_can_call(move, rule):
    assert broken_rules(start(detail="summary"), move) == [(2, rule)]


@pytest.mark.parametrize("name", ["안쪽 화살표", "안쪽-화살표", "안쪽화살표"])
def test_a_special_card_is_known_by_its_korean_name(name):
    assert audit(start(), flip("Ana", name))["table"]["race"]
