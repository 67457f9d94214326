"""Finding and reading matches."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, tzinfo
from typing import Annotated, Any, NamedTuple, NotRequired, TypedDict, TypeVar, cast

from events.club.confirmations import Confirmed, is_confirmed, not_voided
from events.club.deals import DealVerdict, verdict_on
from events.club.events import LeagueSet
from events.club.permissions import is_open
from events.club.roles import Role
from events.commands.club import publishing
from events.commands.players import players
from events.formats import wire
from events.formats.lines import SourceLine
from events.formats.logs import read_log
from events.formats.reports import (
    BonusJson,
    DisputeJson,
    FindingJson,
    LineJson,
    ReportJson,
    RulingJson,
    affordable_trials,
    write_report,
)
from events.league.outcomes import StandingsForm
from events.match.match import Match
from events.match.report import Report, Status
from events.match.review import Ruling
from events.match.roster import Player
from events.messages import about
from events.refusals import PastLimit
from events.stamps import now
from events.store import log, matches
from projections.engine.bookmarks import LEAGUES_BOOKMARK
from projections.engine.failures import has_failed
from projections.engine.projection import Projection
from projections.matches.bonuses import BONUSES
from projections.matches.rulings import RULINGS
from projections.matches.scoreboards import SCOREBOARDS
from projections.queries import match_list, previews
from projections.queries.match_list import MatchFilter, MatchJson
from projections.queries.previews import EffectJson, PreviewJson
from service.application.audit.bundles import BundleFile
from service.application.matches.recorded import RecordedEventJson, as_recorded
from service.application.use_case import ANYONE, use_case
from service.auth.access import Caller, NeedsToken

__all__ = ["EffectJson", "MatchJson", "PreviewJson"]

MOST_REPLAYED_FOR_A_STRANGER = 60_000
_MOST_IN_THE_QUEUE = 50


class ConfirmationsJson(TypedDict):
    players: list[str]
    confirmed: Annotated[bool, about("Whether everyone has")]
    on_their_own_phones: list[str]


class ProjectedJson(TypedDict):
    as_of: Annotated[int, about("How many events it reflects")]
    failed: NotRequired[Annotated[bool, about("Present if later events could not be projected")]]


class ScoreboardJson(ProjectedJson):
    status: Status
    scoreboard: list[LineJson]


class BonusesJson(ProjectedJson):
    bonuses: list[BonusJson]


class RulingsJson(ProjectedJson):
    findings: list[FindingJson]
    disputes: list[DisputeJson]
    rulings: list[RulingJson]


class Setting(NamedTuple):
    """What the club knows of a match besides its events."""

    day: date
    zone: tzinfo
    in_a_tournament: bool
    sealed: bool
    open: bool
    ended: LeagueSet | None
    phones: dict[str, str | None]
    speaks_for: list[Player]
    superseded_by: str | None
    supersedes: str | None
    earlier: Match | None
    needs_approval: bool
    awaited: list[Player]
    """Those whose own confirmations would approve it."""
    absent: list[Player]
    renamed: dict[Player, str]
    public_through: LeagueSet | None
    deal: DealVerdict | None
    is_a_rematch: bool
    night_table: int | None


@use_case(ANYONE)
def listing(
    caller: Caller, /, limit: int, club: str | None = None, **filters: Any
) -> list[MatchJson]:
    """Lists matches, newest first. The filters are those of MatchFilter."""
    club, wanted = caller.club_or_own(club), MatchFilter(**filters)
    if not caller.has_role_in(club):
        if wanted.player or wanted.text:  # The answer would tell a stranger who is in the club.
            raise NeedsToken
        wanted = replace(wanted, published=True)
    with caller.reading(club) as repo:
        return match_list.page(repo, wanted, limit)


@use_case(Caller.readable_league)
def of_a_league(caller: Caller, /, league_id: str, limit: int, **filters: Any) -> list[MatchJson]:
    """Lists the matches that count in a league, for whoever may read the league."""
    club_id = caller.readable_league(league_id).club_id
    caller.tablelog.caught_up(club_id, LEAGUES_BOOKMARK, bool(caller.visitor))
    wanted = MatchFilter(league=league_id, by_aliases=caller.has_role_in(club_id), **filters)
    with caller.reading(club_id) as repo:
        return match_list.page(repo, wanted, limit)


@use_case(Role.VIEWER)
def in_a_bundle(caller: Caller, league_id: str, bundle: BundleFile, limit: int) -> list[MatchJson]:
    """Lists a static site's matches. That can take seconds, so strangers may not ask."""
    wanted = MatchFilter(ids=bundle.matches, as_played=True)
    with caller.reading_league(league_id) as repo:
        return match_list.page(repo, wanted, limit)


