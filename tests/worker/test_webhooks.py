"""Deliveries go to a receiver of the test's own on loopback. No refused address is connected to."""

import socket
from contextlib import ExitStack
from ipaddress import ip_address, ip_network

import pytest
from sqlalchemy import select

from events.games.simulation import simulate
from events.stamps import now
from service.app import create_app
from service.settings import Settings
from service.upkeep.moving import export_club, import_club
from service.wiring import wire
from tests.support.clients import Club
from tests.support.forms import Browser
from tests.support.leagues import played, player
from tests.support.logs import dispute, event, ruling, start
from tests.support.receivers import receiving
from tests.support.servers import eventually
from tests.support.tournaments import Day
from worker.webhooks import courier, posting
from worker.webhooks.schema import webhooks

LOOPBACK = (ip_network("127.0.0.1"),)


@pytest.fixture
def allowing(new_database, tmp_path):
    with wire(Settings(tmp_path / "data", new_database(), webhook_networks=LOOPBACK)) as tablelog:
        yield tablelog


@pytest.fixture
def own_club(allowing):
    with allowing.projecting():
        yield Club(create_app(allowing), allowing)


def test_results_disputes_rulings_rounds_and_seals_arrive_signed_and_in_order(own_club):
    own_club.scorer.record(played("Before Hand"))
    with receiving() as receiver:
        receiver.subscribe(own_club)
        own_club.scorer.record(simulate("speedy-pickers", 1))
        overturned = ruling(dispute=3, decision="upheld", remedies=[{"forfeit": "Ana"}])
        path = own_club.referee.record([*played("Ana Ben"), dispute(2), overturned, ruling()])
        (day := Day(own_club, ["Ana", "Ben"], cut=0)).play()
        day.do("seal")

        told = receiver.told(9)

    assert [one["type"] for one in told] == [
        *["match.finished"] * 2,
        *["dispute.filed", "ruling.made", "match.changed", "ruling.made"],
        *["round.begun", "match.finished", "tournament.sealed"],
    ]
    assert [told[n]["data"]["scoreboard"][0]["player"] for n in (1, 4)] == ["Ana", "Ben"]
    assert (f"/matches/{told[4]['data']['match']}", told[-1]["data"]["name"]) == (path, "Open")
    assert {path for path, *_ in receiver.got} == {"/hook?club=1"}


def test_a_result_arrives_with_its_sides_and_says_if_nobody_won(own_club):
    together = start("Pandemic", ["Ana", "Ben"], sides=[["Ana", "Ben"]])
    with receiving() as receiver:
        receiver.subscribe(own_club)
        own_club.scorer.record([together, event("result", lost=True)])

        [told] = receiver.told(1)

    assert (told["type"], told["data"]["lost"]) == ("match.finished", True)
    assert [line["side"] for line in told["data"]["scoreboard"]] == [1, 1]


def test_a_failure_is_retried_before_anything_later_and_no_redirect_is_followed(
    own_club, monkeypatch
):
    monkeypatch.setattr(courier, "RETRY_SECONDS", (0, 3_600))
    with receiving(500, 307) as receiver:
        receiver.subscribe(own_club)
        for names in ("Zenobia Ben", "Cho Dee"):
            own_club.scorer.record(played(names))

        def listed():
            return own_club.organiser.get(f"{receiver.path}/deliveries").json["deliveries"]

        eventually(
            lambda: [(one["attempts"], one["outcome"]) for one in listed()][:1] == [(2, "307")]
        )
        own_club.organiser.delete(f"/players/{player(own_club, 'Zenobia')}")
        page = Browser(own_club.app, own_club.organiser)
        assert "Tries: 2" in page.get("/webhooks").text
        page.post(f"{receiver.path}/test")

        told = receiver.told(5)
        eventually(lambda: [one["state"] for one in listed()] == ["delivered"] * 3)

    winners = [one["data"].get("scoreboard", [{}])[0].get("player") for one in told]
    assert winners == ["Zenobia", "Zenobia", None, "Player 1", "Cho"]
    ids = [headers["webhook-id"] for *_, headers in receiver.got]
    assert ids[0] == ids[1] == ids[3] != ids[4]


def test_a_receiver_that_never_answers_holds_up_no_other(own_club):
    with receiving(None) as dead, receiving() as alive:
        for receiver in (dead, alive):
            receiver.subscribe(own_club)
        own_club.scorer.record(played("Ana Ben"))
        dead.told(1)

        own_club.scorer.record(played("Cho Dee"))

        assert (len(alive.told(2)), len(dead.got)) == (2, 1)
        assert own_club.organiser.delete(dead.path).status_code == 204


