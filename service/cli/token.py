"""`tablelog token`."""

from pathlib import Path

import click

from events.store.roles import Role
from service import tokens
from service.cli.installation import club_option, data_option, installation


@click.command("token")
@data_option
@club_option
@click.option("--role", required=True, type=click.Choice([str(role) for role in Role]))
@click.option("--name", default="", help="Who holds it. Shown beside the events that it records.")
def command(data: Path, club: str | None, role: str, name: str) -> None:
    """Print a new API token. It cannot be shown again."""
    with installation(data, club=club) as tablelog, tablelog.database.writing() as connection:
        token = tokens.issue(connection, tablelog.first_club.id, Role(role), name)
    click.echo(token)
