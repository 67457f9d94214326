"""The demo club's year: nights, two seasons, a circuit, and a member's phone. All is simulated."""

from datetime import date, timedelta

import msgspec

from events.club.events import PhoneLinked
from events.club.nights import Attended, NightEnded
from events.club.seasons import Stage
from events.commands.club import games, nights, publishing
from events.commands.leagues import circuits, leagues, seasons
from events.commands.matches import confirmations
from events.commands.players import players
from events.commands.tournaments import people, plans
from events.formats.logs import read_lines
from events.league.presets import PRESETS
from events.match.values import Score
from events.store.transaction import ClubTransaction, NewMatch
from events.tournament.decisions import Change
from events.tournament.lots import Lots
from events.tournament.seating import in_order

MEMBER, PHONE = "Ivy", "demo-phone"

_BY_SKILL = ("서연", "Gus", MEMBER, "도윤", "Fay", "민준", "Hal", "수아", "Ana", "Ben")
_GAMES = {"Splendor": ("스플렌더", "스플랜더"), "Azul": ("아줄",)}
_WEEKS_A_SEASON = 7


def add_the_year(transaction: ClubTransaction, tournament_ids: list[str]) -> None:
    for name, aliases in _GAMES.items():
        games.put(transaction, name, aliases, lowest_wins=False)
    transaction.record(PhoneLinked(recorder=PHONE, player=_id_of(transaction, MEMBER)))
    today, season = nights.tonight(transaction.club), timedelta(weeks=_WEEKS_A_SEASON)
    for weeks in range(2 * _WEEKS_A_SEASON, 0, -1):
        for match_id in _play(transaction, day := today - timedelta(weeks=weeks)):
            if MEMBER in map(str, transaction.match(match_id, 1).roster.players):
                confirmations.confirm(transaction, match_id, MEMBER, 2)
        transaction.record(NightEnded(day=day))
    dates = {"starts": today - 2 * season, "ends": today - season - timedelta(days=1)}
    first = leagues.found(
        transaction,
        "Club season 1 (simulated)",
        games=tuple(_GAMES),
        scoring=PRESETS["mean"].settings,
        **dates,
    )
    seasons.end(transaction, first.id)
    second = seasons.start_the_next(
        transaction, first.id, "Club season 2 (simulated)", today - season, None
    )
    cup = plans.found(
        transaction, "Azul cup (simulated)", "Azul", self_entry=True, starts=today + season
    )
    people.change(transaction, cup, Change.ENTRY, _BY_SKILL[3:])
    stages = [Stage(league=id) for id in (*tournament_ids, cup.id)]
    stages += [Stage(league=one.id, weight=Score(2)) for one in (first, second)]
    circuit = circuits.found(transaction, "Club circuit (simulated)", stages, {"best": 3})
    for id in (first.id, second.id, cup.id, circuit):
        publishing.publish_league(transaction, id, True)


def add_tonight(transaction: ClubTransaction) -> None:
    """Adds a match, so that the member always has a result to confirm."""
    if (day := nights.tonight(transaction.club)) not in transaction.club.nights:
        _play(transaction, day)


def _play(transaction: ClubTransaction, day: date) -> list[str]:
    lots = Lots(f"{day}")
    here = [MEMBER, *lots.shuffled([name for name in _BY_SKILL if name != MEMBER])[:7]]
    transaction.record(Attended(day=day, arrived=tuple(_id_of(transaction, name) for name in here)))
    new = []
    for game in _GAMES:
        for table in in_order(lots.shuffled(here), 2):
            luck = dict(zip(table, lots.shuffled(range(0, 12, 3)), strict=True))
            order = sorted(table, key=lambda name: _BY_SKILL.index(name) + luck[name])
            start = {"type": "start", "game": game, "players": table, "played": str(day)}
            result = {"type": "result", "places": {name: n for n, name in enumerate(order, 1)}}
            sent = read_lines([(1, msgspec.json.encode(event)) for event in (start, result)])
            players.link(transaction, sent.roster.players)
            new.append(NewMatch(sent.to_store(sent.judged())))
    return transaction.begin(*new)


def _id_of(transaction: ClubTransaction, name: str) -> str:
    return players.known_or_new(transaction, name).id
