"""`tablelog invite`."""

from pathlib import Path

import click

from events.store.roles import Role
from service import tokens
from service.cli.installation import club_option, data_option, installation


@click.command("invite")
@data_option
@club_option
@click.option("--role", required=True, type=click.Choice([str(role) for role in Role]))
@click.option("--address", default="http://127.0.0.1:8000", show_default=True, help="The server's.")
def command(data: Path, club: str | None, role: str, address: str) -> None:
    """Print a link that signs one person in, once. It is the way back in for an organiser."""
    with (
        installation(data, must_exist=True, club=club) as tablelog,
        tablelog.database.writing() as connection,
    ):
        token = tokens.issue(
            connection, tablelog.first_club.id, Role(role), kind=tokens.Kind.INVITATION
        )
    click.echo(f"{address.rstrip('/')}/join/{token}")
