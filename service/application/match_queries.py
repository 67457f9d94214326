"""Finding and reading matches."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from events.club.roles import Role
from events.commands import club_states, confirmations, leagues, matches, players, publishing
from events.formats import wire
from events.formats.lines import SourceLine
from events.formats.logs import read_log
from events.league.outcomes import StandingsForm
from events.match.errors import PastLimit
from events.match.match import Match
from events.match.play import Event
from events.match.report import Report
from events.match.review import Ruling
from events.messages import Json, say
from events.stamps import now
from events.store import log
from projections.engine.failures import has_failed
from projections.engine.projection import Projection
from projections.engine.runner import LEAGUES_BOOKMARK
from projections.matches.bonuses import BONUSES
from projections.matches.rulings import RULINGS
from projections.matches.scoreboards import SCOREBOARDS
from projections.queries import match_list, previews
from projections.queries.match_list import MatchFilter
from service.application import tournament_view
from service.application.bundles import BundleFile
from service.application.recorded import recorded_events
from service.application.use_case import ANYONE, use_case
from service.auth.access import Caller, NeedsToken

MOST_REPLAYED_FOR_A_STRANGER = 60_000
_MOST_IN_THE_QUEUE = 50


@use_case(ANYONE)
def listing(caller: Caller, /, limit: int, club: str | None = None, **filters: Any) -> list[Json]:
    """Newest first. The filters are those of MatchFilter."""
    club, wanted = caller.club_or_own(club), MatchFilter(**filters)
    if not caller.is_member(club):
        if wanted.player or wanted.text:  # The answer would tell a stranger who is in the club.
            raise NeedsToken
        wanted = replace(wanted, published=True)
    with caller.reading() as connection:
        return match_list.page(connection, club, wanted, limit)


@use_case(Caller.readable_league)
def of_a_league(caller: Caller, /, league_id: str, limit: int, **filters: Any) -> list[Json]:
    """Those that count in it. Whoever may read the league may read these."""
    club_id = caller.readable_league(league_id).club_id
    caller.tablelog.caught_up(club_id, LEAGUES_BOOKMARK, bool(caller.visitor))
    wanted = MatchFilter(league=league_id, by_aliases=caller.is_member(club_id), **filters)
    with caller.reading() as connection:
        return match_list.page(connection, club_id, wanted, limit)


@use_case(Role.VIEWER)
def in_a_bundle(caller: Caller, league_id: str, bundle: BundleFile, limit: int) -> list[Json]:
    """For a static site. That takes seconds for a long league, so strangers may not ask for one."""
    wanted = MatchFilter(ids=bundle.matches, as_played=True)
    with caller.reading() as connection:
        return match_list.page(connection, caller.readable_league(league_id).club_id, wanted, limit)


@use_case(Role.REFEREE)
def for_a_referee(caller: Caller) -> list[tuple[Json, Report]]:
    """The latest of those with an open dispute or an unsettled finding, oldest first."""
    caller.tablelog.caught_up(caller.club_id)
    found = listing(caller, _MOST_IN_THE_QUEUE, needs_referee=True)
    with caller.reading() as connection:
        return [(one, Report(matches.load(connection, one["id"]))) for one in reversed(found)]


@use_case(Role.REFEREE)
def calling_tables(caller: Caller) -> list[Json]:
    """Each table that is calling for a referee, in any tournament, with its match."""
    with caller.reading() as connection:
        book = club_states.read(connection, caller.club_id)
    running = (one for id, one in book.tournaments.items() if not (one.seal or id in book.archived))
    tables = ((id, tournament_view.whereabouts(book, id)) for one in running for id in one.calls)
    return [where | {"match": id} for id, where in tables if where]


@use_case(Caller.readable_match)
def summary(caller: Caller, match_id: str) -> Json:
    with caller.reading() as connection:
        row = match_list.one(connection, caller.readable_match(match_id))
        return row | {"events": log.length(connection, match_id)}


@use_case(Caller.readable_match)
def replay(caller: Caller, match_id: str, at: int | None = None) -> Match:
    with caller.reading() as connection:
        return matches.load(connection, match_id, at)


@use_case(ANYONE)
def audit(caller: Caller, data: bytes) -> Report:
    """Nothing is stored. Each ruling costs a replay, to see that the log can still be played."""
    log = read_log(data)
    rulings = sum(isinstance(event, Ruling) for event in log.events)
    if not caller.visitor and rulings * len(log.events) > MOST_REPLAYED_FOR_A_STRANGER:
        raise PastLimit(
            say(
                "This log has too many rulings for its length to be checked without signing in. "
                "Sign in, or check it with Tablelog on your own computer."
            )
        )
    return log.audit()


@use_case(Caller.readable_match)
def events(caller: Caller, match_id: str, after: int = 0, limit: int | None = None) -> list[Json]:
    with caller.reading() as connection:
        return recorded_events(connection, match_id, after, limit)


@use_case(Caller.readable_match)
def log_file(caller: Caller, match_id: str) -> bytes:
    with caller.reading() as connection:
        return wire.write_lines(leaf.event for leaf in matches.recorded(connection, match_id))


@use_case(Caller.readable_match)
def age_of(caller: Caller, match_id: str, number: int) -> int:
    """How many milliseconds ago one event was recorded."""
    with caller.reading() as connection:
        return now() - matches.recorded(connection, match_id, number - 1, 1)[0].time


@use_case(Caller.readable_match)
def confirmed(caller: Caller, match_id: str, match: Match | None = None) -> Json:
    """Who has confirmed the result. A caller who has replayed the match saves a second replay."""
    with caller.reading() as connection:
        return confirmations.as_json(connection, match_id, match)


@use_case(Caller.readable_match)
def whereabouts(caller: Caller, match_id: str) -> Json | None:
    """Its tournament, round and table. A match can be public while its tournament is not."""
    club_id = caller.readable_match(match_id).club_id
    with caller.reading() as connection:
        where = tournament_view.whereabouts(club_states.read(connection, club_id), match_id)
        public = where and where["id"] in leagues.published_by(connection, club_id)
    return where if public or caller.is_member(club_id, match_id=match_id) else None


@use_case(Role.REFEREE)
def preview(caller: Caller, match_id: str, lines: Sequence[SourceLine]) -> Json:
    record = caller.own_match(match_id)
    caller.tablelog.caught_up(record.club_id)
    with caller.reading() as connection:
        return previews.preview(connection, record, lines)


@use_case(Role.REFEREE)
def effects_of(caller: Caller, match_id: str, match: Match, rulings: Sequence[Event]) -> list[Json]:
    """For each ruling, which the match must be able to take: its warnings and league changes."""
    caller.tablelog.caught_up(caller.own_match(match_id).club_id)
    afters = [
        (match_id, Report(Match(match.game, match.roster, [*match.events, one]))) for one in rulings
    ]
    with caller.reading() as connection:
        return previews.effects(
            connection,
            caller.club_id,
            (match_id, Report(match)),
            afters,
            [StandingsForm.PROVISIONAL],
        )


@use_case(Caller.readable_match)
def scoreboard(caller: Caller, match_id: str, wait_for: int) -> Json:
    return _projected(caller, SCOREBOARDS, match_id, wait_for)


@use_case(Caller.readable_match)
def bonuses(caller: Caller, match_id: str, wait_for: int) -> Json:
    return _projected(caller, BONUSES, match_id, wait_for)


@use_case(Caller.readable_match)
def rulings(caller: Caller, match_id: str, wait_for: int) -> Json:
    return _projected(caller, RULINGS, match_id, wait_for)


def _projected(caller: Caller, projection: Projection, match_id: str, wait_for: int) -> Json:
    def read() -> Json:
        with caller.reading() as connection:
            [row] = projection.read(connection, match_id) or [{"as_of": 0}]
            return row | {"failed": True} if has_failed(connection, match_id) else row

    return caller.tablelog.changes.wait_for(match_id, read, lambda row: row["as_of"] >= wait_for)


@use_case(Caller.readable_match)
def setting(caller: Caller, match_id: str, report: Report) -> Json:
    """What the club knows of a match besides its events: its day, its people, and if it is open."""
    record = caller.readable_match(match_id)
    with caller.reading() as connection:
        book = club_states.read(connection, record.club_id)
        replaced = book.stands_in_for.get(match_id) if caller.is_member(record.club_id) else None
        earlier = matches.load(connection, replaced.match, 1) if replaced else None
        day = match_list.day_of(connection, book, match_id, report)
        names = players.told_apart(connection, book, record.club_id)
        own = caller.is_member(record.club_id, match_id=match_id)
        organiser = caller.is_member(record.club_id, Role.ORGANISER)
        league = publishing.public_through(connection, record) if organiser else None
    tournament, seats = book.tournament_of.get(match_id), report.match.roster.players
    closed = tournament and (tournament.seal or tournament.id in book.archived)
    people = {p: book.who_sat(match_id, p.index, p.link) for p in seats}
    ended, own_seat = book.ended_with(match_id), {id: p.label for p, id in people.items() if id}
    only_a_player = caller.visitor and caller.recorder.is_only_a_player
    return {
        "day": day,
        "zone": book.zone,
        "in_a_tournament": bool(tournament),
        "sealed": bool(tournament and tournament.seal),
        "open": not (closed or ended or match_id in book.superseded),
        "ended": ended.settings if ended and caller.may_read_league(ended.id) else None,
        "phones": {id: own_seat.get(book.player_of(id) or "") for id in book.phones},
        "speaks_for": [p for p in seats if not only_a_player or people[p] == caller.player_id],
        "superseded_by": book.superseded.get(match_id) if own or record.published else None,
        "supersedes": replaced and replaced.match,
        "earlier": earlier,
        "absent": [player for player in seats if (match_id, player.index) in book.absent],
        "renamed": {p: names[id] for p, id in people.items() if id and names[id] != p.label},
        "public_through": league and league.settings,
    }
