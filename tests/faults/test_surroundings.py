"""Disks, databases and brokers that are not as Tablelog would have them."""

import os
import shutil
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import psycopg
import pytest
from celery.exceptions import OperationalError as BrokerAway
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from events.club.roles import console_of
from service.app import create_app
from service.application.installation.installation import CannotOpen, opened
from service.server.process import claim
from service.settings import Settings
from service.wiring import wire
from tests.support.clients import Club
from tests.support.logs import DUEL, as_lines
from tests.support.servers import (
    PgBouncer,
    Process,
    eventually,
    free_port,
    program,
    run_afresh,
    run_tablelog,
)
from worker.tasks import SWEEP


@pytest.mark.parametrize("put_back", [False, True])
def test_nothing_is_acknowledged_into_a_folder_that_was_moved_away(tmp_path, put_back):
    data, elsewhere = tmp_path / "data", tmp_path / "another disk"
    with wire(Settings(data)) as tablelog:
        club = Club(create_app(tablelog), tablelog)
        assert club.scorer.post("/matches", DUEL).status_code == 201

        shutil.copytree(data, elsewhere)
        shutil.rmtree(data)
        if put_back:
            shutil.copytree(elsewhere, data)

        assert club.scorer.post("/matches", DUEL).status_code == 503
        assert club.visitor.http.get("/healthz").status_code == 503
    assert "4 events are intact" in run_tablelog("check", "--data", elsewhere).stdout


def test_an_old_sqlite_is_named_and_a_commit_reaches_a_mac_s_disk(tmp_path, monkeypatch):
    with wire(Settings(tmp_path)) as tablelog, tablelog.database.reading() as connection:
        assert connection.exec_driver_sql("PRAGMA fullfsync").scalar() == 1

    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))

    with pytest.raises(CannotOpen, match=r"3\.35 or later"), opened(Settings(tmp_path)):
        pass


def test_a_key_is_made_on_a_disk_without_hard_links(tmp_path, monkeypatch):
    monkeypatch.delattr(os, "link")
    with wire(Settings(tmp_path)) as tablelog:
        tablelog.match_writer.start(console_of(club_id := tablelog.first_club.id), as_lines(DUEL))

        tablelog.signer.sign(club_id)

        assert tablelog.signer.keys.last_signed(club_id).size == 4


def test_a_database_without_an_encoding_is_named(postgresql, tmp_path):
    url = postgresql.new_database("ENCODING SQL_ASCII TEMPLATE template0")

    outcome = run_tablelog("clubs", "--data", tmp_path, database_url=url)

    assert (outcome.returncode, "-E UTF8" in outcome.stderr) == (1, True)
    assert "Traceback" not in outcome.stderr


def test_postgresql_works_behind_pgbouncer_and_leaves_its_sessions_as_they_were(
    postgresql, tmp_path
):
    name = postgresql.new_database().rpartition("/")[2]
    with (
        PgBouncer(postgresql, tmp_path) as pooler,
        wire(Settings(tmp_path, f"{pooler.url}/{name}")) as tablelog,
        tablelog.projecting(),
    ):
        app = create_app(tablelog)

        def play(club):
            paths = [club.scorer.record(DUEL) for _ in range(8)]
            return {club.viewer.get(f"{path}/scoreboard").status_code for path in paths}

        with ThreadPoolExecutor(3) as pool:
            assert list(pool.map(play, [Club(app, tablelog) for _ in range(3)])) == [{200}] * 3
        with psycopg.connect(f"{pooler.url}/{name}") as other:
            assert other.execute("SHOW lock_timeout").fetchone() == ("0",)


def test_a_port_is_claimed_before_its_server_listens(tmp_path):
    with claim("127.0.0.1", port := free_port()):
        outcome = run_afresh("serve", "--data", tmp_path, "--port", port)

    assert (outcome.returncode, "Choose another with --port" in outcome.stderr) == (1, True)


def self_signed(file):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=redis")
    today, address = datetime.now(UTC), x509.IPAddress(ip_address("127.0.0.1"))
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, today, today + timedelta(1))
        .add_extension(x509.SubjectAlternativeName([address]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, plainly = serialization.Encoding.PEM, serialization.NoEncryption()
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plainly)
    file.write_bytes(certificate.public_bytes(pem) + secret)
    return file


def test_celery_checks_the_broker_s_certificate(tmp_path):
    pem, port = self_signed(tmp_path / "redis.pem"), free_port()
    tls = f"--port 0 --tls-port {port} --tls-cert-file {pem} --tls-key-file {pem}"
    command = [program("redis-server"), *f"{tls} --tls-auth-clients no --bind 127.0.0.1".split()]
    url = f"rediss://127.0.0.1:{port}/0"
    with Process(command, stdout=subprocess.DEVNULL, cwd=tmp_path):
        with wire(Settings(tmp_path, broker_url=f"{url}?ssl_ca_certs={pem}")) as trusting:
            eventually(trusting.relay.is_up)
            assert trusting.tasks.app(trusting.settings.broker_url).tasks[SWEEP].delay()

        other_host = f"{url}?ssl_ca_certs={pem}".replace("127.0.0.1", "localhost")
        for doubtful in (url, other_host):
            with wire(Settings(tmp_path, broker_url=doubtful)) as wary:
                assert not wary.relay.is_up()
                with pytest.raises(BrokerAway, match="certificate"):
                    wary.tasks.app(
                        wary.settings.broker_url
                    ).connection_for_write().ensure_connection(max_retries=0)