@use_case(Role.REFEREE)
def for_a_referee(caller: Caller) -> list[tuple[MatchJson, Report]]:
    """Lists the latest matches with an open dispute or an unsettled finding, oldest first."""
    caller.tablelog.caught_up(caller.club_id)
    found = listing(caller, _MOST_IN_THE_QUEUE, needs_referee=True)
    with caller.reading() as repo:
        return [(one, Report(repo.match(one["id"]))) for one in reversed(found)]


@use_case(Role.SCORER)
def to_approve(caller: Caller) -> list[MatchJson]:
    """Lists the latest finished matches that wait for a scorer's approval."""
    waiting = caller.club().unapproved
    return (
        listing(caller, _MOST_IN_THE_QUEUE, ids=waiting, status=Status.FINISHED) if waiting else []
    )


@use_case(Caller.readable_match)
def summary(caller: Caller, match_id: str) -> MatchJson:
    """Reads a match's summary."""
    with caller.reading_match(match_id) as repo:
        return {**match_list.one(repo, match_id), "events": log.length(repo.connection, match_id)}


@use_case(Caller.readable_match)
def replay(caller: Caller, match_id: str, at: int | None = None) -> Match:
    with caller.reading_match(match_id) as repo:
        return repo.match(match_id, at)


@use_case(Caller.readable_match)
def report(
    caller: Caller, match_id: str, at: int | None = None, dispute: int | None = None
) -> ReportJson:
    """Replays the match, as `tablelog audit --json` does."""
    replayed = Report(replay(caller, match_id, at))
    return write_report(replayed, affordable_trials(replayed), dispute)


@use_case(ANYONE)
def audit(caller: Caller, data: bytes) -> Report:
    """Audits a log without storing it. Each ruling costs a replay."""
    log = read_log(data)
    rulings = sum(isinstance(event, Ruling) for event in log.events)
    if not caller.visitor and rulings * len(log.events) > MOST_REPLAYED_FOR_A_STRANGER:
        raise PastLimit(
            "This log has too many rulings for its length to be checked without signing in. "
            "Sign in, or check it with Tablelog on your own computer."
        )
    return log.audit()


@use_case(Caller.readable_match)
def events(
    caller: Caller, match_id: str, after: int = 0, limit: int | None = None
) -> list[RecordedEventJson]:
    """Reads the events as recorded, with who recorded them and when."""
    with caller.reading_match(match_id) as repo:
        return as_recorded(repo.connection, repo.match_events(match_id, after, limit))


@use_case(Caller.readable_match)
def log_file(caller: Caller, match_id: str) -> bytes:
    with caller.reading_match(match_id) as repo:
        return wire.write_lines(leaf.event for leaf in repo.match_events(match_id))


@use_case(Caller.readable_match)
def age_of(caller: Caller, match_id: str, number: int) -> int:
    """Says how many milliseconds ago one event was recorded."""
    with caller.reading_match(match_id) as repo:
        return now() - repo.match_events(match_id, number - 1, 1)[0].time


@use_case(Caller.readable_match)
def confirmed(caller: Caller, match_id: str, match: Match | None = None) -> ConfirmationsJson:
    """Says who has confirmed the result as it stands."""
    with caller.reading_match(match_id) as repo:
        return confirmations_of(
            match or repo.match(match_id), repo.confirmations(match_id)[match_id]
        )


def confirmations_of(match: Match, given: Sequence[Confirmed]) -> ConfirmationsJson:
    players, own = not_voided(given, match), not_voided([one for one in given if one.own], match)
    return {
        "players": list(map(str, players)),
        "confirmed": is_confirmed(match, players),
        "on_their_own_phones": list(map(str, own)),
    }


@use_case(Role.REFEREE)
def preview(caller: Caller, match_id: str, lines: Sequence[SourceLine]) -> PreviewJson:
    caller.tablelog.caught_up(caller.own_match(match_id).club_id)
    with caller.reading() as repo:
        return previews.preview(repo, match_id, lines)


