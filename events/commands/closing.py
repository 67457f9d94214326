"""When a match is closed to a scorer. The club must be locked, so that the answer stays true."""

from collections.abc import Sequence

from sqlalchemy import Connection

from events.commands import confirmations, matches
from events.commands.tournaments.sittings import protests_end
from events.match.play import Event
from events.match.report import Report
from events.match.review import Ruling, Undo
from events.messages import say
from events.refusals import NotAllowed
from events.stamps import now
from events.tournament.day import Tournament


def require_unconfirmed(connection: Connection, match_id: str) -> None:
    if given := confirmations.of_matches(connection, [match_id]).get(match_id):
        match = matches.load(connection, match_id)
        if confirmations.is_confirmed(match, confirmations.not_voided(given, match)):
            raise NotAllowed(
                say("The players have confirmed this result. Only a referee may change it.")
            )


def require_time_to_protest(connection: Connection, tournament: Tournament, match_id: str) -> None:
    report = Report(matches.load(connection, match_id))
    ends = protests_end(tournament, report, matches.recorded(connection, match_id))
    if ends is not None and now() >= ends:
        raise NotAllowed(say("The protest window has closed. Ask a referee."))


def require_no_ruling_since(stored: Sequence[Event], sent: Sequence[Event]) -> None:
    """What a referee has ruled over in an ended match is no longer a scorer's to undo."""
    for number in (event.event for event in sent if isinstance(event, Undo)):
        if Ruling in map(type, stored[number:]):
            raise NotAllowed(say("A referee has ruled since that entry. Dispute it instead."))
