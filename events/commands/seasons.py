"""Ending a season, keeping its table fixed, and starting the next."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from msgspec.structs import asdict
from sqlalchemy import select

from events.club.circuits import ending_of
from events.club.events import Counted, LeagueSet
from events.club.reports import when_played
from events.club.seasons import SeasonEnded, SeasonReopened, final_rows
from events.club.state import ClubState, League
from events.commands import counting, leagues, matches, tables
from events.commands.club_writer import ClubTransaction
from events.league.outcomes import Outcome
from events.league.scoring import RankBy
from events.league.standings import RankedSeason, standings
from events.match.report import Report, Status
from events.messages import say
from events.refusals import Conflict
from events.stamps import now
from events.store import log

_A_DAY = timedelta(days=1)
_ABANDONED_AFTER = 12 * 60 * 60 * 1000


def _season(book: ClubState, league_id: str) -> League:
    if league_id in book.tournaments or league_id in book.circuits:
        raise Conflict(say("Only a league has seasons. A tournament is sealed at its desk."))
    return leagues.get(book, league_id)


def _played(desk: ClubTransaction, league_id: str) -> list[Outcome]:
    head = log.head(desk.connection, desk.club_id)
    return counting.outcomes_of(desk.connection, desk.book, desk.club_id, league_id, head)


def _table(book: ClubState, league: League, played: Iterable[Outcome]) -> list[RankedSeason]:
    return standings(played, league.settings.scoring, book.adjustments_of(league))


def end(desk: ClubTransaction, league_id: str) -> None:
    league = _season(desk.book, league_id)
    if league_id in desk.book.ended:
        return
    played = _played(desk, league_id)
    if waiting := [outcome.match for outcome in played if not outcome.official]:
        why = say(
            "Matches that wait for a referee: {count}. Settle them under Disputes first.",
            count=len(waiting),
        )
        raise Conflict(why, matches=waiting)
    _require_play_to_be_over(desk, league, played)
    table = final_rows(_table(desk.book, league, played))
    if not (played and table and table[0].rank):
        raise Conflict(say("Nobody has a rank yet, so there would be no champion."))
    day = min(leagues.today(desk.book), league.settings.ends or date.max)
    matches = tuple(outcome.match for outcome in played)
    desk.record(SeasonEnded(league=league_id, day=day, matches=matches, table=table))


def _require_play_to_be_over(
    desk: ClubTransaction, league: League, played: Sequence[Outcome]
) -> None:
    """A match that finished later would not count, and a desk could no longer correct its own."""
    book, stored = desk.book, tables.matches.c
    for day in filter(None, (book.tournament_of.get(outcome.match) for outcome in played)):
        if not (day.seal or day.id in book.archived):
            name = book.leagues[day.id].settings.name
            raise Conflict(
                say("Matches of {name} count here. Seal that tournament first.", name=name)
            )
    lately = select(stored.id, stored.recorded).where(
        stored.club_id == desk.club_id, stored.recorded > now() - _ABANDONED_AFTER
    )
    counted, running = {outcome.match for outcome in played}, []
    for id, recorded in desk.connection.execute(lately).all():
        if (
            id in counted
            or Report(match := matches.load(desk.connection, id)).status is not Status.PLAYING
        ):
            continue
        when = when_played(book, match.replay.start.played, recorded)
        if league.covers(Outcome(id, str(match.game_name), when, ()), book.games):
            running.append(id)
    if running:
        why = say(
            "Matches that are still being played: {count}. Finish or remove them first.",
            count=len(running),
        )
        raise Conflict(why, matches=running)


def reopen(desk: ClubTransaction, league_id: str) -> None:
    if _season(desk.book, league_id).id in desk.book.ended:
        desk.record(SeasonReopened(league=league_id))


def require_unchanged(desk: ClubTransaction, league_ids: Iterable[str]) -> None:
    """Call it after recording something that may bear on these ended seasons."""
    for league in map(desk.book.leagues.__getitem__, league_ids):
        rows = _table(desk.book, league, _played(desk, league.id))
        ending = ending_of(desk.book, league.id)
        if ending and ending.places != {row.season.player: row.place for row in rows}:
            raise would_change(league)


def set_time_zone(desk: ClubTransaction, zone: str) -> None:
    """The zone can change the order of two matches, and ratings depend on that."""
    leagues.set_time_zone(desk, zone)
    ranked_by = {id: desk.book.leagues[id].settings.scoring.rank_by for id in desk.book.ended}
    require_unchanged(desk, [id for id in ranked_by if ranked_by[id] is RankBy.RATING])


def would_change(league: League) -> Conflict:
    why = say(
        "This would change the final table of {name}. Reopen that season first.",
        name=league.settings.name,
    )
    return Conflict(why, league=league.id)


def next_dates(
    book: ClubState, league_id: str, starts: date | None = None
) -> tuple[date, date | None]:
    """The next season is as long as this one. One that ended early hands over on that same day."""
    old, ended = _season(book, league_id).settings, book.ended.get(league_id)
    day = ended.day if ended else leagues.today(book)
    ran_its_course = old.ends and old.ends < date.max and (old.ends <= day or not ended)
    starts = starts or (old.ends + _A_DAY if old.ends and ran_its_course else day)
    return starts, _as_long(old, starts)


def _as_long(old: LeagueSet, starts: date) -> date | None:
    if not (old.starts and old.ends) or starts.year + old.ends.year >= date.max.year:
        return None
    after = old.ends + _A_DAY
    if not old.starts.day == after.day == starts.day == 1:
        return starts + (old.ends - old.starts)
    year, month = divmod(_months(starts) + _months(after) - _months(old.starts), 12)
    return date(year, month + 1, 1) - _A_DAY


def _months(day: date) -> int:
    return 12 * day.year + day.month - 1


def start_the_next(
    desk: ClubTransaction, league_id: str, name: str, starts: date, ends: date | None
) -> League:
    """No match counts in both, even one of the day that they share."""
    old = _season(desk.book, league_id).settings
    if league_id not in desk.book.ended and starts <= (old.ends or date.max):
        why = say(
            "{name} would count the same matches. End it first, or begin after its last day.",
            name=old.name,
        )
        raise Conflict(why)
    same = {"games": old.games, "scoring": asdict(old.scoring), "all_imports": old.all_imports}
    new = leagues.found(desk, name, starts=starts, ends=ends, **same)
    for outcome in _played(desk, league_id):
        if new.covers(outcome, desk.book.games):
            desk.record(Counted(league=new.id, match=outcome.match, counts=False))
    return desk.book.leagues[new.id]
