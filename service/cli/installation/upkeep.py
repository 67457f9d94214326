"""The commands that look after an installation."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from events.ledger.notes import NotProved
from events.refusals import Conflict, NotFound
from service.application.club import players
from service.application.installation import backups
from service.application.installation.installation import (
    check_club,
    erasure_is_unfinished,
    every_club,
    files_missing,
    finish_erasure,
    replace_lost_key,
    without_a_key,
)
from service.auth.access import Caller
from service.cli.database import club_option, data_option, explaining_errors, installation
from service.cli.leagues.file_options import NAME
from service.cli.leagues.website import bring_websites_up_to_date
from service.cli.terminal import Progress, printable


@click.command("check")
@data_option
def check(data: Path) -> None:
    """Check every hash and checkpoint, and every index and projection against a fresh replay."""
    sound = True
    with installation(data, must_exist=True) as tablelog:
        for club in every_club(tablelog):
            missing = []
            try:
                with Progress("events") as progress:
                    count, behind = check_club(tablelog, club.id, progress)
                verdict = f"{count:,} events are intact, and the projections agree with them."
                verdict += " Some are still to be projected." * behind
                if missing := files_missing(tablelog, club.id):
                    sound, verdict = False, f"FAULT. Files are missing. Otherwise, {verdict}"
            except (NotProved, Conflict) as fault:
                sound, verdict = False, f"FAULT. {fault}"
            click.echo(printable(f"{club.name}: {verdict}"))
            for one in missing:
                click.echo(printable(f"  {one}"))
    sys.exit(0 if sound else 1)


@click.command("erase")
@click.argument("player", type=NAME)
@data_option
@club_option
@click.option("--keep", multiple=True, metavar="TEXT", help="A listed text that is not about them.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def erase(player: str, data: Path, club: str | None, keep: Sequence[str], yes: bool) -> None:
    """Erase a player's name, aliases and texts. PLAYER is a name or an id."""
    with installation(data, must_exist=True, club=club) as tablelog, explaining_errors():
        caller = Caller.at_the_console(tablelog)
        resumes = erasure_is_unfinished(tablelog)
        try:
            _erase(caller, player_id := players.meant(caller, player), keep, yes)
            for backup in backups.naming(caller, player_id):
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
    bring_websites_up_to_date(data)
    click.echo("Erased. Bundles and backups that were taken away earlier still hold the name.")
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
    with installation(data, must_exist=True, club=club) as tablelog, explaining_errors():
        if not yes and tablelog.first_club in without_a_key(tablelog):
            click.confirm(
                "A backup's keys folder would keep the old key. Make a new one?", abort=True
            )
        fingerprint = replace_lost_key(tablelog)
    click.echo(f"The new key's fingerprint is {fingerprint}. Tell whoever kept the old one.")
