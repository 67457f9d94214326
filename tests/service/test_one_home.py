"""Each action gives the same answer and the same events through the API and through a page."""

import io
import json
import re

import pytest

from events.club.roles import Role
from events.store import schema
from tests.support.clients import Client, Club
from tests.support.forms import Browser
from tests.support.logs import DUEL, PLAYERS, event, start
from tests.support.results import CLEAN

CARD = {"id": "k9", "kind": "collector", "pays": 5, "needs": ["sport"], "collector": "kim"}
SCORING = {"points": "linear", "ties": "split", "tiebreak": [], "rating": None}
PLAN = {"game": "jungle-speed", "rounds": 2, "scoring": SCORING}
DISPUTE = {"id": "d", "by": "Ana", "reason": "Look"}
PENALTY = {"id": "late", "player": "Ana", "reason": "Late"}


def both(path, fields, form=None, method="POST", page=None):
    """An API call, and the form that means the same."""
    return (method, path, fields), (page or path, fields if form is None else form)


ACTIONS = {
    "start": both(
        "/matches",
        start(id="s", players=["Ana", "Ben"], detail="summary", options={}),
        {"id": "s", "game": "jungle-speed", "name.0": "Ana", "name.1": "Ben", "depth": "live"},
    ),
    "append": both(
        "/matches/{running}/events",
        event("stop", id="e.0"),
        {"id": "e", "expect": 4, "type": "stop"},
        page="/matches/{running}/entries",
    ),
    "dispute": both(
        "/matches/{match}/events",
        event("dispute", event=4, **DISPUTE),
        DISPUTE,
        page="/matches/{match}/events/4/dispute",
    ),
    "ruling": both(
        "/matches/{match}/events",
        event("ruling", id="r", reason="Video", remedies=[{"annul": True}]),
        {"id": "r", "reason": "Video", "annul": "yes", "event": 4, "expect": 5},
        page="/matches/{match}/rule",
    ),
    "confirm": both(
        "/matches/{match}/confirmations",
        {"player": "Ana", "events": 5},
        page="/matches/{match}/confirm",
    ),
    "publish": both(
        "/matches/{match}", {"published": True}, method="PATCH", page="/matches/{match}/publish"
    ),
    "relink": both(
        "/matches/{match}/players/0",
        {"id": "{eli}"},
        {"seat": "{match} 0", "to": "{eli}"},
        "PUT",
        "/players/{ana}",
    ),
    "edit": both(
        "/matches/{match}/edit",
        {"reason": "Misheard", "played": "2020-01-01"},
        {"reason": "Misheard", "played": "2020-01-01"}
        | {f"player.{n}": p for n, p in enumerate(PLAYERS)},
    ),
    "remove": both("/matches/{match}/removal", {"reason": "Twice"}, page="/matches/{match}/remove"),
    "archive": both("/leagues/{league}/archive", None, {"archived": "yes"}, "PUT"),
    "found a league": both("/leagues", {"name": "Autumn", "scoring": SCORING}, {"name": "Autumn"}),
    "change a league": both(
        "/leagues/{league}",
        {"name": "Summer", "published": True, "scoring": SCORING},
        {"name": "Summer", "published": "yes"},
        "PATCH",
        "/leagues/{league}/settings",
    ),
    "leave a match out": both(
        "/leagues/{league}/matches/{match}",
        None,
        {"match": "{match}"},
        "DELETE",
        "/leagues/{league}/decisions",
    ),
    "penalty": both(
        "/leagues/{league}/adjustments",
        PENALTY | {"points": -3},
        PENALTY | {"points": "3", "sign": "penalty"},
        page="/leagues/{league}/decisions",
    ),
    "revoke a penalty": both(
        "/leagues/{league}/adjustments/old",
        None,
        {"revoke": "old"},
        "DELETE",
        "/leagues/{league}/decisions",
    ),
    "import": both(
        "/imports?league=Spring&name=week.csv",
        CLEAN,
        {"commit": "yes", "file": CLEAN},
        page="/leagues/{league}/import",
    ),
    "withdraw": both(
        "/imports/{upload}", None, {}, "DELETE", "/leagues/{league}/imports/{upload}/withdraw"
    ),
    "add a player": both("/players", {"name": "Fay"}),
    "rename": both(
        "/players/{ana}",
        {"name": "Anna", "aliases": ["Annie"]},
        {"name": "Anna", "aliases": "Annie"},
        "PATCH",
    ),
    "merge": both("/players/{eli}/merge", {"into": "{ana}"}, method="PUT", page="/players/{eli}"),
    "unmerge": both("/players/{twin}/merge", None, {"unmerge": "yes"}, "DELETE", "/players/{twin}"),
    "erase": both("/players/{ana}", None, {}, "DELETE", "/players/{ana}/erase"),
    "describe the club": both(
        "/club",
        {"name": "Ours", "time_zone": "Asia/Seoul"},
        {"club": "Ours", "time_zone": "Asia/Seoul"},
        "PATCH",
    ),
    "make a token": both(
        "/tokens",
        {"role": "scorer", "name": "Bot"},
        {"role": "scorer", "name": "Bot", "api": "yes"},
        page="/club/invitations",
    ),
    "revoke a token": both("/tokens/{token}", None, {}, "DELETE", "/club/tokens/{token}/revoke"),
    "revoke no token": both("/tokens/none", None, {}, "DELETE", "/club/tokens/none/revoke"),
    "add a shape": both("/catalogue", {"shapes": ["knot"]}, {"shapes": "knot"}),
    "add a card": both(
        "/catalogue",
        {"cards": [CARD]},
        {"card": "k9", "kind": "collector", "pays": 5, "needs.sport": 1, "collector": "kim"},
    ),
    "plan": both(
        "/tournaments", PLAN | {"name": "Cup"}, {"name": "Cup", "game": "jungle-speed", "rounds": 2}
    ),
    "replan": both(
        "/tournaments/{new}",
        PLAN | {"name": "Cup", "published": True},
        {"name": "Cup", "game": "jungle-speed", "rounds": 2, "published": "yes"},
        "PATCH",
        "/tournaments/{new}/plan",
    ),
    "roster": both("/tournaments/{new}/roster", b"Fay\nGus\n", {"names": "Fay\nGus"}),
    "call": both("/matches/{table}/call", None, {"waiting": "yes"}, "PUT"),
    "people": both("/tournaments/{day}/people", {"change": "late_entry", "players": ["Fay"]}),
    "reversal": both("/tournaments/{seated}/reversal", {"player": "Ana", "change": "check_in"}),
    "seating": both("/tournaments/{new}/seating", {}),
    "cut": both("/tournaments/{played}/cut", {"size": 2}),
    "swap": both("/tournaments/{seated}/swap", {"one": "Ana", "other": "Ben"}),
    "discard": both("/tournaments/{seated}/discard", {}),
    "begin": both("/tournaments/{seated}/start", {}),
    "clock": both("/tournaments/{day}/clock", {"running": True}),
    "extra time": both("/tournaments/{day}/extra-time", {"table": 1, "minutes": 2}),
    "answer": both("/tournaments/{day}/answer", {"table": 1}),
    "slip": both(
        "/tournaments/{day}/result",
        {"table": 1, "places": [2, 1, 3, 4]},
        {"line": "1 2 1 3 4", "signed": "yes"},
    ),
    "seal": both("/tournaments/{played}/seal", {}),
    "reopen": both("/tournaments/{sealed}/reopening", {"reason": "A slip turned up"}),
}
STEPS = ["new", "seated", "day", "played", "sealed"]
AN_ID = re.compile(r"\b[0-9a-f]{7}[a-z2-7]{16}\b|\b[0-9a-f]{64}\b")


