import http.client
import socket
from contextlib import closing
from dataclasses import replace

import pytest

from service.app import create_app
from service.auth import throttle
from service.auth.throttle import Allowance
from tests.support.clients import Club
from tests.support.logs import DUEL, as_file
from tests.support.servers import Server, eventually


@pytest.fixture
def limited(running, monkeypatch):
    """Makes an app whose allowances never refill."""
    monkeypatch.setattr(throttle, "Allowance", lambda *rate: Allowance(*rate, clock=lambda: 0))
    return lambda **settings: create_app(
        replace(running, settings=replace(running.settings, **settings))
    )


def test_an_allowance_refills_up_to_its_burst():
    now = [0]
    allowance = Allowance(2, 3, lambda: now[0])

    def passes():
        return sum(allowance.spend("Ana") for _ in range(9))

    assert passes() == 3
    now[0] = 1
    assert passes() == 2
    now[0] = 60
    assert passes() == 3


def test_each_token_and_each_address_has_its_own_rate(limited, running):
    club = Club(limited(rate_limit=1), running)

    assert [club.viewer.get("/club").status_code for _ in range(11)] == [200] * 10 + [429]
    assert club.viewer.get("/club").headers["Retry-After"]
    assert club.scorer.get("/club").status_code == 200
    made_up = [{"Authorization": f"Bearer {n}"} for n in range(3)]
    assert [club.visitor.get("/club", headers=h).status_code for h in made_up] == [401, 401, 429]
    assert club.visitor.http.get("/healthz").status_code == 200


@pytest.mark.parametrize(("proxies", "elsewhere"), [(0, 429), (1, 404)])
def test_failed_sign_ins_are_limited_by_address(limited, proxies, elsewhere):
    browser = limited(proxies=proxies).test_client()

    failures = [browser.post("/sign-in", data={"token": "wrong"}).status_code for _ in range(21)]

    assert failures == [403] * 20 + [429]
    assert {browser.get(f"/{way}/wrong").status_code for way in ("join", "table")} == {429}
    assert browser.get("/join/x", headers={"X-Forwarded-For": "192.0.2.1"}).status_code == elsewhere


def test_strangers_cannot_take_every_feed(club, monkeypatch):
    monkeypatch.setattr(throttle, "MOST_STRANGERS_STREAMS", 0)
    path = club.scorer.record(DUEL)
    club.organiser.patch(path, {"published": True})

    with club.viewer.get(f"{path}/feed") as stream:
        assert stream.status_code == 200
    assert club.visitor.get(f"{path}/feed").status_code == 503


@pytest.mark.parametrize("declared", [True, False], ids=["with a length", "in chunks"])
def test_a_body_past_the_limit_is_refused(tmp_path, declared):
    body = b" " * (8 * 2**20 + 5000)
    with Server(tmp_path) as server:
        for path in ("/api/v1/matches", "/api/v1/leagues"):
            with closing(http.client.HTTPConnection("127.0.0.1", server.port, 30)) as connection:
                headers = {"Authorization": f"Bearer {server.token}"}
                headers |= {"Content-Length": str(len(body))} if declared else {}
                connection.request("POST", path, None if declared else iter([body]), headers)

                assert connection.getresponse().status == 413


def test_a_body_that_was_cut_short_stores_nothing(tmp_path):
    log = as_file(DUEL)
    framings = {
        b"400": b"Content-Length: %d\r\n\r\n%s" % (len(log) + 20, log),
        b"411": b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n" % (len(log), log),
    }
    with (
        (tmp_path / "log").open("w") as file,
        Server(tmp_path, log=file, log_level="info") as server,
    ):
        head = (
            f"POST /api/v1/matches HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {server.token}\r\n"
        )
        for status, rest in framings.items():
            with socket.create_connection(("127.0.0.1", server.port)) as connection:
                connection.sendall(head.encode() + rest)
                server.api("/club")
            eventually(lambda s=status: b'"status": ' + s in (tmp_path / "log").read_bytes())

        assert server.api("/matches")["matches"] == []
