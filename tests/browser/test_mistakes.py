"""Two phones, a lost signal, a slow link and a slip of the finger."""

import pytest
from playwright.sync_api import expect

from tests.support.chromium import follow, press
from tests.support.editing import finishers
from tests.support.leagues import played
from tests.support.logs import claim, event, start
from tests.support.scoring_pad import duel, events, match_id, received, seat


@pytest.fixture
def phones(new_page, server):
    def phones(log, page="score", count=2):
        match = server.api("/matches?irregular=accept", log)["id"]
        # A service worker that takes over the page at that moment lets a request past `route`.
        opened = [new_page(server, "scorer", service_workers="block") for _ in range(count)]
        for phone in opened:
            phone.goto(f"/matches/{match}/{page}")
        return opened

    return phones


def lose_the_signal(phone):
    phone.context.route("**/{entries,feed*,score}", lambda route: route.abort())


def regain_it(phone):
    phone.context.unroute_all()


def standing(server, phone):
    log = events(server, phone)
    void = {one["event"] for one in log if one["type"] == "undo"}
    plays = (one for one in log[1:] if one["type"] != "undo" and one["number"] not in void)
    return [one.get("player", one["type"]) for one in plays]


def waiting(phone, text):
    return phone.locator(".pending").filter(has_text=text)


def test_when_two_phones_meet_each_entry_is_decided_by_itself(phones, server):
    one, other = phones(start(detail="summary"))
    lose_the_signal(other)
    duel(other, "Ana", "Ben")
    duel(other, "Cho", "Dee")
    received(one, lambda: duel(one, "Ana", "Ben"))
    received(one, lambda: duel(one, "Dee", "Ana"))

    regain_it(other)

    theirs = ["2 Ana won a duel against Ben", "3 Dee won a duel against Ana"]
    expect(other.locator(".theirs li")).to_have_text(theirs)
    press(waiting(other, "Cho"), "Add mine after theirs")
    press(waiting(other, "Ana"), "Discard")
    expect(other.locator(".pending")).to_have_count(0)
    assert standing(server, one) == ["Ana", "Dee", "Cho"]


def test_an_undo_made_with_no_signal_never_takes_another_phones_entry(phones, server):
    one, other = phones(start(detail="summary"))
    expect(other.get_by_role("button", name="Undo")).to_be_disabled()
    received(other, lambda: duel(other, "Cho", "Dee"))
    expect(other.get_by_role("button", name="Undo")).to_contain_text("Cho won a duel against Dee")
    lose_the_signal(other)
    press(other, "Undo")
    expect(one.locator("#latest")).to_contain_text("Cho won")
    received(one, lambda: duel(one, "Ana", "Ben"))

    regain_it(other)

    press(other, "Add mine after theirs")
    expect(other.get_by_text("Other entries follow that one")).to_be_visible()
    press(other, "Discard this entry")
    expect(other.get_by_text("Received")).to_be_hidden()
    assert standing(server, one) == ["Cho", "Ana"]


def test_a_double_tap_on_undo_takes_back_one_entry(phones, server):
    [phone] = phones(start(detail="summary"), count=1)
    for winner in ("Ana", "Cho"):
        received(phone, lambda winner=winner: duel(phone, winner, "Ben"))

    received(phone, lambda: phone.get_by_role("button", name="Undo").dblclick(delay=100))

    assert standing(server, phone) == ["Ana"]


def test_an_entry_has_a_way_in_after_the_other_phone_ended_the_match(phones, server):
    one, other = phones(start(detail="summary"))
    lose_the_signal(other)
    duel(other, "Cho", "Dee")
    for phone, winner in ((other, "Cho"), (one, "Ana")):
        phone.get_by_text("Finished? Tap the winner").click()
        press(phone, f"★ {winner}")
    expect(one.get_by_text("Won by Ana")).to_be_visible()

    regain_it(other)

    press(waiting(other, "★"), "Add mine after theirs")
    press(waiting(other, "Duel"), "Add it before the end")
    expect(other.locator(".pending")).to_have_count(1)
    press(other, "Send it to the referee")
    expect(one.get_by_text("For a referee")).to_be_visible()
    assert standing(server, one) == ["Cho", "result", "dispute"]


