import pytest

from service.auth import tokens
from tests.support.clients import Client
from tests.support.leagues import found, standings
from tests.support.logs import DUEL, dispute, event, start


def test_an_invitation_works_once_and_revoking_takes_the_persons_other_ways_in(
    app, club, signed_in
):
    organiser, referee, tablet = signed_in(club.organiser), signed_in(), signed_in()
    link = organiser.link_from("/club/invitations", {"name": "Kim", "role": "referee"})
    assert Client(app, link.split("/")[-1]).get("/matches").status_code == 401
    assert referee.get(link).status_code == 200

    cookie = referee.post(link, {"name": "Kim"}).headers["Set-Cookie"]
    tablet.post(referee.link_from("/club/devices"), {"name": "Tablet"})

    assert "HttpOnly" in cookie
    assert "SameSite=Lax" in cookie
    assert signed_in().post(link, {"name": "Else"}).status_code == 404
    assert [one.get("/disputes").status_code for one in (referee, tablet)] == [200, 200]

    [kim, _] = [one for one in club.organiser.get("/tokens").json["tokens"] if one["name"] == "Kim"]
    organiser.post(f"/club/tokens/{kim['id']}/revoke")

    assert [one.get("/disputes").status_code for one in (referee, tablet)] == [401, 401]
    assert referee.get("/").status_code == 200


def test_the_cookie_is_secure_over_https(app, club):
    token = club.viewer.headers["Authorization"].split()[1]

    answer = app.test_client().post("/sign-in", data={"token": token}, base_url="https://localhost")

    assert "Secure" in answer.headers["Set-Cookie"]


def test_the_first_link_is_offered_until_an_organiser_has_signed_in(idle):
    with idle.database.writing() as connection:
        earlier, later = (tokens.first_invitation(connection, idle.first_club.id) for _ in range(2))

        assert tokens.accept_invitation(connection, earlier, "Kim") is None
        assert tokens.accept_invitation(connection, later, "Kim")
        assert tokens.first_invitation(connection, idle.first_club.id) is None


def test_a_tables_link_scores_that_table_and_its_rematch_until_it_expires(
    club, signed_in, monkeypatch
):
    own, other = club.scorer.record(DUEL), club.scorer.record(DUEL)
    phone = signed_in()
    phone.get(signed_in(club.scorer).link_from(f"{own}/link"))
    stop = {"id": "a", "expect": 4, "type": "stop"}

    assert phone.post(f"{own}/entries", stop).status_code == 200
    assert phone.get(phone.post(f"{own}/rematch").location).status_code == 200
    assert phone.post(f"{other}/entries", stop).status_code == 403
    assert phone.post(f"{own}/link").status_code == 403
    for path in (other, "/players", "/api/v1/matches", "/api/v1/leagues", f"/api/v1{other}/log"):
        assert phone.get(path).status_code in (403, 404), path

    later = tokens.now() + 3 * 24 * 60 * 60 * 1000
    monkeypatch.setattr(tokens, "now", lambda: later)
    assert phone.get(f"{own}/score").status_code == 401


@pytest.mark.parametrize("path", ["/club/devices", "/api/v1/matches"])
def test_a_cookie_alone_changes_nothing(club, signed_in, path):
    browser = signed_in(club.organiser)

    assert browser.http.post(path, json=start()).status_code == 403
    assert browser.post(path, json=start()).status_code in (200, 201)


def test_another_site_cannot_sign_a_visitor_in(app, club):
    token = {"token": club.viewer.headers["Authorization"].split()[1]}

    for foreign in ({"Origin": "http://other.invalid"}, {"Sec-Fetch-Site": "cross-site"}):
        assert app.test_client().post("/sign-in", data=token, headers=foreign).status_code == 403


def test_pages_load_nothing_from_outside(signed_in):
    policy = signed_in().get("/").headers["Content-Security-Policy"]

    assert policy.startswith("default-src 'self';")
    assert "unsafe" not in policy


@pytest.mark.parametrize("role", ["visitor", "viewer", "scorer", "referee", "organiser"])
def test_nobody_is_shown_a_link_that_they_cannot_open(club, signed_in, role):
    league = found(club, published=True)
    match = club.scorer.record([*DUEL, event("stop"), dispute(4)])
    club.scorer.record(DUEL)
    standings(club, league)
    browser = signed_in(getattr(club, role) if role != "visitor" else None)
    pages = [league, match] + ["/matches", "/club", "/players"] * (role != "visitor")

    for link in set().union(*map(browser.links, pages)):
        assert browser.get(link).status_code in (200, 303), link
