"""A double tap does what one tap does, whatever slides under the finger."""

from playwright.sync_api import expect

from tests.support.chromium import tick
from tests.support.logs import start
from tests.support.scoring_pad import duel, events, received


def tap_twice(page, button):
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    for _ in range(2):
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.wait_for_timeout(500)  # The next tap is then a new one.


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

    for count in (1, 2):
        desk.mouse.down(click_count=count)
        desk.mouse.up(click_count=count)
        expect(desk.get_by_text("Extra time: 2 min")).to_be_visible()
        desk.get_by_role("button", name="+2 min").hover()

    desk.reload()
    assert server.api(day)["rounds"][0]["tables"][0]["extra_minutes"] == 2
