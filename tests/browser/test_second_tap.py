"""A double tap does what one tap does, whatever slides under the finger."""

import json
from contextlib import suppress
from itertools import count

from playwright.sync_api import Error, expect

from events.games.simulation import simulate
from tests.support.chromium import tick
from tests.support.leagues import played
from tests.support.logs import PLAYERS, claim, event, start
from tests.support.scoring_pad import duel, events, received
from tests.support.servers import eventually
from tests.support.tournaments import NAMES


def tap_twice(page, button, then_wait=500):
    button.evaluate("(one) => one.scrollIntoView({ block: 'center' })")
    box = button.bounding_box()
    for _ in range(2):
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.wait_for_timeout(then_wait)  # The next tap is then a new one.


def scoring(new_page, server, match):
    phone = new_page(server, "scorer", service_workers="block", has_touch=True)
    phone.goto(f"/matches/{match}/score")
    expect(phone.locator("body[data-takes-entries]")).to_be_attached()
    return phone


def test_each_button_of_the_live_pad_records_one_event(new_page, server):
    phone = scoring(new_page, server, server.api("/matches", start(detail="summary"))["id"])
    names = ["Inward arrows", "Wrong grab", "Totem fell", "Foul", "nobody is to blame", "Undo"]

    for name in names:
        tick(phone, "Ana")
        button = phone.get_by_role("button", name=name).first
        received(phone, lambda button=button: tap_twice(phone, button))

    kinds = [one["type"] for one in events(server, phone)[1:]]
    assert kinds == ["claim", "claim", "knock", "foul", "knock", "undo"]


def test_discarding_one_entry_of_the_merge_list_leaves_the_others(new_page, server):
    match = server.api("/matches", start(detail="summary"))["id"]
    one, other = (scoring(new_page, server, match) for _ in range(2))
    other.context.route("**/{entries,feed*,score}", lambda route: route.abort())
    for winner in ("Ana", "Cho", "Dee"):
        duel(other, winner, "Ben")
    received(one, lambda: duel(one, "Ben", "Ana"))
    other.context.unroute_all()

    tap_twice(other, other.get_by_role("button", name="Discard").nth(1))

    expect(other.locator(".pending")).to_have_count(2)


def test_the_desk_gives_extra_time_once(new_page, server):
    made = server.api("/tournaments", {"name": "Tapped", "game": "jungle-speed"})
    day = f"/tournaments/{made['id']}"
    server.api(f"{day}/people", {"change": "check_in", "players": ["Ana", "Ben"]})
    for command in ("seating", "start"):
        server.api(f"{day}/{command}", {})
    (desk := new_page(server, "organiser")).goto(f"{day}/desk")
    desk.get_by_role("button", name="+2 min").hover()

    for clicks in (1, 2):
        desk.mouse.down(click_count=clicks)
        desk.mouse.up(click_count=clicks)
        expect(desk.get_by_text("Extra time: 2 min")).to_be_visible()
        desk.get_by_role("button", name="+2 min").hover()

    desk.reload()
    assert server.api(day)["rounds"][0]["tables"][0]["extra_minutes"] == 2


BUTTONS = "main button:visible:enabled:not([type=button]), main [data-act]:visible"
PICKERS = simulate("speedy-pickers", 1, PLAYERS)


def fill_in(button):
    """Answers what its form requires, so that the button acts."""
    button.evaluate("""({ form }) => {
      for (const field of form?.querySelectorAll("[required]") ?? []) {
        if (field.type === "radio") field.checked = true;
        else if (field.options) field.selectedIndex = field.name === "one" ? 1 : field.length - 1;
        else field.value = field.name === "line" ? "1 1 2 3" : "1";
      }
    }""")


def each_button_acts_once(page, open_afresh, seen):
    """Double-taps one button of each kind, each time from the same state."""

    def opened():
        open_afresh()
        page.evaluate("document.querySelectorAll('details').forEach((one) => (one.open = true))")
        return page.locator(BUTTONS)

    kinds = opened().evaluate_all("""(buttons) => buttons.map(({ form, value, dataset }) => [
      dataset.act ?? form.dataset.entry?.replace(/-.*[0-9]$/, "") ?? form.action.split("/").pop(),
      ...["type", "as"].map((name) => new URLSearchParams(value).get(name)),
    ].join())""")
    for kind in dict.fromkeys(kinds):
        if kind not in seen:
            seen.add(kind)
            fill_in(button := opened().nth(kinds.index(kind)))
            page.evaluate("sessionStorage.acted = ''")
            tap_twice(page, button, then_wait=150)
            assert (kind, eventually(lambda: what_acted(page))) == (kind, "|")


