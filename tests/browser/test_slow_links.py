import os
import signal
from pathlib import Path

from playwright.sync_api import expect

from tests.support.leagues import played
from tests.support.logs import event, start
from tests.support.servers import eventually, run_tablelog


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


def test_a_scoring_page_reloads_while_the_server_hangs(new_page, server):
    page = new_page(server, "scorer")
    page.goto(f"/matches/{server.api('/matches', [start()])['id']}/score")
    eventually(lambda: page.evaluate("caches.match(location.href).then(Boolean)"))
    pid = server.process.pid
    serving = int(Path(f"/proc/{pid}/task/{pid}/children").read_text().split()[-1])

    os.kill(serving, signal.SIGSTOP)
    try:
        page.reload()
        expect(page.locator("body[data-takes-entries]")).to_be_visible()
    finally:
        os.kill(serving, signal.SIGCONT)


def test_slips_typed_faster_than_the_link_are_each_stored_or_shown_as_refused(new_page, server):
    plan = {"name": "Slow", "game": "Go", "table_size": 2}
    day = f"/tournaments/{server.api('/tournaments', plan)['id']}"
    server.api(f"{day}/people", {"change": "check_in", "players": list("ABCDEF")})
    for command in ("seating", "start"):
        server.api(f"{day}/{command}", {})
    desk, held = new_page(server, "referee"), []
    desk.goto(f"{day}/desk")
    desk.route("**/result", lambda route: held.append(route), times=1)

    desk.get_by_label("Result from paper").focus()
    desk.keyboard.type("1 1 2\n9 1 2\n2 2 1\n3 1")
    expect(desk.locator("#slips li")).to_have_count(3)
    held[0].continue_()

    expect(desk.locator(".sitting.confirmed")).to_have_count(2)
    expect(desk.locator("#slips .refusal")).to_contain_text("9 1 2")
    expect(desk.get_by_label("Result from paper")).to_have_value("3 1")


def test_an_open_pad_drops_a_result_that_a_restore_took_back(new_page, server, tmp_path):
    path = f"/matches/{server.api('/matches', [start('Azul', ['Ana', 'Ben'])])['id']}"
    page = new_page(server, "scorer")
    run_tablelog("backup", tmp_path / "backup.zip", "--data", server.folder)
    page.goto(f"{path}/score")
    server.api(f"{path}/events", event("result", places={"Ana": 1, "Ben": 2}))
    expect(page.get_by_text("Won by Ana")).to_be_visible()

    run_tablelog("restore", tmp_path / "backup.zip", "--data", server.folder)

    expect(page.get_by_text("Won by Ana")).to_have_count(0)
