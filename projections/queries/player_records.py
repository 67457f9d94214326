"""A player's record: wins, head to head, and each game's own tallies."""

from collections import Counter, defaultdict
from datetime import date
from statistics import median

from sqlalchemy import Connection, select

from events.club.state import ClubState, League
from events.commands import players
from events.commands.identities import matches_of
from events.commands.tables import matches
from events.formats.tables import by_game
from events.league.outcomes import ahead_of
from projections.engine.projection import Row
from projections.leagues import outcomes
from projections.matches.placings import placings


def record(
    connection: Connection,
    book: ClubState,
    club_id: str,
    player_id: str,
    league: League | None = None,
    until: date | None = None,
) -> Row:
    person, theirs = book.person(player_id), matches_of(book, player_id)
    logged = outcomes.finished(connection, book, club_id, matches.c.id.in_(theirs))
    played = (
        outcomes.of_league(book, league, logged, until)
        if league
        else [o for o, _ in logged if o.counts]
    )
    seats = [
        seat
        for seat in connection.execute(select(placings).where(placings.c.match_id.in_(theirs)))
        if book.who_sat(seat.match_id, seat.player_index, seat.player_id) == person
    ]
    tallies = {seat.match_id: seat.tallies for seat in seats}
    counted = {outcome.match for outcome in played}
    timed = [
        ms for seat in seats if not league or seat.match_id in counted for ms in seat.reactions
    ]
    games: defaultdict[str, Counter[str]] = defaultdict(Counter)
    meetings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for game, of_game in by_game(played).items():
        for outcome in of_game:
            own = next(finish for finish in outcome.finishes if finish.player == person)
            games[game].update(played=1, wins=int(own.place == 1), **tallies[outcome.match])
            for other in outcome.finishes:
                if other.player and other is not own:
                    ahead, behind = ahead_of(own, other), ahead_of(other, own)
                    meetings[other.player].update(
                        played=1, ahead=int(ahead), behind=int(behind), level=int(ahead == behind)
                    )
    names = players.told_apart(connection, book, club_id)
    rivals = sorted(meetings, key=lambda id: (-meetings[id]["played"], names[id]))
    return {
        "player": names[person],
        "player_id": person,
        "played": len(played),
        "wins": sum(figures["wins"] for figures in games.values()),
        "games": [{"game": game, **figures} for game, figures in games.items()],
        "head_to_head": [{"player": names[id], "player_id": id, **meetings[id]} for id in rivals],
    } | ({"reactions": _summed_up(timed)} if timed else {})


def _summed_up(reactions: list[int]) -> Row:
    return {"grabs": len(reactions), "best": min(reactions), "median": round(median(reactions))}
