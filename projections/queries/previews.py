"""Whose rank a ruling would change, before it is made."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from sqlalchemy import Connection

from events.club import finals
from events.club.state import ClubState, League
from events.commands import club_states, matches, players
from events.commands.judging import judge
from events.commands.matches import MatchRecord
from events.commands.open_matches import OpenMatch
from events.formats.lines import SourceLine
from events.formats.logs import misplaced_start, read_events
from events.formats.reports import write_report
from events.formats.tables import shown
from events.league.outcomes import Outcome, StandingsForm
from events.league.standings import standings
from events.match.effect import side_effects
from events.match.match import Match
from events.match.play import Start
from events.match.report import Report
from projections.engine.projection import Row
from projections.leagues import outcomes
from projections.leagues.outcomes import Logged


def preview(connection: Connection, record: MatchRecord, lines: Sequence[SourceLine]) -> Row:
    """As if these events were appended. It raises whatever appending them would."""
    stored = matches.load(connection, record.id)
    trial = OpenMatch(record.club_id, Match(stored.game, stored.roster, stored.events))
    events = read_events(trial.reader, lines)
    if isinstance(events[0], Start):
        raise misplaced_start()
    judge(trial, events, [number for number, _ in lines], accept_irregular=True)
    return compared(
        connection, record.club_id, (record.id, Report(stored)), (record.id, Report(trial.match))
    )


def compared(
    connection: Connection, club_id: str, before: tuple[str, Report], after: tuple[str, Report]
) -> Row:
    """Each is a match's id and its report. With them come the rows that differ in each league."""
    [effect] = effects(connection, club_id, before, [after])
    return {"before": write_report(before[1]), "after": write_report(after[1])} | effect


def effects(
    connection: Connection,
    club_id: str,
    before: tuple[str, Report],
    afters: Sequence[tuple[str, Report]],
    forms: Sequence[StandingsForm] = tuple(StandingsForm),
) -> list[Row]:
    """For each way in which a match could come to read: its warnings, and each league's changes."""
    book = club_states.read(connection, club_id)
    old, *new = (outcomes.if_it_were(connection, book, *one) for one in (before, *afters))
    own, either = book.tournament_of.get(before[0]), list(chain(old, *new))
    affected = [
        league
        for id, league in book.leagues.items()
        if id not in book.archived
        if (own and own.id == id) or outcomes.of_league(book, league, either)
    ]
    logged = outcomes.finished(connection, book, club_id) if affected else []
    others = [one for one in logged if one.outcome.match != before[0]]
    names = players.told_apart(connection, book, club_id)
    now = [_Tables(book, league, forms, others + old) for league in affected]
    return [
        {
            "leagues": [
                was.changes_to(was if one == old else was.given(others + one), names) for was in now
            ],
            "warnings": [
                {"message": str(warning), **warning.as_json()}
                for warning in side_effects(before[1], report)
            ],
        }
        for one, (_, report) in zip(new, afters, strict=True)
    ]


class _Tables:
    """One league's tables, and its cut if it is a tournament."""

    def __init__(
        self,
        book: ClubState,
        league: League,
        forms: Sequence[StandingsForm],
        logged: Sequence[Logged],
    ) -> None:
        self._book, self._league, self._forms = book, league, forms
        played = outcomes.of_league(book, league, logged)
        self._ranks = {str(form): _ranks(book, league, form.of(played)) for form in forms}
        if tournament := book.tournaments.get(league.id):
            ranked = finals.qualifiers(book, tournament, played)
            self._through = finals.above_the_cut(tournament, ranked)
            if tournament.final:
                by_id = {outcome.match: outcome for outcome, _ in logged}
                self._ranks["final"] = {
                    book.person(one.entry.player): {"rank": rank, "points": shown(one.points)}
                    for rank, one in finals.final_table(book, tournament, ranked, by_id)
                }

    def given(self, logged: Sequence[Logged]) -> "_Tables":
        return _Tables(self._book, self._league, self._forms, logged)

    def changes_to(self, after: "_Tables", names: Mapping[str, str]) -> Row:
        row: Row = {"id": self._league.id, "name": str(self._league.settings.name)}
        row |= {k: list(_changes(names, own, after._ranks[k])) for k, own in self._ranks.items()}
        if tournament := self._book.tournaments.get(self._league.id):
            moves, entries = finals.crossing(self._through, after._through), tournament.entries
            row["cut"] = {way: [names[entries[e].player] for e in moves[way]] for way in moves}
        return row


def _changes(
    names: Mapping[str, str], before: dict[str, Row], after: dict[str, Row]
) -> Iterator[Row]:
    for id in after | before:
        if before.get(id) != after.get(id):
            ranks = {"before": before.get(id), "after": after.get(id)}
            yield {"player": names[id], "player_id": id, **ranks}


def moves_in(
    book: ClubState, league: League, names: Mapping[str, str], *either: Sequence[Outcome]
) -> list[Row]:
    """The rows that differ between the league's table of some matches, and that of others."""
    return list(_changes(names, *(_ranks(book, league, played) for played in either)))


def _ranks(book: ClubState, league: League, played: Sequence[Outcome]) -> dict[str, Row]:
    return {
        row.season.player: {"rank": row.place, "points": shown(row.season.points)}
        for row in standings(played, league.settings.scoring, book.adjustments_of(league))
    }
