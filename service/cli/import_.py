"""`tablelog import`."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from events.match.errors import Malformed
from events.refusals import Declined
from service.application import imports, standings
from service.application.installation import project
from service.auth.access import Caller
from service.cli import standings_text
from service.cli.file_options import NAME, Checked, file_options, tell_problems
from service.cli.inputs import read_file
from service.cli.installation import club_option, data_option, installation, plainly
from service.cli.scoring_options import scoring_options, take_scoring
from service.cli.terminal import Progress, printable
from service.importing.account import account
from service.importing.files import limits
from service.importing.files.model import BadFile, Options, Reading
from service.importing.files.reader import read_despite_problems
from service.importing.plan import ImportRequest, read_meant

_MATCHES_SHOWN = 10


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
    player: Sequence[tuple[str, str]],
    withdraw: str | None,
    **flags: Any,
) -> None:
    """Import results files into the club: all of them, or none.

    Importing a file again adds only what is new. Without FILES, it lists the imports.
    """
    scoring = take_scoring(flags)
    if (scoring or publish) and not league:
        raise click.UsageError("Scoring and --publish are a league's. Name it with --league.")
    if withdraw and (files or dry_run):
        raise click.UsageError("--withdraw goes alone.")
    with installation(data, must_exist=not files, club=club) as tablelog, plainly():
        caller = Caller.at_the_console(tablelog)
        if not files:
            _list_imports(caller, withdraw)
            return
        name = ", ".join(Path(click.format_filename(file)).name for file in files)[:100]
        readings = _read(files, imports.options(caller, league, flags, may_found=True))
        request = ImportRequest(name, readings, league, dict(player), scoring, publish)
        if dry_run or any(reading.problems for reading in readings):
            _dry_run(caller, request)
        else:
            _import(caller, request)


def _read(files: Sequence[str], options: Options) -> list[Reading]:
    readings = []
    for file in files:
        try:
            reading = read_despite_problems(read_file(file, limits.FILE_BYTES), options)
        except (BadFile, Malformed) as error:
            tell_problems(file, error)
            sys.exit(2)
        if len(files) > 1:
            reading.name_the_file(click.format_filename(file))
        readings.append(reading)
    return readings


def _dry_run(caller: Caller, request: ImportRequest) -> None:
    plan = imports.dry_run(caller, request)
    _echo([*_account(account(plan), show_matches=True), "Nothing was stored."])
    if plan.problems:
        tell_problems(request.name, BadFile(plan.problems))
        sys.exit(2)


def _import(caller: Caller, request: ImportRequest) -> None:
    try:
        with Progress("matches judged") as progress:
            plan, imported = imports.store(caller, request, progress)
    except BadFile as refusal:
        tell_problems(request.name, refusal)
        click.echo("Nothing was stored.")
        sys.exit(2)
    _echo(_account(account(plan, imported)))
    if imported:
        click.echo(f"Imported. To take it back: tablelog import --withdraw {imported.id}")
    with Progress("events projected") as progress:
        project(caller.tablelog, progress)
    if plan.league:
        rows = standings.table(caller, plan.league.id, wait=False)["standings"]
        click.echo(f"\n{standings_text.readable(rows)}")
        if request.publish:
            click.echo(f"\nPublished at /api/v1/leagues/{plan.league.id}/standings")


def _account(told: Mapping[str, Any], show_matches: bool = False) -> Iterator[str]:
    yield f"Read as {', '.join(dict.fromkeys(map(str, told['forms'])))}."
    yield (
        f"Matches: {told['found']:,} found, {told['new']:,} new, "
        f"{told['already_imported']:,} already in the club."
    )
    for match in told["matches"][:_MATCHES_SHOWN] if show_matches else ():
        order = ", ".join(
            f"{line['place'] or 'DNF'}. {line['player'] or 'Anonymous'}"
            for line in match["results"]
        )
        when = ", ".join(filter(None, (match["where"], match["played"], match["game"])))
        yield f"  {when}: {order}"
    if show_matches and told["new"] > _MATCHES_SHOWN:
        yield f"  And {told['new'] - _MATCHES_SHOWN:,} more."
    if told["new_players"]:
        yield f"New players: {', '.join(told['new_players'])}"
    for pair in told["lookalikes"]:
        name, like = pair["name"], pair["like"]
        yield f"{name} looks like {' or '.join(like)}. If that is one person, correct the file."
    yield from map(str, told["notices"])


def _list_imports(caller: Caller, withdraw: str | None) -> None:
    if withdraw:
        try:
            imports.withdraw(caller, withdraw)
        except Declined as refusal:
            raise click.BadParameter(str(refusal), param_hint="--withdraw") from None
        project(caller.tablelog)
    lines = [
        f"{one['id']}  {one['name']}: {one['matches']:,} matches{', withdrawn' * one['withdrawn']}"
        for one in imports.listing(caller)
    ]
    _echo(lines or ["Nothing has been imported. Name a file."])


def _echo(lines: Iterable[str]) -> None:
    click.echo("\n".join(map(printable, lines)))
