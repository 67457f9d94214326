"""How a league's table stood at an earlier moment."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, date, datetime, time
from typing import NamedTuple

from events import stamps
from events.club.state import ClubState
from events.commands.leagues import histories
from events.commands.players import players
from events.history.league import LeagueHistory, Moment, Rank
from events.refusals import Malformed
from events.stamps import as_datetime
from events.store.repository import Repository
from service.application.fields import LAST_POSITION, ReadBy
from service.application.use_case import use_case
from service.auth.access import Caller

When = int | datetime


def read_when(raw: object) -> When:
    """Reads a position in the club's log, or an ISO time. A day alone means its end."""
    text = str(raw).strip()
    try:
        if text.isascii() and text.isdigit():
            return min(int(text[:20]), LAST_POSITION)
        if len(text) == len("2026-03-05"):
            return datetime.combine(date.fromisoformat(text), time.max)
        # In an address, the + of an offset that was not escaped arrives as a space.
        return datetime.fromisoformat(text[:11] + text[11:].replace(" ", "+"))
    except ValueError:
        raise Malformed("Give a position in the log, or a time such as 2026-03-05T14:30.") from None


def when_field(**options: object) -> ReadBy:
    said = "A position in the club's log, or an ISO time. With no offset, it is the club's time"
    return ReadBy(read_when, {"type": "string", "description": said}, **options)


@contextmanager
def history_of(caller: Caller, league_id: str) -> Iterator[tuple[Repository, LeagueHistory]]:
    club_id = caller.readable_league(league_id).club_id
    with caller.tablelog.database.snapshot() as connection:
        history = histories.history_of(repo := Repository(connection, club_id), league_id)
        yield repo, history if caller.has_role_in(club_id) else history.of_what_counts()


def moment_at(history: LeagueHistory, club: ClubState, when: When) -> tuple[int, Moment]:
    if isinstance(when, datetime):
        aware = when if when.tzinfo else when.replace(tzinfo=club.zone)
        since_1970 = aware - datetime(1970, 1, 1, tzinfo=UTC)
        when = history.position_at(round(since_1970.total_seconds() * 1000))
    return when, history.at(when)


@use_case(Caller.readable_league)
def day_at(caller: Caller, league_id: str, when: When) -> date:
    """Gives the day of a moment by the club's clock."""
    zone = caller.club(caller.readable_league(league_id).club_id).zone
    if isinstance(when, datetime):
        return (when.astimezone(zone) if when.tzinfo else when).date()
    with history_of(caller, league_id) as (_, history):
        recorded = history.at(when).time
    return as_datetime(recorded or stamps.now()).astimezone(zone).date()


class Row(NamedTuple):
    id: str
    name: str
    then: Rank | None
    now: Rank | None
    in_the_cut: bool


class Compared(NamedTuple):
    position: int
    time: datetime | None
    rows: Sequence[Row]
    leaves_out_a_final: bool


@use_case(Caller.readable_league)
def compared(caller: Caller, league_id: str, at: When) -> Compared:
    """Sets the table of a moment beside today's. Before a final, both leave the final out."""
    with history_of(caller, league_id) as (repo, history):
        club, names = repo.club, players.told_apart(repo)
    (position, then), now = moment_at(history, club, at), history.now
    before, after = then.ranks, now.ranks if then.has_a_final else now.before_any_final()
    day = club.tournaments.get(league_id)
    cut = day.final.entries if day and day.final and day.final.seated.after == position else ()
    through = {club.person(day.entries[entry].player) for entry in cut if day}
    rows = [
        Row(id, names[id], before.get(id), after.get(id), id in through)
        for id in {**before, **after}
    ]
    rows.sort(key=lambda row: ((row.then and row.then.rank) or len(names), not row.in_the_cut))
    return Compared(
        position,
        as_datetime(then.time) if then.time else None,
        rows,
        now.has_a_final and not then.has_a_final,
    )


class Milestone(NamedTuple):
    position: int
    round: int
    """The round that had been played."""
    is_the_cut: bool


@use_case(Caller.readable_league)
def milestones(caller: Caller, league_id: str) -> list[Milestone]:
    """Lists the moments at which a tournament's rounds were seated, by the standings of then."""
    day = caller.club(caller.readable_league(league_id).club_id).tournaments.get(league_id)
    later = list(day.every_round())[1:] if day else ()
    cut = day and day.final
    return [Milestone(one.seated.after, one.number - 1, one is cut) for one in later]
