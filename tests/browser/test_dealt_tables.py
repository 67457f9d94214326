"""Both games on separate phones, to the end, through a reload and a killed server."""

import json
import re
import signal
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from events.dealing.dealer import AWAY
from events.dealing.table import LONG_GONE, WAITS_FOR_LATECOMERS
from tests.support.chromium import DESKTOP, follow, press, serious_faults, tick
from tests.support.marks import again
from tests.support.servers import eventually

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
    expect(tablet.get_by_text("This is the seat of Ben, Cho")).to_be_visible()
    for phone in (ana, tablet):
        press(phone, "I am ready")
    expect(ana.locator("#gathering")).to_be_hidden()
    expect(ana.locator("#countdown")).to_be_hidden()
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
    errors = []
    other.on("pageerror", lambda error: errors.append(error))
    press(ana, "Flip")
    server.api(f"/matches/{match}/events", {"type": "stop"})
    assert server.api(f"/tables/{match}")["status"] == "finished"
    results = [{"player": "Sue", "place": 1, "instead_of": "Ana"}, {"player": "민준", "place": 2}]

    server.api(f"/matches/{match}/edit", {"reason": "It was Sue", "results": results})
    ana.reload()

    for phone in (ana, other):
        expect(phone.get_by_text("Sue").first).to_be_visible()
    assert errors == []


def test_jungle_speed_is_played_to_the_end_on_two_phones(server, new_page):
    deck = {"shapes": 2, "colours": 4, "inward": 0, "outward": 0, "colour": 0}
    match, ana, minjun = at_their_seats(
        server, new_page, game="jungle-speed", options={"deck": deck}
    )
    ana.get_by_role("button", name="Flip").tap()
    events_on(minjun, 2)

    minjun.reload()
    expect(minjun.locator(".up")).to_have_count(1)
    server.stop(signal.SIGKILL)
    server.start()
    minjun.keyboard.press("f")
    events_on(ana, 3)
    assert serious_faults(ana) == []
    for phone, delay in ((ana, 170), (minjun, 400)):
        phone.evaluate(GRABS_A_MATCH, delay)

    expect(ana.locator("#ending")).to_be_visible(timeout=90_000)
    winner = require_a_clean_audit(server, match)["scoreboard"][0]["player"]
    expect(minjun.locator("#ending .first").first).to_contain_text(winner)
    press(ana, "See the replay")
    expect(ana.get_by_text("came out just as they were shuffled")).to_be_visible()
    press(minjun, "한 판 더")
    expect(minjun.locator("#guests li")).to_have_count(1)


def find(phone, rightly=True):
    tile = phone.locator(".tray .piece:enabled:not(.found)").first
    name = tile.get_attribute("data-tile")
    item = phone.locator(
        f'[data-item="{name}"]' if rightly else f'[data-item]:not([data-item="{name}"])'
    ).last
    if item.count():
        tile.tap()
        box = item.bounding_box()
        phone.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect(phone.locator(f'.tray .found[data-tile="{name}"]')).to_be_visible()
    return name


DECIDES = """() => setInterval(() => {
  if (!document.querySelector(".my-turn")) return;
  const find = (selector) => document.querySelector(selector);
  const spare = find(".moves .urgent:disabled") && find('.tray [aria-pressed="false"]');
  (spare ?? find("[data-for-sale]") ?? find(".moves button"))?.click();
}, 150)"""


def test_speedy_pickers_is_played_to_the_end_on_two_phones(server, new_page):
    match, ana, minjun = at_their_seats(
        server, new_page, game="speedy-pickers", pace=0.05, options={"mode": "manager"}
    )
    lost = find(minjun, rightly=False)
    find(ana)
    assert serious_faults(ana) == []

    ana.reload()
    expect(ana.locator(".marker")).to_have_count(1)
    server.stop(signal.SIGKILL)
    server.start()
    expect(ana.locator("#countdown")).to_be_hidden()
    for round in range(1, 6):
        expect(ana.locator(".searching .bar")).to_contain_text(f"Round {round} of 5")
        expect(minjun.locator(".searching .bar")).to_contain_text(f"{round}/5")
        for phone in (ana, minjun, ana):
            find(phone)
            expect((minjun if phone is ana else ana).locator("#dealt")).to_have_attribute(
                "data-events", phone.locator("#dealt").get_attribute("data-events")
            )
        for phone in (ana, minjun):
            phone.locator(".moves button").first.tap()
            if round == 1:
                phone.evaluate(DECIDES)

    expect(minjun.locator("#ending")).to_be_visible()
    report = require_a_clean_audit(server, match)
    events = server.api(f"/matches/{match}/events")["events"]
    assert next(event for event in events if event["type"] == "check")["wrong"] == [lost]
    assert report["scoreboard"][0]["score"] > 0
    assert serious_faults(minjun) == []


