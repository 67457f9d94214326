"""What a member who is no scorer may record: their own matches, and their own word."""

from collections.abc import Iterable, Sequence

from sqlalchemy import Connection

from events.club.roles import Recorder
from events.club.state import ClubState
from events.commands import matches
from events.match.play import Event, Play
from events.match.review import Dispute
from events.match.roster import Player
from events.messages import say
from events.refusals import NotAllowed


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


def require_own_result(
    connection: Connection, book: ClubState, recorder: Recorder, match_id: str
) -> None:
    """Otherwise a loser could rewrite any old match that nobody had confirmed."""
    if not recorder.is_only_a_player:
        return
    last = [one for one in matches.recorded(connection, match_id) if isinstance(one.event, Play)][
        -1
    ]
    if last.recorder != recorder.id and book.player_of(last.recorder) != recorder.player:
        raise NotAllowed(say("Someone else recorded this result. Dispute it instead."))
