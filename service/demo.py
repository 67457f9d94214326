"""A public club of simulated matches, to look around in."""

from datetime import date, timedelta

import msgspec

from events.games import GAMES
from events.simulator import SIMULATORS, Event, simulate
from events.store import clubs, leagues, matches
from events.store.log import Recorder
from events.store.roles import Role
from service.wiring import Tablelog

NAME = "Demo club (simulated matches, invented cards)"
MATCHES_A_GAME = 8

_FIRST_EVENING = date(2026, 3, 5)


def add_demo(tablelog: Tablelog) -> clubs.Club:
    """Each start has an id, so a second call adds nothing."""
    with tablelog.database.writing() as connection:
        club = clubs.first(connection, demo=True) or clubs.create(connection, NAME, demo=True)
    recorder = Recorder("demo", club.id, Role.ORGANISER)
    for seed in range(1, MATCHES_A_GAME + 1):
        for game in SIMULATORS:
            log = _evening(game, seed)
            with tablelog.database.reading() as connection:
                match_id = matches.started_with(connection, club.id, log[0]["id"])
            lines = list(enumerate(map(msgspec.json.encode, log), 1))
            match_id = match_id or tablelog.scribe.start(recorder, lines).match_id
            with tablelog.database.writing() as connection:
                matches.publish(connection, match_id, True)
    with tablelog.clerk.open(recorder) as desk:
        for rules in GAMES:
            if not leagues.called(desk.book, name := f"{rules.title} league (simulated)"):
                league = leagues.found(desk, name, games=(rules.name,))
                leagues.publish(desk.connection, league.id, True)
    tablelog.runner.catch_up(club.id)
    return club


def _evening(game: str, seed: int) -> list[Event]:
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


def _dispute(log: list[Event]) -> Event:
    number, claim = next(
        (n, e) for n, e in enumerate(log, 1) if e["type"] == "claim" and "player" in e
    )
    by = next(name for name in log[0]["players"] if not claim["player"].startswith(name))
    return {"type": "dispute", "event": number, "by": by, "reason": "I was there first"}
