"""Set SCREENSHOTS to a folder, to look at them too."""

import os
import re

import pytest

from events.games.simulation import simulate
from tests.support.chromium import DESKTOP, PHONE, serious_faults, too_wide
from tests.support.logs import ROOT, claim, event, events_in, start
from tests.support.marks import again
from tests.support.results import CLEAN

pytestmark = pytest.mark.parametrize("server", [["--demo"]], indirect=True, ids=["demo"])

PLAYERS = ["Ana", "<script>", "민준", "Ben"]
BOTS_ALONE = {
    "game": "jungle-speed",
    "options": {"deck": {"shapes": 6}},
    "players": [{"name": name, "bot": True} for name in PLAYERS],
    "pace": 0,
}


def until(log, kind, nth=1):
    return log[: [n for n, one in enumerate(log, 1) if one["type"] == kind][nth - 1]]


@pytest.fixture(scope="module")
def pages(server):
    def match(log):
        return f"/matches/{server.api('/matches', log)['id']}"

    manager = next(
        log
        for s in range(50)
        if "manager" in str((log := simulate("speedy-pickers", s, PLAYERS))[0])
    )
    league, empty = (
        f"/leagues/{server.api('/leagues', body)['id']}"
        for body in ({"name": "봄 Spring"}, {"name": "Empty", "games": ["Go"]})
    )
    server.open("/api/v1/imports", CLEAN)
    cards = [card for one in manager for card in one.get("cards", ())]
    server.api("/catalogue", {"cards": cards[:12], "shapes": ["cross", "십자"]})
    server.api(f"/catalogue/cards/{cards[0]['id']}", {"face": cards[0] | {"pays": 99}}, "PUT")
    disputed = match(events_in(ROOT / "examples/disputed-duel.jsonl"))
    jungle, pickers = match(simulate("jungle-speed", 3, PLAYERS)), match(manager)
    player = server.api("/players?name=ana")["players"][0]["id"]
    demo = next(
        line
        for line in server.open("/").read().decode().split('"')
        if line.startswith("/leagues/") and line not in (league, empty, "/leagues/new")
    )
    [sealed] = re.findall(r'"(/tournaments/\w+)"><strong>Jungle', server.open("/").read().decode())
    [ended] = re.findall(
        r'"(/leagues/\w+)"><strong>Club season 1', server.open("/").read().decode()
    )
    fresh, day = (
        "/tournaments/" + server.api("/tournaments", {"name": name, "game": "Go", "cut": 2})["id"]
        for name in ("New", "겨울 Open")
    )
    server.api(f"{day}/people", {"change": "check_in", "players": [*PLAYERS, "서연", "Dee", "Eli"]})
    for command, given in (("seating", {}), ("start", {}), ("seating", {"override": "No time"})):
        server.api(f"{day}/{command}", given)
    return {
        "tournament-new": "/tournaments/new",
        "tournament-empty": f"{fresh}/desk",
        "tournament-people": f"{day}/people",
        "tournament-desk": f"{day}/desk",
        "tournament-projector": f"{day}/projector",
        "tournament-sealed": sealed,
        "tournament-report": f"{sealed}/report",
        "home": "/",
        "matches": "/matches?game=Azul",
        "league-matches": f"{league}/matches?all=yes",
        "next-season": f"{league}/next",
        "website": f"{league}/site",
        "games": "/games",
        "member": "/demo/member",
        "new-table": "/tables/new",
        "replay-dealt": f"/matches/{server.api('/tables', BOTS_ALONE)['id']}?at=9",
        "new-match": "/matches/new",
        "duels": match([start(players=PLAYERS, detail="summary")]) + "/score",
        "sheets": match([start("speedy-pickers", PLAYERS, detail="summary")]) + "/score",
        "result": match([start("Azul", PLAYERS)]) + "/score",
        "round": match(manager[:1]) + "/score",
        "prepare": match(until(manager, "round", 3)) + "/score",
        "search": match(until(manager, "claim", 2)) + "/score",
        "check": match(until(manager, "check")[:-1]) + "/score",
        "trade": match(until(manager, "check")) + "/score",
        "edit": f"{pickers}/edit",
        "remove": f"{pickers}/remove",
        "penalties": f"{league}/adjustments",
        "finished": f"{pickers}/score",
        "transcribe": match(simulate("jungle-speed", 1, PLAYERS)[:9]) + "/transcribe",
        "replay-jungle": f"{jungle}?at=31",
        "replay-pickers": f"{pickers}?at=60",
        "replay-disputed": f"{disputed}?at=5",
        "replay-summary": match([start("Azul"), event("result", places={"Ana": 1})]),
        "dispute": f"{disputed}/events/5/dispute",
        "queue": "/disputes",
        "ruling": f"{disputed}/rule?dispute=7",
        "stretch": match([start(detail="summary"), claim("Ana", against=["Ben"])])
        + "/stretch?event=2",
        "league": league,
        "league-demo": demo,
        "review": f"{ended}/review",
        "habits": "/demo/player",
        "league-empty": empty,
        "league-new": "/leagues/new",
        "league-settings": f"{league}/settings",
        "import": f"{league}/import",
        "season": f"{league}/players/{player}",
        "projector": f"{league}/projector",
        "print": f"{league}/print",
        "club": "/club",
        "connect": "/connect",
        "webhooks": "/webhooks",
        "players": "/players",
        "player": f"/players/{player}",
        "erase": f"/players/{player}/erase",
        "catalogue": "/catalogue",
        "card": f"/catalogue/cards/{cards[0]['id']}",
        "audit": "/audit",
        "timeline": f"{league}/timeline",
        "then": f"{league}/then?at=2999-01-01",
        "worth-a-look": f"{league}/fair-play",
        "proof": f"{league}/proof",
        "sign-in": "/sign-in",
        "missing": "/nothing",
    }


@pytest.mark.parametrize("language", [again("en"), "ko"])
def test_every_page_is_accessible_and_fits(new_page, server, pages, language):
    """The accessibility check is slow, so each page takes it once, at a phone's width."""
    page, faults = new_page(server, "organiser", locale=language), {}
    for index, (name, path) in enumerate(pages.items()):
        assert page.goto(path).status == (404 if name == "missing" else 200), name
        assert page.locator("html").get_attribute("lang") == language
        for size in (DESKTOP, PHONE) if index % 2 else (PHONE, DESKTOP):
            page.set_viewport_size(size)
            if folder := os.environ.get("SCREENSHOTS"):
                shot = f"{folder}/{language}-{size['width']}-{name}.png"
                page.screenshot(path=shot, full_page=True)
            in_full = size is PHONE and language == ("en", "ko")[index % 2]
            if found := serious_faults(page) if in_full else too_wide(page):
                faults[name, size["width"]] = found

    assert faults == {}
