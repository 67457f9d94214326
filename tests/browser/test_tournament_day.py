"""Sixteen players, from check-in to the seal. docs/manual/tournament.md walks the same day."""

import os

from playwright.sync_api import expect

from tests.support.chromium import DESKTOP, follow, press, serious_faults, tick
from tests.support.servers import run_tablelog

FIELD = [f"{letter}-player" for letter in "ABCDEFGHIJKLMNOP"]


def look(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/day-{name}.png", full_page=True)
    assert serious_faults(page) == []


def begin(desk, button):
    press(desk, button)
    press(desk, "Begin the round")
    expect(desk.locator(".sitting.playing").first).to_be_visible()


def tables(desk):
    return [one.locator("li span").all_inner_texts() for one in desk.locator(".sitting").all()]


def type_slips(desk, first=1):
    """From the keyboard alone. The earlier in the alphabet wins."""
    seated = tables(desk)
    desk.get_by_label("Result from paper").focus()
    for number, names in enumerate(seated[first - 1 :], first):
        desk.keyboard.type(f"{number} " + " ".join(str(sorted(names).index(n) + 1) for n in names))
        desk.keyboard.press("Enter")
        expect(desk.locator(".sitting.confirmed")).to_have_count(number)


def in_the_cut(desk):
    rows = desk.locator("#standings tr").filter(has_text="In the cut")
    return rows.locator("th a").all_inner_texts()


def test_a_whole_day(new_page, server):
    desk = new_page(server, "organiser", DESKTOP)
    desk.goto("/")
    follow(desk, "New tournament")
    desk.get_by_label("Name", exact=True).fill("Winter open")
    desk.get_by_label("Points by place").fill("5,3,2,1")
    tick(desk, "Publish")
    press(desk, "Create the tournament")
    desk.get_by_label("Names, one on each line").fill("\n".join(FIELD))
    press(desk, "Add", exact=True)
    press(desk, "Check in: A-player")
    expect(desk.get_by_text("Here: 1 of 16")).to_be_visible()
    press(desk, "Check everyone in")
    follow(desk, "Go to the desk")
    path = desk.url.removesuffix("/desk")
    api = path.removeprefix(server.url)
    token = {"Authorization": f"Bearer {server.token}"}
    assert desk.request.patch(f"/api/v1{api}", data={"seed": 1}, headers=token).ok

    begin(desk, "Seat round 1")
    first_round = tables(desk)
    press(desk, "Start the clock")
    expect(desk.get_by_role("timer")).to_contain_text("29:")
    press(desk, "Print table slips")
    link = desk.locator(".slip").first.get_attribute("data-link")
    look(desk, "slips")
    follow(desk, "Go to the desk")

    phone = new_page(server)
    phone.goto(link)
    press(phone, "Call a referee")
    press(desk, "+2 min")
    expect(desk.get_by_role("button", name="Calling")).to_be_visible()
    look(desk, "call")
    press(desk, "Calling")
    phone.get_by_text("Finished? Tap the winner").click()
    press(phone, f"★ {min(first_round[0])}")
    expect(desk.locator(".sitting.submitted")).to_have_count(1)
    press(desk, "Seat round 2")
    expect(desk.get_by_text("These tables are not confirmed")).to_be_visible()
    for name in first_round[0]:
        press(phone, name, exact=True)
        expect(phone.get_by_role("button", name=f"{name} ✓")).to_be_visible()
    type_slips(desk, first=2)

    begin(desk, "Seat round 2")
    follow(desk, "People")
    desk.get_by_text("Someone leaves").click()
    desk.get_by_label("Player", exact=False).first.select_option(label="P-player")
    press(desk, "Record it")
    expect(desk.get_by_text("Here: 15 of 16")).to_be_visible()
    look(desk, "people")
    follow(desk, "Go to the desk")
    type_slips(desk)
    begin(desk, "Seat round 3")
    third_round = tables(desk)
    assert sorted(map(len, third_round)) == [3, 4, 4, 4]
    type_slips(desk)

    cheat = in_the_cut(desk)[-1]
    table = next(t for t in server.api(api)["rounds"][0]["tables"] if cheat in str(t["seats"]))
    desk.goto(f"/matches/{table['match']}/rule")
    desk.get_by_text("Remedies, for play").click()
    tick(desk, cheat)
    expect(desk.get_by_text(f"No longer qualified: {cheat}")).to_be_visible()
    desk.get_by_label("Reason").fill("The video shows a look at the next card")
    press(desk, "Make the ruling")
    expect(desk.locator(".verdict")).to_be_visible()
    desk.goto(f"{path}/desk")
    expect(desk.get_by_text(f"No longer qualified: {cheat}")).to_be_visible()
    assert tables(desk)[:4] == third_round
    finalists = in_the_cut(desk)
    assert cheat not in finalists
    look(desk, "late")

    desk.get_by_label("why go on").first.fill("The referee has told the table")
    begin(desk, "Cut to the top 4")
    assert tables(desk)[0] == finalists
    desk.get_by_label("Result from paper").fill("1 2 1 3 4")
    desk.keyboard.press("Enter")
    expect(desk.locator(".sitting.confirmed")).to_have_count(1)
    press(desk, "Finalise and seal")
    expect(desk.get_by_role("heading", name="Sealed")).to_be_visible()

    phone.goto(f"{path}/report")
    expect(phone.locator(".standings .first").first).to_contain_text(finalists[1])
    for told in ("a look at the next card", "has told the table", "Withdrawal, P-player"):
        expect(phone.get_by_text(told).first).to_be_visible()
    with phone.expect_download() as download:
        follow(phone, "Download the record file")
    verified = run_tablelog("verify", download.value.path()).stdout
    assert "Verified: the sealed tournament Winter open, from 13 matches" in verified
