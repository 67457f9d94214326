import re
import subprocess
import wave

from playwright.sync_api import expect

from tests.support.chromium import DESKTOP, follow, press, serious_faults, tick
from tests.support.logs import DUEL, ROOT, audit_file, event, start
from tests.support.scoring_pad import duel, events, match_id, received, seat
from tests.support.servers import Server, eventually


def test_from_the_first_start_to_published_standings(new_page, tmp_path):
    server = Server(tmp_path)
    server.options["stdout"] = subprocess.PIPE
    with server:
        link = next(line for line in server.process.stdout if b"/join/" in line).decode().strip()
        page, visitor = new_page(server), new_page(server)
        page.goto(link)
        page.get_by_label("Your name").fill("Secretary")
        page.get_by_label("Club name").fill("Thursday club")
        press(page, "Sign in")
        follow(page, "New league")
        page.get_by_label("Name", exact=True).fill("Spring")
        press(page, "Create the league")
        follow(page, "Import a file")
        page.get_by_label("Results file").set_input_files(
            ROOT / "tests/data/league/korean-excel.csv"
        )
        expect(page.locator("#preview")).to_contain_text("New players: Ana, Ben, Cho, Dee, 민준")
        assert serious_faults(page) == []
        press(page, "Import", exact=True)
        expect(page.locator(".standings")).to_contain_text("117")
        league = page.url

        assert visitor.goto(league).status == 401
        assert visitor.goto(link).status == 404
        follow(page, "Settings")
        tick(page, "Publish")
        press(page, "Save")
        page.wait_for_url(league)

        visitor.goto(league)
        press(visitor, "117")
        expect(visitor.locator(".sums:visible")).to_contain_text("Shared place 2 of 4")
        press(visitor, "Copy as text")
        expect(visitor.get_by_text("Copied")).to_be_visible()
        follow(visitor, "Projector")
        server.api("/matches", [start("Azul", ["Zed", "Ana"]), event("result", places={"Zed": 1})])
        expect(visitor.locator(".standings")).to_contain_text("Zed")


def test_a_result_takes_six_taps_and_a_rematch_one(new_page, server):
    server.api("/matches", start(players=["Ana", "Ben", "Cho", "<script>alert(1)</script>"]))
    page = new_page(server, "scorer")
    page.goto("/")

    follow(page, "New match")
    for name in ("Cho", "Ana", "Ben", "<script>"):
        press(page, name)
    press(page, "★ <script>")

    expect(page.locator(".verdict")).to_have_text("Won by <script>alert(1)</script>")
    first = match_id(page)
    press(page, "Rematch")
    expect(page.get_by_role("button", name="★ Cho")).to_be_visible()
    assert match_id(page) != first
    assert [player["name"] for player in events(server, page)[0]["players"]][:3] == [
        "Cho",
        "Ana",
        "Ben",
    ]


def test_a_whole_game_of_speedy_pickers(new_page, server):
    page = new_page(server, "scorer")
    page.goto("/catalogue")
    press(page, "Load an invented set")
    expect(page.locator(".face")).to_have_count(100)
    page.goto("/matches/new")
    tick(page, "Speedy Pickers")
    page.get_by_label("Mode").select_option("manager")
    seat(page, "Ana", "Ben")
    press(page, "Guided full game")
    pad = page.locator("#pad")

    for number in range(1, 6):
        expect(pad).to_contain_text(f"Round {number} of 5")
        pad.locator('[name="drawn.sport"]').fill("3")
        pad.locator('[name="drawn.family"]').fill("4")
        for row in pad.locator("[data-needs]:has(.choices)").all():
            for card in row.get_by_role("checkbox").all()[: int(row.get_attribute("data-needs"))]:
                card.check()
        received(page, lambda: press(pad, "Begin the round"))
        received(page, lambda: press(pad, "Start the search"))
        expect(pad.get_by_role("timer")).to_have_text(re.compile(r"1:[0-3]\d"))
        for player, category in [("Ana", "sport")] * 3 + [("Ben", "family")]:
            tick(pad, player)
            received(page, lambda category=category: press(pad, category))
        received(page, lambda: press(pad.locator('[data-entry="done"]'), "Ana"))
        received(page, lambda: press(pad, "Time is up"))
        received(page, lambda: press(pad.locator('[data-entry="done"]'), "Ben"))
        received(page, lambda: press(pad, "Checked"))
        if number == 1:
            assert serious_faults(page) == []
        pad.locator('[name="auction_refill"]').select_option(index=1)
        received(page, lambda: press(pad, "Auction"))
        received(page, lambda: press(pad, "Everyone passes"))

    expect(pad).to_contain_text("Won by Ana")
    expect(pad).to_contain_text("Auction bonus: $")
    report = audit_file(page.request.get(f"/api/v1/matches/{match_id(page)}/log").body())
    assert (report["status"], report["findings"], len(report["bonuses"])) == ("finished", [], 5)


