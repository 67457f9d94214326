"""`tablelog website`."""

import sys
from collections.abc import Iterable
from pathlib import Path

import click

from events.refusals import Declined
from service.application.leagues import websites
from service.application.leagues.websites import Website
from service.auth.access import Caller
from service.cli.database import (
    club_option,
    data_option,
    explaining_errors,
    installation,
    settings_for,
)
from service.cli.leagues.export import league_called
from service.cli.leagues.file_options import NAME
from service.cli.terminal import printable
from service.web.language import LANGUAGES
from service.wiring import Tablelog


@click.command("website")
@click.argument("league", type=NAME, required=False)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), required=False)
@data_option
@club_option
@click.option("--language", type=click.Choice(list(LANGUAGES)), help="Of a new one's front page.")
@click.option("--stop", is_flag=True, help="Take it out of its folder, and stop keeping it.")
def command(
    league: str | None,
    folder: Path | None,
    data: Path,
    club: str | None,
    language: str | None,
    stop: bool,
) -> None:
    """Keep a published league's website up to date in FOLDER.

    Without a FOLDER, it writes the league's website again now, or every website.
    """
    if (stop and (folder or not league)) or (language and not folder):
        raise click.UsageError("--stop takes only a LEAGUE, and --language needs a FOLDER.")
    with installation(data, must_exist=True, club=club) as tablelog, explaining_errors():
        caller = Caller.at_the_console(tablelog)
        league_id = league and league_called(caller, league)
        if league_id and folder:
            websites.keep(caller, league_id, str(folder.absolute()), language or "en")
        if not (
            kept := [one for one in websites.every(tablelog) if league_id in (None, one.league)]
        ):
            raise click.ClickException("No such website is kept. Name a LEAGUE and a FOLDER.")
        if league_id and stop:
            is_gone = websites.stop(caller, league_id)
            what = "is taken down" if is_gone else "is out of reach, so delete its files yourself"
            click.echo(printable(f"Stopped. The website in {kept[0].folder} {what}."))
        elif not _write(tablelog, kept, tell=True):
            sys.exit(1)


def bring_websites_up_to_date(data: Path) -> None:
    """Writes every kept website after a command, because no server may be running to do it."""
    if any(settings_for(data).websites.glob("*.json")):
        with installation(data, must_exist=True) as tablelog:
            _write(tablelog, websites.every(tablelog), tell=False)


def _write(tablelog: Tablelog, kept: Iterable[Website], tell: bool) -> bool:
    # Most commands never draw a page, and must not wait for these imports.
    from service.app import create_app
    from service.pages.leagues.site_keeper import SiteKeeper

    tablelog.sweep()
    keeper, all_went_well = SiteKeeper(create_app(tablelog), tablelog), True
    for website in kept:
        try:
            keeper.write(website)
        except Declined as refusal:
            all_went_well = False
            click.echo(
                printable(f"The website in {website.folder} is not up to date. {refusal}"), err=True
            )
        else:
            state = (
                "is up to date" if website.written else "is empty, because its league is private"
            )
            if tell:
                click.echo(printable(f"The website in {website.folder} {state}."))
    return all_went_well
