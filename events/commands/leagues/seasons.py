"""Ending a season, keeping its table fixed, and starting the next."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from zoneinfo import available_timezones

from msgspec.structs import asdict

from events.club.circuits import ending_of
from events.club.events import LeagueSet, ZoneSet
from events.club.membership import Membership
from events.club.reports import outcome_of, when_played
from events.club.seasons import SeasonEnded, SeasonReopened, final_rows
from events.club.state import ClubState, League
from events.commands.dealing import closing
from events.commands.leagues import counting, leagues, series
from events.league.outcomes import Outcome
from events.league.scoring import RankBy
from events.league.standings import RankedSeason, standings
from events.match.report import Status
from events.match.rules import RULES_VERSION
from events.refusals import Conflict, Malformed
from events.stamps import now
from events.store import matches, schema
from events.store.transaction import ClubTransaction

_A_DAY = timedelta(days=1)
_ABANDONED_AFTER = 12 * 60 * 60 * 1000


def _season(club: ClubState, league_id: str) -> League:
    if league_id in club.tournaments or league_id in club.circuits:
        raise Conflict("Only a league has seasons. A tournament is sealed at its desk.")
    return leagues.get(club, league_id)


def _played(transaction: ClubTransaction, league_id: str) -> list[Outcome]:
    return counting.outcomes_of(transaction, league_id, transaction.head())


def _table(club: ClubState, league: League, played: Iterable[Outcome]) -> list[RankedSeason]:
    return standings(played, league.settings.scoring, club.adjustments_of(league))


def end(transaction: ClubTransaction, league_id: str) -> None:
    league = _season(transaction.club, league_id)
    if league_id in transaction.club.ended:
        return
    closing.close_ended(transaction)
    played = _played(transaction, league_id)
    if waiting := [outcome.match for outcome in played if not outcome.official]:
        raise Conflict(
            "Matches that wait for a referee: {count}. Settle them under Disputes first.",
            count=len(waiting),
            details={"matches": waiting},
        )
    _require_play_to_be_over(transaction, league, played)
    table = final_rows(_table(transaction.club, league, played))
    if not (played and table and table[0].rank):
        raise Conflict("Nobody has a rank yet, so there would be no champion.")
    day = min(leagues.today(transaction.club), league.settings.ends or date.max)
    counted = tuple(outcome.match for outcome in played)
    transaction.record(
        SeasonEnded(league=league_id, day=day, matches=counted, table=table, rules=RULES_VERSION)
    )


def _require_play_to_be_over(
    transaction: ClubTransaction, league: League, played: Sequence[Outcome]
) -> None:
    """Refuses while a match could still finish, or a desk still correct one of its own."""
    club = transaction.club
    for day in filter(None, (club.tournament_of.get(outcome.match) for outcome in played)):
        if not (day.seal or day.id in club.archived):
            name = club.leagues[day.id].settings.name
            raise Conflict("Matches of {name} count here. Seal that tournament first.", name=name)
    _require_none_unapproved(transaction, league, played)
    lately = schema.matches.c.recorded > now() - _ABANDONED_AFTER
    others, running = lately & ~matches.one_of(outcome.match for outcome in played), []
    for begun, report in counting.replayed_near(transaction, league, transaction.head(), others):
        when = when_played(club, report.match.replay.start.played, begun.recorded)
        would_be = Outcome(begun.id, str(report.match.game_name), when, ())
        if report.status is Status.PLAYING and league.covers(would_be, club.games):
            running.append(begun.id)
    if running:
        raise Conflict(
            "Matches that are still being played: {count}. Finish or remove them first.",
            count=len(running),
            details={"matches": running},
        )


def _require_none_unapproved(
    transaction: ClubTransaction, league: League, played: Sequence[Outcome]
) -> None:
    if not (waiting := transaction.club.unapproved.difference(one.match for one in played)):
        return
    (approving := transaction.club.draft()).unapproved.clear()
    near = counting.replayed_near(transaction, league, transaction.head(), matches.one_of(waiting))
    outcomes = ((outcome_of(approving, m.id, m.recorded, report), m.position) for m, report in near)
    if due := Membership(approving, league).counted((one, at) for one, at in outcomes if one):
        raise Conflict(
            "Matches that wait for a scorer's approval: {count}. Approve or remove them first.",
            count=len(due),
            details={"matches": [one.match for one in due]},
        )


def reopen(transaction: ClubTransaction, league_id: str) -> None:
    if _season(transaction.club, league_id).id in transaction.club.ended:
        played = _played(transaction, league_id)
        transaction.record(SeasonReopened(league=league_id))
        series.keep_its_own(transaction, league_id, played)


def require_unchanged(transaction: ClubTransaction, league_ids: Iterable[str]) -> None:
    """Refuses if what was just recorded has changed the table of one of these ended seasons."""
    for league in map(transaction.club.leagues.__getitem__, league_ids):
        rows = _table(transaction.club, league, _played(transaction, league.id))
        ending = ending_of(transaction.club, league.id)
        if ending and ending.places != {row.season.player: row.place for row in rows}:
            raise would_change(league)


def set_time_zone(transaction: ClubTransaction, zone: str) -> None:
    if zone not in available_timezones() - {"localtime"}:
        raise Malformed(
            "{zone} is not a time zone. Name one such as Asia/Seoul.", "time_zone", zone=zone
        )
    if zone != transaction.club.zone.key:
        transaction.record(ZoneSet(zone=zone))
    # The zone can change the order of two matches, and ratings depend on that.
    ranked_by = {
        id: transaction.club.leagues[id].settings.scoring.rank_by for id in transaction.club.ended
    }
    require_unchanged(transaction, [id for id in ranked_by if ranked_by[id] is RankBy.RATING])


def would_change(league: League) -> Conflict:
    return Conflict(
        "This would change the final table of {name}. Reopen that season first.",
        name=league.settings.name,
        details={"league": league.id},
    )


def next_dates(
    club: ClubState, league_id: str, starts: date | None = None
) -> tuple[date, date | None]:
    """Dates a season as long as this one. One that ended early hands over on that same day."""
    old, ended = _season(club, league_id).settings, club.ended.get(league_id)
    day = ended.day if ended else leagues.today(club)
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
    transaction: ClubTransaction, league_id: str, name: str, starts: date, ends: date | None
) -> League:
    """Founds the next season. No match counts in both, even one of the day that they share."""
    old = _season(transaction.club, league_id).settings
    if later := series.next_of(transaction.club, league_id):
        raise Conflict(
            "{name} follows this season already. Change its settings, or start the next there.",
            name=later.settings.name,
        )
    if league_id not in transaction.club.ended and starts <= (old.ends or date.max):
        raise Conflict(
            "{name} would count the same matches. End it first, or begin after its last day.",
            name=old.name,
        )
    same = {"games": old.games, "scoring": asdict(old.scoring), "all_imports": old.all_imports}
    return leagues.found(transaction, name, starts=starts, ends=ends, follows=league_id, **same)
