import io
import re
from urllib.parse import quote
from zipfile import ZipFile

import pytest

from events.ledger.verify import read_bundle, verify
from tests.support.clients import Client
from tests.support.forms import Browser
from tests.support.leagues import found, player
from tests.support.logs import DUEL, dispute, event, ruling
from tests.support.results import CLEAN
from tests.support.tournaments import NAMES, Day, seats


def test_a_bundle_holds_only_what_its_league_needs(club):
    public, private = found(club, name="Public", published=True), found(club, name="Private")
    club.organiser.post("/imports?league=Public&name=secret-file.csv", data=CLEAN)
    twin = club.organiser.post("/players", {"name": "Annie"}).json["id"]
    club.organiser.call("PUT", f"/players/{player(club, 'Ana')}/merge", {"into": twin})
    for league, reason in ((private, "secret one"), (public, "secret two"), (public, "Late")):
        club.referee.post(
            f"{league}/adjustments",
            {"id": reason[-3:], "player": "Ben", "points": -1, "reason": reason, "public": True},
        )
    club.referee.delete(f"{public}/adjustments/two")
    day = Day(club, NAMES[:4])
    [table] = day.begin()
    day.do("people", change="disqualification", players=["Cho"], reason="secret three")
    day.do("people", change="no_show", players=["Dee"])
    day.do(
        "result",
        table=1,
        places=[
            {"Ana": 1, "Ben": 2}.get(s["player"], 1 if s["player"] == "Annie" else None)
            for s in table["seats"]
        ],
    )

    raw = club.visitor.get(f"{public}/bundle").data

    bundle = verify(read_bundle(raw)).bundle
    own = {one.leaf["event"]["type"] for one in bundle.leaves if "match" not in one.leaf}
    assert own == {"league", "import", "merge", "adjustment", "revocation", "absence"}
    for hidden in (b"secret", b"isqualif", day.id.encode(), private.split("/")[-1].encode()):
        assert hidden not in raw
    shown = club.visitor.get(f"{public}/standings").json["standings"]
    assert {r["player_id"]: r["points"] for r in shown} == {
        r["player"]: r["points"] for r in bundle.result["provisional"]
    }
    assert b"Late" in raw


def test_a_match_that_a_league_makes_public_cannot_seem_to_be_made_private(app, club):
    found(club, name="Spring", published=True)
    path = club.scorer.record([*DUEL, event("stop")])

    refusal = club.organiser.patch(path, {"published": False})

    assert (refusal.status_code, "through Spring" in refusal.json["detail"]) == (409, True)
    assert "Make it private" not in Browser(app, club.organiser).get(path).text


def test_a_link_never_replaces_the_only_organisers_sign_in(app, club, other_club):
    own = Browser(app, club.organiser)
    invitation = own.link_from("/club/invitations", {"role": "viewer", "name": "Vi"})
    table = Browser(app, other_club.scorer).link_from(f"{other_club.scorer.record(DUEL)}/link")

    for link in (invitation, table):
        assert "only organiser" in own.get(link).text
        assert own.post(link, {"name": "Vi", "replace": "yes"}).status_code == 409

    assert own.get("/leagues/new").status_code == 200
    assert Browser(app).post(invitation, {"name": "Vi"}).status_code == 303


def test_a_link_replaces_another_sign_in_only_when_told_to(app, club):
    match = club.scorer.record(DUEL)
    table, viewer = Browser(app, club.scorer).link_from(f"{match}/link"), Browser(app, club.viewer)

    assert (viewer.get(table).status_code, viewer.post(table).status_code) == (200, 409)
    assert viewer.get("/players").status_code == 200

    assert viewer.post(table, {"replace": "yes"}).location == f"{match}/score"
    assert viewer.get(f"{match}/score").status_code == 200


def everything_read_by(client, club, day):
    browser = Browser(club.app, client if client.headers else None)
    api = ["/club/events", "/club/log", day.path]
    api += [f"{day.league}/{part}" for part in ("adjustments", "standings", "bundle")]
    season = f"{day.league}/players/{player(club, 'Ben')}"
    pages = [day.path, f"{day.path}/report", day.league, season, f"{season}/arithmetic"]
    read = [client.get(path).text for path in api] + [browser.get(path).text for path in pages]
    if (feed := client.get("/club/feed")).status_code == 200:
        with feed:
            read.append(next(part for part in feed.response if b"data:" in part).decode())
    return "".join(read)


