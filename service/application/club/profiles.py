"""What a player's page shows. It reads only their latest matches, however long their history."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from events.club.roles import Role
from events.commands.club import publishing
from events.formats.leaf import replay
from events.formats.tables import PointsEarnedJson
from events.games import GAMES, game_called
from events.league.outcomes import Finish, Outcome, StandingsForm
from events.match.game import Game
from events.match.match import Match
from events.match.report import Status
from events.match.timeline import study
from events.store.log import Stream
from events.store.repository import Repository
from projections.leagues import outcomes, standings
from projections.queries import match_list
from projections.queries.match_list import MatchFilter, MatchJson, MatchPlayerJson
from service.application.tournaments.tournament_view import Whereabouts
from service.application.use_case import use_case
from service.auth.access import Caller

FEWEST_MATCHES = 3
"""Fewer say more about luck than about a player's habits."""

_FORM, _STUDIED, _LATELY = 10, 20, 200
_STUDIED_GAMES = [game for game in GAMES if game.study]


class Result(NamedTuple):
    match: MatchJson
    outcome: Outcome
    own: Finish
    seat: MatchPlayerJson | None
    """None where a substitute has taken over someone else's result."""
    where: Whereabouts | None = None

    @property
    def won(self) -> bool:
        return self.outcome.is_won_by(self.own)

    @property
    def only_did_not_win(self) -> bool:
        """Says whether the place means no more, as when only the winner was tapped."""
        rest = [place for place in self.outcome.places if place != 1]
        is_shared = len(rest) > 1 and set(rest) == {self.own.place}
        return is_shared and self.own.place is not None and self.own.score is None

    @property
    def partners(self) -> list[str]:
        return [
            one["name"] for one in self._others if self.own.side and one["side"] == self.own.side
        ]

    @property
    def opponents(self) -> list[str]:
        return [one["name"] for one in self._others if one["name"] not in self.partners]

    @property
    def _others(self) -> list[MatchPlayerJson]:
        return [one for one in self.match["players"] if one is not self.seat]


class Studied(NamedTuple):
    study: Any
    """The game's own."""
    seat: int
    names: Mapping[int, str]


class Profile(NamedTuple):
    latest: list[Result]
    """The latest first."""
    studied: dict[Game, list[Studied]]
    """The games of which they have enough matches with moves, the latest first."""


@use_case(Role.VIEWER)
def in_the_club(caller: Caller, player_id: str) -> Profile:
    caller.tablelog.caught_up(caller.club_id)
    with caller.reading() as repo:

        def latest(limit: int, game: str | None = None) -> list[Result]:
            wanted = MatchFilter(game, Status.FINISHED, player_id, bots=False, as_played=True)
            listed = match_list.page(repo, wanted, limit)
            return _results_of(repo, listed, _played(repo, listed))[repo.club.person(player_id)]

        by_game = {game: latest(_STUDIED, game.name) for game in _STUDIED_GAMES}
        return _profile(caller, repo, latest(_FORM), by_game)


@use_case(Caller.readable_league)
def in_a_league(
    caller: Caller, league_id: str, player_id: str, results: Sequence[PointsEarnedJson]
) -> Profile | None:
    """Makes a profile from a player's results in a league, or None for a table's slip."""
    if not caller.reads_the_matches_of(caller.readable_league(league_id)):
        return None
    with caller.reading_league(league_id) as repo:

        def latest(limit: int, name: str | None = None) -> list[Result]:
            own = [one["match"] for one in results if name in (None, one["game"])][-limit:]
            listed = match_list.page(repo, MatchFilter(ids=own), limit) if own else []
            listed.sort(key=lambda match: -own.index(match["id"]))
            logged = outcomes.among(repo, own)
            counted = outcomes.of_league(repo.club, repo.club.leagues[league_id], logged)
            return _results_of(repo, listed, counted)[player_id]

        names = {game_called(name): name for name in {one["game"] for one in results}}
        by_game = {game: latest(_STUDIED, names[game]) for game in _STUDIED_GAMES if game in names}
        return _profile(caller, repo, latest(_FORM), by_game)


@use_case(Role.VIEWER)
def lately(caller: Caller) -> dict[str, list[Result]]:
    """Gives everyone's results in the club's latest matches."""
    with caller.reading() as repo:
        wanted = MatchFilter(status=Status.FINISHED, bots=False, as_played=True)
        listed = match_list.page(repo, wanted, _LATELY)
        return _results_of(repo, listed, _played(repo, listed))


@use_case(Caller.readable_match)
def open_to_the_reader(
    caller: Caller, match_id: str, match: Match
) -> tuple[dict[int, str], str | None]:
    """Says which of a match's players have a page, and for a stranger the league that it is in."""
    with caller.reading_match(match_id) as repo:
        sat = {p.index: repo.club.who_sat(match_id, p.index, p.link) for p in match.roster.players}
        people = {index: id for index, id in sat.items() if id}
        if caller.has_role_in(repo.club_id):
            return people, None
        if not (league := publishing.public_through(repo, match_id)):
            return {}, None
        table = standings.read(repo.connection, league.id, StandingsForm.PROVISIONAL, brief=True)
    listed = {row["player"] for row in table}
    return {index: id for index, id in people.items() if id in listed}, league.id


def _played(repo: Repository, listed: Sequence[MatchJson]) -> list[Outcome]:
    logged = outcomes.among(repo, [match["id"] for match in listed])
    return [outcome.without_no_shows() for outcome, _ in logged if outcome.is_in_records]


def _results_of(
    repo: Repository, listed: Sequence[MatchJson], played: Sequence[Outcome]
) -> dict[str, list[Result]]:
    by_id, found = {outcome.match: outcome for outcome in played}, defaultdict(list)
    for match in (match for match in listed if match["id"] in by_id):
        came = [
            one for one in match["players"] if (match["id"], one["index"]) not in repo.club.absent
        ]
        seats, outcome = {one["id"]: one for one in came}, by_id[match["id"]]
        for own in outcome.finishes:
            if own.player:
                result = Result({**match, "players": came}, outcome, own, seats.get(own.player))
                found[own.player].append(result)
    return found


def _profile(
    caller: Caller, repo: Repository, latest: list[Result], by_game: Mapping[Game, list[Result]]
) -> Profile:
    def placed(result: Result) -> Result:
        return result._replace(where=Whereabouts.known_to(caller, repo.club, result.match["id"]))

    studied = {game: list(_studied(repo, results)) for game, results in by_game.items()}
    enough = {game: own for game, own in studied.items() if len(own) >= FEWEST_MATCHES}
    return Profile(list(map(placed, latest)), enough)


def _studied(repo: Repository, results: Sequence[Result]) -> Iterator[Studied]:
    ids = [result.match["id"] for result in results]
    studies = repo.shared(ids, _study, events_to_a_unit=4) if ids else {}
    # A match with a no-show was played around an empty seat, which distorts every figure.
    incomplete = {match for match, _ in repo.club.absent}
    for id, result in zip(ids, results, strict=True):
        if result.seat and studies.get(id) and id not in incomplete:
            names = {one["index"]: one["name"] for one in result.match["players"]}
            yield Studied(studies[id], result.seat["index"], names)


def _study(stream: Stream) -> Any:
    return study(replay(*stream[1:]))