def test_a_second_tap_on_a_slow_link_makes_no_second_match(new_page, server):
    phone = new_page(server, "scorer", service_workers="block")
    phone.goto("/matches/new")
    seat(phone, "Slow", "Slower")
    phone.get_by_text("Or enter cards left").click()
    phone.locator('[name="score.1"]').fill("7")
    seat(phone, "Slowest")
    expect(phone.locator('[name="score.1"]')).to_have_value("7")
    phone.get_by_text("Or tap the players in finishing order").click()
    for name in ("Slowest", "Slow", "Slower"):
        press(phone.locator("#order"), name, exact=True)
    phone.context.route("**/matches", lambda route: route.abort())

    for _ in range(2):
        phone.get_by_role("button", name="Save this order").click(force=True)

    expect(phone.locator(".pending")).to_have_count(1)
    regain_it(phone)
    expect(phone.get_by_text("Won by Slowest")).to_be_visible()


def test_a_refused_sheet_comes_back_for_correction(phones, server):
    [phone] = phones(start("speedy-pickers", ["Ana", "Ben"], detail="summary"), count=1)
    phone.get_by_text("Ana's sheet").click()
    sport = phone.locator('#sheet-0 [name="tiles.sport"]')
    sport.fill("44")
    sport.press("Enter")
    expect(phone.locator(".pending")).to_have_count(0)
    press(phone, "Save the sheet")

    expect(waiting(phone, "tiles unsold")).to_be_visible()
    expect(sport).to_have_value("44")
    sport.fill("4")
    received(phone, lambda: press(phone, "Save the sheet"))

    assert [one["tiles"]["sport"] for one in events(server, phone)[1:]] == [4]


def test_a_typo_is_corrected_in_its_place_among_later_lines(phones, server):
    [laptop] = phones(start(), "transcribe", count=1)
    lose_the_signal(laptop)
    for line in ("cross-green", "ring red", "star-yellow"):
        laptop.get_by_label("Type a move").fill(line)
        laptop.keyboard.press("Enter")
    regain_it(laptop)

    laptop.get_by_role("textbox", name="Correct this line").fill("ring-red")
    laptop.keyboard.press("Enter")

    expect(laptop.locator(".pending")).to_have_count(0)
    turned = [(one["player"], one["card"]) for one in events(server, laptop)[1:]]
    assert turned == [("Ana", "cross-green"), ("Ben", "ring-red"), ("Cho", "star-yellow")]


def test_the_live_pad_takes_several_losers_fingers_and_a_blameless_totem(phones, server):
    [phone] = phones(start(detail="summary"), count=1)
    received(phone, lambda: press(phone, "nobody is to blame"))
    phone.get_by_text("Several losers").click()
    form = phone.locator('[data-entry="whole-duel"]')
    for name, value in (("player", "Ana"), ("against", "Ben"), ("against", "Cho")):
        form.locator(f'[name="{name}"][value="{value}"]').check()
    form.locator('[name="hands.0"]').fill("4")
    received(phone, lambda: press(form, "Record the duel"))

    knock, duelled = events(server, phone)[1:]
    assert ("player" in knock, duelled["against"], duelled["hands"][0]["fingers"]) == (
        False,
        ["Ben", "Cho"],
        4,
    )


def test_a_referee_edits_a_result_and_removes_a_duplicate(new_page, server):
    log = [start("Azul", ["Ana", "Ben"]), event("result", scores={"Ana": 50, "Ben": 40})]
    page = new_page(server, "referee")
    page.goto(f"/matches/{server.api('/matches', log)['id']}")
    follow(page, "Edit result")
    page.get_by_label("Player 3").fill("Cho")
    page.get_by_label("Place: Row 3").fill("3")
    page.get_by_label("Score: Row 3").fill("60")
    page.get_by_label("Date").fill("2020-02-02")
    page.get_by_label("Reason").fill("Cho was forgotten")
    press(page, "Save the change")
    expect(page.get_by_role("alert").first).to_contain_text("has the worse score")
    for name in ("Ana", "Ben", "Row 3"):
        page.get_by_label(f"Place: {name}").fill("")
    press(page, "Preview")
    expect(page.locator("#preview .first").last).to_contain_text("Cho")
    press(page, "Save the change")
    expect(page.locator("#heading")).to_contain_text("2 Feb 2020")
    expect(page.locator(".verdict")).to_have_text("Won by Cho")

    follow(page, "Remove")
    page.get_by_label("Reason").fill("Entered twice")
    press(page, "Remove this match")
    expect(page.locator(".basis")).to_contain_text("counts nowhere")
    expect(page.locator("#outcome")).to_contain_text("Referee (Referee)")


