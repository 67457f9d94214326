"""A referee sees what each change does, and a card stays the card that was played."""

import re
from collections import Counter
from html import unescape

import pytest

from events.games.simulation import simulate
from tests.support.editing import board
from tests.support.forms import Browser
from tests.support.leagues import end, found
from tests.support.logs import claim, dispute, event, ruling, start

CARD = {"kind": "collector", "collector": "kim", "needs": ["sport"], "pays": 140}
MANAGER = start("speedy-pickers", ["Ana", "Ben"], detail="summary", options={"mode": "manager"})
LIVE = [start(detail="summary"), claim("Ben", against=["Ana"])]


@pytest.fixture
def referee(club, signed_in):
    return signed_in(club.referee)


def sheet(name, sport=3, cards=()):
    return event("sheet", player=name, tiles={"sport": sport}, cards=list(cards))


def text_of(answer):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", answer.text)).split())


def rule(club, referee, path, **fields):
    count = club.viewer.get(f"{path}/replay").json["events"]
    return referee.post(f"{path}/rule", {"reason": "Seen", "event": 2, "expect": count} | fields)


def added(club, face):
    return club.scorer.post("/catalogue", {"cards": [face]}).json["cards"][-1]


def income(club, path):
    lines = club.viewer.get(f"{path}/replay").json["scoreboard"]
    return {line["player"]: line["income"] for line in lines}["Ana"]


@pytest.mark.parametrize(
    ("log", "change", "now", "before"),
    [
        ([MANAGER, sheet("Ana")], {"with": sheet("Ana", 5)}, "Sport 5", "Sport 3"),
        (LIVE, {"with": claim("Ana", against=["Ben"])}, "Ana won", "Ben won"),
        (LIVE, {"with": LIVE[1] | {"hands": [{"player": "Ben", "fingers": 4}]}}, "4", "Ben won"),
        (
            [start("Go"), event("result", places={"Ana": 1})],
            {"with": event("result", places={"Ana": 1}, unplaced=["Dee"])},
            "Did not finish: Dee",
            "Did not finish: -",
        ),
        (LIVE, {"void": 2, "replace": None}, "Event 2 is void", "Ben won"),
    ],
)
def test_a_proposal_and_a_ruling_show_before_and_after(club, referee, log, change, now, before):
    changes = [{"replace": 2} | change]
    path = club.referee.record([*log, dispute(2, changes=changes)])
    both = re.compile(rf"{now}[^()]*\(it was: [^()]*{before}", re.I)

    for page in (path, f"{path}/rule?dispute=3", "/disputes"):
        assert len(both.findall(text_of(referee.get(page)))) == 1, page

    club.referee.post(f"{path}/events", ruling(dispute=3, decision="upheld", changes=changes))
    assert len(both.findall(text_of(referee.get(path)))) == 2


def test_places_that_a_ruling_sets_are_shown_beside_those_before(club, referee):
    result = event("result", places={"Ana": 1, "Ben": 2})
    path = club.referee.record(
        [start("Go", ["Ana", "Ben"]), result, ruling(remedies=[{"places": {"Ben": 1}}])]
    )

    assert "Result: 1. Ben (it was: Result: 1. Ana, 2. Ben)" in text_of(referee.get(path))


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"adjust.0": "0"},
        {"correction": "replace", "type": "sheet", "sheet-player": "Ana", "sheet-tiles.sport": 3},
        {"places.0": "1", "places.1": "2"},
    ],
)
def test_a_ruling_that_changes_nothing_is_refused(club, referee, fields):
    path = club.scorer.record([MANAGER, sheet("Ana") | {"at": 5}, sheet("Ben", 1)])

    assert rule(club, referee, path, **fields).status_code == 409


def test_upholding_i_was_first_can_make_the_winner_in_one_choice(club, referee):
    result = event("result", places={"Ben": 1, "Cho": 2, "Ana": 3, "Dee": 4})
    path = club.scorer.record([*LIVE, result, dispute(2, "Ana")])

    shown = text_of(referee.get(f"{path}/rule?dispute=4"))

    assert re.search("Correct it, and Ana wins .*? 1. Ana Duels won 1 Duels lost 0 2. Ben", shown)
    assert re.search("let play stand .*? 1. Ben Duels won 1", shown)
    assert rule(club, referee, path, dispute=4, option="win", reason="").status_code == 303
    assert [name for name, *_ in board(club, path)] == ["Ana", "Ben", "Cho", "Dee"]
    assert club.viewer.get(f"{path}/replay").json["scoreboard"][0]["duels_won"] == 1