@use_case(Role.REFEREE)
def effects_of(
    caller: Caller, match_id: str, match: Match, ruled: Sequence[Match]
) -> list[EffectJson]:
    """Tells what would change, for each way in which a ruling could leave the match."""
    caller.tablelog.caught_up(caller.own_match(match_id).club_id)
    before, afters = (match_id, Report(match)), [(match_id, Report(one)) for one in ruled]
    with caller.reading() as repo:
        return previews.effects(repo, before, afters, [StandingsForm.PROVISIONAL])


@use_case(Caller.readable_match)
def scoreboard(caller: Caller, match_id: str, wait_for: int) -> ScoreboardJson:
    """Reads the scoreboard."""
    empty = ScoreboardJson(as_of=0, status=Status.PLAYING, scoreboard=[])
    return _projected(caller, SCOREBOARDS, match_id, wait_for, empty)


@use_case(Caller.readable_match)
def bonuses(caller: Caller, match_id: str, wait_for: int) -> BonusesJson:
    """Reads each auction bonus, with the tiles and cards that earned it."""
    return _projected(caller, BONUSES, match_id, wait_for, BonusesJson(as_of=0, bonuses=[]))


@use_case(Caller.readable_match)
def rulings(caller: Caller, match_id: str, wait_for: int) -> RulingsJson:
    """Reads the findings and disputes, with each draft and ruling."""
    empty = RulingsJson(as_of=0, findings=[], disputes=[], rulings=[])
    return _projected(caller, RULINGS, match_id, wait_for, empty)


P = TypeVar("P", bound=ProjectedJson)


def _projected(caller: Caller, projection: Projection, match_id: str, wait_for: int, empty: P) -> P:
    def read() -> P:
        with caller.reading_match(match_id) as repo:
            row = projection.read(repo.connection, match_id, *empty) or dict(empty)
            return cast(P, row | {"failed": True} if has_failed(repo.connection, match_id) else row)

    return caller.tablelog.changes.wait_for(match_id, read, lambda row: row["as_of"] >= wait_for)


@use_case(Caller.readable_match)
def setting(caller: Caller, match_id: str, report: Report) -> Setting:
    record, match = caller.readable_match(match_id), report.match
    with caller.reading_match(match_id) as repo:
        club, names = repo.club, players.told_apart(repo)
        replaced = club.stands_in_for.get(match_id) if caller.has_role_in(repo.club_id) else None
        is_organiser = caller.has_role_in(repo.club_id, Role.ORGANISER)
        league = publishing.public_through(repo, match_id) if is_organiser else None
        recorded = repo.match_events(match_id) if match.first_start.commitment else ()
        tournament, ended = club.tournament_of.get(match_id), club.ended_with(match_id)
        people = {p: club.who_sat(match_id, p.index, p.link) for p in match.roster.players}
        own_seat = {id: player.label for player, id in people.items() if id}
        only_a_player = caller.visitor and caller.recorder.is_only_a_player
        may_follow = record.published or caller.has_role_in(repo.club_id, match_id=match_id)
        rematch_of, night_table = matches.origin_of(repo.connection, match_id)
        return Setting(
            day=match_list.day_of(repo, match_id, report),
            zone=club.zone,
            in_a_tournament=bool(tournament),
            sealed=bool(tournament and tournament.seal),
            open=is_open(club, match_id),
            ended=ended.settings if ended and caller.may_read_league(ended.id) else None,
            phones={id: own_seat.get(club.player_of(id) or "") for id in club.phones},
            speaks_for=[p for p in people if not only_a_player or people[p] == caller.player_id],
            superseded_by=club.superseded.get(match_id) if may_follow else None,
            supersedes=replaced.match if replaced else None,
            earlier=repo.match(replaced.match) if replaced else None,
            needs_approval=match_id in club.unapproved,
            awaited=[player for player in people if player.index in club.awaited.get(match_id, ())],
            absent=[player for player in people if (match_id, player.index) in club.absent],
            renamed={p: names[id] for p, id in people.items() if id and names[id] != p.label},
            public_through=league.settings if league else None,
            deal=verdict_on(match, [leaf.recorder for leaf in recorded]),
            is_a_rematch=bool(rematch_of),
            night_table=night_table,
        )
