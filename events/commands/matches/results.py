"""Giving a match the result that a slip or a referee says it had, and removing a match."""

from collections.abc import Iterator
from contextlib import contextmanager

from events.club.events import Superseded, Unwitnessed
from events.club.permissions import require_no_bye
from events.commands.dealing import closing
from events.commands.matches import evidence
from events.match.corrections.mending import (
    Mending,
    already_gives,
    forfeits_against,
    require_a_ranking,
)
from events.match.play import Result
from events.match.quota import Quota
from events.match.ranking import annulled
from events.match.review import Remedy
from events.match.rules import AgainstTheRules, Impossible
from events.match.sides import require_whole_sides
from events.match.values import Text
from events.refusals import Conflict
from events.store import log
from events.store.stored_match import StoredMatch
from events.store.transaction import ClubTransaction


@contextmanager
def mending(transaction: ClubTransaction, stored: StoredMatch, reason: Text) -> Iterator[Mending]:
    """Appends the events that the block works out."""
    try:
        yield Mending(stored.match, reason)
    except Impossible as refusal:
        raise AgainstTheRules(1, refusal.at(len(stored.match.events) + 1)) from None
    Quota(stored.match.events)  # It raises past a limit.
    stored.note_appended(transaction.append(stored))


def set_result(transaction: ClubTransaction, match_id: str, work: Mending, result: Result) -> None:
    require_no_bye(transaction.club, match_id)
    require_a_ranking(result.places)
    result.fit(work.match.roster)
    require_whole_sides(work.match.replay.start, result)
    tournament = transaction.club.tournament_of.get(match_id)
    for player in forfeits_against(work.report, result) if tournament else ():
        assert tournament
        entry = tournament.entries[tournament.seated_at(match_id)[player.index]]
        if entry.disqualified or (match_id, player.index) in transaction.club.absent:
            raise Conflict(
                "{player} is down as a no-show or as disqualified. "
                "Give that seat no place, or reverse it under People.",
                player=player,
            )
    work.set_result(result)
    if not already_gives(work.report, result):
        raise Conflict("An earlier ruling stands in the way of this result. Overturn it first.")


def remove(transaction: ClubTransaction, stored: StoredMatch, reason: Text) -> None:
    with mending(transaction, stored, reason) as work:
        if not annulled(work.report.remedies):
            work.rule(remedies=[Remedy(annul=True)])


def bring_back(transaction: ClubTransaction, stored: StoredMatch, reason: Text) -> None:
    with mending(transaction, stored, reason) as work:
        work.bring_back()
        if not work.events:
            raise Conflict("This match is not removed.")


def supersede(transaction: ClubTransaction, stored: StoredMatch, by: str, reason: Text) -> None:
    remove(transaction, stored, reason)
    closing.close_ended(transaction, [stored.id])
    began = log.receipt(transaction.connection, stored.id, 1).number
    transaction.record(Superseded(match=stored.id, by=by, position=began))
    if stored.id in transaction.club.unapproved:
        transaction.record(Unwitnessed(match=by))
    evidence.carry_over(transaction, stored.id, by)