def test_waiting_entries_move_to_the_match_that_took_the_place_of_theirs(phones, server):
    [phone] = phones(start(detail="summary"), count=1)
    lose_the_signal(phone)
    duel(phone, "Ana", "Ben")
    old = f"/matches/{match_id(phone)}"
    server.api(f"{old}/events", claim("Dee", against=["Ben"]))
    without_dee = {"reason": "Misheard", "results": finishers("Ana", "Ben", "Cho")}
    new = server.api(f"{old}/edit", without_dee)["id"]

    regain_it(phone)
    press(phone, "Move my entries")
    phone.wait_for_url(f"**/{new}/score")

    expect(phone.locator(".pending")).to_contain_text("Duel")


def test_a_waiting_entry_lands_on_the_seat_whose_name_was_mended(phones, server):
    [phone] = phones(start(detail="summary"), count=1)
    lose_the_signal(phone)
    duel(phone, "Ben", "Ana")
    renamed = [{"player": name} for name in ("Ana", "Eli", "Cho", "Dee")]
    server.api(f"/matches/{match_id(phone)}/edit", {"reason": "Misheard", "results": renamed})

    regain_it(phone)
    press(phone, "Add mine after theirs")

    expect(phone.locator(".pending")).to_have_count(0)
    assert standing(server, phone) == ["ruling", "Eli"]


def test_an_entry_keeps_the_time_of_its_tap_however_long_it_waits(phones, server):
    [phone] = phones(start(detail="summary"), count=1)
    lose_the_signal(phone)
    began = phone.evaluate("Number(localStorage.began.split(' ')[1])")
    for seconds, winner in ((60, "Ana"), (95, "Cho")):
        phone.clock.set_fixed_time((began + seconds * 1000) / 1000)
        duel(phone, winner, "Ben")

    regain_it(phone)

    expect(phone.locator(".pending")).to_have_count(0)
    assert [round(one["at"], -1) for one in events(server, phone)[1:]] == [60_000, 95_000]


def test_the_merge_list_has_the_matchs_numbers_and_marks_what_was_undone(phones, server):
    one, other = phones([start(detail="summary"), claim("Dee", against=["Ana"])])
    lose_the_signal(other)
    duel(other, "Ana", "Ben")
    for winner in ("Ana", "Cho"):
        received(one, lambda winner=winner: duel(one, winner, "Ben"))
    received(one, lambda: press(one, "Undo"))

    regain_it(other)

    theirs = other.locator(".theirs li")
    expect(theirs).to_have_text(
        ["3 Ana won a duel against Ben", "4 Cho won a duel against Ben (Void)"]
    )
    one.wait_for_timeout(500)  # Any sooner, it would be a double tap.
    press(one, "Undo")
    expect(theirs.first).to_contain_text("(Void)")


def test_an_undo_that_comes_too_late_goes_to_the_referee(phones, server):
    one, other = phones([start(detail="summary"), claim("Dee", against=["Ana"])])
    lose_the_signal(other)
    press(other, "Undo")
    received(one, lambda: duel(one, "Ana", "Ben"))

    regain_it(other)
    press(other, "Send it to the referee")

    expect(other.locator(".pending")).to_have_count(0)
    filed = events(server, other)[-1]
    assert (filed["type"], filed["event"], filed["changes"]) == ("dispute", 2, [{"void": 2}])


