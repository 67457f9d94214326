"""Throwaway servers on loopback: Redis, PostgreSQL and Tablelog itself."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg
import pytest
import redis

from tests.support import forked

TABLELOG = str(Path(sys.executable).with_name("tablelog"))


PATIENCE = 90
"""In seconds. Three test runs share two cores, and a start can then take many times as long."""


def eventually(check, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while True:
        with suppress(OSError, redis.ConnectionError, psycopg.OperationalError):
            if outcome := check():
                return outcome
        assert time.monotonic() < deadline, "It did not happen"
        time.sleep(0.03)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def program(name, *folders):
    """Skips the test without it, except in CI."""
    if found := shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]])):
        return found
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")


class Process:
    popen = subprocess.Popen

    def __init__(self, command, **options):
        self.command, self.options = command, options
        self.process = None

    def start(self):
        self.process = self.popen(self.command, **self.options)

    def stop(self, signal=15):
        if self.process.poll() is None:
            self.process.send_signal(signal)
        try:
            return self.process.wait(PATIENCE)
        except subprocess.TimeoutExpired:
            self.process.kill()
            raise

    def __enter__(self):
        """A server that started and never answered would otherwise outlive the test."""
        try:
            self.start()
        except BaseException:
            if self.process:
                self.stop(signal.SIGKILL)
            raise
        return self

    def __exit__(self, *_):
        self.stop()


class Redis(Process):
    def __init__(self):
        port = free_port()
        self.url = f"redis://127.0.0.1:{port}/0"
        command = [program("redis-server"), *f"--port {port} --bind 127.0.0.1 --save".split(), ""]
        super().__init__(command, stdout=subprocess.DEVNULL)

    def start(self):
        super().start()
        self.client = redis.Redis.from_url(self.url)
        eventually(self.client.ping)


class PostgreSQL(Process):
    def __init__(self, folder):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        initdb = Path(program("initdb", *debian))
        # PostgreSQL refuses to run as root.
        user = "nobody" if os.geteuid() == 0 else None
        if user:
            shutil.chown(folder, user)
        options = {"user": user, "cwd": folder, "stdout": subprocess.DEVNULL}
        cluster = ["-D", f"{folder}/cluster"]
        made = [initdb, *cluster, "-Utablelog", "-Atrust", "-EUTF8", "--no-locale", "-N"]
        subprocess.run(made, check=True, **options)
        port = free_port()
        self.url = f"postgresql://tablelog@127.0.0.1:{port}"
        listen = ["-p", str(port), "-h", "127.0.0.1", "-k", ""]
        command = [initdb.with_name("postgres"), *cluster, *listen]
        super().__init__(command, stderr=subprocess.DEVNULL, **options)
        self._databases = 0

    def start(self):
        super().start()
        eventually(self.answers)

    def answers(self):
        with suppress(psycopg.OperationalError):
            return self._run("SELECT 1")

    def stop(self, signal=2):
        return super().stop(signal)

    @contextmanager
    def frozen(self):
        """Its connections stay open, and nothing answers on them."""
        pid = self.process.pid
        os.kill(pid, signal.SIGSTOP)
        children = list(map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))
        try:
            for child in children:
                os.kill(child, signal.SIGSTOP)
            yield
        finally:
            for one in (*children, pid):
                os.kill(one, signal.SIGCONT)

    def new_database(self, options=""):
        self._databases += 1
        self._run(f"CREATE DATABASE test{self._databases} {options}")
        return f"{self.url}/test{self._databases}"

    def _run(self, statement):
        with psycopg.connect(f"{self.url}/postgres", autocommit=True) as connection:
            return connection.execute(statement)


class PgBouncer(Process):
    """In transaction mode, with so few sessions that its clients must share them."""

    def __init__(self, server, folder):
        self.port, (host, port) = free_port(), server.url.split("@")[1].split(":")
        (users := Path(folder, "users")).write_text('"tablelog" ""')
        (settings := Path(folder, "pgbouncer.ini")).write_text(
            f"[databases]\n* = host={host} port={port}\n[pgbouncer]\nlisten_addr = 127.0.0.1\n"
            f"listen_port = {self.port}\nunix_socket_dir =\nauth_type = trust\n"
            f"auth_file = {users}\npool_mode = transaction\ndefault_pool_size = 4\n"
        )
        as_nobody = ["--user", "nobody"] if os.geteuid() == 0 else []
        command = [program("pgbouncer", "/usr/sbin"), *as_nobody, settings]
        super().__init__(command, stderr=subprocess.DEVNULL)
        self.url = f"postgresql://tablelog@127.0.0.1:{self.port}"

    def start(self):
        super().start()
        eventually(lambda: socket.create_connection(("127.0.0.1", self.port)).close() is None)


@contextmanager
def postgresql(within=None):
    with tempfile.TemporaryDirectory(dir=within) as folder, PostgreSQL(folder) as server:
        yield server


def environment(**settings):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("TABLELOG_")}
    return inherited | {f"TABLELOG_{name.upper()}": v for name, v in settings.items() if v}


def run_tablelog(*arguments, stdin=None, **settings):
    return forked.run(list(map(str, arguments)), environment(**settings), stdin, 120)


def run_afresh(*arguments, stdin=None, **settings):
    """As a person's shell would, for where the start itself matters."""
    command = [TABLELOG, *map(str, arguments)]
    options = {"capture_output": True, "encoding": "utf-8", "timeout": 120}
    return subprocess.run(command, input=stdin, env=environment(**settings), **options)


class Server(Process):
    popen = forked.Popen

    def __init__(self, data, *flags, token=None, log=None, **settings):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        organiser = ["token", "--data", data, "--role", "organiser"]
        self.token = token or run_tablelog(*organiser, **settings).stdout.strip()
        command = [TABLELOG, "serve", "--data", data, "--port", str(self.port), *flags]
        super().__init__(
            command, env=environment(**settings), stdout=subprocess.DEVNULL, stderr=log
        )

    def start(self):
        # The child of a server that was killed keeps the port for a moment.
        eventually(lambda: socket.create_server(("127.0.0.1", self.port)).close() is None)
        super().start()
        self.wait_until_up()

    def wait_until_up(self):
        def is_up():
            assert self.process.poll() is None, "The server has exited"
            return self.open("/healthz").status == 200

        eventually(is_up)

    def open(self, path, body=None, method=None, **headers):
        data = body if isinstance(body, bytes | None) else json.dumps(body).encode()
        headers = {"Authorization": f"Bearer {self.token}"} | headers
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            request = urllib.request.Request(self.url + path, data, headers, method=method)
            return direct.open(request, timeout=PATIENCE)
        except urllib.error.HTTPError as answer:
            return answer

    def api(self, path, body=None, method=None):
        with self.open(f"/api/v1{path}", body, method) as answer:
            return json.load(answer)


class FreshServer(Server):
    """Starts as from a person's shell, for where the start or the process's own cost matters."""

    popen = subprocess.Popen
