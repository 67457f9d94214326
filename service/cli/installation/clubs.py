"""The commands that list, add and move clubs."""

from pathlib import Path

import click

from events.stamps import as_datetime, now
from service.application.installation.installation import (
    create_club,
    every_club,
    leave_sqlite,
    receive_club,
    send_club,
)
from service.cli.database import (
    FILE,
    club_option,
    data_option,
    explaining_errors,
    installation,
    settings_for,
)
from service.cli.leagues.file_options import NAME
from service.cli.terminal import columns, printable


@click.command("clubs")
@data_option
def list_clubs(data: Path) -> None:
    """List the clubs, with their ids and how many events each has."""
    with installation(data, must_exist=True) as tablelog:
        rows = [
            (c.id, printable(c.name), f"{count:,}") for c, count in every_club(tablelog).items()
        ]
    click.echo("\n".join(columns([("Id", "Name", "Events"), *rows], left=[0, 1])))


@click.command("add-club")
@click.argument("name", type=NAME)
@data_option
def add_club(name: str, data: Path) -> None:
    """Create a further club, and print its id."""
    with installation(data) as tablelog, explaining_errors():
        club = create_club(tablelog, name)
    click.echo(club.id)
    click.echo(
        f"To let its organiser in: tablelog invite --club {club.id} --role organiser", err=True
    )


@click.command("export-club")
@click.argument("file", type=FILE)
@data_option
@club_option
def export_club(file: Path, data: Path, club: str | None) -> None:
    """Write one whole club, with its signing key, to FILE."""
    with installation(data, must_exist=True, club=club) as tablelog, explaining_errors(file):
        send_club(tablelog, file)
    click.echo(f"Wrote {file}. It holds the club's signing key, so keep it private.")


@click.command("import-club")
@click.argument("file", type=FILE)
@data_option
def import_club(file: Path, data: Path) -> None:
    """Add a club that another installation exported, with its proofs and tokens intact."""
    with installation(data) as tablelog, explaining_errors(file):
        club = receive_club(tablelog, file)
    click.echo(printable(f"Imported {club.name} ({club.id}), as a new epoch."))


@click.command("move-to-postgresql")
@data_option
def move_to_postgresql(data: Path) -> None:
    """Move every club from SQLite to TABLELOG_DATABASE_URL. Stop the server first."""
    settings = settings_for(data)
    if settings.is_sqlite:
        raise click.ClickException("Set TABLELOG_DATABASE_URL to the PostgreSQL database first.")
    if not (settings.sqlite_file.exists() or settings.moving_file.exists()):
        raise click.ClickException(f"There is no SQLite database in {data}. Name it with --data.")
    retired = data / f"before-move-{as_datetime(now()):%Y%m%d-%H%M%S}.sqlite3"
    with installation(data, moving=True) as tablelog, explaining_errors(settings.sqlite_file):
        for club in leave_sqlite(tablelog, retired):
            click.echo(printable(f"Moved {club.name} ({club.id}), as a new epoch."))
    click.echo(f"The old database is {retired}. Keep {settings.keys}: it holds the signing keys.")
