"""Following everything that happens in a club, by position."""

from typing import Annotated, Any, NotRequired, TypedDict

from events.club.confirmations import Confirmed
from events.club.roles import Role
from events.commands.ledger import trees
from events.ledger.notes import Checkpoint
from events.messages import about
from events.store import log
from events.store.repository import Repository
from service.application.matches.recorded import RecordedEventJson, as_recorded
from service.application.use_case import use_case
from service.auth.access import Caller

MOST_ENTRIES = 10_000


class LogEntryJson(RecordedEventJson):
    match: NotRequired[Annotated[str, about("If it is about one match")]]


class LogJson(TypedDict):
    entries: list[LogEntryJson]
    head: Annotated[int, about("The log's last position")]
    epoch: Annotated[str, about("Send it with the next `after`")]


@use_case(Role.VIEWER)
def read(
    caller: Caller, after: int, limit: int = MOST_ENTRIES, epoch: str | None = None
) -> LogJson:
    """Reads every event of the club after a position, in order."""
    with caller.reading() as repo:
        # The epoch is read first, so that a restore in between sends the next request back.
        present = trees.origin_of(repo.club_id, repo.club)
        after = resumption(caller, after, epoch) if epoch else after
        found = entries(repo, after, min(limit, MOST_ENTRIES), caller.is_an_official(repo.club_id))
        return LogJson(entries=found, head=repo.head(), epoch=present)


def entries(repo: Repository, after: int, limit: int, for_an_official: bool) -> list[LogEntryJson]:
    found = repo.entries(after, limit)
    written: list[Any] = as_recorded(repo.connection, [one.leaf for one in found], for_an_official)
    for (leaf, match_id), entry in zip(found, written, strict=True):
        entry |= {"match": match_id} if match_id else {}
        if match_id and isinstance(leaf.event, Confirmed):
            entry["player"] = (
                repo.match(match_id, leaf.event.events).roster.by_index[leaf.event.player].label
            )
    return written


@use_case(Role.VIEWER)
def resumption(caller: Caller, after: int, epoch: str | None) -> int:
    """Says where a follower who has read up to `after` must go on from, so as to miss nothing."""
    with caller.reading() as repo:
        club, head = repo.club, repo.head()
    if after > head and club.epochs:  # It can only be from a log that was replaced.
        after = min(after, club.epochs[-1].reached or head)
    return min(club.unchanged_up_to(after, epoch), head)


@use_case(Caller.readable_match)
def match_resumption(caller: Caller, match_id: str, after: int) -> int:
    """Gives the number of the event after which a match's follower resumes, given any restore."""
    with caller.reading_match(match_id) as repo:
        begun = log.receipt(repo.connection, match_id, 1).number
        later = (e for e in repo.club.epochs if begun <= Checkpoint.parse(e.continues).size)
        kept = [epoch.kept or 0 for epoch in later if epoch.may_have_shortened(match_id)]
        return min(after, log.length(repo.connection, match_id, min(kept, default=repo.head())))