class Scene(dict):
    """A club that makes each thing when an action first names it."""

    def __init__(self, app, tablelog):
        self.tablelog, self.club = tablelog, Club(app, tablelog)
        self.post = lambda path, body, **more: self.club.organiser.post(path, body, **more).json
        self["match"] = self.post("/matches", [*DUEL, event("stop")])["id"]
        self["league"] = self.post("/leagues", {"name": "Spring"})["id"]
        self["ana"] = self.club.viewer.get("/players?name=Ana").json["players"][0]["id"]
        self.post(f"/leagues/{self['league']}/adjustments", PENALTY | {"id": "old", "points": 1})

    def __missing__(self, name):
        self[name] = self._tournament(name) if name in STEPS else getattr(self, f"_{name}")()
        return self[name]

    def _running(self):
        return self.post("/matches", DUEL)["id"]

    def _eli(self):
        return self.post("/players", {"name": "Eli"})["id"]

    def _twin(self):
        self.club.organiser.call("PUT", f"/players/{self['eli']}/merge", {"into": self["ana"]})
        return self["eli"]

    def _token(self):
        return self.post("/tokens", {"role": "viewer"})["id"]

    def _upload(self):
        return self.post("/imports", None, data=CLEAN)["id"]

    def _table(self):
        return self.club.viewer.get(f"/tournaments/{self['day']}").json["rounds"][0]["tables"][0][
            "match"
        ]

    def _tournament(self, step):
        plan = {"name": step, "game": "jungle-speed", "rounds": 1, "seed": 1}
        id = self.post("/tournaments", plan)["id"]
        commands = {
            "people": {"change": "check_in", "players": ["Ana", "Ben", "Cho", "Dee"]},
            "seating": {},
            "start": {},
            "result": {"table": 1, "places": [1, 2, 3, 4]},
            "seal": {},
        }
        for command in list(commands)[: STEPS.index(step) + 1]:
            assert "id" in self.post(f"/tournaments/{id}/{command}", commands[command])
        return id

    def fill(self, value):
        if isinstance(value, dict):
            return {key: self.fill(one) for key, one in value.items()}
        return value.format_map(self) if isinstance(value, str) else value

    def state(self):
        """The club's log and what is kept beside it, without what is drawn at random."""
        own = schema.events.select().filter_by(club_id=self.club.id).order_by("position")
        with self.tablelog.database.reading() as connection:
            leaves = [json.loads(row.leaf) for row in connection.execute(own)]
        events = [(leaf["role"], leaf["event"] | {"time": 0, "seed": 0}) for leaf in leaves]
        beside = [
            self.club.organiser.get(path).json for path in ("/players", "/club", "/catalogue")
        ]
        tokens = self.club.organiser.get("/tokens").json["tokens"]
        made = sorted(token["name"] for token in tokens if token["kind"] == "api")
        return AN_ID.sub("ID", json.dumps([events, beside, made], indent=1))


def by_the_api(app, scene, role, call):
    method, path, body = map(scene.fill, call)
    client = getattr(scene.club, role) if role else Client(app)
    return client.call(method, path, **{"data" if isinstance(body, bytes) else "json": body})


def by_a_page(app, scene, role, form):
    path, fields = map(scene.fill, form)
    if "file" in fields:
        fields["file"] = (io.BytesIO(fields["file"]), "week.csv")
    return Browser(app, role and getattr(scene.club, role)).post(path, fields)


@pytest.mark.parametrize("action", ACTIONS)
def test_the_api_and_the_page_agree(app, running, action):
    call, form = ACTIONS[action]
    scenes = Scene(app, running), Scene(app, running)

    def attempt(send, scene, request, role):
        status = send(app, scene, role, request).status_code
        return "done" if status < 400 else status, scene.state()

    # From the lowest role up, so that those who are refused leave the club as the next finds it.
    answers = []
    for role in (None, *Role):
        api, page = (
            attempt(by_the_api, scenes[0], call, role),
            attempt(by_a_page, scenes[1], form, role),
        )
        assert api == page, role
        answers.append(api[0])

    assert answers[:2] == [401, 403]
    assert (404 if action == "revoke no token" else "done") in answers
