"""What the commands that use the database share."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click
from sqlalchemy.exc import ArgumentError, DBAPIError

from events.store.log import Recorder
from events.store.roles import Role
from migrations import NewerSchema
from service.settings import DEFAULT_DATA, Settings
from service.wiring import Tablelog, wire

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    default=DEFAULT_DATA,
    envvar="TABLELOG_DATA",
    show_default=True,
    metavar="DIR",
    help="The folder that holds the data.",
)


@contextmanager
def installation(data: Path, must_exist: bool = False) -> Iterator[Tablelog]:
    settings = Settings.from_environment(data)
    if not (settings.database_url or data.exists()):
        if must_exist:
            raise click.ClickException(f"There is no data in {settings.data}. Name it with --data.")
        if sys.stderr.isatty():
            click.echo(f"Making a new data folder: {settings.data}", err=True)
    if settings.broker_url and not settings.broker_url.startswith(("redis://", "rediss://")):
        raise click.ClickException("TABLELOG_BROKER_URL must look like redis://HOST:6379/0.")
    with ExitStack() as stack:
        try:
            tablelog = stack.enter_context(wire(settings))
        except (ArgumentError, ValueError):
            raise click.ClickException(
                "TABLELOG_DATABASE_URL must look like postgresql://USER:PASSWORD@HOST/DATABASE."
            ) from None
        except NewerSchema:
            raise click.ClickException(
                "A later release of Tablelog has upgraded this database. Install that release."
            ) from None
        except OSError as error:
            raise click.ClickException(
                f"The folder {data} cannot be used ({error.strerror}). Choose another with --data."
            ) from None
        except DBAPIError as error:
            fix = "TABLELOG_DATABASE_URL, and that it runs" if settings.database_url else "--data"
            raise click.ClickException(
                f"The database {settings.database} cannot be opened "
                f"({str(error.orig).splitlines()[0]}). Check {fix}."
            ) from None
        yield tablelog


def at_the_console(tablelog: Tablelog) -> Recorder:
    """Whoever can run a command on the data is the first club's organiser."""
    return Recorder("console", tablelog.first_club.id, Role.ORGANISER)