def what_acted(page):
    with suppress(Error):  # The tap may be leading to another page.
        return page.evaluate("sessionStorage.acted")


def counting(page):
    """Notes each tap that reaches the page's own scripts and acts there."""
    page.add_init_script("""
      const note = () => (sessionStorage.acted += "|");
      document.addEventListener("submit", note, true);
      document.addEventListener("click", ({ target }) => target.dataset.act && note(), true);
    """)
    return page


def test_every_button_of_every_pad_acts_once(new_page, server):
    phone, seen = (
        counting(new_page(server, "scorer", service_workers="block", has_touch=True)),
        set(),
    )
    firsts = {one["type"]: at for at, one in reversed(list(enumerate(PICKERS))) if at}
    logs = [
        [start(detail="summary"), claim("Ana", against=["Ben"])],
        [start(), event("gap")],
        [start("speedy-pickers", detail="summary")],
        played("Ana Ben"),
        *(PICKERS[:at] for at in firsts.values()),
    ]
    for log in logs:

        def open_afresh(log=log):
            phone.goto(f"/matches/{server.api('/matches', log)['id']}/score")
            expect(phone.locator("body[data-takes-entries]")).to_be_attached()

        each_button_acts_once(phone, open_afresh, seen)

    pads = {"duel", "sheet", "round", "search", "claim", "done", "check", "pass", "gap", "rematch"}
    assert pads <= {kind.split(",")[0] for kind in seen}


def test_every_button_of_the_merge_list_acts_once(new_page, server):
    phone, seen = (
        counting(new_page(server, "scorer", service_workers="block", has_touch=True)),
        set(),
    )
    duels = [["type", "claim"], ["as", "duel"], ["player", "Ana"], ["against", "Ben"]]
    refusals = [
        {"events": 1},
        {"rule": "match.over"},
        {"kind": "irregular"},
        {"doubt": True},
        {"status": 403},
    ]
    for refusal in refusals:

        def open_afresh(refusal=refusal):
            match = server.api("/matches", start(detail="summary"))["id"]
            entry = {"label": "Duel", "fields": duels, "refusal": refusal}
            state = {"url": f"/matches/{match}/entries", "expect": 1}
            state["entries"] = [entry | {"id": id} for id in "abc"]
            phone.goto("/audit")
            phone.evaluate(
                "([key, state]) => (localStorage[key] = state)",
                [f"outbox:{match}", json.dumps(state)],
            )
            phone.goto(f"/matches/{match}/score")
            phone.evaluate("document.querySelectorAll('main form').forEach((one) => one.remove())")
            expect(phone.locator(".pending")).to_have_count(3)

        each_button_acts_once(phone, open_afresh, seen)

    acts = {"release", "discard", "insert", "dispute", "insist", "sure", "retry"}
    assert {kind.split(",")[0] for kind in seen} == acts


def test_every_button_of_the_desk_acts_once(new_page, server):
    desk, seen, names = counting(new_page(server, "organiser", has_touch=True)), set(), count()
    results = [("result", {"table": table, "places": [1, 2, 3]}) for table in (1, 2)]
    steps = [("seating", {}), ("start", {}), *results, ("seal", {})]
    for stage in (0, 1, 2, 4, 5):

        def open_afresh(stage=stage):
            plan = {"name": f"Tapped {next(names)}", "game": "Go", "table_size": 3, "rounds": 1}
            day = f"/tournaments/{server.api('/tournaments', plan)['id']}"
            server.api(f"{day}/people", {"change": "check_in", "players": NAMES[:6]})
            for command, body in steps[:stage]:
                now = server.api(f"{day}/{command}", body)
            if stage == 2:
                match = now["rounds"][0]["tables"][0]["match"]
                server.open(f"/api/v1/matches/{match}/call", method="PUT")
            desk.goto(f"{day}/desk")

        each_button_acts_once(desk, open_afresh, seen)

    commands = "seating start discard swap move clock result extra-time answer cut seal reopening"
    assert set(commands.split()) <= {kind.split(",")[0] for kind in seen}
