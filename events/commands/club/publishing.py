"""Opening a match or a league to anyone, and archiving a league."""

from events.club.events import Archived, Published
from events.club.permissions import require_unarchived
from events.club.state import League
from events.commands.dealing import closing, rows
from events.commands.leagues import counting, leagues
from events.refusals import Conflict
from events.stamps import now
from events.store.repository import Repository
from events.store.transaction import ClubTransaction


def publish_match(transaction: ClubTransaction, match_id: str, published: bool) -> None:
    match = transaction.require_match(match_id)
    if not published and (league := public_through(transaction, match_id)):
        raise Conflict(
            "Anyone can read this match through {name}. Leave it out, or make that private.",
            name=league.settings.name,
            details={"league": league.id},
        )
    if match.published != published:
        transaction.record(Published(match=match_id, published=published))


def publish_league(transaction: ClubTransaction, league_id: str, published: bool | None) -> None:
    leagues.get(transaction.club, league_id)
    was = league_id in leagues.published_by(transaction.connection, transaction.club_id)
    if published is not None and published != was:
        require_unarchived(transaction.club, league_id)
        transaction.record(Published(league=league_id, published=published))


def archive(transaction: ClubTransaction, league_id: str, archived: bool) -> None:
    """Makes a league private, closes it to changes and frees its name, or brings it back."""
    name = leagues.get(transaction.club, league_id).settings.name
    if archived == (league_id in transaction.club.archived):
        return
    if archived:
        closing.close_ended(transaction)
        publish_league(transaction, league_id, False)
    elif leagues.called(transaction.club, name):
        raise Conflict("Another league is now called {name}. Rename that first.", name=name)
    transaction.record(Archived(league=league_id, archived=archived))
    rows.wake(transaction.connection, transaction.club_id, now())


def public_through(repo: Repository, match_id: str) -> League | None:
    """Finds the published tournament that the match is in, or a published league that counts it."""
    if not (published := leagues.published_by(repo.connection, repo.club_id)):
        return None
    if (tournament := repo.club.tournament_of.get(match_id)) and tournament.id in published:
        return repo.club.leagues[tournament.id]
    return next(counting.counting_it(repo, published, match_id), None)