@pytest.mark.parametrize("published", [False, True])
def test_a_reason_about_a_person_is_for_officials_unless_its_writer_shows_it(club, published):
    day, desk = Day(club, published=published), Browser(club.app, club.organiser)
    match = day.begin()[0]["match"]
    slip = Browser(club.app)
    slip.get(desk.link_from(f"/matches/{match}/link"))
    for name, reason, public in (("Ana", "panic attack", ""), ("Cho", "caught a train", "yes")):
        why = {"reason": reason, "public": public}
        desk.post(f"{day.path}/people", {"change": "withdrawal", "players": name} | why)
    for reason, public in (("marked cards", ""), ("came late", "yes")):
        why = {"reason": reason, "public": public}
        desk.post(f"{day.league}/decisions", {"player": "Ben", "points": "1"} | why)

    others = [
        everything_read_by(one, club, day) for one in (club.visitor, club.viewer, club.scorer)
    ]
    others.append(slip.get(f"{day.path}/report").text)
    others.append(club.organiser.get(f"{day.league}/bundle").text)
    others.append(unpacked(desk.get(f"{day.league}/site.zip").data))

    for read in others:
        assert ("panic attack" in read, "marked cards" in read) == (False, False)
    for read in others[not published :]:
        assert ("caught a train" in read, "came late" in read) == (True, True)
    whole = club.referee.get(f"{day.league}/bundle?private=true")
    for read in (everything_read_by(club.referee, club, day), whole.text):
        assert ("panic attack" in read, "marked cards" in read) == (True, True)
    assert verify(read_bundle(whole.data)).bundle.result == day.bundle().bundle.result
    assert club.scorer.get(f"{day.league}/bundle?private=true").status_code == 403


def test_no_page_or_file_of_a_tournament_gives_a_slip_what_was_said_at_another_table(club):
    day = Day(club)
    own, other = day.play()
    path, by = f"/matches/{other['match']}", seats(other)[1]
    club.referee.post(f"{path}/events", dispute(2, by, reason="secret one", note="secret two"))
    club.referee.post(f"{path}/statements", {"dispute": 3, "by": by, "text": "secret three"})
    club.referee.post(
        f"{path}/events", ruling(reason="secret four", dispute=3, decision="rejected")
    )
    (slip := Browser(club.app)).get(
        Browser(club.app, club.scorer).link_from(f"/matches/{own['match']}/link")
    )
    client = Client(club.app, slip.http.get_cookie("tablelog").value)
    rules = (one for one in club.app.url_map.iter_rules() if one.arguments == {"league_id"})
    paths = [one.rule.replace("<league_id>", day.id) for one in rules if "GET" in one.methods]

    read = "".join(slip.get(path, headers=client.headers).text for path in paths)

    bundle = verify(read_bundle(client.get(f"{day.league}/bundle").data)).bundle
    assert (re.findall(r"secret \w+", read), bundle.result) == ([], day.bundle().bundle.result)
    assert bundle.events[other["match"]][0] == day.bundle().bundle.events[other["match"]][0]
    assert len(set(re.findall(r"secret \w+", club.viewer.get(f"{day.league}/bundle").text))) == 4


def unpacked(data):
    with ZipFile(io.BytesIO(data)) as site:
        return b"".join(map(site.read, site.namelist())).decode()


def test_a_published_circuits_website_holds_nothing_of_its_private_stages(club):
    sealed, running = (Day(club, NAMES[:4], name=name, cut=0) for name in ("One", "Two"))
    tables = []
    for day in (sealed, running):
        tables += day.play()
        day.do("people", change="disqualification", players=["Cho"], reason="secret", public=True)
    sealed.do("seal")
    stages = [{"league": day.id} for day in (sealed, running)]
    circuit = club.organiser.post(
        "/circuits", {"name": "Tour", "stages": stages, "published": True}
    )
    league = f"/leagues/{circuit.json['id']}"

    site = unpacked(Browser(club.app, club.organiser).get(f"{league}/site.zip").data)

    assert club.visitor.get(f"{league}/bundle").text in site
    assert ("Ana" in site, "secret" in site, tables[1]["match"] in site) == (True, False, False)
    assert '"type":"result"' not in site


def test_a_second_device_cannot_name_itself(club):
    phone, second = Browser(club.app, club.scorer), Browser(club.app)

    second.post(phone.link_from("/club/devices"), {"name": "Organiser Kim"})

    assert second.get("/matches/new").status_code == 200
    assert "Organiser Kim" not in club.organiser.get("/tokens").text


def test_a_sign_in_is_renewed_once_a_day(club):
    phone = Browser(club.app, club.viewer)

    first, second = (phone.get("/").headers.getlist("Set-Cookie") for _ in range(2))

    assert first[0].startswith(f"tablelog={phone.http.get_cookie('tablelog').value};")
    assert (f"Max-Age={365 * 86_400}" in first[0], "Max-Age=86400" in first[1]) == (True, True)
    assert second == Browser(club.app).get("/").headers.getlist("Set-Cookie") == []


@pytest.mark.parametrize("app_name", ["KAKAOTALK 10.4.5", "NAVER(inapp; search; 2000)"])
def test_a_link_that_opens_inside_an_app_leads_to_the_phones_browser_first(club, app_name):
    invitation = Browser(club.app, club.organiser).link_from(
        "/club/invitations", {"role": "scorer"}
    )
    inside, agent = Browser(club.app), {"User-Agent": f"Mozilla/5.0 (iPhone) {app_name}"}

    for path in (invitation, f"/clubs/{club.id}/me"):
        shown = inside.get(path, headers=agent).text
        way_out = f"kakaotalk://web/openExternal?url={quote(f'http://localhost{path}', safe='')}"

        assert (way_out in shown, 'name="name"' in shown) == ("KAKAO" in app_name, False)
        assert 'name="name"' in inside.get(f"{path}?here=yes", headers=agent).text