def test_a_score_sheet_takes_a_new_card_and_works_out_its_bonus(new_page, server):
    manager = {"detail": "summary", "options": {"mode": "manager"}}
    made = server.api("/matches", start("speedy-pickers", ["Ana", "Ben"], **manager))
    page = new_page(server, "scorer")
    page.goto(f"/matches/{made['id']}/score")
    page.get_by_text("Ana's sheet").click()
    for _ in range(4):
        press(page, "One more: Hobby")
    page.get_by_text("A card is not in the list").click()
    tick(page.locator("form[data-send]"), "Auction")
    page.get_by_label("Pays").fill("55")
    page.get_by_label("Bonus", exact=False).last.select_option("single")
    page.locator('select[name="one"]').select_option("hobby")
    press(page, "Add the card")
    tick(page, "$55")
    received(page, lambda: press(page, "Save the sheet"))
    page.get_by_text("Ben's sheet").click()
    received(page, lambda: press(page, "Save the sheet"))

    expect(page.locator("#pad")).to_contain_text(re.compile(r"\$10 for each hobby tile\s+4 . \$10"))
    press(page, "Ana", exact=True)
    expect(page.locator("#pad")).to_contain_text("Ana ✓ confirmed")


def test_a_dispute_from_filing_to_changed_standings(new_page, server):
    league = server.api(
        "/leagues", {"name": "Disputed", "starts": "2020-01-01", "ends": "2020-01-01"}
    )
    made = server.api("/matches", [start(played="2020-01-01"), *DUEL[1:], event("stop")])
    scorer, referee = new_page(server, "scorer"), new_page(server, "referee", DESKTOP)

    scorer.goto(f"/matches/{made['id']}")
    scorer.keyboard.press("ArrowLeft")
    expect(scorer.locator(".moment")).to_contain_text("Event 4 Ben took the totem")
    follow(scorer, "Dispute this event")
    tick(scorer, "Ana")
    scorer.get_by_label("another reason").fill("My hand was underneath")
    tick(scorer, "It happened differently")
    scorer.locator('[name="claim-player"][value="Ana"]').check()
    press(scorer, "File the dispute")
    expect(scorer.locator("#outcome")).to_contain_text("Needs evidence")

    referee.goto("/disputes")
    follow(referee, "Rule on it")
    mend = referee.locator(".way").filter(has_text="Correct the record")
    expect(mend).to_contain_text("Ana: #4 (0) → #1 (100)")
    mend.click()
    referee.get_by_label("Reason").fill("Video at 0:07")
    press(referee, "Make the ruling")
    expect(referee.locator(".verdict")).to_have_text("Won by Ana")

    expect(scorer.locator(".verdict")).to_have_text("Won by Ana")
    expect(scorer.locator("#outcome")).to_contain_text("My hand was underneath")
    follow(scorer, "As recorded")
    expect(scorer.locator(".moment")).to_contain_text("Ben took the totem")
    referee.goto(f"/leagues/{league['id']}?form=official")
    expect(referee.locator(".standings .first")).to_contain_text("Ana")


def test_scoring_through_a_lost_connection_and_a_reload(new_page, server):
    made = server.api("/matches", start(detail="summary"))
    desk, phone = new_page(server, "scorer"), new_page(server)
    desk.goto(f"/matches/{made['id']}/score")
    press(desk, "QR code for this table")
    phone.goto(desk.locator("#table-link code").inner_text())
    eventually(lambda: phone.evaluate("caches.match(location.href).then(Boolean)"))

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    phone.context.route("**/entries", lose_the_answer)
    duel(phone, "Ana", "Ben")
    expect(desk.locator("#latest")).to_contain_text("Ana won a duel against Ben")
    server.stop()
    phone.context.unroute("**/entries")
    duel(phone, "Cho", "Dee")
    duel(phone, "Dee", "Ana")
    press(phone, "Undo")
    phone.reload()
    expect(phone.get_by_text("On this phone", exact=True)).to_have_count(2)

    server.start()

    expect(phone.get_by_text("Received")).to_be_visible()
    told = [(one["type"], one.get("player")) for one in events(server, phone)[1:]]
    assert told == [("claim", "Ana"), ("claim", "Cho")]
    assert phone.goto("/matches").status == 403


