"""`tablelog token`."""

from pathlib import Path

import click

from events.club.roles import Role
from service.application.access import admission
from service.auth.access import Caller
from service.cli.database import club_option, data_option, installation


@click.command("token")
@data_option
@club_option
@click.option("--role", required=True, type=click.Choice([str(role) for role in Role]))
@click.option("--name", default="", help="Who holds it. Shown beside the events that it records.")
def command(data: Path, club: str | None, role: str, name: str) -> None:
    """Print a new API token. It cannot be shown again."""
    with installation(data, club=club) as tablelog:
        issued = admission.issue_token(Caller.at_the_console(tablelog), role, name)
    click.echo(issued["token"])
