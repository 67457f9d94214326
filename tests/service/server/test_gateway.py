"""The real server, with its limits made small, and clients that misbehave."""

import json
import re
import socket
from contextlib import ExitStack
from http.client import HTTPResponse
from select import select
from urllib.parse import quote

import pytest

from tests.support.logs import DUEL, as_file, claim, start
from tests.support.servers import PATIENCE, Server, eventually

MIB = 2**20


def server_with(data, *patches, **options):
    server = Server(data, **options)
    imports = "import tempfile; from service.server import dispatch, gateway, intake"
    server.options["patches"] = [imports, "from service.web import strangers", *patches]
    return server


def sending(server, head, body=b""):
    line = socket.socket()
    line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    line.settimeout(PATIENCE)
    line.connect(("127.0.0.1", server.port))
    line.sendall(f"{head}\r\nHost: here\r\n\r\n".encode() + body)
    return line


def unfinished(server, sent):
    head = "POST /audit HTTP/1.1\r\nContent-Type: multipart/form-data; boundary=x\r\n"
    return sending(server, f"{head}Content-Length: {sent + 1}", bytes(sent))


def status_of(line):
    (answer := HTTPResponse(line)).begin()
    return answer.status


def audit(server, size, **headers):
    head = b'--x\r\nContent-Disposition: form-data; name="file"; filename="log"\r\n\r\n'
    headers |= {"Content-Type": "multipart/form-data; boundary=x"}
    log = as_file(DUEL) + b"\n" * size
    return server.open("/audit", head + log + b"\r\n--x--\r\n", **headers)


def test_a_path_is_decoded_once_whatever_it_holds(tmp_path):
    with Server(tmp_path) as server:
        for path in ("/리그", "/matches/abc’", "/api/v1/matches/리그"):  # noqa: RUF001
            assert server.open(quote(path)).status == 404
            with sending(server, f"GET {path} HTTP/1.1") as raw:
                assert status_of(raw) in (400, 401, 404)
        assert server.open("/%ff%fe").status == 404
        assert server.open("/%68ealthz").status == 200
        assert server.open("/%2568ealthz").status == 404


def test_a_body_that_stalls_meets_a_deadline(tmp_path):
    with server_with(tmp_path, "intake.PATIENCE = 0.2") as server, unfinished(server, 10) as line:
        assert status_of(line) == 408
        assert audit(server, 10, Authorization="").status == 200


def test_strangers_bodies_have_a_total_that_the_club_does_not_share(tmp_path):
    with server_with(tmp_path, f"gateway.LARGEST_IMPORT = {MIB // 16}") as server:

        def as_a_stranger():
            return audit(server, MIB // 32, Authorization="").status

        with unfinished(server, MIB // 8) as one, unfinished(server, MIB // 8) as other:
            [refused], _, _ = select([one, other], [], [], PATIENCE)
            assert status_of(refused) == as_a_stranger() == 503
            assert audit(server, MIB // 32).status == 200
            assert server.open("/sign-in", b"token=wrong", Authorization="").status == 403

        eventually(lambda: as_a_stranger() == 200)


def test_a_full_disk_is_named_and_logged(tmp_path):
    full = "tempfile.TemporaryFile = lambda **_: open('/dev/full', 'w+b', 0)"
    with (tmp_path / "log").open("w") as log, server_with(tmp_path, full, log=log) as server:
        answer = server.open("/api/v1/matches", as_file(DUEL) + b"\n" * (MIB + 1))

        assert (answer.status, "disk is full" in json.load(answer)["detail"]) == (503, True)
    assert "No space left" in (tmp_path / "log").read_text()


@pytest.fixture
def long_log():
    return [start(), *[claim("Ana", as_="wrong", irregular=True, note="x" * 2000)] * 3000]


def published(server, log):
    path = f"/matches/{server.api('/matches', log)['id']}"
    server.api(path, {"published": True}, "PATCH")
    return f"/api/v1{path}"


def test_a_reader_who_stalls_is_counted_and_then_hung_up_on(tmp_path, long_log):
    small = (
        f"gateway._MIB = {2**12}; dispatch._SLOWEST_BYTES_A_SECOND = 2**40; dispatch.PATIENCE = 2"
    )
    with server_with(tmp_path, small, rate_limit="0") as server, ExitStack() as stack:
        path = published(server, long_log)

        def as_a_stranger(what):
            with server.open(f"{path}/{what}", Authorization="") as answer:
                return answer.status, len(answer.read())

        stalled = stack.enter_context(sending(server, f"GET {path}/feed HTTP/1.1"))
        stalled.recv(1, socket.MSG_PEEK)

        eventually(lambda: as_a_stranger("log")[0] == 503)
        assert as_a_stranger("scoreboard")[0] == server.open(f"{path}/log").status == 200
        eventually(lambda: as_a_stranger("log")[0] == 200)
        assert as_a_stranger("log")[1] > 6_000_000


def test_a_long_stream_ends_and_is_resumed_with_no_gap(tmp_path, long_log):
    with server_with(tmp_path, f"dispatch.LONGEST_STREAM = {MIB}") as server:
        published(server, long_log)
        seen = [0]

        while seen[-1] < 2000:
            with server.open("/api/v1/club/feed", **{"Last-Event-ID": str(seen[-1])}) as feed:
                seen += map(int, re.findall(rb"^id: (\d+)", feed.read(), re.M))

    assert seen == list(range(len(seen)))


def test_an_address_that_has_spent_its_budget_on_one_route_keeps_the_others(tmp_path, long_log):
    tiny = "strangers.SECONDS_AT_ONCE, strangers.SECONDS_A_SECOND = 1.001, 0"
    with server_with(tmp_path, tiny) as server:
        path, junk = published(server, long_log), {"Authorization": "", "Cookie": "tablelog=junk"}

        asked = [server.open(f"{path}/replay", **junk) for _ in range(2)]

        assert [(one.status, one.headers["Retry-After"]) for one in asked] == [
            (200, None),
            (429, "2"),
        ]
        assert server.open(path, **junk).status == server.open(f"{path}/replay").status == 200


def test_only_an_organiser_may_send_a_body_as_large_as_a_backup(tmp_path):
    with Server(tmp_path) as server:
        token = server.api("/tokens", {"role": "viewer"})["token"]
        server.open("/api/v1/matches", Authorization=f"Bearer {token}").close()
        head = f"POST /backups/restore HTTP/1.1\r\nAuthorization: Bearer {token}\r\n"

        with sending(server, f"{head}Content-Length: {200 * MIB}") as line:
            assert 400 <= status_of(line) < 500
