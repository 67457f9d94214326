"""`tablelog rebuild`."""

from pathlib import Path

import click

from service.application.installation.installation import every_club, rebuild
from service.cli.database import data_option, installation
from service.cli.terminal import Progress, printable


@click.command("rebuild")
@data_option
def command(data: Path) -> None:
    """Compute every index and projection afresh from the log. The server may keep running."""
    failed: list[str] = []
    with installation(data, must_exist=True) as tablelog:
        for club, count in every_club(tablelog).items():
            with Progress("events") as progress:
                failed += rebuild(tablelog, club.id, progress)
            click.echo(f"{printable(club.name)}: rebuilt from {count:,} events.")
    if failed:
        raise click.ClickException(
            f"These could not be projected, and their events are safe: {', '.join(failed)}. "
            "Please report the errors above."
        )
