"""Recording that players agree with a result."""

from collections.abc import Iterable

from events.club.confirmations import Confirmed, changes_the_result, not_voided
from events.club.events import Approved
from events.club.permissions import is_theirs, require_own_word
from events.match.match import Match
from events.match.report import Report
from events.match.roster import Player
from events.refusals import Conflict
from events.store.transaction import ClubTransaction, MatchTransaction


def confirm(transaction: ClubTransaction, match_id: str, label: str, events: int) -> None:
    """Confirms for one player who saw so many events, unless the result has changed since."""
    match = transaction.open(match_id).match
    player = match.roster.player.read(label)
    require_own_word(transaction.club, transaction.recorder, match_id, player)
    _require_as_seen(match, events)
    confirm_for(transaction, match_id, Report(match), [player])
    if match_id in transaction.club.unapproved and (awaited := transaction.club.awaited[match_id]):
        own = [one for one in transaction.confirmations(match_id)[match_id] if one.own]
        if {one.index for one in not_voided(own, match)}.issuperset(awaited):
            transaction.record(Approved(match=match_id))


def approve(transaction: ClubTransaction, match_id: str, events: int) -> None:
    """Lets a member's match count, though no opponent could confirm it."""
    _require_as_seen(match := transaction.open(match_id).match, events)
    if not Report(match).has_a_result:
        raise Conflict("No result has been entered yet.")
    if match_id in transaction.club.unapproved:
        transaction.record(Approved(match=match_id))


def _require_as_seen(match: Match, events: int) -> None:
    if events > len(match.events) or any(map(changes_the_result, match.events[events:])):
        raise Conflict("The match has changed since you saw it. Look again, then confirm.")


def confirm_for(
    transaction: MatchTransaction, match_id: str, report: Report, players: Iterable[Player]
) -> None:
    if not report.has_a_result:
        raise Conflict("The match has no result to confirm yet.")
    given, match, new = transaction.confirmations(match_id)[match_id], report.match, []
    for player in players:
        own = is_theirs(transaction.club, transaction.recorder, match_id, player)
        if player not in not_voided([one for one in given if one.own or not own], match):
            new.append(Confirmed(player=player.index, events=len(match.events), own=own))
    transaction.confirm(match_id, *new)


def confirm_as_its_author(transaction: ClubTransaction, match_id: str, events: int) -> None:
    """Confirms for a player who has entered a result on their own phone."""
    for player in transaction.match(match_id).roster.players:
        if is_theirs(transaction.club, transaction.recorder, match_id, player):
            confirm(transaction, match_id, player.label, events)
