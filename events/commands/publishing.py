"""Opening a match or a league to anyone. The log's own state says what is open, with no lag."""

from sqlalchemy import Connection

from events.club.events import Published
from events.commands import club_states, counting, leagues, matches
from events.commands.club_writer import ClubTransaction
from events.commands.matches import MatchRecord


def publish_match(desk: ClubTransaction, match_id: str, published: bool) -> None:
    if matches.require(desk.connection, desk.club_id, match_id).published != published:
        matches.publish(desk.connection, match_id, published)
        desk.record(Published(match=match_id, published=published))


def publish_league(desk: ClubTransaction, league_id: str, published: bool | None) -> None:
    """None leaves it as it is."""
    leagues.get(desk.book, league_id)
    was = league_id in leagues.published_by(desk.connection, desk.club_id)
    if published is not None and published != was:
        leagues.publish(desk.connection, league_id, published)
        desk.record(Published(league=league_id, published=published))


def is_public(connection: Connection, match: MatchRecord) -> bool:
    """Whether it is published, is in a published tournament, or counts in a published league."""
    if match.published:
        return True
    if not (published := leagues.published_by(connection, match.club_id)):
        return False
    book = club_states.read(connection, match.club_id)
    if (tournament := book.tournament_of.get(match.id)) and tournament.id in published:
        return True
    return counting.counts_in_any(connection, book, published, match.id)
