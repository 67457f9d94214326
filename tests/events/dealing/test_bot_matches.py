"""Whole matches between bots. Set DEALT to play more than CI does."""

import json
import os
from collections import Counter
from hashlib import sha256

import pytest

from events.games.speedy_pickers import invented_cards
from events.games.speedy_pickers.pictures import ITEMS
from tests.support.dealt import every_option, played_by_bots
from tests.support.logs import DEALT, audit_file

MATCHES = int(os.environ.get("DEALT", 264))
OWN_CARDS = [
    face | {"pays": face["pays"] + 5} for face in invented_cards.DEALS + invented_cards.AUCTIONS
]


def rules_broken(log):
    report = audit_file("\n".join(map(json.dumps, log)).encode())
    return [(finding["event"], finding["rule"]) for finding in report["findings"]]


def test_bots_break_no_rule_and_leave_nothing_unchecked_under_any_option():
    powers, kinds = set(), Counter()
    for seed in range(MATCHES):
        game, players, options = every_option(seed)
        table = played_by_bots(game, players, seed, options)
        report, log = table.report, table.log

        assert (report.status, report.findings, report.unchecked) == ("finished", [], []), seed
        assert [event["type"] for event in log].index("reveal") == len(log) - 1
        faces = {
            face["id"]: face
            for e in log
            for key in ("cards", "cards_in")
            for face in e.get(key, ())
            if "id" in face
        }
        powers |= {faces[event["card"]]["power"] for event in log if event["type"] == "special"}
        kinds.update(key for event in log for key in (event["type"], event.get("as"), *event))

    assert powers == set(invented_cards.POWERS)
    assert all(
        kinds[one]
        for one in ("shares", "wrong", "inward", "flip_all", "double", "refill", "time_up")
    )


@pytest.mark.parametrize("file", DEALT, ids=lambda file: file.stem)
def test_a_match_that_an_earlier_release_dealt_still_fits_its_seed(file):
    report = audit_file(file.read_bytes())

    assert (report["status"], report["findings"]) == ("finished", [])


def test_every_changed_card_of_jungle_speed_is_caught():
    log = played_by_bots("jungle-speed", 4, 1).log
    flips = [n for n, event in enumerate(log) if event["type"] == "flip" and "-" in event["card"]]

    for n in flips[::7]:
        shape, _, colour = log[n]["card"].rpartition("-")
        changed = log[n] | {"card": f"{shape}-{'pink' if colour == 'blue' else 'blue'}"}
        so_far = [*log[:n], changed, {"type": "stop"}, log[-1]]
        assert (n + 3, "deal.mismatch") in rules_broken(so_far)


def _another_tile(event):
    event["tiles"][0] = next(tile for tile in ITEMS if tile not in event["tiles"])


@pytest.mark.parametrize("cards", [(), OWN_CARDS], ids=["invented", "the club's"])
@pytest.mark.parametrize(
    "change",
    [
        _another_tile,
        lambda event: event["cards"].insert(0, event["cards"].pop(3)),
        lambda event: event["cards"][2].update(pays=999),
        lambda event: event["pictures"].update(
            Ana=event["pictures"]["Ben"], Ben=event["pictures"]["Ana"]
        ),
    ],
)
def test_a_changed_tile_card_or_picture_is_caught(change, cards):
    start, laid_out, *_, reveal = log = played_by_bots("speedy-pickers", 3, 5, cards=cards).log
    assert rules_broken(log) == []

    change(laid_out)

    assert rules_broken([start, laid_out, {"type": "stop"}, reveal]) == [(4, "deal.mismatch")]


def test_another_seed_is_caught_and_so_is_a_reveal_of_a_match_that_was_not_dealt():
    start, *moves, reveal = log = played_by_bots("jungle-speed", 3, 2).log
    other = {"type": "reveal", "seed": "ab" * 32}
    committed = start | {"deal": sha256(bytes.fromhex(other["seed"])).hexdigest()}
    undealt = {key: value for key, value in start.items() if key != "deal"}

    for forged in ([start, *moves, other], [committed, *moves, other], [undealt, *moves, reveal]):
        assert rules_broken(forged) == [(len(log), "deal.mismatch")]


def test_a_ruling_that_corrects_a_card_does_not_make_the_deal_wrong():
    start, flip, *_, reveal = played_by_bots("jungle-speed", 3, 2).log
    change = {"replace": 2, "with": flip | {"card": "?"}}

    log = [
        start,
        flip,
        {"type": "stop"},
        reveal,
        {"type": "ruling", "reason": "Why not", "changes": [change]},
    ]

    assert rules_broken(log) == []


def test_there_are_forty_different_items_of_each_category():
    assert set(Counter(tile.category for tile in set(ITEMS)).values()) == {40}
