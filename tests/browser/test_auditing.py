"""A head judge looks across a championship, and an appellant checks the file in their hands."""

from playwright.sync_api import expect

from tests.support.chromium import follow, press, serious_faults
from tests.support.logs import DUEL, dispute, event, ruling


def test_the_record_file_works_with_no_server_and_tells_a_changed_result(
    new_page, server, tmp_path
):
    plan = {"name": "Appealed", "game": "jungle-speed", "detail": "moves", "rounds": 1}
    id = server.api("/tournaments", plan)["id"]
    server.api(f"/tournaments/{id}/people", {"change": "check_in", "players": ["Ana", "Ben"]})
    server.api(f"/tournaments/{id}/seating", {})
    [table] = server.api(f"/tournaments/{id}/start", {})["rounds"][0]["tables"]
    first, second = (seat["player"] for seat in table["seats"])
    moves = [
        DUEL[1] | {"player": first},
        DUEL[2] | {"player": second},
        event("claim", player=first),
    ]
    events = f"/matches/{table['match']}/events"
    rejected = ruling(dispute=6, decision="rejected")
    server.api(events, [*moves, event("stop"), dispute(4, second), rejected])
    server.api(f"/tournaments/{id}/seal", {})
    (page := new_page(server, "viewer", accept_downloads=True)).goto(f"/tournaments/{id}")
    follow(page, "Proof")
    seal = page.locator("dd code").first.inner_text()
    server.api(f"/tournaments/{id}/reopening", {"reason": "An appeal"})
    server.api(events, ruling(remedies=[{"places": {second: 1}}]))
    server.api(f"/tournaments/{id}/seal", {})
    with page.expect_download() as download:
        follow(page, "Download the record file")
    download.value.save_as(file := tmp_path / "record.html")

    offline = page.context.browser.new_context(offline=True, viewport=page.viewport_size).new_page()
    offline.goto(file.as_uri())
    offline.get_by_label("The seal that you kept").fill(seal.replace("-", " ").replace(":", " "))
    press(offline, "Check")

    verdict = offline.locator("#verdict p")
    expect(verdict.first).to_contain_text(
        f"differs from the one that was sealed. In first place then: {first}"
    )
    expect(verdict.filter(has_text="club signed")).to_contain_text(f"Appealed: 1. {second}")
    offline.locator("details", has=offline.locator(".replay")).locator("summary").click()
    press(offline, "Previous event")
    expect(offline.locator(".frame:visible")).to_contain_text("Event 3")
    assert serious_faults(offline) == []
    file.write_text(file.read_text().replace('"decision":"rejected"', '"decision":"upheld"'))
    offline.reload()
    press(offline, "Check")
    expect(verdict.first).to_contain_text("Not verified")
    offline.context.close()


def test_a_scanned_seal_fills_in_the_check(new_page, server):
    match = server.api("/matches", [*DUEL, event("stop")])["id"]
    (phone := new_page(server, "viewer")).goto(f"/matches/{match}")
    follow(phone, "Proof")
    seal = phone.locator("dd code").first.inner_text()

    phone.goto(f"/api/v1/matches/{match}/bundle?since=5#since={seal}")
    press(phone, "Audit")

    expect(phone.get_by_role("heading", level=1)).to_contain_text("✓ Verified")
    expect(phone.get_by_text("The log only grew")).to_be_visible()
