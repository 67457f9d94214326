"""Puts events to the rules, and gives them back as they are to be stored."""

from collections.abc import Sequence

from msgspec.structs import replace

from events.commands.club_writer import ClubTransaction
from events.commands.open_matches import OpenMatch
from events.formats.lines import BadLine, MalformedLog
from events.formats.logs import Log
from events.match.errors import Malformed
from events.match.match import Match
from events.match.play import Event
from events.match.rules import Impossible
from events.refusals import AgainstTheRules
from events.store import log
from events.store.log import PendingEvents


def judge_log(club_id: str, sent: Log, accept_irregular: bool) -> tuple[OpenMatch, list[Event]]:
    """The match, and its events after the start."""
    match = OpenMatch(club_id, Match(sent.game, sent.roster, sent.events[:1]))
    return match, judge(match, sent.events[1:], sent.lines[1:], accept_irregular)


def judge(
    match: OpenMatch, events: Sequence[Event], lines: Sequence[int], accept_irregular: bool
) -> list[Event]:
    judged = []
    for line, event in zip(lines, events, strict=True):
        try:
            findings = match.accept(event)
        except Impossible as refusal:
            raise AgainstTheRules(line, refusal.at(len(match) + 1)) from None
        except Malformed as error:
            raise MalformedLog(BadLine(line, error)) from None
        if findings and not event.irregular:
            if not accept_irregular:
                raise AgainstTheRules(line, *findings)
            event = replace(event, irregular=True)
        judged.append(event)
    return judged


def append_at_the_desk(
    desk: ClubTransaction, match_id: str, match: Match, events: Sequence[Event]
) -> None:
    """Judges and appends within the desk's own transaction. `match` takes the events too."""
    entries = PendingEvents(match_id, len(match.events))
    entries.add(judge(OpenMatch(desk.club_id, match), events, [1] * len(events), True))
    if events:
        log.append(desk.connection, desk.recorder, entries)
