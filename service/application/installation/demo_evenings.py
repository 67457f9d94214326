"""The demo club's weekly evenings, with every move of both games. All is simulated."""

from collections.abc import Sequence
from datetime import date, timedelta
from math import inf
from random import Random

import msgspec

from events.club.roles import Recorder
from events.commands.club import publishing
from events.commands.leagues import leagues
from events.games.jungle_speed import JUNGLE_SPEED
from events.games.jungle_speed.timed_simulator import play_timed
from events.games.simulation import NOTE, simulate
from events.games.speedy_pickers import SPEEDY_PICKERS
from events.messages import Json, say
from events.store import matches
from events.store.repository import Repository
from service.application.installation.demo_year import MEMBER
from service.wiring import Tablelog

WEEKS = 8
VIDEO_AGREES = say("The video shows that the call at the table was right")

_USUAL_MS = {MEMBER: 420, "Ana": 390, "Ben": 490, "민준": 440, "서연": 410}
_THURSDAY = 3


def add_evenings(tablelog: Tablelog, recorder: Recorder) -> None:
    """Adds those of the latest evenings that are missing, so that the demo never grows old."""
    with tablelog.database.reading() as connection:
        today = leagues.today(Repository(connection, recorder.club_id).club)
    latest = today - timedelta(days=(today.weekday() - _THURSDAY) % 7)
    for weeks in reversed(range(WEEKS)):
        day = latest - timedelta(weeks=weeks)
        for game in (SPEEDY_PICKERS.name, JUNGLE_SPEED.name):
            with tablelog.database.reading() as connection:
                match_id = matches.started_with(connection, recorder.club_id, f"demo-{game}-{day}")
            if not match_id:
                lines = list(enumerate(map(msgspec.json.encode, _played(game, day)), 1))
                match_id = tablelog.match_writer.start(recorder, lines).match_id
            with tablelog.deciding(recorder) as transaction:
                publishing.publish_match(transaction, match_id, True)


def _played(game: str, day: date) -> list[Json]:
    # The same eight matches come round again, so the demo reads alike on any day.
    random = Random(seed := day.toordinal() // 7 % WEEKS)
    players = random.sample([MEMBER, *random.sample([*_USUAL_MS][1:], 3)], 4)

    def react(player: str, rivals: Sequence[str]) -> int:
        return round(_USUAL_MS[player] * random.lognormvariate(0, 0.2))

    if game == JUNGLE_SPEED.name:
        start: Json = {"type": "start", "game": game, "players": players, "note": NOTE}
        log = [start, *play_timed(random, players, react, hasty=MEMBER)]
    else:
        log = simulate(game, seed, players)
    log[0] |= {"id": f"demo-{game}-{day}", "played": day.isoformat()}
    if seed % 4 == 0:
        log.append(_dispute(log))
    if seed == 4:
        reason = VIDEO_AGREES.template
        log.append(
            {"type": "ruling", "dispute": len(log), "decision": "rejected", "reason": reason}
        )
    return log


def _dispute(log: list[Json]) -> Json:
    """Disputes the closest duel, or the first find."""

    def margin(number: int) -> float:
        claim = log[number - 1]
        times = sorted(claim.get("times", {}).values()) if "against" in claim else []
        return times[1] - times[0] if times[1:] else inf

    number = min((n for n, one in enumerate(log, 1) if one["type"] == "claim"), key=margin)
    claim = log[number - 1]
    others = claim.get("against") or [one for one in log[0]["players"] if one != claim["player"]]
    return {"type": "dispute", "event": number, "by": others[0], "reason": "I was first"}
