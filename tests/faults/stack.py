"""A whole installation of real processes, on a small disk of its own that a fault can fill."""

import os
import signal
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from service.settings import Settings
from service.wiring import wire
from tests.support import forked, servers
from tests.support.servers import TABLELOG, Process, Server, environment, run_tablelog

KINDS = ("sqlite", "postgresql")


@contextmanager
def small_disk(megabytes):
    """Only root can mount one. Anyone else gets a plain folder."""
    with tempfile.TemporaryDirectory() as folder:
        mount = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", folder]
        with suppress(FileNotFoundError):
            subprocess.run(mount, capture_output=True)
        try:
            Path(folder).chmod(0o755)
            yield Path(folder)
        finally:
            if os.path.ismount(folder):
                subprocess.run(["umount", "--lazy", folder], check=True)


class Group(Process):
    """A command with its children, which a fault kills all at once."""

    popen = forked.Popen

    def start(self):
        self.options["start_new_session"] = True
        super().start()

    def kill(self):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


class GroupServer(Server, Group):
    pass


class Stack:
    """One server on SQLite, or two servers and two workers on PostgreSQL and Redis."""

    def __init__(self, kind, log_file, megabytes=300):
        self.kind, self.log_file, self._megabytes = kind, log_file, megabytes
        self.postgresql = self.redis = None
        self.settings, self.workers = {}, []

    def __enter__(self):
        with ExitStack() as running:
            self._start(running.enter_context)
            self._running = running.pop_all()
        return self

    def __exit__(self, *_):
        self._running.close()

    def _start(self, enter):
        self.disk, log = enter(small_disk(self._megabytes)), enter(self.log_file.open("ab"))
        self.data = self.disk / "data"
        if self.kind == "postgresql":
            self.postgresql = enter(servers.postgresql(self.disk))
            self.redis = enter(servers.Redis())
            self.settings["database_url"] = self.postgresql.new_database()
            self.settings["broker_url"] = self.redis.url
            options = {"env": environment(**self.settings), "stdout": subprocess.PIPE}
            command = [TABLELOG, "worker", "--data", self.data]
            # They start together on an empty database, so both try to migrate it.
            self.workers = [enter(Group(command, stderr=log, **options)) for _ in range(2)]
        self.tokens = [self.run("token", "--role", "organiser").strip()]
        self.run("add-club", "Second")
        self.tokens.append(self.run("token", "--role", "organiser", "--club", "Second").strip())
        self.servers = [
            enter(GroupServer(self.data, token=self.tokens[0], log=log, **self.settings))
            for _ in range(len(self.workers) or 1)
        ]
        self.tablelog = enter(wire(Settings(self.data, **self.settings)))

    def run(self, command, *arguments):
        outcome = run_tablelog(command, "--data", self.data, *arguments, **self.settings)
        assert outcome.returncode == 0, outcome.stdout + outcome.stderr
        return outcome.stdout

    def all_running(self):
        return all(one.process.poll() is None for one in self.servers + self.workers)