def test_a_removed_cards_id_goes_to_no_other_card(club, referee):
    old = added(club, CARD)
    referee.post("/catalogue", {"kind": "card", "remove": old["id"]})

    assert added(club, CARD | {"pays": 40})["id"] != old["id"]
    assert club.scorer.post("/catalogue", {"cards": [old | {"pays": 40}]}).status_code == 409
    assert old in club.scorer.post("/catalogue", {"cards": [old]}).json["cards"]


def test_a_correction_of_a_sheet_keeps_the_card_that_was_played(club, referee):
    path = club.scorer.record([MANAGER, sheet("Ana", 3, [CARD | {"id": "c1"}]), sheet("Ben")])
    assert added(club, CARD | {"pays": 40})["id"] == "c1"

    own = {"sheet-player": "Ana", "sheet-tiles.sport": 4, "sheet-cards": "c1"}
    assert rule(club, referee, path, correction="replace", type="sheet", **own).status_code == 303

    assert income(club, path) == 140


def test_editing_a_card_offers_to_correct_the_matches_that_hold_it(club, referee):
    season, card = found(club, ends="2026-01-31"), added(club, CARD)
    closed, open_, other = (
        club.scorer.record([MANAGER | {"played": day}, sheet("Ana", 3, cards), sheet("Ben")])
        for day, cards in (("2026-01-05", [card]), ("2026-03-05", [card]), ("2026-03-05", []))
    )
    end(club, season)
    address = f"/catalogue/cards/{card['id']}"
    typed = {"kind": "collector", "collector": "kim", "needs.sport": 1, "pays": 40}

    assert referee.post(address, typed).location == address

    page = referee.get(address)
    assert re.findall(r'name="match" value="(\w+)"', page.text) == [open_.split("/")[-1]]
    assert ("has ended" in page.text, other in page.text, income(club, open_)) == (True, False, 140)
    ticked = {"correct": "yes", "match": open_.split("/")[-1]}
    assert club.scorer.post(address, {"matches": [ticked["match"]]}).status_code == 403
    assert [referee.post(address, ticked).status_code for _ in range(2)] == [303, 303]
    assert [income(club, path) for path in (closed, open_)] == [140, 40]
    assert re.search(r"· \$40.*it was: .*· \$140", text_of(referee.get(open_)))
    assert len(club.viewer.get(f"{open_}/replay").json["rulings"]) == 1


def test_a_dispute_offers_and_proposes_cards_by_their_faces(club):
    log = simulate("speedy-pickers", 2)
    number, trade = next((n, one) for n, one in enumerate(log, 1) if one["type"] == "trade")
    path, scorer = club.scorer.record(log), Browser(club.app, club.scorer)
    other = next(card["id"] for card in log[1]["cards"] if card["id"] != trade["card"])
    form = scorer.get(f"{path}/events/{number}/dispute").text
    fields = {"player": trade["player"], "card": other, "tiles": ",".join(trade["tiles"])}
    filed = {"by": trade["player"], "reason": "No", "correction": "replace", "type": "trade"}

    scorer.post(
        f"{path}/events/{number}/dispute", filed | {f"trade-{k}": v for k, v in fields.items()}
    )

    assert re.search(rf'<option value="{trade["card"]}" selected>[^<]+ · \$\d+', form)
    [select] = re.findall(r'<select name="trade-card".*?</select>', form, re.S)
    labels = Counter(re.findall(r">([^<]+)</option>", select))
    assert all("turned up at" in label for label, count in labels.items() if count > 1)
    assert len({label.partition(" (")[0] for label in labels}) < len(labels)
    [proposed] = re.findall(r"Proposed: ([^<]+)", scorer.get(path).text)
    assert ("$" in proposed, bool(re.search(r"\b[aco]\d+\b", proposed))) == (True, False)
