"""What a visitor finds in the demo."""

import re
from html import unescape
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from tests.support.chromium import DESKTOP, follow, press, serious_faults

pytestmark = pytest.mark.parametrize("server", [["--demo"]], indirect=True, ids=["demo"])

SPY_ON_THE_PEN = """(about) => {
    const { dataset } = document.querySelector("[data-picture]");
    dataset.picture = JSON.stringify({ ...JSON.parse(dataset.picture), about });
    window.written = [];
    CanvasRenderingContext2D.prototype.fillText = (text) => written.push(text);
}"""


def test_the_demo_links_a_visitor_to_nothing_that_fails(server):
    """Follows one link of each kind, and a second that comes from the demo's tour."""
    waiting, followed, failed = [("/", "")], set(), []
    while waiting:
        path, source = waiting.pop()
        kind = re.sub(r"/\w{20,}|=[^&]*", "", path), source.startswith("/demo")
        own = path if re.fullmatch(r"/(leagues|tournaments)/\w+", path) else kind
        if own in followed:
            continue
        followed.add(own)
        with server.open(path, Authorization="") as answer:
            failed += [(path, source, answer.status)] * (answer.status != 200)
            links = re.findall(
                r'(?:<a [^>]*href|data-loads)="([/?][^"#]*)',
                answer.read().decode("utf-8", "replace"),
            )
        waiting += [(urljoin(path, unescape(link)), path) for link in links]

    assert failed == []
    assert len(followed) > 40


def test_a_newcomer_finds_why_a_player_lost_and_what_to_practise(new_page, server):
    page = new_page(server)
    page.goto("/")
    expect(page.get_by_text("The video shows that the call")).to_be_visible()

    follow(page, "See why each player won or lost")
    moment = page.locator(".moments a").first
    moment.click()
    expect(page.locator(".moment")).to_have_attribute("data-event", moment.get_attribute("data-at"))
    expect(page.locator(".moment")).to_be_in_viewport()
    expect(page.get_by_role("link", name="As recorded")).to_be_hidden()
    follow(page, "Ivy")

    expect(page.locator(".advice")).to_contain_text("Practise telling")
    page.get_by_text("Totals, ratings and head to head").click()
    expect(page.get_by_role("heading", name="Head to head")).to_be_visible()
    assert serious_faults(page) == []


def test_a_picture_grows_to_hold_all_of_its_text(new_page, server):
    page = new_page(server)
    page.goto("/demo/night")
    page.locator("a[href*=recap]").first.click()

    about = "24 Dec 2026 · " + ", ".join(f"A game with a long name {n} x 3" for n in range(6))
    page.evaluate(SPY_ON_THE_PEN, about)

    press(page, "Save as a picture")

    expect(page.locator("#picture img")).to_be_visible()
    assert about in "".join(page.evaluate("written"))


def test_a_ceremony_is_moved_on_by_hand_and_names_the_champion_last(new_page, server):
    page = new_page(server, "viewer", DESKTOP)
    page.goto("/")
    page.goto(page.locator("a:has-text('Club season 1')").first.get_attribute("href") + "/review")
    follow(page, "Projector")
    slides = page.locator(".award")

    slides.first.click()
    page.keyboard.press("ArrowRight")
    expect(slides.nth(2)).to_be_in_viewport(ratio=0.9)
    page.keyboard.press("ArrowLeft")

    expect(slides.nth(1)).to_be_in_viewport(ratio=0.9)
    expect(slides.last).to_contain_text("Champion")


def test_the_demo_shows_each_planted_case_with_a_way_to_its_replay(new_page, server):
    (judge := new_page(server)).goto("/")

    follow(judge, "See it as a head judge")

    signals = judge.locator("section.panel")
    expect(signals).to_have_count(6)
    for name in ("Kit's", "Rae's", "Theo did not grab", "seat 1", "Oli's way", "with no ruling"):
        expect(signals.filter(has_text=name)).to_have_count(1)
    assert serious_faults(judge) == []
    signals.filter(has_text="Theo did not grab").get_by_role("link", name="Event").first.click()
    expect(judge.locator(".moment")).to_contain_text("Mina won a duel against Theo")


def test_a_visitor_to_the_demo_plays_against_bots_at_once(server, new_page):
    visitor = new_page(server)
    visitor.goto("/")

    press(visitor, "Play Jungle Speed against bots")
    expect(visitor.get_by_text("This is the seat of Visitor")).to_be_visible()
    assert serious_faults(visitor) == []
    press(visitor, "I am ready")
    press(visitor, "Flip")

    # After a special card, either bot may be the next to flip.
    expect(visitor.locator('[data-seat$="bot"] .up').first).to_be_visible()
    press(visitor, "Help")
    expect(visitor.locator("#away")).to_contain_text("The game is paused")
    press(visitor, "Back to the table")
    expect(visitor.locator("#away")).to_be_hidden()
