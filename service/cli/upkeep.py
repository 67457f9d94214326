"""The commands that look after an installation."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from events.ledger.notes import NotProved
from events.refusals import Conflict, NotFound
from events.stamps import as_datetime, now
from service.application import laptop, players
from service.application.installation import (
    back_up,
    check_club,
    erasure_is_unfinished,
    every_club,
    finish_erasure,
    replace_lost_key,
    restore_from,
    resume_after_a_restore,
    without_a_key,
)
from service.auth.access import Caller
from service.cli.file_options import NAME
from service.cli.installation import (
    FILE,
    club_option,
    data_option,
    installation,
    plainly,
    ready_settings,
)
from service.cli.terminal import Progress, printable
from service.wiring import Tablelog


@click.command("check")
@data_option
def check(data: Path) -> None:
    """Check every hash and checkpoint, and every projection against a fresh replay."""
    sound = True
    with installation(data, must_exist=True) as tablelog:
        for club in every_club(tablelog):
            try:
                with Progress("events") as progress:
                    count, behind = check_club(tablelog, club.id, progress)
                verdict = f"{count:,} events are intact, and the projections agree with them."
                verdict += " Some are still to be projected." * behind
            except (NotProved, Conflict) as fault:
                sound, verdict = False, f"FAULT. {fault}"
            click.echo(printable(f"{club.name}: {verdict}"))
    sys.exit(0 if sound else 1)


@click.command("erase")
@click.argument("player", type=NAME)
@data_option
@club_option
@click.option("--keep", multiple=True, metavar="TEXT", help="A listed text that is not about them.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def erase(player: str, data: Path, club: str | None, keep: Sequence[str], yes: bool) -> None:
    """Erase a player's name, aliases and texts. PLAYER is a name or an id."""
    with installation(data, must_exist=True, club=club) as tablelog, plainly():
        caller = Caller.at_the_console(tablelog)
        resumes = erasure_is_unfinished(tablelog)
        try:
            _erase(caller, player_id := players.meant(caller, player), keep, yes)
            for backup in laptop.backups_naming(caller, player_id):
                click.echo(f"The name is still in {backup.file}.")
        except NotFound:
            if not resumes:
                raise
            click.echo("No player has that name now, so the erasure that was cut off is finished.")
            finish_erasure(tablelog)
        if erasure_is_unfinished(tablelog):
            click.echo(
                "A long read, such as a backup, keeps a copy in the database's files. "
                "A running Tablelog clears it afterwards, and so does this command."
            )
    click.echo("Erased. Earlier backups and bundles still hold the name.")
    for copy in sorted(
        {*data.glob("before-*"), *data.glob("tmp*/*.sqlite3")} - {*data.glob("*.zip")}
    ):
        click.echo(f"So may {copy}.")


def _erase(caller: Caller, player_id: str, keep: Sequence[str], yes: bool) -> None:
    for text in (text for text in players.texts_naming(caller, player_id) if text not in keep):
        click.echo(printable(f"This text holds the name, and will go too: {text}"))
    if not yes:
        click.confirm("This cannot be undone. Erase the player's names and texts?", abort=True)
    players.erase(caller, player_id, keep)


@click.command("new-key")
@data_option
@club_option
@click.option("--yes", is_flag=True, help="Do not ask first.")
def new_key(data: Path, club: str | None, yes: bool) -> None:
    """Give a club whose signing key is lost a new one. Every later bundle says so."""
    with installation(data, must_exist=True, club=club) as tablelog, plainly():
        if not yes and tablelog.first_club in without_a_key(tablelog):
            click.confirm(
                "A backup's keys folder would keep the old key. Make a new one?", abort=True
            )
        fingerprint = replace_lost_key(tablelog)
    click.echo(f"The new key's fingerprint is {fingerprint}. Tell whoever kept the old one.")


@click.command("backup")
@click.argument("file", type=FILE)
@data_option
def backup(file: Path, data: Path) -> None:
    """Write the database and the signing keys to FILE. The server may keep running."""
    with installation(data, must_exist=True) as tablelog, plainly(file):
        back_up(tablelog, file)
        _warn_of_lost_keys(tablelog)
    click.echo(f"Wrote {file}. It holds the signing keys, so keep it private.")


@click.command("restore")
@click.argument("file", type=FILE, required=False)
@data_option
@click.option(
    "--in-place", is_flag=True, help="Record that the database was put back by other means."
)
def restore(file: Path | None, data: Path, in_place: bool) -> None:
    """Put a backup in place of the data. The server may keep running."""
    if bool(file) == in_place:
        raise click.UsageError("Name a backup file, or give --in-place.")
    if file:
        _restore_from(file, data)
    with installation(data, must_exist=True) as tablelog, plainly():
        resume_after_a_restore(tablelog, in_place)
        _warn_of_lost_keys(tablelog)
    click.echo(
        "Restored, as a new epoch. Erase and revoke again whatever you did since the backup."
    )


def _restore_from(file: Path, data: Path) -> None:
    before = data / f"before-restore-{as_datetime(now()):%Y%m%d-%H%M%S-%f}"
    with plainly(file):
        damaged = restore_from(ready_settings(data), file, before)
    if damaged:
        click.echo(f"The damaged database is in {before}. If a server runs, start it again.")
    else:
        click.echo(f"The data as it was is in {before}.zip.")


def _warn_of_lost_keys(tablelog: Tablelog) -> None:
    for club, why in without_a_key(tablelog).items():
        click.echo(printable(f"{club.name} cannot sign. {why}"), err=True)