def test_two_phones_never_overwrite_each_other(new_page, server):
    made = server.api("/matches", start(detail="summary"))
    # A service worker that takes over the page at that moment lets a request past `route`.
    one, other = (new_page(server, "scorer", service_workers="block") for _ in range(2))
    for page in (one, other):
        page.goto(f"/matches/{made['id']}/score")
    other.context.route("**/entries", lambda route: route.abort())
    with other.expect_event("requestfailed", lambda request: request.url.endswith("/entries")):
        duel(other, "Cho", "Dee")
    received(one, lambda: duel(one, "Ana", "Ben"))

    other.context.unroute("**/entries")

    expect(other.get_by_text("Another phone has added entries")).to_be_visible()
    assert len(events(server, one)) == 2
    press(other, "Add mine after theirs")
    expect(one.locator("#latest")).to_contain_text("Cho won a duel against Dee")


def test_transcribing_stamps_each_move_and_offers_to_record_a_broken_rule(
    new_page, server, tmp_path
):
    with wave.open(str(tmp_path / "match.wav"), "wb") as film:
        film.setparams((1, 1, 8000, 0, "NONE", ""))
        film.writeframes(b"\x80" * 80_000)
    page = new_page(server, "scorer", DESKTOP)
    page.goto(f"/matches/{server.api('/matches', start())['id']}/transcribe")
    page.locator("#video-file").set_input_files(tmp_path / "match.wav")
    eventually(lambda: page.evaluate("document.querySelector('video').readyState"))

    for line in ("cross-green", "cross-red", "c b", "f 4 ring-red"):
        page.keyboard.press("ArrowRight")
        page.keyboard.type(f"{line}\n")

    expect(page.locator("#outbox")).to_contain_text("Dee flipped, but it was Ana's turn")
    press(page, "Record it anyway")
    expect(page.locator("#board")).to_contain_text("Players flip in turn")
    moves = [(e["player"], e["at"], "irregular" in e) for e in events(server, page)[1:]]
    assert moves == [
        ("Ana", 1000, False),
        ("Ben", 2000, False),
        ("Ben", 3000, False),
        ("Dee", 4000, True),
    ]


def test_the_replay_plays_scrubs_and_follows_a_running_match(new_page, server):
    path = f"/matches/{server.api('/matches', DUEL[:3])['id']}"
    page = new_page(server, "viewer")
    page.goto(f"{path}?at=2")
    press(page, "Play")
    expect(page.locator(".moment")).to_contain_text("Event 3")

    server.api(f"{path}/events", DUEL[3])

    expect(page.locator(".moment")).to_contain_text("Event 4")
    expect(page.get_by_role("button", name="Play")).to_have_attribute("aria-pressed", "false")
    page.get_by_role("slider").fill("1")
    expect(page).to_have_url(re.compile("at=1"))


def test_dropping_a_log_on_a_page_audits_it(new_page, server):
    page = new_page(server)
    page.goto("/")
    dragged = page.evaluate_handle(
        "text => { const d = new DataTransfer(); d.items.add(new File([text], 'x')); return d }",
        (ROOT / "examples/disputed-duel.jsonl").read_text(),
    )

    page.dispatch_event("main", "drop", {"dataTransfer": dragged})

    expect(page.locator("main")).to_contain_text("thin cross is not cross")


def test_the_api_reference_is_served_locally(new_page, server):
    page = new_page(server, size=DESKTOP)

    page.goto("/reference")

    expect(page.locator("#reference")).to_contain_text("Appends one event or several")


def test_a_refused_entry_can_be_discarded_from_any_page(new_page, server):
    page = new_page(server, "scorer")
    page.goto(f"/matches/{server.api('/matches', start(detail='summary'))['id']}/score")
    tick(page, "Ana")
    press(page, "Wrong grab")
    expect(page.locator("#latest")).to_contain_text("wrongly")
    page.get_by_text("Several losers").click()
    page.locator('[data-entry="whole-duel"] [name="player"]').first.check()
    press(page, "Record the duel")
    expect(page.get_by_text("Later entries wait until you decide.")).to_be_visible()
    page.goto("/matches")

    press(page, "Discard this entry")

    expect(page.locator("#waiting")).to_be_hidden()
