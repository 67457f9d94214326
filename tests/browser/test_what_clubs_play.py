"""A night with sides, a draw and a loss together, and a tournament of pairs with a knockout."""

import os

from playwright.sync_api import expect

from tests.support.chromium import DESKTOP, follow, press, serious_faults, tick


def look(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/clubs-{name}.png", full_page=True)
    assert serious_faults(page) == []


def new_match(phone, game, names, played_as=None):
    phone.goto("/matches/new")
    tick(phone, "Another game")
    phone.get_by_label("Its name").fill(game)
    phone.get_by_label("Its name").blur()
    if played_as:
        tick(phone, played_as)
    for name in names:
        phone.get_by_label("Find or add a name").fill(name)
        press(phone, "Add", exact=True)


def test_a_night_with_a_team_game_a_draw_and_a_loss_together(new_page, server):
    phone, four = new_page(server, "scorer"), ["Uma", "Val", "Wes", "Xia"]

    new_match(phone, "Tichu", four, "In sides")
    for name in ("Val", "Wes", "Wes"):
        phone.locator("#sides").get_by_role("button", name=name).click()
    look(phone, "sides")
    press(phone, "★ Val & Xia")
    expect(phone.get_by_text("Won by Val, Xia")).to_be_visible()
    new_match(phone, "Chess", four[:2])
    press(phone, "Draw")
    expect(phone.locator(".verdict")).to_have_text("Draw")
    new_match(phone, "Pandemic", four, "All together")
    press(phone, "We lost")
    expect(phone.locator(".verdict")).to_have_text("Nobody won")
    press(phone, "Rematch")
    press(phone, "We won")
    expect(phone.get_by_text("Won by Uma, Val, Wes, Xia")).to_be_visible()
    new_match(phone, "Tichu", four)
    expect(phone.get_by_role("button", name="★ Uma & Val")).to_be_visible()

    server.api("/night/presence", {"arrived": four})
    phone.goto("/night")
    phone.get_by_label("Game", exact=False).first.select_option("Tichu")
    press(phone, "Seat whoever is free")
    expect(phone.locator("#drawn li")).to_have_count(2)
    look(phone, "drawn")
    press(phone, "Start these tables")
    phone.get_by_role("link").filter(has_text="Table 1").first.click()
    press(phone, "Draw")
    expect(phone.locator(".verdict")).to_have_text("Draw")
    phone.goto(f"/nights/{server.api('/night')['day']}")

    for told in ("Uma & Wes, Val & Xia ★", "Uma, Val · Draw", "Uma & Val & Wes & Xia · Nobody won"):
        expect(phone.get_by_text(told)).to_be_visible()
    expect(phone.get_by_text("Player of the night: Val")).to_be_visible()
    look(phone, "recap")


def play(desk, button, tables):
    """Seat 1 wins at every table."""
    press(desk, button)
    press(desk, "Begin the round")
    expect(desk.locator("#tables .sitting.playing")).to_have_count(tables)
    for number in range(1, tables + 1):
        desk.get_by_label("Result from paper").fill(f"{number} 1 2")
        desk.keyboard.press("Enter")
        expect(desk.locator("#tables .sitting.playing")).to_have_count(tables - number)


def test_nine_players_in_pairs_from_the_first_bye_to_a_verified_seal(new_page, server):
    (desk := new_page(server, "organiser", DESKTOP)).goto("/tournaments/new")
    plan = {"Players at a table": "2", "Rounds": "2", "Players in the final": "8"}
    for label, value in plan.items():
        desk.get_by_label(label).fill(value)
    desk.get_by_label("Name", exact=True).fill("Pairs")
    tick(desk, "Play for third place too")
    look(desk, "plan")
    press(desk, "Create the tournament")
    desk.get_by_label("Names, one on each line").fill("\n".join(f"{n}-pair" for n in "ABCDEFGHI"))
    tick(desk, "They are here")
    press(desk, "Add", exact=True)
    follow(desk, "Go to the desk")
    path, byes = desk.url.removesuffix("/desk"), set()

    for number in (1, 2):
        play(desk, f"Seat round {number}", 4)
        byes.add(desk.locator(".sitting", has_text="Bye").locator("li span").inner_text())
    play(desk, "Cut to the top 8", 4)
    play(desk, "Seat the next stage", 2)
    (wall := new_page(server, "viewer", DESKTOP)).goto(f"{path}/projector")
    expect(wall.locator(".bracket h3")).to_have_text(["Quarter-finals", "Semi-finals", "Final"])
    play(desk, "Seat the next stage", 2)
    expect(wall.get_by_text("For third place")).to_be_visible()
    look(wall, "projector")
    look(desk, "desk")
    champion = desk.locator("#tables .sitting li span").first.inner_text()
    press(desk, "Finalise and seal")
    expect(desk.get_by_role("heading", name="Sealed")).to_be_visible()

    (phone := new_page(server, "viewer")).goto(path)
    look(phone, "sealed")
    follow(phone, "Proof")
    press(phone, "Check")
    expect(phone.get_by_role("heading", level=1)).to_contain_text("✓ Verified")
    expect(phone.locator("table tr").nth(1)).to_contain_text(champion)
    assert len(byes) == 2
