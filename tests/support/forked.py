"""Runs a command in a process of its own, forked from one that has imported Tablelog already.

Those imports take over a second, and the tests run hundreds of commands and servers.
"""

import multiprocessing
import os
import signal
import sys
import tempfile
from contextlib import ExitStack
from multiprocessing.connection import Connection
from pathlib import Path
from subprocess import DEVNULL, PIPE, CompletedProcess, TimeoutExpired

from flask import Flask

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        "alembic.command",
        "celery.worker.consumer",
        "psycopg",
        "service.cli.installation.clubs",
        "service.cli.installation.serve",
        "service.cli.installation.upkeep",
        __name__,
    ]
)


class Popen:
    """Stands in for `subprocess.Popen`. `patches` are statements that the process runs first."""

    def __init__(
        self,
        command,
        env,
        stdin=None,
        stdout=None,
        stderr=None,
        start_new_session=False,
        patches=(),
    ):
        self.args = list(map(str, command[1:]))
        with ExitStack() as closing:
            if stdout == PIPE:
                reading, writing = os.pipe()
                self.stdout = os.fdopen(reading, "rb")
                stdout = closing.enter_context(os.fdopen(writing, "wb"))
            elif stdout == DEVNULL:
                stdout = closing.enter_context(Path(os.devnull).open("wb"))
            # A connection is the one kind of file that multiprocessing hands to a child.
            streams = {
                number: closing.enter_context(Connection(os.dup(file.fileno())))
                for number, file in enumerate((stdin, stdout, stderr))
                if file
            }
            given = self.args, env, streams, start_new_session, patches, Flask.jinja_options
            self._child = _CONTEXT.Process(target=_main, args=given)
            self._child.start()
        self.pid = self._child.pid

    def poll(self):
        return self._child.exitcode

    def wait(self, timeout=None):
        self._child.join(timeout)
        if self.poll() is None:
            raise TimeoutExpired(self.args, timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def run(arguments, environment, stdin, seconds):
    with ExitStack() as closing:
        streams = [closing.enter_context(tempfile.TemporaryFile("w+")) for _ in range(3)]
        streams[0].write(stdin or "")
        streams[0].seek(0)
        child = Popen(["tablelog", *arguments], environment, *streams)
        closing.callback(child.kill)
        status = child.wait(seconds)
        for stream in streams:
            stream.seek(0)
        return CompletedProcess(arguments, status, streams[1].read(), streams[2].read())


def _main(arguments, environment, streams, start_new_session, patches, jinja_options):
    from service.cli import main

    if start_new_session:
        os.setsid()
    os.environ.clear()
    os.environ.update(environment)
    for number, stream in streams.items():
        os.dup2(stream.fileno(), number)
        stream.close()
        own = os.fdopen(number, "w" if number else "r", buffering=1, closefd=False)
        setattr(sys, ("stdin", "stdout", "stderr")[number], own)
    multiprocessing.set_start_method("fork", force=True)  # Else granian's child begins afresh.
    Flask.jinja_options = jinja_options
    exec("\n".join(patches), {})
    main(arguments, "tablelog")
