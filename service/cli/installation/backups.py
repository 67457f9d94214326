"""`tablelog backup`, `backups` and `restore`."""

import sys
from pathlib import Path

import click

from service.application.installation import installation as upkeep
from service.application.installation.backups import described
from service.cli.database import FILE, data_option, explaining_errors, installation, ready_settings
from service.cli.leagues.website import bring_websites_up_to_date
from service.cli.terminal import printable
from service.wiring import Tablelog

_CARRIED_OVER = "Every revocation, erasure, unpublishing and removed webhook still holds."
_NOT_CARRIED_OVER = (
    "What was decided after the latest backup here could not be read. Revoke, erase and unpublish "
    "that again. Any webhooks are paused: remove or resume each on the Webhooks page."
)


@click.command("backup")
@click.argument("file", type=FILE)
@data_option
def backup(file: Path, data: Path) -> None:
    """Write the database, the signing keys and the videos to FILE. The server may keep running."""
    with installation(data, must_exist=True) as tablelog, explaining_errors(file):
        upkeep.back_up(tablelog, file)
        _warn_of_what_is_lost(tablelog)
    click.echo(f"Wrote {file}. It holds the signing keys, so keep it private.")


@click.command("backups")
@data_option
def listing(data: Path) -> None:
    """List the backups in the data folder, the newest first, with what each holds."""
    for one in (kept := upkeep.backups_in(ready_settings(data, must_exist=True))):
        holds = printable(", ".join(map(str, described(one))))
        click.echo(f"{one.made.astimezone():%Y-%m-%d %H:%M:%S}  {holds}\n  {one.file}")
    if not kept:
        click.echo("There are none yet. A server on SQLite makes them as matches are recorded.")


@click.command("restore")
@click.argument("file", type=FILE, required=False)
@data_option
@click.option(
    "--in-place", is_flag=True, help="Record that the database was put back by other means."
)
@click.option("--dry-run", is_flag=True, help="Only say what would be lost.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def restore(file: Path | None, data: Path, in_place: bool, dry_run: bool, yes: bool) -> None:
    """Put a backup in place of the data. The server may keep running."""
    if bool(file) == in_place or (dry_run and in_place):
        raise click.UsageError("Name a backup file, or give --in-place alone.")
    if (
        file
        and _says_what_would_be_lost(file, data)
        and sys.stdin.isatty()
        and not (yes or dry_run)
    ):
        click.confirm("The data as it is now is kept. Restore?", abort=True)
    if dry_run:
        return
    is_carried_over = file is not None and _restore_from(file, data)
    with installation(data, must_exist=True) as tablelog, explaining_errors():
        upkeep.resume_after_a_restore(tablelog, in_place)
        _warn_of_what_is_lost(tablelog)
    bring_websites_up_to_date(data)
    click.echo(
        f"Restored, as a new epoch. {_CARRIED_OVER if is_carried_over else _NOT_CARRIED_OVER}"
    )


def _says_what_would_be_lost(file: Path, data: Path) -> bool:
    with explaining_errors(file):
        losses = upkeep.losses_by(ready_settings(data), file)
    if losses is None:
        click.echo("The present data is damaged, so what would be lost cannot be told.")
    elif losses.since and losses.lines:
        click.echo(f"Going back loses what follows {losses.since.astimezone():%Y-%m-%d %H:%M:%S}:")
        for line in losses.lines:
            click.echo(printable(f"  {line}"))
        for game, players, table in losses.matches:
            click.echo(printable(f"    {table or game}: {', '.join(players)}"))
    else:
        click.echo("Going back loses nothing.")
        return False
    return True


def _restore_from(file: Path, data: Path) -> bool:
    with explaining_errors(file):
        before = upkeep.place_for_replaced_data(settings := ready_settings(data))
        is_carried_over = upkeep.restore_from(settings, file, before)
    if before.exists():
        click.echo(f"The damaged database is in {before}. If a server runs, start it again.")
    else:
        click.echo(f"The data as it was is in {before}.zip.")
    return is_carried_over


def _warn_of_what_is_lost(tablelog: Tablelog) -> None:
    for club, why in upkeep.without_a_key(tablelog).items():
        click.echo(printable(f"{club.name} cannot sign. {why}"), err=True)
    for club in upkeep.every_club(tablelog):
        for missing in upkeep.files_missing(tablelog, club.id):
            click.echo(printable(f"{club.name}: {missing}"), err=True)
