"""Scoring a match on a phone in Chromium."""

import re

from playwright.sync_api import expect

from tests.support.chromium import press, tick


def match_id(page):
    return re.search(r"/matches/(\w+)", page.url)[1]


def events(server, page):
    return server.api(f"/matches/{match_id(page)}/events")["events"]


def seat(page, *names):
    for name in names:
        page.get_by_label("Find or add a name").fill(name)
        page.keyboard.press("Enter")


def received(page, action):
    """Does it, and waits for the page to show the match with it."""
    count = page.locator("#latest").get_attribute("data-count")
    action()
    expect(page.locator("#latest")).not_to_have_attribute("data-count", count)
    expect(page.locator(".pending")).to_have_count(0)


def duel(page, winner, loser):
    tick(page, winner)
    press(page.locator('[data-entry="duel"]'), loser)