def test_a_receiver_gets_only_so_long(monkeypatch):
    monkeypatch.setattr(posting, "SECONDS", 0.2)
    with receiving(None) as dead:
        assert posting.post(dead.url, "whsec_c2VjcmV0", "msg_1", b"{}", LOOPBACK) == (
            "no answer",
            0,
        )


def test_a_receiver_that_is_gone_is_paused_and_misses_nothing_once_resumed(own_club):
    def listed():
        return own_club.organiser.get("/webhooks").json["webhooks"][0]

    with receiving(410) as receiver:
        receiver.subscribe(own_club)
        own_club.scorer.record(played("Ana Ben"))
        eventually(lambda: listed()["paused"] == "gone")
        own_club.scorer.record(played("Cho Dee"))
        page = Browser(own_club.app, own_club.organiser)
        assert "address is gone" in page.get("/webhooks").text
        assert own_club.organiser.post(f"{receiver.path}/test").status_code == 409
        assert len(receiver.got) == 1

        page.post(f"{receiver.path}/resume")

        winners = [one["data"]["scoreboard"][0]["player"] for one in receiver.told(3)]
    assert (winners, listed()["paused"]) == (["Ana", "Ana", "Cho"], None)


@pytest.mark.parametrize(
    ("asked", "minutes"),
    [("7200", 120), ("Fri, 01 Jan 2100 00:00:00 GMT", 1440), ("9" * 30, 1440), ("soon", 10)],
)
def test_a_receiver_is_left_alone_for_as_long_as_it_asks(allowing, monkeypatch, asked, minutes):
    monkeypatch.setattr(courier, "RETRY_SECONDS", (600,))
    sender = courier.Courier(allowing.database, LOOPBACK)
    with receiving(429) as receiver:
        receiver.retry_after = asked
        receiver.subscribe(club := Club(create_app(allowing), allowing))
        club.scorer.post("/matches", played("Ana Ben"))

        sender.serve(*sender.due())

    with allowing.database.reading() as connection:
        wait = connection.scalar(select(webhooks.c.not_before)) - now()
    assert wait / 60_000 == pytest.approx(minutes, abs=2)


def test_what_waits_moves_with_its_club(allowing, tmp_path):
    with receiving() as receiver, ExitStack() as stack:
        receiver.subscribe(club := Club(create_app(allowing), allowing))
        club.scorer.post("/matches", played("Ana Ben"))
        export_club(allowing, club.id, tmp_path / "club.zip")
        target = stack.enter_context(wire(Settings(tmp_path / "new", webhook_networks=LOOPBACK)))

        import_club(target, tmp_path / "club.zip")
        stack.enter_context(target.projecting())

        assert receiver.told(1)[0]["type"] == "match.finished"


PRIVATE = """127.0.0.1 0.0.0.0 10.1.2.3 192.168.0.9 169.254.0.9 100.64.0.1 224.0.0.1
    ::1 fd00::1 fe80::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::"""


@pytest.mark.parametrize("address", PRIVATE.split())
def test_private_and_local_addresses_are_not_allowed(address):
    assert not posting.is_allowed(ip_address(address), ())
    assert posting.is_allowed(ip_address(address), [ip_network("0.0.0.0/0"), ip_network("::/0")])


def test_a_name_that_turns_private_is_refused_before_any_connection(club, monkeypatch):
    def resolving_to(*addresses):
        found = [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (one, 0)) for one in addresses]
        monkeypatch.setattr(posting.socket, "getaddrinfo", lambda *_, **__: found)

    monkeypatch.setattr(posting, "_connect", lambda *_: pytest.fail("It connected"))
    assert "WEBHOOK_NETWORKS" in club.organiser.post("/webhooks", {"url": "http://10.1.2.3"}).text
    resolving_to("93.184.215.14")
    assert posting.addresses_of(url := "https://hooks.example/", ()) == ["93.184.215.14"]

    resolving_to("93.184.215.14", "10.1.2.3")

    assert posting.post(url, "whsec_c2VjcmV0", "msg_1", b"{}", ()) == ("address not allowed", 0)


@pytest.mark.parametrize("url", ["ftp://a.example", "https://me:pw@a.example", "http://a:x", "a b"])
def test_an_address_that_cannot_be_posted_to_is_refused(club, url):
    assert club.organiser.post("/webhooks", {"url": url}).status_code == 422