def test_a_scorer_can_fall_behind_and_finish_with_no_signal(phones, server):
    [phone] = phones(start("speedy-pickers"), count=1)
    lose_the_signal(phone)

    press(phone, "I have fallen behind")
    phone.get_by_text("Finished? Tap the winner").click()
    press(phone, "★ Cho")

    regain_it(phone)
    expect(phone.locator(".verdict")).to_have_text("Won by Cho")
    assert [one["type"] for one in events(server, phone)] == ["start", "gap", "result"]


def test_undoing_the_missed_moves_brings_the_pad_for_every_move_back(phones):
    [phone] = phones(start("speedy-pickers"), count=1)
    lose_the_signal(phone)
    press(phone, "I have fallen behind")
    expect(phone.get_by_text("Ana's sheet")).to_be_visible()

    press(phone, "Undo")

    expect(phone.get_by_role("button", name="Begin the round")).to_be_visible()


def test_a_double_tap_on_a_pads_finishing_order_saves_one_result(server, new_page):
    match = server.api("/matches", [start("Go", ["Una", "Dos", "Tres"])])["id"]
    (pad := new_page(server, "scorer")).goto(f"/matches/{match}/score")
    for name in ("Dos", "Una", "Tres"):
        press(pad, name, exact=True)

    pad.get_by_role("button", name="Save this order").dblclick()

    expect(pad.get_by_text("Won by Dos")).to_be_visible()
    expect(pad.locator(".pending")).to_have_count(0)


def test_a_page_from_before_the_cookie_changed_still_sends_its_form(phones, server):
    [phone] = phones([start("Go", ["Ana", "Ben"]), event("result", places={"Ana": 1})], count=1)
    before, token = phone.url, server.api("/tokens", {"role": "scorer"})["token"]
    phone.context.add_cookies([{"name": "tablelog", "value": token, "url": server.url}])

    press(phone, "Rematch")

    expect(phone).not_to_have_url(before)


def test_a_roster_that_is_dropped_on_its_page_goes_into_its_field(new_page, server):
    day = server.api("/tournaments", {"name": "Dropped", "game": "jungle-speed"})["id"]
    (page := new_page(server, "organiser")).goto(f"/tournaments/{day}/people")
    dragged = page.evaluate_handle("""() => {
        const dragged = new DataTransfer();
        dragged.items.add(new File(["Name\\nQuinn\\nRory"], "roster.csv"));
        return dragged;
    }""")

    page.locator("main input[type=file]").dispatch_event("drop", {"dataTransfer": dragged})
    press(page, "Add", exact=True)

    expect(page.locator("main")).to_contain_text("Rory")


def test_the_desk_names_the_players_of_a_slip_as_it_is_typed(new_page, server):
    made = server.api("/tournaments", {"name": "Typed", "game": "jungle-speed"})
    day = f"/tournaments/{made['id']}"
    server.api(f"{day}/people", {"change": "check_in", "players": ["Ana", "Ben"]})
    server.api(f"{day}/seating", {})
    first, second = server.api(f"{day}/start", {})["rounds"][0]["tables"][0]["seats"]
    (desk := new_page(server, "organiser")).goto(f"{day}/desk")

    desk.locator("form.slips [name=line]").press_sequentially("1 2 1")

    expected = [f"{first['player']} → 2", f"{second['player']} → 1"]
    expect(desk.locator("form.slips .read-back li")).to_have_text(expected)


def test_a_second_referee_is_shown_the_first_ones_change_before_replacing_it(new_page, server):
    match = server.api("/matches", played("Ana Ben Cho"))["id"]
    first, second = (new_page(server, "referee") for _ in range(2))
    for page, places in ((first, "213"), (second, "321")):
        page.goto(f"/matches/{match}/edit")
        page.get_by_label("Reason").fill("Seen")
        page.places = zip(("Ana", "Ben", "Cho"), places, strict=True)
    for page in (first, second):
        for name, place in page.places:
            page.get_by_label(f"Place: {name}").fill(place)
        press(page, "Preview")
        expect(page.locator("#preview .first").first).to_be_visible()
        press(page, "Save the change")
        expect(first.locator(".verdict")).to_have_text("Won by Ben")

    expect(second.get_by_role("alert").first).to_contain_text("the result 1. Ben, 2. Ana, 3. Cho")
