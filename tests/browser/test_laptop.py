"""From `tablelog start` to a restored backup, with no further command."""

import subprocess
from types import SimpleNamespace

from playwright.sync_api import expect

from service.laptop.preferences import Preferences
from tests.support.chromium import follow, press, serious_faults, tick
from tests.support.laptops import link_in
from tests.support.leagues import played
from tests.support.servers import TABLELOG, Process, Server, environment, free_port, run_tablelog

AS_ON_IOS_15 = """
delete HTMLFormElement.prototype.requestSubmit;
delete SubmitEvent.prototype.submitter;
delete AbortSignal.timeout;
FormData = class extends FormData { constructor(form) { super(form); } };
"""


def test_start_a_result_a_lost_cookie_and_a_restore(new_page, tmp_path):
    Preferences.change(data := tmp_path / "클럽 data", port=(port := free_port()))
    arguments = ["start", "--data", data, "--no-browser"]
    options = {"env": environment(), "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with Process([TABLELOG, *arguments], **options) as running:
        page = new_page(SimpleNamespace(url=f"http://127.0.0.1:{port}"))
        page.add_init_script(AS_ON_IOS_15)
        page.goto(link_in(running.process.stdout))
        page.get_by_label("Your name").fill("Kim")
        page.get_by_label("Club name").fill("Busan")
        press(page, "Sign in")
        follow(page, "Connect phones")
        expect(page.get_by_role("button", name="Let phones in")).to_be_visible()
        expect(page.locator(".qr, .too-old:visible")).to_have_count(0)
        page.goto("/backups")
        press(page, "Back up now")
        expect(page.get_by_text("On request")).to_be_visible()
        assert serious_faults(page) == []

        page.goto("/matches/new")
        tick(page, "Jungle Speed")
        for name in ("Ana", "Ben"):
            page.get_by_label("Find or add a name").fill(name)
            press(page, "Add", exact=True)
        press(page, "★ Ben")
        expect(page.get_by_text("Won by Ben")).to_be_visible()

        page.context.clear_cookies()
        page.goto(link_in(run_tablelog(*arguments).stdout.splitlines()))
        expect(page.get_by_text("Ben ★")).to_be_visible()
        page.goto("/backups")
        page.get_by_role("listitem").filter(has_text="On request").get_by_text("Restore").click()
        expect(page.get_by_text("Matches that were recorded since: 1.")).to_be_visible()
        assert serious_faults(page) == []
        press(page, "Restore", exact=True)
        expect(page.get_by_text("The backup is restored")).to_be_visible()
        page.goto("/")
        expect(page.get_by_text("No match has been recorded yet")).to_be_visible()

        assert running.stop() == 0
    assert not list(data.glob("*-wal"))


def test_an_open_pad_says_what_a_restore_took_back(new_page, tmp_path):
    with Server(data := tmp_path / "data") as server:
        opening, result = played("Ana Ben")
        kept = server.api("/matches", [opening])["id"]
        run_tablelog("backup", backup := tmp_path / "backup.zip", "--data", data)
        server.api(f"/matches/{kept}/events", result)
        gone = server.api("/matches", played("Cho Dee"))["id"]
        pads = [new_page(server, "scorer") for _ in range(2)]
        for pad, match in zip(pads, (kept, gone), strict=True):
            pad.goto(f"/matches/{match}/score")
            expect(pad.get_by_text("Won by")).to_be_visible()

        run_tablelog("restore", backup, "--data", data)

        expect(pads[0].get_by_text("was taken back. Enter it again.")).to_be_visible()
        expect(pads[1].get_by_text("can no longer be opened")).to_be_visible()
        press(pads[0], "★ Ben")
        expect(pads[0].get_by_text("Won by Ben")).to_be_visible()
        expect(pads[0].get_by_text("was taken back. Enter it again.")).to_have_count(0)
