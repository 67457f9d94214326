"""What a member who is no scorer may record: their own matches, and their own word."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from sqlalchemy import Connection

from events.club.roles import Recorder
from events.club.state import ClubState
from events.commands import matches, players
from events.match.play import Event, Play
from events.match.review import Dispute, Ruling, Undo
from events.match.roster import Player
from events.messages import say
from events.refusals import Conflict, NotAllowed


def is_theirs(book: ClubState, recorder: Recorder, match_id: str, seat: Player) -> bool:
    person = recorder.player and book.person(recorder.player)
    return bool(person) and book.who_sat(match_id, seat.index, seat.link) == person


def require_own_word(book: ClubState, recorder: Recorder, match_id: str, seat: Player) -> None:
    if recorder.is_only_a_player and not is_theirs(book, recorder, match_id, seat):
        raise NotAllowed(
            say("{name} must do this on their own phone, or with a scorer.", name=seat)
        )


def require_own_match(
    book: ClubState,
    recorder: Recorder,
    match_id: str,
    seats: Iterable[Player],
    sent: Sequence[Event],
) -> None:
    if not recorder.is_only_a_player:
        return
    if not any(is_theirs(book, recorder, match_id, seat) for seat in seats):
        raise NotAllowed(say("You can record only a match that you played in. Add yourself."))
    for event in sent:
        if isinstance(event, Dispute):
            require_own_word(book, recorder, match_id, event.by)


def require_true_names(
    connection: Connection, book: ClubState, recorder: Recorder, seats: Iterable[Player]
) -> None:
    """Otherwise a member could sit under another's name, and confirm or dispute as them."""
    for seat in seats if recorder.is_only_a_player else ():
        with suppress(Conflict):  # Namesakes are told apart by the id.
            named = players.called(connection, book, recorder.club_id, seat.label)
            if named and seat.link and book.person(named.id) != book.person(seat.link):
                raise NotAllowed(
                    say("{name} is another player. Use each one's own name.", name=seat)
                )


def require_own_entries(
    connection: Connection,
    book: ClubState,
    recorder: Recorder,
    match_id: str,
    sent: Sequence[Event],
    changes_an_ending: bool,
) -> None:
    """Otherwise a loser could take back a scorer's entry, or rewrite any unconfirmed match."""
    undone = {event.event for event in sent if isinstance(event, Undo)}
    if not (recorder.is_only_a_player and (undone or changes_an_ending)):
        return
    stored = matches.recorded(connection, match_id)
    touched = [leaf for leaf in stored if leaf.number in undone]
    if changes_an_ending:
        touched.append(next(leaf for leaf in reversed(stored) if isinstance(leaf.event, Play)))
    since = min((leaf.number for leaf in touched), default=len(stored))
    if any(isinstance(leaf.event, Ruling) for leaf in stored[since:]):
        raise NotAllowed(say("A referee has ruled since that entry. Dispute it instead."))
    if any(book.player_of(leaf.recorder) != recorder.player for leaf in touched):
        raise NotAllowed(say("Someone else recorded that. Dispute it instead."))
