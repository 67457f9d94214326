"""What a league comes to: its table, ratings and results, and how they came about."""

from collections.abc import Hashable
from dataclasses import replace
from datetime import date, datetime
from typing import Annotated, NotRequired, TypedDict

from events.club.circuits import ending_of
from events.club.events import LeagueSet
from events.club.game_list import listed_name
from events.club.reasons import as_shown
from events.club.state import ClubState
from events.commands.club import clubs
from events.commands.club.clubs import Club
from events.commands.leagues import leagues
from events.commands.leagues.leagues import LeagueRecord
from events.commands.players import players
from events.formats.tables import RatingStepJson, StandingJson
from events.games import game_key
from events.league.outcomes import StandingsForm, in_order_played
from events.messages import about
from events.refusals import NotFound
from events.store.repository import Repository
from projections.engine.bookmarks import LEAGUES_BOOKMARK
from projections.engine.failures import has_failed
from projections.leagues import outcomes
from projections.leagues import standings as projected
from projections.queries import player_records
from projections.queries.player_records import RecordJson
from service.application.leagues import circuits, league_views, past
from service.application.leagues.circuits import CircuitStageJson
from service.application.leagues.leagues import settings as league_settings
from service.application.leagues.past import When, history_of, moment_at
from service.application.use_case import use_case
from service.auth.access import Caller
from service.importing.exports import Export, results_export, standings_export


class RatingJson(TypedDict):
    game: str
    player: str
    player_id: str
    rating: float
    history: Annotated[list[RatingStepJson], about("The rating after each match")]


class CaughtUpJson(TypedDict):
    as_of: Annotated[int, about("A position in the club's log")]
    current: Annotated[bool, about("False if it lags the log")]


class StandingsJson(CaughtUpJson):
    form: StandingsForm
    stage: NotRequired[Annotated[str, about("In a tournament with a final")]]
    standings: list[StandingJson]


class RatingsJson(CaughtUpJson):
    ratings: list[RatingJson]


class Heading(TypedDict):
    """What a printed or projected table says about itself."""

    record: LeagueRecord
    club: Club
    league: LeagueSet
    today: date
    kind: str
    ended: date | None
    champions: list[str]
    stages: list[CircuitStageJson]
    is_a_tournament: bool
    has_a_final_order: bool
    archived: bool


def _caught_up(caller: Caller, league_id: str, wait: bool) -> CaughtUpJson:
    club_id = caller.readable_league(league_id).club_id
    as_of, current = caller.tablelog.caught_up(club_id, LEAGUES_BOOKMARK, wait)
    with caller.reading(club_id) as repo:
        return {"as_of": as_of, "current": current and not has_failed(repo.connection, league_id)}


@use_case(Caller.readable_league)
def table(
    caller: Caller,
    league_id: str,
    form: StandingsForm = StandingsForm.PROVISIONAL,
    day: date | None = None,
    brief: bool = False,
    wait: bool = True,
    stage: str = "final",
    player_id: str | None = None,
) -> StandingsJson:
    league, state = caller.readable_league(league_id), _caught_up(caller, league_id, wait)
    with caller.tablelog.database.snapshot() as connection:
        club = (repo := Repository(connection, league.club_id)).club
        rows = league_views.table(repo, league, form, day, brief, stage == "qualifying", player_id)
    answer = StandingsJson(
        as_of=state["as_of"], current=state["current"], form=form, standings=rows
    )
    return _as_they_may_read_it(caller, league_id, club, answer)


@use_case(Caller.readable_league)
def as_it_stood(
    caller: Caller, league_id: str, at: When, form: StandingsForm, stage: str = "final"
) -> StandingsJson:
    """Gives the table with the settings, results and rulings of one moment."""
    with history_of(caller, league_id) as (repo, history):
        position, then = moment_at(history, repo.club, at)
        rows = league_views.as_it_stood(repo, then, league_id, form, stage == "qualifying")
        as_of = min(position, repo.head())
    answer = StandingsJson(as_of=as_of, current=True, form=form, standings=rows)
    return _as_they_may_read_it(caller, league_id, then.club, answer)


def _as_they_may_read_it(
    caller: Caller, league_id: str, club: ClubState, answer: StandingsJson
) -> StandingsJson:
    rows = answer["standings"]
    official = caller.is_an_official(caller.readable_league(league_id).club_id)
    for given in (one for row in rows for one in row["adjustments"]):
        given["reason"] = str(as_shown(club.adjustments[given["id"] or ""], official).reason)
    if (tournament := club.tournaments.get(league_id)) and tournament.final:
        answer["stage"] = "final" if any("qualifying_rank" in row for row in rows) else "qualifying"
    return answer


