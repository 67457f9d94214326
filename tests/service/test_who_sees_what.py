from events.ledger.verify import read_bundle, verify
from tests.logs import DUEL, event
from tests.results import CLEAN
from tests.service.api.test_leagues import found, player
from tests.service.api.test_tournaments import NAMES, Day
from tests.service.pages.conftest import Browser


def test_a_bundle_holds_only_what_its_league_needs(club):
    public, private = found(club, name="Public", published=True), found(club, name="Private")
    club.organiser.post("/imports?league=Public&name=secret-file.csv", data=CLEAN)
    twin = club.organiser.post("/players", {"name": "Annie"}).json["id"]
    club.organiser.call("PUT", f"/players/{player(club, 'Ana')}/merge", {"into": twin})
    for league, reason in ((private, "secret one"), (public, "secret two"), (public, "Late")):
        club.referee.post(
            f"{league}/adjustments",
            {"id": reason[-3:], "player": "Ben", "points": -1, "reason": reason},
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
