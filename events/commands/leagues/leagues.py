"""What an organiser can do to a league. Each is one of the club's own events."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from msgspec.structs import replace
from sqlalchemy import Connection, select

from events.club.events import Adjusted, Counted, LeagueSet, Revoked
from events.club.state import ClubState, League
from events.commands.leagues import series
from events.commands.players import players
from events.league.scoring import RankBy, Scoring, System
from events.match.values import Score, Text, fold
from events.messages import say
from events.refusals import Conflict, Malformed, NotFound
from events.stamps import as_datetime, new_id, now
from events.store.schema import leagues
from events.store.transaction import ClubTransaction

_AT_FIRST = Scoring(rating=System.OPENSKILL)


@dataclass(frozen=True, slots=True)
class LeagueRecord:
    id: str
    club_id: str
    published: bool


def no_such_league() -> NotFound:
    return NotFound("This club has no such league. Look it up in the list of leagues.")


def find(connection: Connection, league_id: str) -> LeagueRecord | None:
    row = connection.execute(select(leagues).where(leagues.c.id == league_id)).first()
    return LeagueRecord(*row) if row else None


def published_by(connection: Connection, club_id: str) -> set[str]:
    query = select(leagues.c.id).where(leagues.c.club_id == club_id, leagues.c.published)
    return set(connection.scalars(query))


def get(club: ClubState, league_id: str) -> League:
    if league_id not in club.leagues:
        raise no_such_league()
    return club.leagues[league_id]


def called(club: ClubState, name: str) -> League | None:
    """Finds a league by name or id. One that is archived has given up its name."""
    in_use = (league for id, league in club.leagues.items() if id not in club.archived)
    by_name = {fold(league.settings.name): league for league in in_use}
    return club.leagues.get(name) or by_name.get(fold(name))


def found(transaction: ClubTransaction, name: str, **settings: Any) -> League:
    first = LeagueSet(league=new_id(), name=Text(name), scoring=_AT_FIRST)
    return _set(transaction, first, settings)


def change(transaction: ClubTransaction, league_id: str, **settings: Any) -> League:
    return _set(transaction, get(transaction.club, league_id).settings, settings)


def _set(transaction: ClubTransaction, old: LeagueSet, changes: dict[str, Any]) -> League:
    scoring = replace(old.scoring, **changes.pop("scoring", {}))
    new = replace(old, **changes, scoring=scoring)
    if new.starts and new.ends and new.ends < new.starts:
        raise Malformed("The league would end before it starts. Check both days.", "ends")
    if new.follows and not new.starts:
        raise Malformed("This season follows another, so it needs a first day.", "starts")
    tournament = transaction.club.tournaments.get(old.league)
    if tournament:
        require_ranking_by_total(scoring)
    if tournament and tournament.rounds and _ranking(scoring) != _ranking(old.scoring):
        raise Conflict("Play has begun, so the points and tie-breaks stay.")
    if (namesake := called(transaction.club, new.name)) and namesake.id != new.league:
        raise Conflict("There is a league called {name}. Choose another name.", name=new.name)
    if new != old or new.league not in transaction.club.leagues:
        transaction.record(replace(new, name=Text(new.name)))
        series.keep_apart(transaction, new.league)
    return transaction.club.leagues[new.league]


def require_ranking_by_total(scoring: Scoring) -> None:
    if scoring.rank_by is not RankBy.TOTAL or scoring.min_played or scoring.active_days:
        raise Malformed("A tournament ranks everyone, by total points. Leave this out.", "scoring")


def _ranking(scoring: Scoring) -> tuple[object, ...]:
    return scoring.scheme, scoring.ties, scoring.best, scoring.tiebreak, scoring.draw_points


def today(club: ClubState) -> date:
    return as_datetime(now()).astimezone(club.zone).date()


def adjust(
    transaction: ClubTransaction,
    league_id: str,
    player: str,
    points: Score,
    reason: str,
    day: date | None = None,
    id: str | None = None,
    public: bool = False,
) -> Adjusted:
    """Gives a penalty or a bonus. `id` is the sender's own key, which makes a retry harmless."""
    stored = transaction.club.adjustments.get(id or "")
    adjustment = Adjusted(
        id=id or new_id(),
        league=get(transaction.club, league_id).id,
        player=players.meant(transaction, player).id,
        points=points,
        reason=Text(reason),
        day=day or (stored.day if stored else today(transaction.club)),
        public=public,
    )
    if stored is None:
        transaction.record(adjustment)
    elif stored != adjustment:
        raise Conflict(
            "Another penalty or bonus has this id. Give a new one a new id.",
            on_a_page=say("This was already sent with other content. Reload the page."),
        )
    return adjustment


def revoke(transaction: ClubTransaction, league_id: str, adjustment_id: str) -> None:
    adjustment = transaction.club.adjustments.get(adjustment_id)
    if adjustment is None or adjustment.league != league_id:
        raise NotFound("This league has no such penalty or bonus. Look it up in the list.")
    if adjustment_id not in transaction.club.revoked:
        transaction.record(Revoked(adjustment=adjustment_id))


def count_match(transaction: ClubTransaction, league_id: str, match_id: str, counts: bool) -> None:
    league = get(transaction.club, league_id)
    transaction.require_match(match_id)
    if league.id in transaction.club.circuits:
        raise Conflict("A circuit counts its stages, and no match by itself.")
    if league.id in transaction.club.tournaments:
        raise Conflict("A tournament counts the matches of its rounds. Annul one by a ruling.")
    if counts and transaction.match(match_id, 1).first_start.bots:
        raise Conflict("A match with a bot counts in no league.")
    if counts:
        series.require_in_no_other(transaction, league_id, match_id)
    if league.chosen.get(match_id) != counts:
        transaction.record(Counted(league=league_id, match=match_id, counts=counts))
        series.keep_apart(transaction, league_id)
