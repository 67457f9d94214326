"""A player's record: wins, head to head, and each game's own tallies."""

from collections import Counter, defaultdict
from datetime import date
from statistics import median
from typing import Annotated, NotRequired, TypedDict, cast

from sqlalchemy import select

from events.club.membership import Membership
from events.club.state import League
from events.commands.players import players
from events.commands.players.identities import matches_of
from events.formats.tables import by_game
from events.league.outcomes import Finish, Outcome, meetings_of
from events.messages import about
from events.store.repository import Repository
from projections.leagues import outcomes
from projections.matches.placings import placings


class GameRecordJson(TypedDict):
    """A player's figures in one game, which adds the totals of its own columns."""

    game: str
    played: int
    wins: int
    draws: NotRequired[int]
    won_together: NotRequired[
        Annotated[int, about("Co-operative games, which are not in `played`")]
    ]
    lost_together: NotRequired[Annotated[int, about("Games that everybody lost")]]


class MeetingsJson(TypedDict):
    player: str
    player_id: str
    played: int
    ahead: int
    behind: int
    level: int


class ReactionsJson(TypedDict):
    """A player's reactions at dealt tables, in milliseconds."""

    grabs: int
    best: int
    median: int


class RecordJson(TypedDict):
    player: str
    player_id: str
    played: int
    wins: int
    draws: int
    games: list[GameRecordJson]
    head_to_head: list[MeetingsJson]
    reactions: NotRequired[ReactionsJson]


def record(
    repo: Repository,
    player_id: str,
    league: League | None = None,
    until: date | None = None,
) -> RecordJson:
    person, theirs = repo.club.person(player_id), matches_of(repo.club, player_id)
    logged = outcomes.of_players(repo, [player_id])
    played = (
        outcomes.of_league(repo.club, league, logged, until)
        if league
        else [o.without_no_shows() for o, _ in logged if o.counts_by_itself]
    )
    played = [outcome for outcome in played if person in outcome.players]
    seats = [
        seat
        for seat in repo.connection.execute(select(placings).where(placings.c.match_id.in_(theirs)))
        if repo.club.who_sat(seat.match_id, seat.player_index, seat.player_id) == person
    ]
    tallies = {seat.match_id: seat.tallies for seat in seats}
    counted = {outcome.match for outcome in played}
    timed = [
        ms for seat in seats if not league or seat.match_id in counted for ms in seat.reactions
    ]
    games: defaultdict[str, Counter[str]] = defaultdict(Counter)
    together = (
        Membership(repo.club, league).won_or_lost_by_all(logged)
        if league
        else [one for one, _ in logged if one.is_won_or_lost_by_all]
    )
    together = [one for one in together if person in one.players and one.day <= (until or date.max)]
    for game, of_game in by_game([*played, *together]).items():
        for outcome in of_game:
            own = next(finish for finish in outcome.finishes if finish.player == person)
            games[game].update(_what_it_adds(outcome, own), **tallies[outcome.match])
    meetings = meetings_of(person, played)
    names = players.told_apart(repo)
    rivals = sorted(meetings, key=lambda id: (-meetings[id]["played"], names[id]))
    met = [{"player": names[id], "player_id": id, **meetings[id]} for id in rivals]
    whole: RecordJson = {
        "player": names[person],
        "player_id": person,
        "played": len(played),
        "wins": sum(figures["wins"] for figures in games.values()),
        "draws": sum(figures["draws"] for figures in games.values()),
        "games": [cast(GameRecordJson, {"game": game, **own}) for game, own in games.items()],
        "head_to_head": cast(list[MeetingsJson], met),
    }
    if timed:
        whole["reactions"] = {
            "grabs": len(timed),
            "best": min(timed),
            "median": round(median(timed)),
        }
    return whole


def _what_it_adds(outcome: Outcome, own: Finish) -> dict[str, int]:
    if outcome.is_won_or_lost_by_all:
        return {"played": 0, "wins": 0, "lost_together" if outcome.lost else "won_together": 1}
    if outcome.is_a_draw:
        return {"played": 1, "wins": 0, "draws": 1}
    return {"played": 1, "wins": int(outcome.is_won_by(own))}
