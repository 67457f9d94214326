"""The `tablelog` command."""

import gc
import io
import sys
from pkgutil import resolve_name

import click

# Each is imported only when it runs: `audit` must not wait for Flask, Celery and SQLAlchemy.
_COMMANDS = {
    "audit": "matches.audit:command",
    "fair-play": "leagues.fair_play:command",
    "standings": "leagues.standings:command",
    "seat": "seat:command",
    "verify": "matches.verify:command",
    "start": "installation.start:command",
    "serve": "installation.serve:command",
    "worker": "installation.worker:command",
    "token": "installation.admission:token",
    "invite": "installation.admission:invite",
    "import": "leagues.import_:command",
    "export": "leagues.export:command",
    "website": "leagues.website:command",
    "rebuild": "installation.rebuild:command",
    "check": "installation.upkeep:check",
    "erase": "installation.upkeep:erase",
    "backup": "installation.backups:backup",
    "backups": "installation.backups:listing",
    "restore": "installation.backups:restore",
    "new-key": "installation.upkeep:new_key",
    "clubs": "installation.clubs:list_clubs",
    "add-club": "installation.clubs:add_club",
    "export-club": "installation.clubs:export_club",
    "import-club": "installation.clubs:import_club",
    "move-to-postgresql": "installation.clubs:move_to_postgresql",
    "simulate": "matches.simulate:command",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = resolve_name(f"{__name__}.{_COMMANDS[cmd_name]}")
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
