"""What a front page shows: what is going on in a club, and what that means for one member."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

from sqlalchemy import Connection

from events.club.circuits import ending_of, stages_played
from events.club.roles import Role
from events.club.state import ClubState
from events.commands import club_states, confirmations, leagues, matches, players
from events.commands.club_writer import require_open
from events.commands.leagues import LeagueRecord
from events.commands.tournaments import people
from events.league.outcomes import StandingsForm
from events.match.report import Report, Status
from events.messages import Json
from events.refusals import Conflict
from events.stamps import now
from events.tournament.day import Tournament
from projections.engine.runner import LEAGUES_BOOKMARK
from projections.queries import match_list
from projections.queries.match_list import MatchFilter
from service.application import league_views
from service.application.leagues import listing
from service.application.use_case import ANYONE, use_case
from service.auth.access import Caller

STILL_NEWS = timedelta(days=7)
"""How long something that is over stays among the current ones."""
TIME_TO_CONFIRM = 14 * 24 * 60 * 60 * 1000
_LEADERS, _LOOKED_AT, _TREND = 3, 40, 20


@use_case(ANYONE)
def competitions(caller: Caller, club_id: str) -> tuple[list[Json], list[Json]]:
    """The current ones with their `leaders`, and then the past ones, the latest first."""
    if not (every := listing(caller, club_id)):
        return [], []
    caller.tablelog.caught_up(club_id, LEAGUES_BOOKMARK, caller.is_member(club_id))
    with caller.reading() as connection:
        book = club_states.read(connection, club_id)
        names, today = players.told_apart(connection, book, club_id), leagues.today(book)
        for one in every:
            ending, one["over"] = ending_of(book, one["id"]), _over_on(book, one["id"])
            one["champions"] = [names[person] for person in ending.champions] if ending else []
        current = [one for one in every if today - one["over"] <= STILL_NEWS]
        for one in current:
            record = LeagueRecord(one["id"], club_id, one["published"])
            one["table"] = league_views.table(
                connection, record, StandingsForm.PROVISIONAL, brief=True
            )
            one["leaders"] = [row for row in one["table"][:_LEADERS] if row["rank"]]
    past = [one for one in every if today - one["over"] > STILL_NEWS]
    current.sort(key=lambda one: one["over"] <= today and bool(one["ended"]))
    return current, sorted(past, key=lambda one: one["over"], reverse=True)


def _over_on(book: ClubState, league_id: str) -> date:
    if ending := ending_of(book, league_id):
        return ending.day
    if stages := book.circuits.get(league_id):
        played = stages_played(book, league_id)
        return max(one.day for one in played) if len(played) == len(stages) else date.max
    return book.leagues[league_id].settings.ends or date.max


@use_case(Role.VIEWER)
def for_a_member(caller: Caller, current: list[Json]) -> Json | None:
    """`current` is as `competitions` gives it. None unless the phone is linked to a player."""
    if not (me := caller.player_id):
        return None
    with caller.reading() as connection:
        book = club_states.read(connection, caller.club_id)
        theirs = (
            MatchFilter(player=me, entered_since=now() - TIME_TO_CONFIRM),
            MatchFilter(player=me, as_played=True),
        )
        recorded, played = (
            match_list.page(connection, caller.club_id, one, _LOOKED_AT) for one in theirs
        )
        recorded = [one for one in recorded if _is_open(book, one)]
        ranks = list(_ranks(connection, caller.club_id, me, current))
        days = (book.tournaments.get(one["id"]) for one in current)
        return {
            "id": me,
            "name": players.told_apart(connection, book, caller.club_id)[me],
            "ranks": ranks,
            "matches": played,
            "to_confirm": list(_to_confirm(connection, me, recorded)),
            "playing": [one for one in recorded if one["status"] == Status.PLAYING],
            "tournaments": [_at(book, me, day) for day in days if day and not day.seal],
        }


def _ranks(connection: Connection, club_id: str, me: str, current: list[Json]) -> Iterator[Json]:
    for one in current:
        for row in (row for row in one["table"] if row["player_id"] == me):
            record = LeagueRecord(one["id"], club_id, one["published"])
            rated = league_views.ratings(connection, record, me)
            most = max(rated, key=lambda game: len(game["history"]), default=None)
            yield row | {
                "league": one,
                "of": sum(1 for other in one["table"] if other["rank"]),
                "rated_in": most and most["game"],
                "trend": [step["rating"] for step in most["history"][-_TREND:]] if most else [],
            }


def _is_open(book: ClubState, match: Json) -> bool:
    with suppress(Conflict):
        require_open(book, match["id"])
        return True
    return False


def _to_confirm(connection: Connection, me: str, theirs: list[Json]) -> Iterator[Json]:
    for row in theirs:
        if row["status"] != Status.FINISHED or row["needs_referee"]:
            continue
        match = matches.load(connection, row["id"])
        own = next(match.roster.players[p["index"]] for p in row["players"] if p["id"] == me)
        report = Report(match)
        if report.has_a_result and own not in confirmations.standing(connection, row["id"], match):
            yield row | {"label": own.label, "report": report}


def _at(book: ClubState, me: str, day: Tournament) -> Json:
    entries = (one for one in day.entries.values() if book.person(one.player) == me)
    entry, settings = next(entries, None), book.leagues[day.id].settings
    latest = day.waiting or (day.rounds[-1] if day.rounds else None)
    tables = enumerate(latest.tables if latest and entry else (), 1)
    return {
        "id": day.id,
        "name": settings.name,
        "starts": settings.starts,
        "status": entry and entry.status,
        "takes_entries": people.takes_entries(book, day),
        "is_today": (settings.starts or date.min) <= leagues.today(book),
        "round": latest and latest.number,
        "final": latest and latest.seated.final,
        "table": next((number for number, table in tables if entry and entry.id in table), None),
    }
