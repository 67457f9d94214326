"""The commands that let someone in."""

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
def token(data: Path, club: str | None, role: str, name: str) -> None:
    """Print a new API token. It cannot be shown again."""
    with installation(data, club=club) as tablelog:
        issued = admission.issue_token(Caller.at_the_console(tablelog), role, name)
    click.echo(issued["token"])


@click.command("invite")
@data_option
@club_option
@click.option("--role", required=True, type=click.Choice([str(role) for role in Role]))
@click.option(
    "--address",
    default="http://127.0.0.1:8000",
    envvar="TABLELOG_PUBLIC_URL",
    show_default=True,
    help="The server's.",
)
def invite(data: Path, club: str | None, role: str, address: str) -> None:
    """Print a link that signs one person in, once. It is the way back in for an organiser."""
    with installation(data, must_exist=True, club=club) as tablelog:
        token = admission.invite(Caller.at_the_console(tablelog), role)
    click.echo(f"{address.rstrip('/')}/join/{token}")
