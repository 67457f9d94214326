"""A copy of the product gets a third game: two packages, and an entry in each registry."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from tests.support.chromium import follow, press, tick
from tests.support.logs import ROOT
from tests.support.servers import FreshServer, run_afresh

GAME = ROOT / "tests/browser/third_game"
REGISTER = {
    "events/games": ("rules", "GAMES = (", "from events.games.pebbles import PEBBLES", "PEBBLES"),
    "service/pages/games": ("pages", "PAGES = (", "from . import pebbles", "pebbles.PAGES"),
}


@pytest.fixture
def with_pebbles(tmp_path, monkeypatch):
    for package in ("events", "migrations", "projections", "service", "worker"):
        shutil.copytree(ROOT / package, tmp_path / package)
    for folder, (half, listing, imported, entry) in REGISTER.items():
        shutil.copytree(GAME / half, tmp_path / folder / "pebbles")
        registry = tmp_path / folder / "__init__.py"
        registry.write_text(
            registry.read_text().replace(f"\n{listing}", f"\n{imported}\n{listing}{entry}, ")
        )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    with FreshServer(tmp_path / "data") as server:
        yield server


def test_a_third_game_is_scored_replayed_and_drawn(with_pebbles, new_page):
    page = new_page(with_pebbles, "scorer")
    page.goto("/matches/new")
    tick(page, "Pebbles")
    page.get_by_label("Pebbles in the heap").select_option("3")
    for name in ("Ana", "Ben"):
        page.get_by_label("Find or add a name").fill(name)
        press(page, "Add", exact=True)
    press(page, "Pebble by pebble")
    for name in ("Ben", "Ana", "Ben"):
        press(page, f"{name} takes one")
        expect(page.locator("#latest li").first).to_contain_text(f"{name} took a pebble")
    expect(page.get_by_text("Won by Ben")).to_be_visible()

    follow(page, "Replay and disputes")
    expect(page.locator("#frame .pebble")).to_have_count(0)
    page.locator(".events").get_by_text("sat down").click()
    expect(page.locator("#frame .pebble")).to_have_count(3)
    expect(page.locator("#frame .pebble").first).to_have_css("width", "24px")

    page.goto("/catalogue")
    page.get_by_label("Beach").fill("Haeundae")
    press(page, "Add the beach")
    expect(page.get_by_text("Beaches: haeundae")).to_be_visible()
    assert with_pebbles.api("/catalogue")["beaches"] == ["haeundae"]


def test_a_third_game_is_simulated_audited_and_planned(with_pebbles):
    log = run_afresh("simulate", "pebbles").stdout

    report = json.loads(run_afresh("audit", "--json", "-", stdin=log).stdout)
    day = with_pebbles.api(
        "/tournaments", {"name": "Cup", "game": "조약돌", "options": {"heap": 3}}
    )

    assert (report["status"], sum(row["score"] for row in report["scoreboard"])) == ("finished", 5)
    assert (day["plan"]["game"], day["plan"]["options"]) == ("pebbles", {"heap": 3})
