from sqlalchemy import select

from service.auth.tokens import tokens
from tests.support.clients import Client
from tests.support.logs import start


def test_a_token_is_stored_hashed_and_works_until_it_is_revoked(app, running, club, other_club):
    made = club.organiser.post("/tokens", {"role": "scorer", "name": "Table 1"}).json
    phone = Client(app, made["token"])
    with running.database.reading() as connection:
        assert made["token"] not in str(connection.execute(select(tokens)).all())

    assert other_club.organiser.delete(f"/tokens/{made['id']}").status_code == 404
    assert phone.post("/matches", start()).status_code == 201
    assert club.organiser.delete(f"/tokens/{made['id']}").status_code == 204
    assert phone.post("/matches", start()).status_code == 401
    assert "Table 1" not in club.organiser.get("/tokens").text


def test_a_missing_token_is_401_and_too_low_a_role_403_before_anything_is_read(club):
    missing = club.visitor.post("/matches?irregular=perhaps", data=b"{")

    assert (missing.status_code, missing.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert club.viewer.post("/matches", start()).status_code == 403
    assert club.referee.post("/tokens", {"role": "organiser"}).status_code == 403
