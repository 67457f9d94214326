"""`tablelog export`."""

from datetime import datetime
from functools import partial
from pathlib import Path

import click

from events.formats.tables import as_people_read_it
from events.league.outcomes import StandingsForm
from events.refusals import NotFound
from service.application.installation.installation import project
from service.application.leagues import leagues, standings
from service.auth.access import Caller
from service.cli.database import club_option, data_option, installation
from service.cli.leagues import standings_text
from service.cli.leagues.file_options import NAME
from service.cli.terminal import printable
from service.importing.exports import MEDIA_TYPES
from service.web.language import LANGUAGES, in_language


@click.command("export")
@click.argument("league", type=NAME)
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), required=False)
@data_option
@club_option
@click.option("--results", is_flag=True, help="Every match's results, and not the standings.")
@click.option("--official", is_flag=True, help="Leave out matches that wait for a referee.")
@click.option(
    "--date", type=click.DateTime(["%Y-%m-%d"]), help="Count only what was played by that day."
)
@click.option("--language", type=click.Choice(list(LANGUAGES)), help="Of a spreadsheet's header.")
def command(
    league: str,
    file: Path | None,
    data: Path,
    club: str | None,
    results: bool,
    official: bool,
    date: datetime | None,
    language: str | None = None,
) -> None:
    """Write a league's standings or results to a .csv, .xlsx or .json FILE, or show them."""
    kind = file.suffix.lower().lstrip(".") if file else "csv"
    if kind not in MEDIA_TYPES:
        raise click.BadParameter("Its name must end in .csv, .xlsx or .json.", param_hint="FILE")
    form = StandingsForm.OFFICIAL if official else StandingsForm.PROVISIONAL
    with installation(data, must_exist=True, club=club) as tablelog:
        caller = Caller.at_the_console(tablelog)
        league_id = league_called(caller, league)
        project(tablelog)
        day = date and date.date()
        if results:
            export = standings.results(caller, league_id, form, False, day)
        else:
            table = standings.table(caller, league_id, form, day, wait=False)
            export = standings.exported(caller, league_id, table, day)
    if language and kind != "json":
        export = export.worded(partial(in_language, language))
    if file:
        _save(file, export.write(kind))
    else:
        click.echo(
            export.write(kind)
            if results
            else standings_text.readable(as_people_read_it(table["standings"]))
        )


def _save(file: Path, content: bytes) -> None:
    try:
        with click.open_file(file, "wb", atomic=True) as output:
            output.write(content)
    except OSError as error:
        raise click.ClickException(
            f"{file} cannot be written ({error.strerror}). Close it, or choose another name."
        ) from None
    click.echo(f"Wrote {file}.")


def league_called(caller: Caller, name: str) -> str:
    try:
        return leagues.id_of(caller, name)
    except NotFound:
        listed = ", ".join(one["name"] for one in leagues.listing(caller)) or "none yet"
        why = printable(f"The leagues are: {listed}.")
        raise click.BadParameter(why, param_hint="LEAGUE") from None
