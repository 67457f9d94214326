"""`tablelog export`."""

from datetime import datetime
from pathlib import Path

import click

from events.store import books, leagues
from events.store.leagues import LeagueRecord
from projections.standings import Form
from service import league_views
from service.cli import standings_text
from service.cli.file_options import NAME
from service.cli.installation import club_option, data_option, installation
from service.cli.terminal import printable
from service.files.exports import MEDIA_TYPES, standings_export


@click.command("export")
@click.argument("league", type=NAME)
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), required=False)
@data_option
@club_option
@click.option("--results", is_flag=True, help="Every match's results, and not the standings.")
@click.option("--official", is_flag=True, help="Leave out matches that wait for a referee.")
@click.option("--date", type=click.DateTime(["%Y-%m-%d"]), help="The standings on that day.")
def command(
    league: str,
    file: Path | None,
    data: Path,
    club: str | None,
    results: bool,
    official: bool,
    date: datetime | None,
) -> None:
    """Write a league's standings or results to a .csv, .xlsx or .json FILE, or show them."""
    kind = file.suffix.lower().lstrip(".") if file else "csv"
    if kind not in MEDIA_TYPES:
        raise click.BadParameter("Its name must end in .csv, .xlsx or .json.", param_hint="FILE")
    if results and date:
        raise click.UsageError("--date is for standings. Results are exported whole.")
    form = Form.OFFICIAL if official else Form.PROVISIONAL
    with installation(data, must_exist=True, club=club) as tablelog:
        club_id = tablelog.first_club.id
        tablelog.runner.catch_up(club_id)
        with tablelog.database.reading() as connection:
            book = books.read(connection, club_id)
            if not (found := leagues.called(book, league)):
                names = ", ".join(one.settings.name for one in book.leagues.values()) or "none yet"
                raise click.BadParameter(
                    printable(f"The leagues are: {names}."), param_hint="LEAGUE"
                )
            record = LeagueRecord(found.id, club_id, published=False)
            rows = (
                []
                if results
                else league_views.table(connection, record, form, date and date.date())
            )
            export = (
                league_views.results(connection, record, form)
                if results
                else standings_export(rows)
            )
    if file:
        _save(file, export.write(kind))
    else:
        click.echo(export.write(kind) if results else standings_text.readable(rows))


def _save(file: Path, content: bytes) -> None:
    try:
        with click.open_file(file, "wb", atomic=True) as output:
            output.write(content)
    except OSError as error:
        raise click.ClickException(
            f"{file} cannot be written ({error.strerror}). Close it, or choose another name."
        ) from None
    click.echo(f"Wrote {file}.")
