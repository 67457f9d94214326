"""A public club of simulated matches, to look around in."""

from datetime import date, timedelta

import msgspec

from events.club import finals
from events.club.roles import Recorder, Role
from events.commands import clubs, leagues, matches, publishing
from events.commands.club_writer import ClubTransaction
from events.commands.judging import append_at_the_desk
from events.commands.tournaments import people, plans, rounds, running_round, sealing, sittings
from events.games.jungle_speed import JUNGLE_SPEED
from events.games.simulation import NAMES, simulate
from events.games.speedy_pickers import SPEEDY_PICKERS
from events.league.scoring import Points
from events.match.play import Play
from events.match.review import Remedy, Ruling
from events.match.values import Text
from events.messages import Json, say
from events.refusals import NotFound
from events.tournament.day import Tournament
from events.tournament.decisions import Change
from events.tournament.lots import Lots
from service.application import demo_year
from service.application.use_case import ANYONE, use_case
from service.auth.access import Caller
from service.auth.tokens import Holder, TokenKind
from service.wiring import Tablelog

NAME = "Demo club (simulated matches, invented cards)"
MATCHES_A_GAME = 8
TOURNAMENT = "Jungle Speed open (simulated)"

_GAMES = (JUNGLE_SPEED, SPEEDY_PICKERS)
_FIELD = (*NAMES, "Fay", "Gus", "Hal", "Ivy", "도윤", "수아")
_FIRST_EVENING = date(2026, 3, 5)


def add_demo(tablelog: Tablelog) -> clubs.Club:
    """Each start has an id, so a second call adds nothing."""
    with tablelog.database.writing() as connection:
        club = clubs.first(connection, demo=True) or clubs.create(connection, NAME, demo=True)
    recorder = Recorder("demo", club.id, Role.ORGANISER)
    for seed in range(1, MATCHES_A_GAME + 1):
        for game in _GAMES:
            log = _evening(game.name, seed)
            with tablelog.database.reading() as connection:
                match_id = matches.started_with(connection, club.id, log[0]["id"])
            lines = list(enumerate(map(msgspec.json.encode, log), 1))
            match_id = match_id or tablelog.scribe.start(recorder, lines).match_id
            with tablelog.clerk.open(recorder) as desk:
                publishing.publish_match(desk, match_id, True)
    with tablelog.clerk.open(recorder) as desk:
        for rules in _GAMES:
            if not leagues.called(desk.book, name := f"{rules.title} league (simulated)"):
                league = leagues.found(desk, name, games=(rules.name,))
                publishing.publish_league(desk, league.id, True)
    _add_tournament(tablelog, recorder)
    with tablelog.clerk.open(recorder) as desk:
        if not desk.book.circuits:
            _add_a_short_tournament(desk)
            demo_year.add_the_year(desk, list(desk.book.tournaments))
        demo_year.add_tonight(desk)
    tablelog.runner.catch_up(club.id)
    return club


@use_case(ANYONE)
def as_a_member(caller: Caller) -> Caller:
    """Only for showing a page. No secret leads to it, so nobody can send a form as this member."""
    with caller.reading() as connection:
        if not (club := clubs.first(connection, demo=True)):
            raise NotFound(say("This server has no demo. Sign in to start a table."))
    phone = Holder(demo_year.PHONE, club.id, Role.VIEWER, demo_year.MEMBER, TokenKind.MEMBER)
    return Caller(caller.tablelog, phone)


def _add_a_short_tournament(desk: ClubTransaction) -> None:
    held = leagues.today(desk.book) - timedelta(weeks=10)
    day = plans.found(
        desk, "Speedy Pickers cup (simulated)", SPEEDY_PICKERS.name, seed=7, starts=held
    )
    publishing.publish_league(desk, day.id, True)
    people.change(desk, day, Change.CHECK_IN, _FIELD[-8:])
    for _ in range(2):
        rounds.seat(desk, day)
        rounds.begin(desk, day)
        _play_the_round(desk, day)
    sealing.seal(desk, day)


def _add_tournament(tablelog: Tablelog, recorder: Recorder) -> None:
    """Sixteen players, a withdrawal, and a late ruling that changes the cut. All of it, or none."""
    with tablelog.clerk.open(recorder) as desk:
        if leagues.called(desk.book, TOURNAMENT):
            return
        scoring = {"points": Points("5,3,2,1"), "tiebreak": ("wins", "head-to-head", "opponents")}
        day = plans.found(desk, TOURNAMENT, JUNGLE_SPEED.name, scoring, seed=2026, cut=4)
        publishing.publish_league(desk, day.id, True)
        people.change(desk, day, Change.CHECK_IN, _FIELD)
        for round in range(1, 4):
            rounds.seat(desk, day)
            rounds.begin(desk, day)
            if round == 2:
                people.change(desk, day, Change.WITHDRAWAL, _FIELD[-1:])
            _play_the_round(desk, day)
        _rule_against_the_last_qualifier(desk, day)
        rounds.cut(desk, day, override=Text("The referee has spoken to the table"))
        rounds.begin(desk, day)
        _play_the_round(desk, day)
        sealing.seal(desk, day)


def _play_the_round(desk: ClubTransaction, day: Tournament) -> None:
    for number, table in enumerate(day.rounds[-1].tables, 1):
        places = Lots(f"{len(day.rounds)} {number}").shuffled(range(1, len(table) + 1))
        running_round.enter_result(desk, day, number, places=places)


def _rule_against_the_last_qualifier(desk: ClubTransaction, day: Tournament) -> None:
    tables = sittings.sittings(desk.connection, day)
    entry = finals.above_the_cut(day, sittings.ranked(desk.book, day, tables))[-1]
    for table in (one for one in tables if entry in one.entries):
        player = table.report.match.roster.players[table.entries.index(entry)]
        if any(line.player is player and line.place in (1, 2) for line in table.report.scoreboard):
            reason = Text("The video shows a look at the next card")
            ruling: Ruling[Play] = Ruling(reason=reason, remedies=[Remedy(forfeit=player)])
            append_at_the_desk(
                desk, table.match_id, matches.load(desk.connection, table.match_id), [ruling]
            )
            return


def _evening(game: str, seed: int) -> list[Json]:
    log = simulate(game, seed)
    played = _FIRST_EVENING + timedelta(weeks=seed - 1)
    log[0] |= {"id": f"demo-{game}-{seed}", "played": played.isoformat()}
    if seed % 4 == 0:
        log.append(_dispute(log))
    if seed % 8 == 4:
        reason = "The video shows that the call at the table was right"
        log.append(
            {"type": "ruling", "dispute": len(log), "decision": "rejected", "reason": reason}
        )
    return log


def _dispute(log: list[Json]) -> Json:
    number, claim = next(
        (n, e) for n, e in enumerate(log, 1) if e["type"] == "claim" and "player" in e
    )
    by = next(name for name in log[0]["players"] if not claim["player"].startswith(name))
    return {"type": "dispute", "event": number, "by": by, "reason": "I was there first"}
