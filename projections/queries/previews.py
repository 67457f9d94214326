"""Whose rank a ruling would change, before it is made."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Annotated, NotRequired, TypedDict, cast

from events.club import advancing, finals
from events.club.finals import CrossingJson
from events.club.state import ClubState, League
from events.commands.players import players
from events.formats.lines import SourceLine
from events.formats.logs import misplaced_start, read_events
from events.formats.reports import ReportJson, write_report
from events.formats.tables import shown
from events.league.outcomes import Outcome, StandingsForm
from events.league.standings import standings
from events.match.corrections.effect import side_effects
from events.match.match import Match
from events.match.play import Start
from events.match.report import Report
from events.messages import WordedJson, about
from events.store.repository import Repository
from projections.engine.projection import Row
from projections.leagues import outcomes
from projections.leagues.outcomes import Logged


class RankJson(TypedDict):
    rank: int | None
    points: float


class RankChangeJson(TypedDict):
    player: str
    player_id: str
    before: RankJson | None
    after: RankJson | None


class LeagueChangeJson(TypedDict):
    """The rows that would change in a league. Only a tournament has `final` and `cut`."""

    id: str
    name: str
    provisional: list[RankChangeJson]
    official: list[RankChangeJson]
    final: NotRequired[list[RankChangeJson]]
    cut: NotRequired[CrossingJson]
    knockout: NotRequired[Annotated[CrossingJson, about("Who would go on from a stage")]]


class EffectJson(TypedDict):
    leagues: list[LeagueChangeJson]
    warnings: Annotated[
        list[WordedJson], about("That it would unfinish the match, or add findings")
    ]


class PreviewJson(EffectJson):
    before: ReportJson
    after: ReportJson


def preview(repo: Repository, match_id: str, lines: Sequence[SourceLine]) -> PreviewJson:
    """Tries these events on the match, and raises whatever the rules would."""
    trial = repo.stored_match(match_id)
    if isinstance((events := read_events(trial.reader, lines))[0], Start):
        raise misplaced_start()
    before = Report(Match(trial.match.game, trial.match.roster, trial.match.events))
    trial.judge(events, [number for number, _ in lines], accept_irregular=True)
    return compared(repo, (match_id, before), (match_id, Report(trial.match)))


def compared(
    repo: Repository, before: tuple[str, Report], after: tuple[str, Report]
) -> PreviewJson:
    """Compares two matches, each an id and a report, and the rows that differ in each league."""
    [effect] = effects(repo, before, [after])
    return {"before": write_report(before[1]), "after": write_report(after[1]), **effect}


def effects(
    repo: Repository,
    before: tuple[str, Report],
    afters: Sequence[tuple[str, Report]],
    forms: Sequence[StandingsForm] = tuple(StandingsForm),
) -> list[EffectJson]:
    """Gives the warnings and each league's changes, for each way in which a match could read."""
    club = repo.club
    old, *new = (outcomes.if_it_were(repo, *one) for one in (before, *afters))
    own, either = club.tournament_of.get(before[0]), list(chain(old, *new))
    affected = [
        league
        for id, league in club.leagues.items()
        if id not in club.archived
        if (own and own.id == id) or outcomes.of_league(club, league, either)
    ]
    logged = outcomes.finished(repo) if affected else []
    others = [one for one in logged if one.outcome.match != before[0]]
    names = players.told_apart(repo)
    now = [_Tables(club, league, forms, others + old) for league in affected]
    return [
        {
            "leagues": [
                was.changes_to(was if one == old else was.given(others + one), names) for was in now
            ],
            "warnings": [warning.worded() for warning in side_effects(before[1], report)],
        }
        for one, (_, report) in zip(new, afters, strict=True)
    ]


class _Tables:
    """One league's tables, and its cut if it is a tournament."""

    def __init__(
        self,
        club: ClubState,
        league: League,
        forms: Sequence[StandingsForm],
        logged: Sequence[Logged],
    ) -> None:
        self._club, self._league, self._forms = club, league, forms
        played = outcomes.of_league(club, league, logged)
        self._ranks = {str(form): _ranks(club, league, form.of(played)) for form in forms}
        if tournament := club.tournaments.get(league.id):
            ranked = finals.qualifiers(club, tournament, played)
            self._through = finals.above_the_cut(tournament, ranked)
            by_id = {outcome.match: outcome for outcome, _ in logged}
            self._going_on = advancing.Knockout(club, tournament, ranked, by_id).as_decided()
            if tournament.final:
                self._ranks["final"] = {
                    club.person(one.entry.player): {"rank": rank, "points": shown(one.points)}
                    for rank, one in finals.final_table(club, tournament, ranked, by_id)
                }

    def given(self, logged: Sequence[Logged]) -> "_Tables":
        return _Tables(self._club, self._league, self._forms, logged)

    def changes_to(self, after: "_Tables", names: Mapping[str, str]) -> LeagueChangeJson:
        row: Row = {"id": self._league.id, "name": str(self._league.settings.name)}
        row |= {
            k: list(rank_changes(names, own, after._ranks[k])) for k, own in self._ranks.items()
        }
        if tournament := self._club.tournaments.get(self._league.id):
            name = {id: names[entry.player] for id, entry in tournament.entries.items()}
            row["cut"] = finals.crossing(self._through, after._through, name.__getitem__)
            up, down = advancing.differences(self._going_on, after._going_on)
            row["knockout"] = finals.crossing(down, up, name.__getitem__)
        return cast(LeagueChangeJson, row)


def rank_changes(
    names: Mapping[str, str], before: dict[str, RankJson], after: dict[str, RankJson]
) -> Iterator[RankChangeJson]:
    for id in after | before:
        if before.get(id) != after.get(id):
            was, now = before.get(id), after.get(id)
            yield {"player": names[id], "player_id": id, "before": was, "after": now}


def moves_in(
    club: ClubState, league: League, names: Mapping[str, str], *either: Sequence[Outcome]
) -> list[RankChangeJson]:
    """Gives the rows that differ between the league's table of some matches, and that of others."""
    return list(rank_changes(names, *(_ranks(club, league, played) for played in either)))


def _ranks(club: ClubState, league: League, played: Sequence[Outcome]) -> dict[str, RankJson]:
    return {
        row.season.player: {"rank": row.place, "points": shown(row.season.points)}
        for row in standings(played, league.settings.scoring, club.adjustments_of(league))
    }
