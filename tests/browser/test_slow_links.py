from playwright.sync_api import expect

from tests.logs import start
from tests.service.api.test_leagues import played


def test_a_pushed_page_says_when_it_is_out_of_date_and_then_catches_up(new_page, server):
    league = server.api("/leagues", {"name": "Spring", "published": True})["id"]
    server.api("/matches", played("Ana Ben"))
    page = new_page(server)
    page.goto(f"/leagues/{league}/projector")
    server.api("/matches", played("Cho Ben"))
    expect(page.get_by_role("rowheader", name="Cho")).to_be_visible()

    server.stop()
    expect(page.locator("#out-of-date")).to_be_visible()
    server.start()
    server.api("/matches", played("Dee Ben"))

    expect(page.get_by_role("rowheader", name="Dee")).to_be_visible()
    expect(page.locator("#out-of-date")).to_be_hidden()


def test_a_page_keeps_up_while_its_answers_are_slower_than_its_changes(new_page, server):
    path = f"/matches/{server.api('/matches', [start()])['id']}"
    page, held = new_page(server, "scorer", service_workers="block"), []
    page.goto(f"{path}/score")
    page.route(f"**{path}/score", lambda route: held.append(route))
    foul = {"type": "claim", "player": "Ana", "as": "wrong"}

    for _ in range(3):
        server.api(f"{path}/events?irregular=accept", foul)
        page.wait_for_timeout(900)
    assert len(held) == 1
    page.unroute(f"**{path}/score")

    expect(page.locator("#latest")).to_have_attribute("data-count", "4")


def test_a_pad_takes_no_tap_until_its_script_has_arrived(new_page, server):
    path = f"/matches/{server.api('/matches', [start()])['id']}"
    page = new_page(server, "scorer")
    page.route("**/outbox.js", lambda route: route.abort())

    page.goto(f"{path}/score")

    expect(page.locator("form[data-entry]").first).to_have_css("pointer-events", "none")
