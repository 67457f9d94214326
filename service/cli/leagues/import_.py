"""`tablelog import`."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from events.refusals import Declined, Malformed
from service.application.installation.installation import project
from service.application.leagues import imports, standings
from service.application.leagues.imports import Upload
from service.auth.access import Caller
from service.cli.database import club_option, data_option, explaining_errors, installation
from service.cli.inputs import read_file
from service.cli.leagues import import_text, standings_text
from service.cli.leagues.file_options import (
    NAME,
    Checked,
    file_options,
    how_it_was_read,
    tell_problems,
)
from service.cli.leagues.scoring_options import scoring_options, take_scoring
from service.cli.leagues.website import bring_websites_up_to_date
from service.cli.terminal import Progress, printable
from service.importing.differences import CONFLICTS
from service.importing.files import limits
from service.importing.files.model import BadFile
from service.importing.request import read_meant


@click.command("import")
@click.argument("files", nargs=-1)
@data_option
@club_option
@click.option("--league", type=NAME, help="The league that it is for. A new name founds one.")
@click.option("--publish", is_flag=True, help="Let anyone read that league.")
@click.option("--dry-run", is_flag=True, help="Show what would happen, and store nothing.")
@click.option(
    "--player",
    type=Checked("name=player", read_meant),
    multiple=True,
    help="Which of the club's players a name in the file means, by id or name.",
)
@click.option("--sync", is_flag=True, help="Also amend and remove matches, to agree with the file.")
@click.option("--conflicts", type=click.Choice(CONFLICTS), help="If a match was mended by hand.")
@click.option("--name", type=NAME, help="What to call the file, if not by its own name.")
@click.option("--replaces", type=NAME, multiple=True, help="An earlier version, by its name.")
@click.option("--further", is_flag=True, help="It is no new version of any earlier file.")
@click.option("--afresh", is_flag=True, help="Forget how the league's file was read before.")
@click.option("--withdraw", metavar="ID", help="Withdraw an earlier import as a whole.")
@scoring_options
@file_options
def command(
    files: Sequence[str],
    data: Path,
    club: str | None,
    league: str | None,
    publish: bool,
    dry_run: bool,
    name: str | None,
    withdraw: str | None,
    **flags: Any,
) -> None:
    """Import results files into the club: all of them, or none.

    Importing a file again adds only what is new, unless it is a sync.
    Without FILES, it lists the imports.
    """
    scoring = take_scoring(flags)
    if (scoring or publish or flags["sync"]) and not league:
        raise click.UsageError(
            "Scoring, --publish and --sync are a league's. Name it with --league."
        )
    if withdraw and files:
        raise click.UsageError("--withdraw takes no file.")
    with installation(data, must_exist=not files, club=club) as tablelog, explaining_errors():
        caller = Caller.at_the_console(tablelog)
        if files:
            name = name or ", ".join(Path(click.format_filename(file)).name for file in files)[:100]
            flags = {flag: value for flag, value in flags.items() if value}
            project(tablelog)
            upload = Upload(name, list(map(_opened, files)), league, flags, dry_run, waits=False)
            _import(caller, replace(upload, scoring=scoring, publish=publish))
        else:
            _list_imports(caller, withdraw, dry_run)
    if (files or withdraw) and not dry_run:
        bring_websites_up_to_date(data)


def _opened(file: str) -> tuple[str, bytes]:
    try:
        return click.format_filename(file), read_file(file, limits.FILE_BYTES)
    except Malformed as error:
        tell_problems(file, error)
        sys.exit(2)


def _import(caller: Caller, upload: Upload) -> None:
    try:
        with Progress("matches judged") as progress:
            plan, told, _, refused = imports.run(caller, upload, progress)
    except BadFile as refusal:
        tell_problems(refusal.file, refusal)
        sys.exit(2)
    _echo(dict.fromkeys(line for one in plan.request.readings for line in how_it_was_read(one)))
    if upload.league and not plan.doubted:
        _echo([import_text.source(told)])
    _echo(import_text.account(told, show_matches=upload.dry_run))
    if upload.dry_run or refused:
        click.echo("Nothing was stored.")
        if problems := refused or plan.problems:
            tell_problems(upload.name, BadFile(problems))
            sys.exit(2)
        return
    if told["id"]:
        click.echo(f"Imported. To take back what it added: tablelog import --withdraw {told['id']}")
    with Progress("events projected") as progress:
        project(caller.tablelog, progress)
    if plan.league:
        rows = standings.table(caller, plan.league.id, wait=False)["standings"]
        click.echo(f"\n{standings_text.readable(rows)}")
        if upload.publish:
            click.echo(f"\nPublished at /api/v1/leagues/{plan.league.id}/standings")


def _list_imports(caller: Caller, withdraw: str | None, dry_run: bool) -> None:
    if withdraw:
        project(caller.tablelog)
        try:
            told = imports.what_withdrawing_removes(caller, withdraw, wait=False)
        except Declined as refusal:
            raise click.BadParameter(str(refusal), param_hint="--withdraw") from None
        _echo(import_text.withdrawal(told))
        if dry_run:
            click.echo("Nothing was stored.")
            return
        imports.withdraw(caller, withdraw)
        project(caller.tablelog)
    _echo(
        list(map(import_text.listed, imports.listing(caller)))
        or ["Nothing has been imported. Name a file."]
    )


def _echo(lines: Iterable[str]) -> None:
    click.echo("\n".join(map(printable, lines)))
