import pytest

from tests.support.logs import (
    PAIR,
    audit,
    broken_rules,
    claim,
    column,
    deal,
    event,
    second_round_with,
    start,
    tiles,
)


def special(player, card, **fields):
    return event("special", player=player, card=card, **fields)


@pytest.mark.parametrize(
    ("move", "rule"),
    [
        (special("Ana", "o2"), "sp.card"),
        (special("Ana", "o1", target="Ben"), "sp.card"),
        (special("Ben", "o2"), "sp.card"),
        (special("Ana", "o1", cards_out=["o2"]), "sp.card"),
        (special("Ana", "o1", cards_out=["c1"], cards_in=[deal("c1")]), "sp.card"),
        (special("Ana", "o1", tiles_out=["hobby-1"], tiles_in=["hobby-2"]), "sp.tile"),
        (special("Ana", "o3", tile="family-1"), "sp.tile"),
        (special("Ana", "o1"), "sp.swap"),
        (special("Ana", "o1", tiles_out=tiles("hobby", 5), tiles_in=tiles("family", 5)), "sp.swap"),
        (special("Ana", "o1", tiles_out=["hobby-1"], cards_in=[deal("c5")]), "sp.swap"),
        (special("Ben", "o2", target="Ben"), "sp.target"),
        (event("sheet", player="Ana", tiles={}), "match.detail"),
        (event("check"), "sp.phase"),
    ],
)
def test_a_power_is_used_as_its_card_says(move, rule):
    assert broken_rules(*second_round_with("swap", "stand", "reserve"), move) == [(16, rule)]


def test_a_swapped_tile_may_be_drawn_again():
    swap = special("Ana", "o1", tiles_out=["hobby-1"], tiles_in=["hobby-1"])

    assert broken_rules(*second_round_with("swap", "stand", "reserve"), swap) == []


def test_powers_go_in_token_order_and_apply_once():
    log = second_round_with("focus", "focus", "focus")

    findings = broken_rules(*log, special("Ana", "o1"), special("Ben", "o2"), special("Ana", "o3"))

    assert findings == [(18, "sp.order"), (18, "sp.repeat")]


def test_a_card_is_revealed_once():
    log = second_round_with("swap", "stand", "reserve")[:-1]

    [finding] = audit(*log, event("round", tiles=[], cards=[deal("o1")]))["findings"]

    assert "card o1 was already revealed at event 2" in finding["message"]


@pytest.mark.parametrize(
    ("second", "fair"),
    [((2, 1), True), ((1, 3), False), ((3, 1), False), ((3, 3), False)],
)
def test_pictures_are_passed_to_the_left(second, fair):
    log = second_round_with("swap", "stand", "reserve")
    log[1]["pictures"] = {"Ana": 1, "Ben": 2}
    log[-1]["pictures"] = dict(zip(PAIR, second, strict=True))

    assert broken_rules(*log) == ([] if fair else [(15, "sp.picture")])


def test_korean_names_are_read_as_the_english_ones():
    log = [
        start("스피디 피커스", PAIR, options={"mode": "인턴"}),
        event("round", tiles=tiles("가족", 6)),
        event("search"),
        claim("Ana", tile="Family-1", spot="가족-1"),
        event("check"),
    ]

    report = audit(*log)

    assert (report["game"], report["findings"]) == ("speedy-pickers", [])
    assert report["table"]["held"]["Ana"] == ["family-1"]
    assert broken_rules(*second_round_with("일어서!", "시야 방해", "집중력 상승")) == []


def test_a_bonus_lists_the_tiles_and_cards_that_earned_it():
    def auction(id, **bonus):
        return {"id": id, "kind": "auction", "pays": 40, "bonus": bonus}

    cards = [
        auction("a1", kind="pair", categories=["운동", "hobby"], amount=25),
        auction("a2", kind="collector", collector="Otter", amount=40),
        deal("c1"),
    ]
    report = audit(
        start("speedy-pickers", PAIR, detail="summary"),
        event("sheet", player="Ana", tiles={"sport": 6, "취미": 2}, cards=cards),
        event("sheet", player="Ben", tiles={}),
    )

    pair, collector = report["bonuses"]
    assert pair["message"] == "25 for each pair of sport and hobby: 2 x 25 = 50"
    assert pair["tiles"] == ["sport", "sport", "hobby", "hobby"]
    assert (collector["amount"], collector["cards"]) == (40, ["c1"])
    assert column(report, "score") == {"Ana": 200, "Ben": 0}


def test_a_player_hands_in_one_sheet():
    sheet = event("sheet", player="Ana", tiles={"sport": 6})

    findings = broken_rules(start("speedy-pickers", PAIR, detail="summary"), sheet, sheet)

    assert findings == [(2, "sp.sheet"), (3, "sp.phase")]