def change_the_dealer(server, match, change):
    """Skips waiting that would take minutes."""
    with closing(sqlite3.connect(next(server.folder.glob("*.sqlite3")))) as database, database:
        database.execute("BEGIN IMMEDIATE")
        [(stored,)] = database.execute("SELECT state FROM dealt_tables WHERE id = ?", [match])
        change(state := json.loads(stored))
        database.execute(
            "UPDATE dealt_tables SET state = ?, version = version + 1, due = 0 WHERE id = ?",
            [json.dumps(state).encode(), match],
        )


PLAYS_ON = """() => setInterval(() => {
  document.querySelector(".pad .flip:enabled")?.dispatchEvent(new PointerEvent("pointerdown"));
  document.querySelector(".moves button")?.click();
}, 300)"""


@pytest.mark.parametrize("game", ["jungle-speed", again("speedy-pickers")])
def test_a_tournaments_table_goes_on_past_an_absentee_a_walk_away_and_a_dispute(
    server, new_page, game
):
    plan = {"name": f"On phones: {game}", "game": game, "table_size": 4, "cut": 0, "dealt": True}
    day = f"/tournaments/{server.api('/tournaments', plan)['id']}"
    server.api(f"{day}/people", {"change": "check_in", "players": ["Ivy", "Jun", "Kai", "Lee"]})
    server.api(f"{day}/seating", {})
    [table] = server.api(f"{day}/start", {})["rounds"][0]["tables"]
    match, names = table["match"], [seat["player"] for seat in table["seats"]]
    desk = new_page(server, "referee", DESKTOP)
    desk.goto(f"{day}/desk")
    press(desk, "Print table slips")
    links = dict.fromkeys(re.findall(r"/seat/[\w-]+", desk.content()))
    desk.goto(f"{day}/desk")
    one, other, leaver = phones = [new_page(server, has_touch=True) for _ in range(3)]
    for phone, link, name in zip(phones, links, names, strict=False):
        phone.goto(link)
        expect(phone.get_by_text(f"This is the seat of {name}")).to_be_visible()
        press(phone, "I am ready")
    expect(desk.locator(".sitting h3")).to_contain_text("Waiting")
    expect(desk.locator(".sitting li", has_text="Not here yet")).to_contain_text([names[3]])
    expect(desk.get_by_text("Not here yet")).to_have_count(1)

    change_the_dealer(server, match, lambda s: s.update(origin=s["origin"] - WAITS_FOR_LATECOMERS))
    press(one, "Begin without the others")
    expect(one.locator("#gathering")).to_be_hidden()
    leaver.close()
    change_the_dealer(
        server, match, lambda s: s["sitters"][2].update(heard=-AWAY, moved_at=-LONG_GONE)
    )
    for phone in (one, other):
        phone.evaluate(PLAYS_ON)
    press(one, "Referee")
    press(one, "Call a referee")
    expect(desk.get_by_text("is calling a referee")).to_be_visible()
    one.get_by_label("Reason").fill("My screen froze")
    press(one, "File the dispute")
    expect(one.get_by_text("Your dispute is filed")).to_be_visible()
    assert serious_faults(one) == []
    expect(desk.locator(".sitting li", has_text="Away")).to_have_count(2, timeout=45_000)
    press(one, "Ask the others to end the match now")
    press(other, "I agree")

    expect(other.locator("#account")).to_contain_text("agreed to end")
    expect(other.locator("#account")).to_contain_text(f"{names[3]} never came")
    [table] = server.api(day)["rounds"][0]["tables"]
    ended = [(seat["forfeit"], seat["no_show"]) for seat in table["seats"]]
    assert ended == [(False, False), (False, False), (True, False), (True, True)]
    assert table["state"] == "disputed"
    press(other, "Standings and your next table")
    expect(other).to_have_url(re.compile(f"#{table['seats'][1]['player_id']}"))
