"""Ending a league's season, summing it up, and starting the next."""

from datetime import date
from typing import Any

from events.club.nights import night_of
from events.club.roles import Role
from events.commands.club import publishing
from events.commands.leagues import leagues, seasons
from events.formats.tables import by_game
from events.league.outcomes import Outcome, in_order_played, on_the_clock
from events.league.review import Review
from events.refusals import NotFound
from projections.leagues import outcomes
from service.application.leagues.league_inputs import NextSeasonSchema
from service.application.use_case import use_case
from service.auth.access import Caller


@use_case(Role.ORGANISER)
def end(caller: Caller, league_id: str) -> None:
    with caller.deciding() as transaction:
        seasons.end(transaction, league_id)


@use_case(Role.ORGANISER)
def reopen(caller: Caller, league_id: str) -> None:
    with caller.deciding() as transaction:
        seasons.reopen(transaction, league_id)


@use_case(Caller.readable_league)
def review(caller: Caller, league_id: str) -> Review:
    """Sums up a season that has ended."""
    with caller.reading_league(league_id) as repo:
        if league_id not in repo.club.ended:
            raise NotFound("A season has a review once it has ended. End it under its Settings.")
        league = repo.club.leagues[league_id]
        played = in_order_played(outcomes.counted_in(repo, league))
        erased = repo.club.erased
    return Review(by_game(played), played, league.settings.scoring, _night_of, erased)


def _night_of(outcome: Outcome) -> date:
    return night_of(outcome.played) if outcome.played else outcome.day


@use_case(Role.ORGANISER)
def next_dates(caller: Caller, league_id: str) -> tuple[date, date | None]:
    with caller.reading() as repo:
        return seasons.next_dates(repo.club, league_id)


@use_case(Role.ORGANISER, NextSeasonSchema)
def start_the_next(caller: Caller, /, league_id: str, name: str, **dates: Any) -> str:
    """Founds a league with this one's settings, for the dates that follow.

    It is published if this one is.
    """
    with caller.deciding() as transaction:
        starts, ends = seasons.next_dates(transaction.club, league_id, dates.get("starts"))
        new = seasons.start_the_next(transaction, league_id, name, starts, dates.get("ends", ends))
        published = league_id in leagues.published_by(transaction.connection, transaction.club_id)
        publishing.publish_league(transaction, new.id, published)
    return new.id


@use_case(Role.SCORER, or_a_player=True)
def ended_on(caller: Caller, game: str, day: date) -> list[str]:
    """Names the ended seasons in which a match of this game and day would have counted."""
    with caller.reading() as repo:
        club = repo.club
    match = Outcome("", game, on_the_clock(str(day)), ())
    past = (club.leagues[id] for id, ended in club.ended.items() if day < ended.day)
    return [league.settings.name for league in past if league.covers(match, club.games)]
