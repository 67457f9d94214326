"""Giving a match the result that a slip or a referee says it had, and removing a match."""

from collections.abc import Iterator
from contextlib import contextmanager

from events.club.events import Superseded
from events.commands import evidence, matches
from events.commands.club_writer import ClubTransaction, require_open
from events.commands.judging import append_at_the_desk
from events.match.match import Match
from events.match.mending import Mending, already_gives, forfeits_against, require_a_ranking
from events.match.play import Result
from events.match.ranking import annulled
from events.match.report import Report
from events.match.review import Remedy
from events.match.rules import Impossible
from events.match.values import Text
from events.messages import say
from events.refusals import AgainstTheRules, Conflict


def opened(desk: ClubTransaction, match_id: str, expect: int | None = None) -> Match:
    """`expect` is how many events the match had when the caller looked at it."""
    matches.require(desk.connection, desk.club_id, match_id)
    require_open(desk.book, match_id)
    match = matches.load(desk.connection, match_id)
    if expect not in (None, len(match.events)):
        why = say("The match has changed since you saw it. Look again, and then mend it.")
        raise Conflict(why, events=len(match.events))
    return match


@contextmanager
def mending(desk: ClubTransaction, match_id: str, match: Match, reason: Text) -> Iterator[Mending]:
    """Appends the events that the block works out. `match` takes them too."""
    require_open(desk.book, match_id)
    try:
        yield (work := Mending(match, reason))
    except Impossible as refusal:
        raise AgainstTheRules(1, refusal.at(len(work.match.events) + 1)) from None
    append_at_the_desk(desk, match_id, match, work.events)


def set_result(desk: ClubTransaction, match_id: str, work: Mending, result: Result) -> None:
    require_a_ranking(result.places)
    result.fit(work.match.roster)
    tournament = desk.book.tournament_of.get(match_id)
    for player in forfeits_against(Report(work.match), result) if tournament else ():
        assert tournament
        entry = tournament.entries[tournament.seated_at(match_id)[player.index]]
        if entry.disqualified or (match_id, player.index) in desk.book.absent:
            raise Conflict(
                say(
                    "{player} is down as a no-show or as disqualified, and so comes last. "
                    "Give that seat no place, or reverse it under People.",
                    player=player,
                )
            )
    work.set_result(result)
    if not already_gives(Report(work.match), result):
        raise Conflict(
            say("An earlier ruling stands in the way of this result. Overturn it first.")
        )


def remove(desk: ClubTransaction, match_id: str, match: Match, reason: Text) -> None:
    if not annulled(Report(match).remedies):
        with mending(desk, match_id, match, reason) as work:
            work.rule(remedies=[Remedy(annul=True)])


def supersede(desk: ClubTransaction, match_id: str, match: Match, by: str, reason: Text) -> None:
    remove(desk, match_id, match, reason)
    began = matches.recorded(desk.connection, match_id, limit=1)[0]
    desk.record(Superseded(match=match_id, by=by, position=began.position))
    evidence.carry_over(desk, match_id, by)
