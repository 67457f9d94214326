"""Speedy Pickers money that a player can check, and getting a box of cards in."""

import io
import re

import pytest

from tests.support.clients import Club
from tests.support.forms import Browser

KIM = {"id": "c1", "kind": "collector", "collector": "Mrs Kim", "needs": ["family"], "pays": 50}
FOR_KIM = {"kind": "collector", "collector": "Mrs Kim", "amount": 20}
AUCTION = {"id": "a1", "kind": "auction", "pays": 30, "bonus": FOR_KIM}
RICH = {"id": "c2", "kind": "collector", "collector": "otter", "needs": ["sport"], "pays": 100}
START = {"type": "start", "game": "speedy-pickers", "players": ["Ana", "Ben"], "detail": "summary"}
SHEETS = [
    START | {"options": {"mode": "manager"}},
    {"type": "sheet", "player": "Ana", "tiles": {"family": 4}, "cards": [KIM, AUCTION]},
    {"type": "sheet", "player": "Ben", "tiles": {"sport": 1}, "cards": [RICH]},
]
BOX = """Kind,Pays,Collector,Needs,Power,Bonus,Amount,Copies
collector,$50,Mrs Kim,family x2 sport,,,,3
Online deal,10,,취미,Upside down
경매장,30,,sport family,,pair
auction,30,Mrs Kim,,,collector,40
"""
SPELT = [
    BOX.replace("family x2 sport", t)
    for t in ("family (2) sport", "2 family + sport", "가족 2개 운동")
]
SPELT += [
    BOX.replace("Copies", "Copies,Notes").replace(",3\n", ",3,worn\n").replace("x2 ", "x2\u00a0")
]


def words(page):
    return " ".join(re.sub(r"<[^>]*>", " ", page.partition("<main")[2] or page).split())


@pytest.fixture
def browser(app, club):
    return Browser(app, club.organiser)


def cards(club):
    return club.viewer.get("/catalogue").json["cards"]


def test_a_matchs_page_begins_with_each_players_receipt(club, browser):
    page = words(browser.get(club.scorer.record(SHEETS)).text)

    receipts = page[: page.index("Events")]
    earned = "1 \u00d7 $20: Collector · Mrs Kim · Family · $50 $20"
    assert f"$20 for each collector card of Mrs Kim {earned}" in receipts
    assert receipts.count("Total $100") == 2
    assert "Level on money with Ben. More tiles come first: Ana 4, Ben 1." in receipts
    assert not re.search(r"\b[ac]\d\b", page)


def test_a_ruling_has_its_line_so_that_the_receipt_adds_up(club, browser):
    match = club.scorer.record(SHEETS)
    remedy = {"adjust": "Ben", "amount": -15}
    club.referee.post(
        f"{match}/events", {"type": "ruling", "reason": "A look", "remedies": [remedy]}
    )

    assert "ruling \u2212$15 Total $85" in words(browser.get(match).text)


def test_a_sheet_shows_its_receipt_while_it_is_entered_and_once_it_is_in(club, browser):
    club.scorer.post("/catalogue", {"cards": [KIM, AUCTION]})
    match = club.scorer.record(SHEETS[:1])
    sheet = {"type": "sheet", "player": "Ana", "tiles.family": "4", "cards": ["c1", "a1"]}

    assert "Total $100" in words(browser.post(f"{match}/entries/preview", sheet).text)
    assert len(club.viewer.get(f"{match}/events").json["events"]) == 1
    club.scorer.post(f"{match}/events", SHEETS[1])
    assert "Total $100" in words(browser.get(f"{match}/score").text)


@pytest.mark.parametrize("text", [BOX, BOX.replace(",", "\t"), BOX.partition("\n")[2], *SPELT])
def test_a_pasted_list_is_added_once_however_often_it_is_sent(club, browser, text):
    sent = [browser.post("/catalogue/cards", {"list": text}).status_code for _ in range(2)]

    assert sent == [303, 409]

    assert [card.get("needs") for card in cards(club)].count(["family", "family", "sport"]) == 3
    assert "6 of 100 cards" in browser.get("/catalogue").text


def test_another_club_gets_the_same_box_from_its_download(app, running, club, browser):
    browser.post("/catalogue/cards", {"list": BOX})
    browser.post("/catalogue?game=speedy-pickers", {"invented": "yes"})
    other, saved = Club(app, running), browser.get("/catalogue/cards").data

    sent = {"file": (io.BytesIO(saved), "cards.csv")}
    assert Browser(app, other.organiser).post("/catalogue/cards", sent).status_code == 303

    assert cards(other) == cards(club)


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("collector,5O,Kim,family", "5O is not a whole number"),
        ("collector,50,Kim,famly", "famly is not one of"),
        ("collector,50,Kim", "Say which tiles"),
        ("collector,50,Kim,family,cloth", "has no power"),
        ("collector,50,Kim,family=2", "Say which tiles"),
        ("collector,50,Kim,family,,,20", "has no amount"),
        ("collector,50,Kim,family,,,,1,sport", "sport is under no column"),
        pytest.param("collector,50,Kim," + "1" * 100_000, "Say which tiles", id="long"),
        ("online,10,,family,clot", "clot"),
        ("auction,30,,,,pair", "categories"),
    ],
)
def test_a_wrong_line_is_named_and_nothing_is_added(club, browser, line, says):
    answer = browser.post("/catalogue/cards", {"list": BOX + line})

    assert re.search(f"Row 6: .*{says}", answer.text)
    assert cards(club) == []


def test_a_collector_who_is_one_slip_from_another_is_asked_about(club, browser):
    club.scorer.post("/catalogue", {"cards": [KIM]})
    card = {"kind": "collector", "pays": "25", "needs.sport": "1", "copies": "2"}
    form = "/catalogue?game=speedy-pickers"

    asked = browser.post(form, card | {"collector": "Mrs. Kim"})

    assert "Mrs Kim is a collector already" in asked.text
    assert browser.post(form, card | {"collector": "MRS KIM"}).status_code == 303
    assert browser.post(form, card | {"collector": "Mrs. Kim", "sure": "yes"}).status_code == 303
    assert len(cards(club)) == 5


def test_a_list_past_its_limit_is_refused(club, browser):
    answer = browser.post("/catalogue/cards", {"list": "collector,50,Kim,family\n" * 501})

    assert "limit of 500 rows" in answer.text


def test_a_bonus_for_online_cards_is_named_apart_from_one_for_collector_cards(club, browser):
    online = AUCTION | {"id": "a2", "bonus": FOR_KIM | {"kind": "online-collector"}}
    club.scorer.post("/catalogue", {"cards": [AUCTION, online]})

    assert len(set(re.findall(r'title="Edit card (.*?)"', browser.get("/catalogue").text))) == 2


def test_a_marking_that_would_not_show_is_refused_with_one_that_would(club):
    organiser = Browser(club.app, club.organiser)
    card = {"kind": "auction", "pays": 40, "bonus": "all"}

    refused = organiser.post("/catalogue?game=speedy-pickers", card | {"card": "C12"})
    organiser.post("/catalogue?game=speedy-pickers", card | {"card": "#C12"})

    assert (refused.status_code, "#C12" in refused.text) == (422, True)
    assert "#c12" in organiser.reads("/catalogue")
