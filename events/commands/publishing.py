"""Opening a match or a league to anyone, and archiving a league.

A `published` column is written in the transaction of its event, so what is open never lags.
"""

from sqlalchemy import Connection

from events.club.events import Archived, Published
from events.club.state import League
from events.commands import club_states, counting, leagues, matches
from events.commands.club_writer import ClubTransaction, require_unarchived
from events.commands.matches import MatchRecord
from events.messages import say
from events.refusals import Conflict


def publish_match(desk: ClubTransaction, match_id: str, published: bool) -> None:
    match = matches.require(desk.connection, desk.club_id, match_id)
    if not published and (league := public_through(desk.connection, match)):
        raise Conflict(
            say(
                "Anyone can read this match through {name}. Leave it out, or make that private.",
                name=league.settings.name,
            ),
            league=league.id,
        )
    if match.published != published:
        matches.publish(desk.connection, match_id, published)
        desk.record(Published(match=match_id, published=published))


def publish_league(desk: ClubTransaction, league_id: str, published: bool | None) -> None:
    """None leaves it as it is."""
    leagues.get(desk.book, league_id)
    was = league_id in leagues.published_by(desk.connection, desk.club_id)
    if published is not None and published != was:
        require_unarchived(desk.book, league_id)
        leagues.publish(desk.connection, league_id, published)
        desk.record(Published(league=league_id, published=published))


def archive(desk: ClubTransaction, league_id: str, archived: bool) -> None:
    """An archived league is private, takes no changes, and leaves its name free."""
    name = leagues.get(desk.book, league_id).settings.name
    if archived == (league_id in desk.book.archived):
        return
    if archived:
        publish_league(desk, league_id, False)
    elif leagues.called(desk.book, name):
        raise Conflict(say("Another league is now called {name}. Rename that first.", name=name))
    desk.record(Archived(league=league_id, archived=archived))


def is_public(connection: Connection, match: MatchRecord) -> bool:
    return match.published or public_through(connection, match) is not None


def public_through(connection: Connection, match: MatchRecord) -> League | None:
    """The published tournament that the match is in, or a published league in which it counts."""
    if not (published := leagues.published_by(connection, match.club_id)):
        return None
    book = club_states.read(connection, match.club_id)
    if (tournament := book.tournament_of.get(match.id)) and tournament.id in published:
        return book.leagues[tournament.id]
    return next(iter(counting.counting_it(connection, book, published, match.id)), None)
