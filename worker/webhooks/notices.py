"""What in a club's log is worth telling, and the message for each. Both come from the log alone."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from events.club.confirmations import Confirmed
from events.formats import wire
from events.formats.leaf import Leaf
from events.formats.reports import write_scoreboard
from events.match.match import Match
from events.match.report import Report, Status
from events.match.review import REVIEWS, Dispute, Ruling, amendment_in
from events.messages import Json
from events.stamps import as_datetime
from events.store.repository import Entry, Repository
from events.tournament.decisions import Begun, Sealed


class Topic(StrEnum):
    DISPUTE = "dispute.filed"
    RULING = "ruling.made"
    FINISHED = "match.finished"
    CHANGED = "match.changed"
    ROUND = "round.begun"
    SEAL = "tournament.sealed"
    RESTORED = "club.restored"
    """Its position is the last that the restore left as it was."""
    TEST = "webhook.tested"


class Notice(NamedTuple):
    position: int
    topic: Topic


_TOPICS: dict[type, Topic] = {
    Dispute: Topic.DISPUTE,
    Ruling: Topic.RULING,
    Begun: Topic.ROUND,
    Sealed: Topic.SEAL,
}


def notices_in(repo: Repository, entries: Sequence[Entry]) -> list[Notice]:
    """Lists the notices in order, with a ruling before the change that it makes."""
    found: list[Notice] = []
    of_matches: defaultdict[str, list[Leaf[Any]]] = defaultdict(list)
    for leaf, match_id in entries:
        if topic := _TOPICS.get(type(leaf.event)):
            found.append(Notice(leaf.position, topic))
        if match_id and not isinstance(leaf.event, Confirmed):
            of_matches[match_id].append(leaf)
    for match_id, leaves in of_matches.items():
        found += _results(repo, match_id, leaves)
    return sorted(found, key=lambda notice: notice.position)


def _results(repo: Repository, match_id: str, leaves: Sequence[Leaf[Any]]) -> Iterator[Notice]:
    match = repo.match(match_id, leaves[-1].number)

    def after_so_many(events: int) -> Hashable:
        # Before an amendment, the match had another game or other players.
        is_amended_later = events and any(map(amendment_in, match.events[events:]))
        return _result(repo.match(match_id, events) if is_amended_later else match, events)

    # A run of plays is looked at once, at its end.
    reviews = {leaf.number for leaf in leaves if type(leaf.event) in REVIEWS}
    before = after_so_many(leaves[0].number - 1)
    for leaf in leaves:
        ends_a_run = leaf is leaves[-1] or not reviews.isdisjoint((leaf.number, leaf.number + 1))
        if ends_a_run and (after := after_so_many(leaf.number)) != before:
            yield Notice(leaf.position, Topic.CHANGED if before else Topic.FINISHED)
            before = after


def _result(match: Match, events: int) -> Hashable:
    if not events:
        return None
    report = Report(Match(match.game, match.roster, match.events[:events]))
    if not (report.has_a_result or report.status is Status.ANNULLED):
        return None
    start = report.match.replay.start
    lines = tuple(
        (line.player.index, line.place, line.score, start.side_of(line.player))
        for line in report.scoreboard
    )
    amendments = sum(1 for ruling in report.rulings.values() if ruling.amends)
    return report.status, start.played, lines, amendments


def message(repo: Repository, notice: Notice, time: int) -> Json:
    """Writes a notice when it is sent, so that a name that was erased meanwhile is not in it."""
    data: Json = {"club": repo.club_id}
    if notice.topic is Topic.RESTORED:
        data["kept"] = notice.position
    elif notice.topic is not Topic.TEST:
        [(leaf, match_id)] = repo.entries(notice.position - 1, 1)
        data |= {
            "position": leaf.position,
            "event": {"number": leaf.number, **wire.write(leaf.event)},
        }
        data |= _match(repo, match_id, leaf) if match_id else _day(repo, leaf)
        time = leaf.time
    return {"type": str(notice.topic), "timestamp": as_datetime(time).isoformat(), "data": data}


def _match(repo: Repository, match_id: str, leaf: Leaf[Any]) -> Json:
    report = Report(repo.match(match_id, leaf.number))
    about = {"match": match_id, "game": str(report.match.game_name), "status": str(report.status)}
    return (
        about | {"scoreboard": write_scoreboard(report)} | ({"lost": True} if report.lost else {})
    )


def _day(repo: Repository, leaf: Leaf[Any]) -> Json:
    league = repo.club.leagues[leaf.event.league]
    return {"tournament": league.id, "name": str(league.settings.name)}
