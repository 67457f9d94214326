"""Players' word that a result is right. Each is an event, in a stream beside the match's own."""

from collections.abc import Collection, Sequence

import msgspec
from sqlalchemy import ColumnElement, Connection, func, select

from events.club.roles import Recorder
from events.commands import club_states, matches, own_matches
from events.commands.club_writer import require_open
from events.formats.leaf import Leaf
from events.match.match import Match
from events.match.play import Event, Part
from events.match.report import Report
from events.match.review import Dispute, Reveal, Ruling
from events.match.roster import Player
from events.messages import Json, say
from events.refusals import Conflict
from events.store import log, tables
from events.store.log import PendingEvents


class Confirmed(Part, tag="confirmation"):
    player: int
    events: int
    """How many the match had."""
    own: bool = False
    """Whether it came from the phone that is linked to this player."""


_SUFFIX = ".confirmations"
_DECODER = msgspec.json.Decoder(Leaf[Confirmed])


def _stream(match_id: str) -> str:
    return match_id + _SUFFIX


def stream_of(match_id: ColumnElement[str]) -> ColumnElement[str]:
    return match_id + _SUFFIX


def match_of(stream_id: str) -> str:
    """For a match's own stream, or that of its confirmations."""
    return stream_id.removesuffix(_SUFFIX)


def recorded(
    connection: Connection, match_id: str, after: int, limit: int
) -> list[Leaf[Confirmed]]:
    leaves = log.leaves(connection, _stream(match_id), after + 1, after + limit)
    return list(map(_DECODER.decode, leaves))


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
    return not isinstance(event, Dispute | Reveal)


def confirm(
    connection: Connection, recorder: Recorder, match_id: str, label: str, events: int
) -> None:
    """`events` is how many the player saw, so that nobody confirms what they did not see."""
    log.lock(connection, recorder.club_id)
    matches.require(connection, recorder.club_id, match_id)
    require_open(book := club_states.read(connection, recorder.club_id), match_id)
    match = matches.load(connection, match_id)
    player = match.roster.player.read(label)
    own_matches.require_own_word(book, recorder, match_id, player)
    if events > len(match.events) or any(map(changes_the_result, match.events[events:])):
        raise Conflict(say("The match has changed since you saw it. Look again, then confirm."))
    if not Report(match).has_a_result:
        raise Conflict(say("The match has no result to confirm yet."))
    own = own_matches.is_theirs(book, recorder, match_id, player)
    given = of_matches(connection, [match_id]).get(match_id, ())
    if player not in not_voided([one for one in given if one.own or not own], match):
        entries = PendingEvents(
            _stream(match_id), log.length(connection, _stream(match_id)), "stream"
        )
        entries.about = match_id
        entries.add([Confirmed(player=player.index, events=len(match.events), own=own)])
        log.append(connection, recorder, entries)


def confirm_as_its_author(
    connection: Connection, recorder: Recorder, match_id: str, events: int
) -> None:
    """A player who enters a result on their own phone has agreed to it."""
    book = club_states.read(connection, recorder.club_id)
    match = matches.load(connection, match_id, events)
    for player in match.roster.players if Report(match).has_a_result else ():
        if own_matches.is_theirs(book, recorder, match_id, player):
            confirm(connection, recorder, match_id, player.label, events)


def counts(connection: Connection, match_ids: Collection[str]) -> dict[str, int]:
    """How many have been given for each match that has any, voided ones too."""
    streams = {_stream(match_id): match_id for match_id in match_ids}
    query = select(tables.events.c.stream_id, func.max(tables.events.c.number)).group_by(
        tables.events.c.stream_id
    )
    found = connection.execute(query.where(tables.events.c.stream_id.in_(streams)))
    return {streams[stream]: count for stream, count in found}


def as_json(connection: Connection, match_id: str, match: Match | None = None) -> Json:
    match = match or matches.load(connection, match_id)
    given = of_matches(connection, [match_id]).get(match_id, ())
    players, own = not_voided(given, match), not_voided([one for one in given if one.own], match)
    return {
        "players": list(map(str, players)),
        "confirmed": is_confirmed(match, players),
        "on_their_own_phones": list(map(str, own)),
    }
