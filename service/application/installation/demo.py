"""A public club of simulated matches, to look around in."""

from datetime import timedelta
from typing import NamedTuple

from events.club import finals
from events.club.roles import Recorder, Role
from events.commands.club import clubs, publishing
from events.commands.leagues import leagues
from events.commands.matches import results
from events.commands.tournaments import people, plans, rounds, running_round, sealing, sittings
from events.games.jungle_speed import JUNGLE_SPEED
from events.games.simulation import NAMES
from events.games.speedy_pickers import SPEEDY_PICKERS
from events.league.scoring import Points
from events.match.report import Report
from events.match.review import Remedy
from events.match.values import Text
from events.refusals import NotFound
from events.store.transaction import ClubTransaction
from events.tournament.day import Tournament
from events.tournament.decisions import Change
from events.tournament.lots import Lots
from service.application.installation import demo_championship, demo_evenings, demo_year
from service.application.matches import match_queries
from service.application.use_case import ANYONE, use_case
from service.auth.access import Caller
from service.auth.tokens import Holder, TokenKind
from service.wiring import Tablelog

NAME = "Demo club (simulated matches, invented cards)"
TOURNAMENT = "Jungle Speed open (simulated)"

_GAMES = (JUNGLE_SPEED, SPEEDY_PICKERS)
_FIELD = (*NAMES, "Fay", "Gus", "Hal", "Ivy", "도윤", "수아")


def add_demo(tablelog: Tablelog) -> clubs.Club:
    """Adds the demo club. Each start has an id, so a second call adds nothing."""
    with tablelog.database.writing() as connection:
        club = clubs.first(connection, demo=True) or clubs.create(connection, NAME, demo=True)
    recorder = Recorder("demo", club.id, Role.ORGANISER)
    demo_evenings.add_evenings(tablelog, recorder)
    with tablelog.deciding(recorder) as transaction:
        for rules in _GAMES:
            if not leagues.called(transaction.club, name := f"{rules.title} league (simulated)"):
                league = leagues.found(transaction, name, games=(rules.name,))
                publishing.publish_league(transaction, league.id, True)
    _add_tournament(tablelog, recorder)
    with tablelog.deciding(recorder) as transaction:
        if not transaction.club.circuits:
            _add_a_short_tournament(transaction)
            demo_year.add_the_year(transaction, list(transaction.club.tournaments))
        demo_year.add_tonight(transaction)
    with tablelog.deciding(recorder) as transaction:
        demo_championship.add_championship(transaction)
    tablelog.runner.catch_up(club.id)
    return club


class Showcase(NamedTuple):
    match_id: str
    report: Report


@use_case(ANYONE)
def showcases(caller: Caller, club_id: str) -> dict[bool, Showcase]:
    """Finds the demo's latest published match that has a ruling, and the latest that has none."""
    wanted = {"game": JUNGLE_SPEED.name, "needs_referee": False, "as_played": True}
    found: dict[bool, Showcase] = {}
    for one in match_queries.listing(caller, demo_evenings.WEEKS, club_id, **wanted):
        report = Report(match_queries.replay(caller, one["id"]))
        found.setdefault(bool(report.rulings), Showcase(one["id"], report))
        if len(found) == 2:
            break
    return found


@use_case(ANYONE)
def as_a_member(caller: Caller) -> Caller:
    return _touring(caller, demo_year.PHONE, Role.VIEWER, demo_year.MEMBER)


@use_case(ANYONE)
def as_a_head_judge(caller: Caller) -> tuple[Caller, str]:
    """Also gives the id of the championship that has planted cases."""
    judge = _touring(caller, "head-judge", Role.REFEREE, "")
    if not (championship := leagues.called(judge.club(), demo_championship.NAME)):
        raise NotFound("This server has no demo. Sign in to start a table.")
    return judge, championship.id


def _touring(caller: Caller, id: str, role: Role, name: str) -> Caller:
    """Gives a caller for showing a page. No secret leads to it, so it can send no form."""
    with caller.reading() as repo:
        if not (club := clubs.first(repo.connection, demo=True)):
            raise NotFound("This server has no demo. Sign in to start a table.")
    return Caller(caller.tablelog, Holder(id, club.id, role, name, TokenKind.BROWSER))


def _add_a_short_tournament(transaction: ClubTransaction) -> None:
    held = leagues.today(transaction.club) - timedelta(weeks=10)
    day = plans.found(
        transaction, "Speedy Pickers cup (simulated)", SPEEDY_PICKERS.name, seed=7, starts=held
    )
    publishing.publish_league(transaction, day.id, True)
    people.change(transaction, day, Change.CHECK_IN, _FIELD[-8:])
    for _ in range(2):
        rounds.seat(transaction, day)
        rounds.begin(transaction, day)
        _play_the_round(transaction, day)
    sealing.seal(transaction, day)


def _add_tournament(tablelog: Tablelog, recorder: Recorder) -> None:
    """Adds sixteen players, a withdrawal and a late ruling that changes the cut, or nothing."""
    with tablelog.deciding(recorder) as transaction:
        if leagues.called(transaction.club, TOURNAMENT):
            return
        scoring = {"points": Points("5,3,2,1"), "tiebreak": ("wins", "head-to-head", "opponents")}
        day = plans.found(transaction, TOURNAMENT, JUNGLE_SPEED.name, scoring, seed=2026, cut=4)
        publishing.publish_league(transaction, day.id, True)
        people.change(transaction, day, Change.CHECK_IN, _FIELD)
        for round in range(1, 4):
            rounds.seat(transaction, day)
            rounds.begin(transaction, day)
            if round == 2:
                people.change(transaction, day, Change.WITHDRAWAL, _FIELD[-1:])
            _play_the_round(transaction, day)
        _rule_against_the_last_qualifier(transaction, day)
        rounds.cut(transaction, day, override=Text("The referee has spoken to the table"))
        rounds.begin(transaction, day)
        _play_the_round(transaction, day)
        sealing.seal(transaction, day)


def _play_the_round(transaction: ClubTransaction, day: Tournament) -> None:
    for number, table in enumerate(day.rounds[-1].tables, 1):
        places = Lots(f"{len(day.rounds)} {number}").shuffled(range(1, len(table) + 1))
        running_round.enter_result(transaction, day, number, places=places)


def _rule_against_the_last_qualifier(transaction: ClubTransaction, day: Tournament) -> None:
    tables = sittings.sittings(transaction, day)
    entry = finals.above_the_cut(day, sittings.ranked(transaction.club, day, tables))[-1]
    for table in (one for one in tables if entry in one.entries):
        player = table.report.match.roster.players[table.entries.index(entry)]
        if any(line.player is player and line.place in (1, 2) for line in table.report.scoreboard):
            reason = Text("The video shows a look at the next card")
            with results.mending(transaction, transaction.open(table.match_id), reason) as work:
                work.rule(remedies=[Remedy(forfeit=player)])
            return
