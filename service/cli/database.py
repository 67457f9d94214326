"""What the commands that use the database share."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import click

from events.ledger.notes import NotProved
from events.refusals import Declined
from migrations import NewerSchema
from service.application.installation.installation import (
    BadArchive,
    CannotOpen,
    Club,
    every_club,
    opened,
)
from service.cli.terminal import printable
from service.settings import DEFAULT_DATA, BadSetting, Settings
from service.wiring import Tablelog

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    default=DEFAULT_DATA,
    envvar="TABLELOG_DATA",
    show_default=True,
    metavar="DIR",
    help="The folder that holds the data.",
)


FILE = click.Path(dir_okay=False, path_type=Path)

club_option = click.option("--club", help="A club's id or name. The first club by default.")


def settings_for(data: Path) -> Settings:
    try:
        return Settings.from_environment(data)
    except BadSetting as error:
        raise click.ClickException(str(error)) from None


def ready_settings(data: Path, must_exist: bool = False, moving: bool = False) -> Settings:
    settings = settings_for(data)
    if settings.moving_file.exists() and not moving:
        raise click.ClickException(
            "A move to PostgreSQL is unfinished, and nothing is lost. "
            "Run `tablelog move-to-postgresql` again."
        )
    if settings.lacks_its_sqlite_file:
        if must_exist:
            raise click.ClickException(f"There is no data in {settings.data}. Name it with --data.")
        if sys.stderr.isatty():
            click.echo(f"Making a new database in {settings.data}", err=True)
    return settings


@contextmanager
def installation(
    data: Path, must_exist: bool = False, club: str | None = None, moving: bool = False
) -> Iterator[Tablelog]:
    """Opens the data, with `club` in the place of the first club."""
    try:
        with opened(ready_settings(data, must_exist, moving)) as tablelog:
            yield replace(tablelog, first_club=_club_called(tablelog, club)) if club else tablelog
    except CannotOpen as fault:
        raise click.ClickException(str(fault)) from None


def _club_called(tablelog: Tablelog, name: str) -> Club:
    every = every_club(tablelog)
    if len(found := [club for club in every if name in (club.id, club.name)]) != 1:
        listed = ", ".join(f"{club.id} ({club.name})" for club in every)
        raise click.BadParameter(printable(f"Use one of these ids: {listed}."), param_hint="--club")
    return found[0]


@contextmanager
def explaining_errors(file: Path | None = None) -> Iterator[None]:
    try:
        yield
    except Declined as refusal:
        choices = [one["id"] for one in refusal.details.get("candidates", ())]
        raise click.ClickException(printable(" ".join([str(refusal), *choices]))) from None
    except CannotOpen as fault:
        raise click.ClickException(str(fault)) from None
    except (BadArchive, NotProved) as fault:
        raise click.ClickException(f"{file} was not used, and nothing changed. {fault}") from None
    except NewerSchema:
        raise click.ClickException(f"A later release made {file}. Install that release.") from None
    except OSError as error:
        raise click.ClickException(
            f"{file} cannot be used ({error.strerror}). Check its name."
        ) from None
