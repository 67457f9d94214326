"""Ending a league's season, and starting the next."""

from datetime import date
from typing import Any

from events.club.roles import Role
from events.commands import club_states, leagues, publishing, seasons
from events.league.outcomes import Outcome, on_the_clock
from service.application.league_inputs import NextSeasonSchema
from service.application.use_case import use_case
from service.auth.access import Caller


@use_case(Role.ORGANISER)
def end(caller: Caller, league_id: str) -> None:
    with caller.deciding() as desk:
        seasons.end(desk, league_id)


@use_case(Role.ORGANISER)
def reopen(caller: Caller, league_id: str) -> None:
    with caller.deciding() as desk:
        seasons.reopen(desk, league_id)


@use_case(Role.ORGANISER)
def next_dates(caller: Caller, league_id: str) -> tuple[date, date | None]:
    with caller.reading() as connection:
        return seasons.next_dates(club_states.read(connection, caller.club_id), league_id)


@use_case(Role.ORGANISER, NextSeasonSchema)
def start_the_next(caller: Caller, /, league_id: str, name: str, **dates: Any) -> str:
    """It is published if this one is."""
    with caller.deciding() as desk:
        starts, ends = seasons.next_dates(desk.book, league_id, dates.get("starts"))
        new = seasons.start_the_next(desk, league_id, name, starts, dates.get("ends", ends))
        published = league_id in leagues.published_by(desk.connection, desk.club_id)
        publishing.publish_league(desk, new.id, published)
    return new.id


@use_case(Role.SCORER, or_a_player=True)
def ended_on(caller: Caller, game: str, day: date) -> list[str]:
    """The names of the ended seasons in which a match of this game and day would have counted."""
    with caller.reading() as connection:
        book = club_states.read(connection, caller.club_id)
    match = Outcome("", game, on_the_clock(str(day)), ())
    past = (book.leagues[id] for id, ended in book.ended.items() if day < ended.day)
    return [league.settings.name for league in past if league.covers(match, book.games)]
