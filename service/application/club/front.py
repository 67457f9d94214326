"""What a front page shows: what is going on in a club, and what that means for one member."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from events.club.circuits import ending_of, stages_played
from events.club.confirmations import not_voided
from events.club.permissions import is_open
from events.club.roles import Role
from events.club.sources import Sources
from events.club.state import ClubState
from events.commands.leagues import leagues
from events.commands.leagues.leagues import LeagueRecord
from events.commands.players import players
from events.commands.tournaments import people
from events.formats.tables import StandingJson
from events.league.outcomes import StandingsForm
from events.match.report import Report, Status
from events.stamps import now
from events.store.repository import Repository
from events.tournament.day import Tournament
from events.tournament.decisions import Change
from projections.engine.bookmarks import LEAGUES_BOOKMARK
from projections.leagues import standings
from projections.queries import match_list
from projections.queries.match_list import MatchFilter, MatchJson
from service.application.leagues import league_views
from service.application.leagues.leagues import LeagueJson, listing
from service.application.use_case import ANYONE, use_case
from service.auth.access import Caller

STILL_NEWS = timedelta(days=7)
"""How long something that is over stays among the current ones."""
TIME_TO_CONFIRM = 14 * 24 * 60 * 60 * 1000
_LEADERS, _LOOKED_AT = 3, 40


class Competition(LeagueJson):
    over: date
    champions: list[str]
    table: list[StandingJson]
    leaders: list[StandingJson]


class OwnRank(StandingJson):
    league: Competition
    of: int
    trend: dict[date, int]
    """Their rank at the end of some of the season's days."""


class ToConfirm(MatchJson):
    label: str
    report: Report


class OwnTournament(NamedTuple):
    id: str
    name: str
    starts: date | None
    status: Change | None
    takes_entries: bool
    is_today: bool
    round: int | None
    stages_left: int
    has_a_bye: bool
    table: int | None


class Member(NamedTuple):
    id: str
    name: str
    ranks: list[OwnRank]
    matches: list[MatchJson]
    to_confirm: list[ToConfirm]
    playing: list[MatchJson]
    tournaments: list[OwnTournament]


@use_case(ANYONE)
def competitions(caller: Caller, club_id: str) -> tuple[list[Competition], list[Competition]]:
    """Lists the current ones with their tables, and then the past ones, the latest first."""
    if not (every := listing(caller, club_id)):
        return [], []
    caller.tablelog.caught_up(club_id, LEAGUES_BOOKMARK, caller.has_role_in(club_id))
    current, past = list[Competition](), list[Competition]()
    with caller.reading(club_id) as repo:
        names, today = players.told_apart(repo), leagues.today(repo.club)
        for one in every:
            ending, over = ending_of(repo.club, one["id"]), _over_on(repo.club, one["id"])
            champions = [names[person] for person in ending.champions] if ending else []
            record = LeagueRecord(one["id"], club_id, one["published"])
            is_news = today - over <= STILL_NEWS
            table = (
                league_views.table(repo, record, StandingsForm.PROVISIONAL, brief=True)
                if is_news
                else []
            )
            leaders = [row for row in table[:_LEADERS] if row["rank"]]
            (current if is_news else past).append(
                {**one, "over": over, "champions": champions, "table": table, "leaders": leaders}
            )
    current.sort(key=lambda one: one["over"] <= today and bool(one["ended"]))
    return current, sorted(past, key=lambda one: one["over"], reverse=True)


def _over_on(club: ClubState, league_id: str) -> date:
    if ending := ending_of(club, league_id):
        return ending.day
    if stages := club.circuits.get(league_id):
        played = stages_played(club, league_id)
        return max(one.day for one in played) if len(played) == len(stages) else date.max
    return club.leagues[league_id].settings.ends or date.max


@use_case(Role.VIEWER)
def for_a_member(caller: Caller, current: Sequence[Competition]) -> Member | None:
    """Tells a member what the current competitions mean for them. Other callers get None."""
    if not (me := caller.player_id):
        return None
    with caller.reading() as repo:
        lately = MatchFilter(player=me, entered_since=now() - TIME_TO_CONFIRM)
        recorded = [
            m for m in match_list.page(repo, lately, _LOOKED_AT) if is_open(repo.club, m["id"])
        ]
        days = (repo.club.tournaments.get(one["id"]) for one in current)
        return Member(
            me,
            players.told_apart(repo)[me],
            list(_ranks(repo, me, current)),
            match_list.page(repo, MatchFilter(player=me, as_played=True), _LOOKED_AT),
            list(_to_confirm(repo, me, recorded)),
            [one for one in recorded if one["status"] == Status.PLAYING],
            [_at(repo.club, me, day) for day in days if day and not day.seal],
        )


@use_case(Role.VIEWER)
def ranks_of(caller: Caller, player_id: str) -> list[OwnRank]:
    """Says where a player stands in each current competition."""
    current, _ = competitions(caller, caller.club_id)
    with caller.reading() as repo:
        return list(_ranks(repo, repo.club.person(player_id), current))


def _ranks(repo: Repository, me: str, current: Sequence[Competition]) -> Iterator[OwnRank]:
    for one in current:
        for row in (row for row in one["table"] if row["player_id"] == me):
            by_day = standings.read_ranks(repo.connection, one["id"], StandingsForm.PROVISIONAL)
            ranked = sum(1 for other in one["table"] if other["rank"])
            trend = {day: ranks[me] for day, ranks in sorted(by_day.items()) if me in ranks}
            yield {**row, "league": one, "of": ranked, "trend": trend}


def _to_confirm(repo: Repository, me: str, theirs: list[MatchJson]) -> Iterator[ToConfirm]:
    finished = [m for m in theirs if m["status"] == Status.FINISHED and not m["needs_referee"]]
    # A file's rows are the secretary's word, and may be years old.
    sources = Sources(repo.club)
    began = {row["id"]: repo.match_events(row["id"], limit=1)[0].position for row in finished}
    finished = [row for row in finished if not sources.of(row["id"], began[row["id"]])]
    given = repo.confirmations(*(row["id"] for row in finished))
    for row in finished:
        report = Report(match := repo.match(row["id"]))
        people = {repo.club.who_sat(row["id"], p.index, p.link): p for p in match.roster.players}
        own = people.get(me)
        if own and report.has_a_result and own not in not_voided(given[row["id"]], match):
            yield {**row, "label": own.label, "report": report}


def _at(club: ClubState, me: str, day: Tournament) -> OwnTournament:
    entries = (one for one in day.entries.values() if club.person(one.player) == me)
    entry, settings = next(entries, None), club.leagues[day.id].settings
    latest = day.waiting or (day.rounds[-1] if day.rounds else None)
    tables = enumerate(latest.tables if latest and entry else (), 1)
    return OwnTournament(
        day.id,
        settings.name,
        settings.starts,
        status=entry.status if entry else None,
        takes_entries=people.takes_entries(club, day),
        is_today=(settings.starts or date.min) <= leagues.today(club),
        round=latest.number if latest else None,
        stages_left=latest.stages_left if latest else 0,
        has_a_bye=bool(latest and entry and [entry.id] in latest.tables),
        table=next((number for number, table in tables if entry and entry.id in table), None),
    )
