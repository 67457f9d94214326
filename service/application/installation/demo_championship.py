"""A simulated championship for the demo, with a case of each kind planted in it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from random import Random

import msgspec

from events.club.events import Counted
from events.club.roles import Recorder, Role
from events.commands.club import publishing
from events.commands.leagues import leagues
from events.commands.tournaments import people, plans, rounds
from events.formats.logs import read_events
from events.games.jungle_speed import JUNGLE_SPEED
from events.games.jungle_speed.timed_simulator import play_timed
from events.match.match import Match
from events.match.play import Detail
from events.match.values import Text
from events.messages import Json
from events.store.transaction import ClubTransaction
from events.tournament.decisions import Change

NAME = "Championship with planted cases (simulated)"
_ROUNDS = 6
_PLAYERS = [
    *("Abe", "Bea", "Cal", "Dot", "Eve", "Flo", "Gil", "Hana", "Ian", "Joy", "Kit", "Lou"),
    *("Max", "Nia", "Oli", "Pia", "Quin", "Rae", "Sam", "Tess", "Uma", "Val", "Wes", "Xia"),
    *("Yan", "Zoe", "Theo", "Mina"),
    *("서준", "하린", "지호", "예린"),
]
_TOO_QUICK, _TOO_EVEN, _FAVOURED = "Kit", "Rae", "Oli"
_FRIENDS = _GIVES_WAY, _GAINS = "Theo", "Mina"
_QUICK_SEAT = 0


def add_championship(transaction: ClubTransaction) -> None:
    """Plays six rounds, and leaves it unsealed for a head judge to look at."""
    if leagues.called(transaction.club, NAME):
        return
    random = Random(2026)
    usual = {name: random.gauss(430, 40) for name in _PLAYERS}
    plan = {"rounds": _ROUNDS, "detail": Detail.MOVES, "seed": 1}
    id = plans.found(transaction, NAME, JUNGLE_SPEED.name, None, **plan).id
    publishing.publish_league(transaction, id, True)
    people.change(transaction, transaction.club.tournaments[id], Change.CHECK_IN, _PLAYERS)
    played: list[str] = []
    for number in range(1, _ROUNDS + 1):
        begun = _begin_a_round(transaction, id, number)
        scorer = _as(transaction, "scorer-1", Role.SCORER)
        for match_id in begun:
            _append(scorer, match_id, partial(_moves, random, usual))
        played += begun
    matches = {match_id: transaction.match(match_id) for match_id in played}
    _favour(_as(transaction, "referee-2", Role.REFEREE), matches)
    _change_a_winner(_as(transaction, "scorer-2", Role.SCORER), matches, played[-8:])


def _as(transaction: ClubTransaction, id: str, role: Role) -> ClubTransaction:
    return ClubTransaction(transaction.connection, Recorder(id, transaction.club_id, role))


def _append(
    transaction: ClubTransaction, match_id: str, made: Callable[[Match], Iterable[Json]]
) -> None:
    stored = transaction.open(match_id)
    lines = list(enumerate(map(msgspec.json.encode, made(stored.match)), 1))
    stored.judge(read_events(stored.reader, lines), range(1, len(lines) + 1), False)
    transaction.append(stored)


def _begin_a_round(transaction: ClubTransaction, id: str, number: int) -> Sequence[str]:
    day = transaction.club.tournaments[id]
    rounds.seat(
        transaction, day, override=Text("The demo waits for no protest") if number > 1 else None
    )
    if day.waiting and number % 2 == 0:
        moving, staying = _FRIENDS[:: 1 if number % 4 else -1]
        host = people.entry_called(transaction, day, staying).id
        [table] = (table for table in day.waiting.tables if host in table)
        if people.entry_called(transaction, day, moving).id not in table:
            rounds.swap(transaction, day, moving, next(entry for entry in table if entry != host))
    rounds.begin(transaction, day)
    # The demo's other leagues would take in every match of this game.
    for league in transaction.club.leagues.keys() - transaction.club.tournaments.keys():
        if league not in transaction.club.circuits and league not in transaction.club.ended:
            for match_id in day.rounds[-1].matches:
                transaction.record(Counted(league=league, match=match_id, counts=False))
    return day.rounds[-1].matches


def _moves(random: Random, usual: Mapping[str, float], match: Match) -> Iterable[Json]:
    seated = [player.label for player in match.replay.start.seated]

    def react(player: str, rivals: Sequence[str]) -> int:
        planted = {_TOO_QUICK: random.gauss(170, 30), _TOO_EVEN: random.gauss(390, 8)}
        ms = usual[player] * random.lognormvariate(0, 0.2) - 60 * (player == seated[_QUICK_SEAT])
        ms += random.uniform(300, 600) * (player == _GIVES_WAY and _GAINS in rivals)
        return max(101, round(planted.get(player, ms)))

    return play_timed(random, seated, react)


def _winner(match: Match) -> str:
    return match.replay.scoreboard()[0].player.label


def _favour(referee: ClubTransaction, matches: Mapping[str, Match]) -> None:
    ruling = {"type": "ruling", "reason": "The cards were miscounted at the table"}
    ruling_for_them = ruling | {"remedies": [{"places": {_FAVOURED: 1}}]}
    theirs = (id for id, match in matches.items() if match.roster.player.find(_FAVOURED))
    for match_id in [id for id in theirs if _winner(matches[id]) != _FAVOURED][:4]:
        _append(referee, match_id, lambda match: [ruling_for_them])


def _change_a_winner(
    scorer: ClubTransaction, matches: Mapping[str, Match], latest: Sequence[str]
) -> None:
    def with_a_foul(match: Match) -> Iterator[Json]:
        yield {"type": "undo", "event": len(match.events)}
        yield {"type": "foul", "player": _winner(match)}
        yield {"type": "stop"}

    untouched = (id for id in latest if not matches[id].roster.player.find(_FAVOURED))
    _append(scorer, next(untouched), with_a_foul)
