"""`tablelog rebuild`."""

from pathlib import Path

import click

from events.store import clubs, log
from projections.failures import failures_of
from service.cli.installation import data_option, installation
from service.cli.terminal import Progress, printable


@click.command("rebuild")
@data_option
def command(data: Path) -> None:
    """Compute every projection afresh from the log. The server may keep running."""
    failed: dict[str, str] = {}
    with installation(data, must_exist=True) as tablelog:
        with tablelog.database.reading() as connection:
            every_club = clubs.every(connection)
        for club in every_club:
            with Progress("events") as progress:
                tablelog.runner.rebuild(club.id, progress)
            with tablelog.database.reading() as connection:
                failed |= failures_of(connection, club.id)
                count = log.head(connection, club.id)
            click.echo(f"{printable(club.name)}: rebuilt from {count:,} events.")
    if failed:
        raise click.ClickException(
            f"These could not be projected, and their events are safe: {', '.join(failed)}. "
            "Please report the errors above."
        )
