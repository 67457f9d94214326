"""A club's small year, on several phones."""

import os
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from tests.support.chromium import PHONE, follow, press, serious_faults, tick
from tests.support.servers import Server, run_tablelog

MEMBERS = ("Ana", "Ben", "민준")


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "data") as running:
        yield running


def look(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/year-{name}.png", full_page=True)
    assert serious_faults(page) == []


def join(secretary, phones):
    secretary.goto("/members")
    code = secretary.locator(".link code").inner_text()
    for name, phone in phones.items():
        phone.goto(code)
        phone.get_by_label("Your name").fill(name)
        press(phone, "This is me")
        expect(phone.locator(".check-number")).to_be_visible()
    look(phone, "asking")
    expect(secretary.locator("#requests form")).to_have_count(len(phones))
    look(secretary, "members")
    for left, (name, phone) in zip((2, 1, 0), phones.items(), strict=True):
        number = phone.locator(".check-number").inner_text()
        press(
            secretary.locator("#requests form").filter(has_text=number).filter(has_text=name),
            "Approve",
        )
        expect(secretary.locator("#requests form")).to_have_count(left)
    for name, phone in phones.items():
        expect(phone.locator("h1")).to_contain_text(name)


def confirm(phone):
    phone.goto("/")
    press(phone, "Confirm")
    expect(phone.get_by_text("Is this result right?")).to_be_hidden()


def end_the_season(secretary, name, champion):
    secretary.goto("/")
    follow(secretary, name)
    follow(secretary, "Settings")
    press(secretary, "End the season")
    expect(secretary.get_by_text(f"Champion: {champion}")).to_be_visible()


def the_first_night(secretary, phones):
    secretary.goto("/night")
    for name in MEMBERS:
        tick(secretary, name)
    press(secretary, "Save")
    press(secretary, "Seat whoever is free")
    expect(secretary.locator("#drawn li")).to_have_count(3)
    look(secretary, "night")
    press(secretary, "Start these tables")
    expect(secretary.get_by_text("Being played")).to_be_visible()
    (ana := phones["Ana"]).goto("/")
    ana.locator("#waiting-for-you .list a").click()
    press(ana, "★ Ana")
    expect(ana.get_by_role("button", name="Ana ✓")).to_be_visible()
    expect(ana.get_by_role("button", name="Ben", exact=True)).to_be_disabled()
    confirm(phones["Ben"])
    press(secretary, "End the night")
    expect(secretary.get_by_text("Player of the night: Ana")).to_be_visible()
    press(secretary, "Save as a picture")
    expect(secretary.locator("#picture img")).to_have_js_property("naturalWidth", 1080)
    look(secretary, "recap")


def the_second_night(secretary, phones):
    """The winner records it. A test cannot wait for a day, so the first night is taken up again."""
    secretary.goto("/night")
    press(secretary, "Carry on after all")
    expect(secretary.get_by_text("Here: 3")).to_be_visible()
    (absent := phones["민준"]).goto("/night")
    press(absent, "I am leaving")
    expect(absent.get_by_text("Here: 2")).to_be_visible()
    (ben := phones["Ben"]).goto("/")
    follow(ben, "New match")
    tick(ben, "Another game")
    ben.get_by_label("Its name").fill("스플랜더")
    press(ben, "Ana", exact=True)
    press(ben, "★ Ben")
    expect(ben.get_by_role("button", name="Save it as: 스플렌더")).to_be_in_viewport()
    press(ben, "Save it as: 스플렌더")
    expect(ben.locator("h1")).to_have_text("스플렌더")
    expect(ben.get_by_role("button", name="Ben ✓")).to_be_visible()
    (ana := phones["Ana"]).goto("/")
    look(ana, "member")
    confirm(ana)
    ben.get_by_role("link", name="Replay and disputes").click()
    expect(ben.get_by_text("Confirmed on their own phone by Ben, Ana")).to_be_visible()


def a_tournament(server, secretary, phones, name):
    """Ana wins, and Ben comes second."""
    secretary.goto("/tournaments/new")
    secretary.get_by_label("Name", exact=True).fill(name)
    press(secretary, "Create the tournament")
    secretary.wait_for_url("**/people")
    day = secretary.url.removeprefix(server.url).removesuffix("/people")
    for phone in phones.values():
        phone.goto("/")
        press(phone, "Check in")
        expect(phone.get_by_text("Checked in")).to_be_visible()
    for command in ("seating", "start"):
        seats = server.api(f"{day}/{command}", {})["rounds"][0]["tables"][0]["seats"]
    phone.reload()
    follow(phone, "Clock and standings")
    server.api(f"{day}/extra-time", {"table": 1, "minutes": 2})
    expect(phone.locator(".sitting.own .clock")).to_have_text("32:00")
    look(phone, "following")
    order = [MEMBERS.index(seat["player"]) + 1 for seat in seats]
    server.api(f"{day}/result", {"table": 1, "places": order})
    server.api(f"{day}/seal", {})


def test_a_small_year(server, new_page, browser, tmp_path):
    secretary, phones = new_page(server, "organiser"), {name: new_page(server) for name in MEMBERS}
    join(secretary, phones)
    secretary.goto("/leagues/new")
    secretary.get_by_label("Name", exact=True).fill("Season 1")
    tick(secretary, "Best ten")
    press(secretary, "Create the league")
    expect(secretary.locator("h1")).to_contain_text("Season 1")

    the_first_night(secretary, phones)
    end_the_season(secretary, "Season 1", "Ana")
    follow(secretary, "Start the next")
    press(secretary, "Start the season")
    expect(secretary.get_by_text("No match counts yet")).to_be_visible()
    server.api("/games", {"name": "스플렌더"})
    the_second_night(secretary, phones)
    end_the_season(secretary, "Season 2", "Ben")
    expect(secretary.get_by_text("The best 10 results count")).to_be_visible()

    for name in ("Spring cup", "Autumn cup"):
        a_tournament(server, secretary, phones, name)
    secretary.goto("/circuits/new")
    secretary.get_by_label("Name", exact=True).fill("The cups")
    for name in ("Spring cup", "Autumn cup"):
        tick(secretary, name)
    secretary.get_by_label("Weight: Autumn cup").fill("2")
    look(secretary, "circuit")
    press(secretary, "Create the circuit")
    expect(secretary.locator("[data-sums]")).to_have_text(["75", "54", "45"])
    follow(secretary, "Website")
    with secretary.expect_download() as download:
        follow(secretary, "Download")
    ZipFile(download.value.path()).extractall(site := tmp_path / "site")
    for page in (secretary, *phones.values()):
        page.close()
    server.stop()

    with browser.new_context(viewport=PHONE) as at_home:
        (page := at_home.new_page()).goto((site / "index.html").as_uri())
        page.get_by_text("1. Ana").first.click()
        expect(page.get_by_text("Place 1 of 3, \N{MULTIPLICATION SIGN} 2")).to_be_visible()
        look(page, "site")
        follow(page, "한국어")
        expect(page.get_by_role("columnheader", name="승점")).to_be_visible()
    assert "places of Autumn cup follow" in run_tablelog("verify", site / "bundle.json").stdout
