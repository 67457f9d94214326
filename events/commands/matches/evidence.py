"""Recording a match's evidence. The files themselves are the caller's to keep."""

from collections.abc import Collection

from msgspec.structs import replace

from events.club.evidence import Aligned, Attached, Exhibit, FileDeleted, Stated, exhibits
from events.club.permissions import require_open, require_own_word
from events.club.state import ClubState
from events.match.match import Match
from events.match.review import Dispute
from events.match.values import Text
from events.refusals import Conflict, Malformed, NotFound, PastLimit
from events.store.transaction import ClubTransaction

MOST_FILES = 20
MOST_STATEMENTS = 100
MOST_ALIGNMENTS = 200


def exhibits_of(club: ClubState, match_id: str) -> dict[str, Exhibit]:
    return exhibits(club.evidence.get(match_id, ()))


def statements_on(club: ClubState, match_id: str) -> list[Stated]:
    return [event for event in club.evidence.get(match_id, ()) if isinstance(event, Stated)]


def kept_files(club: ClubState, match_ids: Collection[str] | None = None) -> set[str]:
    """Gives the hashes of the files that these matches, or any, still have."""
    every = (exhibits_of(club, id) for id in (club.evidence if match_ids is None else match_ids))
    return {file for own in every for file, exhibit in own.items() if not exhibit.deleted}


def find(club: ClubState, match_id: str, file: str) -> Exhibit:
    if not (exhibit := exhibits_of(club, match_id).get(file)):
        raise NotFound("This match has no such video or photo. Look it up on its page.")
    return exhibit


def require_room(club: ClubState, match_id: str) -> None:
    if len(kept_files(club, [match_id])) >= MOST_FILES:
        raise PastLimit(
            "A match keeps at most {most} videos and photos. Delete one.", most=MOST_FILES
        )


def require_a_dispute(match: Match, number: int) -> None:
    if number > len(match.events) or not isinstance(match.events[number - 1], Dispute):
        raise Malformed("Event {number} is not a dispute.", "dispute", number=number)


def attach(transaction: ClubTransaction, event: Attached) -> None:
    # A file that the match has already adds nothing, so even a sealed match can get it back.
    if event.file not in kept_files(transaction.club, [event.match]):
        require_open(transaction.club, event.match)
        require_room(transaction.club, event.match)
        transaction.record(event)


def align(transaction: ClubTransaction, match: Match, event: Aligned) -> None:
    # It changes no result, so a sealed match takes it too.
    exhibit = find(transaction.club, event.match, event.file)
    if not exhibit.attached.media.startswith("video/"):
        raise Conflict("A photo has no moments. Line up a video.")
    if event.event not in match.log.plays:
        raise Malformed("Event {number} is not a play event.", "event", number=event.event)
    if exhibit.anchors.get(event.event) == event.ms:
        return
    if (
        sum(isinstance(one, Aligned) for one in transaction.club.evidence[event.match])
        >= MOST_ALIGNMENTS
    ):
        raise PastLimit("A match's videos are lined up at most {most} times.", most=MOST_ALIGNMENTS)
    transaction.record(event)


def delete(transaction: ClubTransaction, match_ids: Collection[str], file: str) -> None:
    """Deletes a file from these matches, and from their earlier and later stand-ins."""
    club = transaction.club
    standing = set(map(club.standing, match_ids))
    for match_id in [id for id in club.evidence if club.standing(id) in standing]:
        if file in kept_files(club, [match_id]):
            transaction.record(FileDeleted(match=match_id, file=file))


def state(
    transaction: ClubTransaction,
    match_id: str,
    match: Match,
    dispute: int,
    by: str,
    text: Text,
    id: str | None,
) -> None:
    require_open(transaction.club, match_id)
    require_a_dispute(match, dispute)
    require_own_word(transaction.club, transaction.recorder, match_id, match.roster.player.read(by))
    said = statements_on(transaction.club, match_id)
    new = Stated(
        match=match_id, dispute=dispute, by=match.roster.player.read(by).index, text=text, id=id
    )
    if id and new in said:
        return
    if len(said) >= MOST_STATEMENTS:
        raise PastLimit("A match takes at most {most} statements.", most=MOST_STATEMENTS)
    transaction.record(new)


def carry_over(transaction: ClubTransaction, match_id: str, to: str) -> None:
    """Attaches a match's files to the match that stands in for it."""
    for exhibit in exhibits_of(transaction.club, match_id).values():
        if not exhibit.deleted:
            transaction.record(replace(exhibit.attached, match=to, dispute=None))