@use_case(Caller.readable_league)
def heading(caller: Caller, league_id: str) -> Heading:
    settings = league_settings(caller, league_id)
    with caller.reading_league(league_id) as repo:
        names = players.told_apart(repo) if (ending := ending_of(repo.club, league_id)) else {}
        return {
            "record": caller.readable_league(league_id),
            "club": clubs.get(repo.connection, repo.club_id),
            "league": repo.club.leagues[league_id].settings,
            "today": leagues.today(repo.club),
            "kind": settings["kind"],
            "ended": settings["ended"],
            "champions": [names[person] for person in ending.champions] if ending else [],
            "stages": circuits.stages_of(repo.club, league_id),
            "is_a_tournament": settings["kind"] == "tournament",
            "has_a_final_order": bool(league_views.sealed_after_a_final(repo.club, league_id)),
            "archived": settings["archived"],
        }


@use_case(Caller.readable_league)
def ratings(
    caller: Caller,
    league_id: str,
    game: str | None = None,
    player: str | None = None,
    wait: bool = True,
    day: date | None = None,
) -> RatingsJson:
    """Reads each player's rating in each game, with its history."""
    state, rows = _caught_up(caller, league_id, wait), list[RatingJson]()
    with caller.reading_league(league_id) as repo:
        key = game and game_key(listed_name(repo.club.games, game))
        names = players.names(repo)
        for rated, id, steps in projected.read_ratings(repo.connection, league_id, player):
            history = [step for step in steps if step["date"] <= str(day or date.max)]
            if history and key in (None, game_key(rated)):
                rating = float(history[-1]["rating"])
                rows.append(
                    RatingJson(
                        game=rated, player=names[id], player_id=id, rating=rating, history=history
                    )
                )
    return {**state, "ratings": sorted(rows, key=lambda row: (row["game"], -row["rating"]))}


@use_case(Caller.readable_league)
def results(
    caller: Caller, league_id: str, form: StandingsForm, wait: bool = True, day: date | None = None
) -> Export:
    _caught_up(caller, league_id, wait)
    with caller.reading_league(league_id) as repo:
        played = form.of(outcomes.counted_in(repo, repo.club.leagues[league_id], day))
        export = results_export(in_order_played(played), players.names(repo))
    return labelled(caller, league_id, export, day)


@use_case(Caller.readable_league)
def exported(
    caller: Caller, league_id: str, table: StandingsJson, when: When | date | None = None
) -> Export:
    """Makes a file's rows of a table, dated by the day or the moment that the table is of."""
    day = past.day_at(caller, league_id, when) if isinstance(when, int | datetime) else when
    return labelled(
        caller, league_id, standings_export(table["standings"], table.get("stage")), day
    )


@use_case(Caller.readable_league)
def labelled(caller: Caller, league_id: str, export: Export, day: date | None = None) -> Export:
    """Gives an export the league's name, and the day that it is for, by default today."""
    club = caller.club(caller.readable_league(league_id).club_id)
    name = str(club.leagues[league_id].settings.name)
    return replace(export, league=name, day=day or leagues.today(club))


@use_case(Caller.readable_league)
def record(caller: Caller, league_id: str, player_id: str, day: date | None = None) -> RecordJson:
    """Reads the record of a player who is in the table, in this league's matches alone."""
    own = table(caller, league_id, day=day, brief=True, wait=False, player_id=player_id)
    if not own["standings"]:
        raise NotFound("That player is not in this league's table.")
    with caller.reading_league(league_id) as repo:
        return player_records.record(repo, player_id, repo.club.leagues[league_id], day)


@use_case(Caller.readable_league)
def ranks(caller: Caller, league_id: str, form: StandingsForm) -> dict[date, dict[str, int]]:
    """Gives each player's rank, by their id, at the end of some of the season's days."""
    with caller.reading_league(league_id) as repo:
        return projected.read_ranks(repo.connection, league_id, form)


@use_case(Caller.readable_league)
def revision(caller: Caller, league_id: str, wait: bool = True) -> tuple[bool, Hashable]:
    """Says whether its table is current, and gives what changes when that may read differently."""
    current = _caught_up(caller, league_id, wait)["current"]
    with caller.reading_league(league_id) as repo:
        written = tuple(projected.revisions(repo.connection, league_id).items())
        return current, (written, repo.club.revision)
