"""Both games on separate phones, to the end, through a reload and a killed server."""

import pytest
from playwright.sync_api import expect

from tests.support.chromium import DESKTOP, follow, press, serious_faults, tick
from tests.support.servers import Server, eventually

# It plays as a person would: by what the screen shows, and with the screen's own controls.
GRABS_A_MATCH = """(delay) => setInterval(() => {
  const shape = (card) => card?.dataset.card.replace(/-[^-]+$/, "");
  const mine = document.querySelector(".mine .up:not(.leaving):not(.special)");
  const others = [...document.querySelectorAll(".place:not(.mine) .up:not(.leaving)")];
  const duel = mine && others.some((card) => shape(card) === shape(mine));
  const button = document.querySelector(duel ? ".pad .grab" : ".pad .flip");
  const rests = Date.now() - (window.changed ??= Date.now()) > delay;
  const events = document.getElementById("dealt").dataset.events;
  if (window.events !== events) [window.events, window.changed] = [events, Date.now()];
  else if (rests && !button.disabled) button.dispatchEvent(new PointerEvent("pointerdown"));
}, 40)"""


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data"), "--demo") as running:
        yield running


def at_their_seats(server, new_page, **table):
    opened = server.api("/tables", {"players": ["Ana", "민준"], **table})
    phones = [new_page(server, locale=locale, has_touch=True) for locale in ("en-GB", "ko-KR")]
    for phone, seat in zip(phones, opened["seats"], strict=True):
        phone.goto(f"/seat/{seat['token']}")
    return opened["id"], *phones


def events_on(phone, count):
    expect(phone.locator("#dealt")).to_have_attribute("data-events", str(count))


def require_a_clean_audit(server, match):
    report = server.api(f"/matches/{match}/replay")
    assert (report["status"], report["findings"], report["unchecked"]) == ("finished", [], [])
    return report


def test_friends_scan_sit_down_and_begin_while_a_big_screen_watches(server, new_page):
    screen, ana, tablet = new_page(server, "scorer", DESKTOP), new_page(server), new_page(server)
    screen.goto("/")
    follow(screen, "Play on phones")
    tick(screen, "A short game")
    press(screen, "Open the table")
    invitation = screen.get_by_role("button", name="Copy the link").get_attribute("data-copy")

    for phone, name in ((ana, "Ana"), (tablet, "Ben")):
        phone.goto(invitation)
        phone.get_by_label("Your name").fill(name)
        press(phone, "Sit down")
        expect(phone.get_by_text("This device")).to_be_visible()
    tablet.get_by_text("Share this tablet").click()
    tablet.get_by_label("Name", exact=True).fill("Cho")
    press(tablet, "Sit down")
    expect(screen.locator("#guests li")).to_have_count(3)
    press(screen, "Slow bot")
    expect(ana.locator("#guests li")).to_have_count(4)
    assert serious_faults(ana) == []
    press(ana, "Start the game")
    expect(ana.locator(".pad .flip")).to_be_enabled()
    ana.goto(invitation)  # Scanning the code again leads back to her seat.
    press(ana, "Flip")
    events = f"/matches/{screen.locator('[data-table]').get_attribute('data-table')}/events"
    eventually(lambda: len(server.api(events)["events"]) > 1)
    first = server.api(events)["events"][1]

    assert (first["type"], first["player"]) == ("flip", "Ana")
    expect(screen.locator(".place")).to_have_count(4)
    if first["card"] not in ("inward", "outward"):  # The deal is random, and arrows stop the turns.
        expect(tablet.locator('[data-player="Ben"] .flip')).to_be_enabled()
        expect(screen.locator(".up").first).to_be_visible()
    assert (tablet.locator(".pad").count(), screen.locator(".pad").count()) == (2, 0)
    assert serious_faults(tablet) == []


def test_a_seat_that_is_open_follows_an_edit_of_the_players(server, new_page):
    match, ana, other = at_their_seats(server, new_page, game="jungle-speed")
    other.on("pageerror", (errors := []).append)
    press(ana, "Flip")
    server.api(f"/matches/{match}/events", {"type": "stop"})
    server.api(f"/tables/{match}")
    results = [{"player": "Sue", "place": 1, "instead_of": "Ana"}, {"player": "민준", "place": 2}]

    edited = server.api(f"/matches/{match}/edit", {"reason": "It was Sue", "results": results})
