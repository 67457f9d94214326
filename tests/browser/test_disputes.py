"""From a player's plea to a ruling and its proof."""

from playwright.sync_api import expect

from tests.support.chromium import follow, press, serious_faults, tick
from tests.support.films import RATE, film, frame_on_show
from tests.support.logs import DUEL, event, start
from tests.support.servers import eventually


def test_from_i_was_first_to_a_ruling_and_a_verified_bundle(new_page, server, tmp_path):
    (tmp_path / "duel.webm").write_bytes(film(12))
    moves = [one | {"at": at} for one, at in zip(DUEL[1:], (1000, 4000, 7000), strict=True)]
    match = f"/matches/{server.api('/matches', [start(), *moves, event('stop')])['id']}"
    player, referee = new_page(server, "scorer"), new_page(server, "referee")

    player.goto(f"{match}?at=4")
    follow(player, "Dispute this event")
    tick(player, "Ana")
    press(player, "I was first")
    with player.expect_file_chooser() as chooser:
        press(player, "Attach a video")
    chooser.value.set_files(tmp_path / "duel.webm")
    expect(player.locator("#viewer video")).to_be_visible()
    player.goto(f"{match}?at=2")
    eventually(lambda: player.evaluate("document.querySelector('video').readyState > 1"))
    player.evaluate("document.querySelector('video').currentTime = 2.5")
    eventually(lambda: frame_on_show(player) == 2.5 * RATE)
    with player.expect_response("**/alignment"):
        press(player, "This moment is event 2")

    referee.add_init_script("addEventListener('pointerdown', () => (localStorage.taps += '|'))")
    referee.goto("/")
    follow(referee, "Disputes")
    follow(referee, "Rule on it")
    two_seconds_before = 6.5 * RATE
    eventually(lambda: frame_on_show(referee) == two_seconds_before)
    press(referee, "One frame on")
    eventually(lambda: frame_on_show(referee) == two_seconds_before + 1)
    assert serious_faults(referee) == []
    tick(referee, "Correct the record")
    press(referee, "Make the ruling")
    expect(referee.locator(".verdict")).to_have_text("Won by Ana")
    expect(referee.get_by_role("link", name="Cites video")).to_contain_text("0:06.5")
    assert 0 < referee.evaluate("localStorage.taps").count("|") <= 8

    (tmp_path / "bundle.json").write_bytes(player.request.get(f"/api/v1{match}/bundle").body())
    anyone = new_page(server)
    anyone.goto("/audit")
    anyone.get_by_label("Bundle or match log").set_input_files(tmp_path / "bundle.json")
    press(anyone, "Audit")
    expect(anyone.get_by_role("heading", level=1)).to_contain_text("✓ Verified")
    expect(anyone.get_by_role("row").nth(1)).to_contain_text("Ana")


def test_a_scorer_who_fell_behind_goes_on_and_resumes_from_a_count(new_page, server):
    match = f"/matches/{server.api('/matches', DUEL[:2])['id']}"
    page = new_page(server, "scorer")
    page.goto(f"{match}/score")

    press(page, "I have fallen behind")
    page.get_by_text("Count the piles").click()
    form = page.locator("form", has=page.get_by_role("button", name="Record the count"))
    for seat in range(4):
        form.locator(f'[name="piles.{seat}.draw"]').fill("20")
        form.locator(f'[name="piles.{seat}.face_up"]').fill("0")
    form.locator('[name="pot"]').fill("0")
    tick(form, "Cho")
    press(form, "Record the count")

    eventually(lambda: server.api(f"{match}/replay")["table"].get("next") == "Cho")
