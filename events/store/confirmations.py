"""Players' word that a result is right. Each is an event, in a stream beside the match's own."""

from collections.abc import Sequence

import msgspec
from sqlalchemy import Connection

from events.formats.leaf import Leaf
from events.match.match import Match
from events.match.play import Event, Part
from events.match.report import Report, Status
from events.match.review import Dispute, Ruling
from events.match.roster import Player
from events.messages import say
from events.store import books, log, matches
from events.store.errors import Conflict
from events.store.log import Entries
from events.store.roles import Recorder


class Confirmed(Part, tag="confirmation"):
    player: int
    events: int
    """How many the match had."""


_DECODER = msgspec.json.Decoder(Leaf[Confirmed])


def _stream(match_id: str) -> str:
    return f"{match_id}.confirmations"


def standing(connection: Connection, match_id: str, match: Match) -> list[Player]:
    """Those whose confirmation no later change has voided."""
    return not_voided(of_matches(connection, [match_id]).get(match_id, ()), match)


def of_matches(connection: Connection, match_ids: Sequence[str]) -> dict[str, list[Confirmed]]:
    streams = {_stream(match_id): match_id for match_id in match_ids}
    return {
        streams[stream]: [_DECODER.decode(leaf).event for leaf in leaves]
        for stream, leaves, _ in log.whole_streams(connection, streams)
    }


def not_voided(given: Sequence[Confirmed], match: Match) -> list[Player]:
    indexes = {
        one.player for one in given if not any(map(changes_the_result, match.events[one.events :]))
    }
    return [player for player in match.roster.players if player.index in indexes]


def is_confirmed(match: Match, confirmed: Sequence[Player]) -> bool:
    """One who forfeited may have gone home."""
    gone = {remedy.forfeit for ruling in match.log.rulings.values() for remedy in ruling.remedies}
    needed = [p for p in match.roster.players if not (p.anonymous or p in gone)]
    return bool(confirmed) and all(player in confirmed for player in needed)


def changes_the_result(event: Event) -> bool:
    if isinstance(event, Ruling):
        return bool(event.changes or event.remedies or event.overturns)
    return not isinstance(event, Dispute)


def confirm(
    connection: Connection, recorder: Recorder, match_id: str, label: str, events: int
) -> None:
    """`events` is how many the player saw, so that nobody confirms what they did not see."""
    log.lock(connection, recorder.club_id)
    matches.require(connection, recorder.club_id, match_id)
    books.require_unsealed(books.read(connection, recorder.club_id).tournament_of.get(match_id))
    match = matches.load(connection, match_id)
    player = match.roster.player.read(label)
    if events > len(match.events) or any(map(changes_the_result, match.events[events:])):
        raise Conflict(say("The match has changed since you saw it. Look again, then confirm."))
    if Report(match).status is not Status.FINISHED:
        raise Conflict(say("The match has no result to confirm yet."))
    if player not in standing(connection, match_id, match):
        entries = Entries(_stream(match_id), log.length(connection, _stream(match_id)), "stream")
        entries.add([Confirmed(player=player.index, events=len(match.events))])
        log.append(connection, recorder, entries)
