"""What a league comes to: its table, ratings and results, and how they came about."""

from collections.abc import Hashable
from dataclasses import replace
from datetime import date

from events.club.circuits import ending_of
from events.club.game_list import listed_name
from events.club.reasons import as_shown
from events.commands import club_states, clubs, leagues, players
from events.games import game_key
from events.league.outcomes import StandingsForm
from events.messages import Json, say
from events.refusals import NotFound
from events.store import log
from projections.leagues import standings as projected
from projections.queries import player_records
from service.application import circuits, league_views
from service.application.leagues import kind_of
from service.application.use_case import use_case
from service.auth.access import Caller
from service.importing.files.exports import Export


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
) -> Json:
    league = caller.readable_league(league_id)
    state = league_views.caught_up(caller.tablelog, league, wait)
    with caller.tablelog.database.snapshot() as connection:
        rows = league_views.table(
            connection, league, form, day, brief, stage == "qualifying", player_id
        )
        book = club_states.read(connection, league.club_id)
    official = caller.is_an_official(league.club_id)
    for adjustment in (one for row in rows for one in row["adjustments"]):
        adjustment["reason"] = str(as_shown(book.adjustments[adjustment["id"]], official).reason)
    if (tournament := book.tournaments.get(league_id)) and tournament.final:
        state["stage"] = "final" if any("qualifying_rank" in row for row in rows) else "qualifying"
    return state | {"form": form, "standings": rows}


@use_case(Caller.readable_league)
def heading(caller: Caller, league_id: str) -> Json:
    """What a printed or projected table says about itself."""
    record = caller.readable_league(league_id)
    with caller.reading() as connection:
        book = club_states.read(connection, record.club_id)
        ending = ending_of(book, league_id)
        names = players.told_apart(connection, book, record.club_id) if ending else {}
        return {
            "record": record,
            "club": clubs.get(connection, record.club_id),
            "league": book.leagues[league_id].settings,
            "today": leagues.today(book),
            "kind": kind_of(book, league_id),
            "ended": ending and ending.day,
            "champions": [names[person] for person in ending.champions] if ending else [],
            "stages": circuits.stages_of(book, league_id),
            "is_a_tournament": league_id in book.tournaments,
            "has_a_final_order": bool(league_views.sealed_after_a_final(book, league_id)),
            "archived": league_id in book.archived,
        }


@use_case(Caller.readable_league)
def ratings(
    caller: Caller,
    league_id: str,
    game: str | None = None,
    player: str | None = None,
    wait: bool = True,
    day: date | None = None,
) -> Json:
    league = caller.readable_league(league_id)
    state = league_views.caught_up(caller.tablelog, league, wait)
    with caller.reading() as connection:
        rows = league_views.ratings(connection, league, player, day)
        game = game and listed_name(club_states.read(connection, league.club_id).games, game)
    rows = [row for row in rows if game_key(row["game"]) == game_key(game or row["game"])]
    return state | {"ratings": rows}


@use_case(Caller.readable_league)
def results(
    caller: Caller, league_id: str, form: StandingsForm, wait: bool = True, day: date | None = None
) -> Export:
    league = caller.readable_league(league_id)
    league_views.caught_up(caller.tablelog, league, wait)
    with caller.reading() as connection:
        return league_views.results(connection, league, form, day)


@use_case(Caller.readable_league)
def labelled(caller: Caller, league_id: str, export: Export, day: date | None = None) -> Export:
    """With the league's name, and the day that it is for. That is today unless one is given."""
    league = caller.readable_league(league_id)
    with caller.reading() as connection:
        book = club_states.read(connection, league.club_id)
    name = str(book.leagues[league.id].settings.name)
    return replace(export, league=name, day=day or leagues.today(book))


@use_case(Caller.readable_league)
def record(caller: Caller, league_id: str, player_id: str, day: date | None = None) -> Json:
    """The record of a player who is in the table, in this league's matches alone."""
    club_id = caller.readable_league(league_id).club_id
    rows = table(caller, league_id, day=day, brief=True, wait=False, player_id=player_id)[
        "standings"
    ]
    if not rows:
        raise NotFound(say("That player is not in this league's table."))
    with caller.reading() as connection:
        book = club_states.read(connection, club_id)
        return player_records.record(
            connection, book, club_id, player_id, book.leagues[league_id], day
        )


@use_case(Caller.readable_league)
def ranks(caller: Caller, league_id: str, form: StandingsForm) -> dict[date, dict[str, int]]:
    """At the end of some of the season's days, each player's rank by their id."""
    with caller.reading() as connection:
        return projected.read_ranks(connection, league_id, form)


@use_case(Caller.readable_league)
def revision(caller: Caller, league_id: str, wait: bool = True) -> tuple[bool, Hashable]:
    """Whether its table is current, and what changes whenever that may read differently."""
    league = caller.readable_league(league_id)
    current = league_views.caught_up(caller.tablelog, league, wait)["current"]
    with caller.reading() as connection:
        written = tuple(projected.revisions(connection, league_id).items())
        return current, (written, log.last_own(connection, league.club_id))
