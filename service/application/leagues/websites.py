"""Keeping a published league's website up to date in a folder."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import msgspec

from events.club.events import LeagueSet
from events.club.roles import Role
from events.commands.club import clubs
from events.commands.leagues import leagues
from events.messages import SentenceJson
from events.refusals import Conflict, Declined
from service.application.installation import laptop
from service.application.leagues import standings
from service.application.use_case import use_case
from service.auth.access import Caller
from service.upkeep import websites
from service.upkeep.websites import Website
from service.wiring import Tablelog

__all__ = ["Website"]

Render = Callable[[Caller, Website], Mapping[str, bytes]]


class Kept(NamedTuple):
    website: Website
    failure: SentenceJson | None


def may_choose_folders(caller: Caller) -> bool:
    # On a shared server, an organiser must not make it write wherever they like.
    return caller.is_at_the_console or laptop.looks_after_it(caller)


@use_case(Role.ORGANISER)
def keep(caller: Caller, league_id: str, folder: str, language: str) -> Website:
    _require_the_computer(caller, league_id)
    if not caller.readable_league(league_id).published:
        raise Conflict("Anyone can read a website. Publish the league first, under its Settings.")
    tablelog, wanted = caller.tablelog, Website(caller.club_id, league_id, folder, language)
    return websites.keep(
        tablelog.settings, wanted, lambda one: bool(_caller_if_published(tablelog, one))
    )


@use_case(Role.ORGANISER)
def stop(caller: Caller, league_id: str) -> bool:
    """Takes the website down. Returns False if its folder was out of reach."""
    _require_the_computer(caller, league_id)
    return websites.stop(caller.tablelog.settings, league_id)


def _require_the_computer(caller: Caller, league_id: str) -> None:
    leagues.get(caller.club(), league_id)
    if not may_choose_folders(caller):
        raise Conflict("Only whoever runs this server can choose a folder on it.")


@use_case(Role.ORGANISER)
def kept(caller: Caller) -> dict[str, Kept]:
    """Gives the club's websites, by their leagues' ids."""
    settings = caller.tablelog.settings
    own = (one for one in websites.every(settings) if one.club == caller.club_id)
    failures = {one: websites.failure_of(settings, one.league) for one in own}
    return {
        one.league: Kept(one, msgspec.json.decode(why) if why else None)
        for one, why in failures.items()
    }


@use_case(Role.ORGANISER)
def failing(caller: Caller) -> list[LeagueSet]:
    ids = [id for id, one in kept(caller).items() if one.failure]
    known = caller.club().leagues if ids else {}
    return [known[id].settings for id in ids if id in known]


def every(tablelog: Tablelog) -> list[Website]:
    return websites.every(tablelog.settings)


def revision(tablelog: Tablelog, website: Website) -> Hashable:
    """Gives what changes when the website would. It is None while the league is not published."""
    if not (caller := _caller_if_published(tablelog, website)):
        return None
    return caller.tablelog.first_club, standings.revision(caller, website.league)


def write(tablelog: Tablelog, website: Website, render: Render) -> None:
    """Brings it up to date. That of a league which is private now, or gone, is taken down."""
    with _noting_failures(tablelog, website):
        caller = _caller_if_published(tablelog, website)
        website.write(render(caller, website) if caller else {})


def _caller_if_published(tablelog: Tablelog, website: Website) -> Caller | None:
    with tablelog.database.reading() as connection:
        if website.league not in leagues.published_by(connection, website.club):
            return None
        club = clubs.get(connection, website.club)
    caller = Caller.at_the_console(replace(tablelog, first_club=club))
    # The caller remembers this answer, so the website never holds more than a stranger may read.
    return caller if caller.readable_league(website.league).published else None


@contextmanager
def _noting_failures(tablelog: Tablelog, website: Website) -> Iterator[None]:
    try:
        try:
            yield
        except OSError as error:
            raise Conflict(
                "Tablelog cannot write to {folder} ({why}). Check its drive.",
                folder=website.folder,
                why=error.strerror,
            ) from None
    except Declined as refusal:
        why = msgspec.json.encode(refusal.why.as_json())
        websites.note_failure(tablelog.settings, website.league, why)
        raise
    websites.note_failure(tablelog.settings, website.league, None)
