"""The `tablelog` command."""

import gc
import io
import sys
from importlib import import_module

import click

# Each is imported only when it runs: `audit` must not wait for Flask, Celery and SQLAlchemy.
_COMMANDS = (
    "audit",
    "standings",
    "import",
    "export",
    "serve",
    "token",
    "invite",
    "worker",
    "rebuild",
    "simulate",
)
_MODULES = {"import": "import_"}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(
            f"{__name__}.{_MODULES.get(cmd_name, cmd_name)}"
        ).command
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tablelog")
def main() -> None:
    """Replay, score and audit Jungle Speed and Speedy Pickers."""
    # By default Python would walk a large file's rows again and again, looking for cycles.
    gc.set_threshold(50_000, 20, 20)
    for stream in (sys.stdout, sys.stderr):
        # A name that the terminal cannot show must not end the report.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
