"""Runs a command in a process of its own, forked from one that has imported Tablelog already.

Those imports take over a second, and the tests run more than a hundred commands.
"""

import multiprocessing
import os
import sys
import tempfile
from pathlib import Path
from subprocess import CompletedProcess

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        "alembic.command",
        "psycopg",
        "service.cli.installation.upkeep",
        "service.cli.installation.clubs",
        __name__,
    ]
)


def run(arguments, environment, stdin, seconds):
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("in", "out", "err")]
        for stream, text in zip(streams, (stdin or "", "", ""), strict=True):
            stream.write_text(text)
        child = _CONTEXT.Process(target=_main, args=(arguments, environment, streams))
        child.start()
        child.join(seconds)
        child.kill()
        child.join()
        return CompletedProcess(arguments, child.exitcode, *(s.read_text() for s in streams[1:]))


def _main(arguments, environment, streams):
    from service.cli import main

    os.environ.clear()
    os.environ.update(environment)
    sys.stdin = streams[0].open()
    for number, stream in enumerate(streams[1:], 1):
        os.dup2(os.open(stream, os.O_WRONLY), number)
    main(arguments, "tablelog")
