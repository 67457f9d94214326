"""Keeps the seasons of one series apart, so that no match counts in two of them.

Each season's own events say what it leaves to the others, so its bundle needs none of theirs.
"""

from collections.abc import Iterable
from datetime import date

from msgspec.structs import replace

from events.club.events import Counted
from events.club.reports import when_played
from events.club.state import ClubState, League
from events.commands.leagues import counting
from events.league.outcomes import Outcome
from events.refusals import Conflict
from events.store import matches, schema
from events.store.transaction import ClubTransaction


def next_of(club: ClubState, league_id: str) -> League | None:
    return next((one for one in club.leagues.values() if one.settings.follows == league_id), None)


def seasons_with(club: ClubState, league_id: str) -> list[str]:
    """Lists the seasons of this one's series, the first first."""
    while earlier := club.leagues[league_id].settings.follows:
        league_id = earlier
    ids = [league_id]
    while later := next_of(club, ids[-1]):
        ids.append(later.id)
    return ids


def keep_apart(transaction: ClubTransaction, league_id: str) -> None:
    """Makes each running season stop where a later one starts, and leave others their matches."""
    if len(ids := seasons_with(club := transaction.club, league_id)) == 1:
        return
    for id in (id for id in ids if id not in club.ended):
        settings, first = club.leagues[id].settings, _first_day_after(club, id)
        hands_over = first if first and first <= (settings.ends or date.max) else None
        if hands_over != settings.hands_over:
            transaction.record(replace(settings, hands_over=hands_over))
        for other in (club.leagues[other] for other in ids if other != id):
            has_ended = other.id in club.ended
            theirs = (
                _on_its_days(transaction, club.leagues[id], other)
                if has_ended
                else _added_to(other)
            )
            _choose(transaction, id, theirs, False)


def keep_its_own(transaction: ClubTransaction, league_id: str, played: Iterable[Outcome]) -> None:
    """Lets a reopened season keep the matches of days that it shares with the next."""
    if first := _first_day_after(transaction.club, league_id):
        _choose(transaction, league_id, (one.match for one in played if one.day >= first), True)
    keep_apart(transaction, league_id)


def require_in_no_other(transaction: ClubTransaction, league_id: str, match_id: str) -> None:
    club = transaction.club
    others = [id for id in seasons_with(club, league_id) if id != league_id]
    running = (club.leagues[id] for id in others if id not in club.ended)
    holding = [one for one in running if one.chosen.get(match_id)]
    for other in holding or counting.counting_it(transaction, others, match_id):
        raise Conflict(
            "This match counts in {name}. Take it out there first.", name=other.settings.name
        )


def _first_day_after(club: ClubState, league_id: str) -> date | None:
    ids = seasons_with(club, league_id)
    days = (club.leagues[id].settings.starts for id in ids[ids.index(league_id) + 1 :])
    return min(filter(None, days), default=None)


def _on_its_days(transaction: ClubTransaction, league: League, ended: League) -> list[str]:
    """Lists an ended season's matches by day alone, as an import or an alias could bring any in."""
    own = league.settings
    near = matches.around(own.starts or date.min, own.ends or date.max) | schema.matches.c.day.is_(
        None
    )
    return [
        begun.id
        for begun, report in counting.replayed_near(transaction, ended, transaction.head(), near)
        if league.has_the_day(
            when_played(transaction.club, report.match.replay.start.played, begun.recorded).date()
        )
    ]


def _added_to(league: League) -> list[str]:
    return [match for match, counts in league.chosen.items() if counts]


def _choose(
    transaction: ClubTransaction, league_id: str, match_ids: Iterable[str], counts: bool
) -> None:
    for match_id in match_ids:
        if transaction.club.leagues[league_id].chosen.get(match_id) != counts:
            transaction.record(Counted(league=league_id, match=match_id, counts=counts))
