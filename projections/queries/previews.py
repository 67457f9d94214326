"""Whose rank a ruling would change, before it is made."""

from collections.abc import Iterator, Mapping, Sequence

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
from events.match.match import Match
from events.match.play import Start
from events.match.report import Report
from events.tournament.day import Tournament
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
    book = club_states.read(connection, club_id)
    old, new = (outcomes.if_it_were(connection, book, *one) for one in (before, after))
    own = book.tournament_of.get(before[0])
    affected = [
        league
        for id, league in book.leagues.items()
        if id not in book.archived
        if (own and own.id == id) or outcomes.of_league(book, league, old + new)
    ]
    logged = outcomes.finished(connection, book, club_id) if affected else []
    others = [one for one in logged if one.outcome.match != before[0]]
    names = players.told_apart(connection, book, club_id)
    return {
        "before": write_report(before[1]),
        "after": write_report(after[1]),
        "leagues": [_league(book, one, names, others + old, others + new) for one in affected],
    }


def _league(
    book: ClubState, league: League, names: Mapping[str, str], *either: Sequence[Logged]
) -> Row:
    tables = {
        str(form): [_table(book, league, form, logged) for logged in either]
        for form in StandingsForm
    }
    if (tournament := book.tournaments.get(league.id)) and tournament.final:
        tables["final"] = [_final_table(book, tournament, logged) for logged in either]
    return (
        {"id": league.id, "name": str(league.settings.name)}
        | {kind: list(_changes(names, *both)) for kind, both in tables.items()}
        | _across_the_cut(book, league, names, *either)
    )


def _across_the_cut(
    book: ClubState, league: League, names: Mapping[str, str], *either: Sequence[Logged]
) -> Row:
    if not (tournament := book.tournaments.get(league.id)):
        return {}
    tables = (
        finals.qualifiers(book, tournament, outcomes.of_league(book, league, o)) for o in either
    )
    moves = finals.crossing(*(finals.above_the_cut(tournament, ranked) for ranked in tables))
    return {
        "cut": {way: [names[tournament.entries[e].player] for e in moves[way]] for way in moves}
    }


def _changes(
    names: Mapping[str, str], before: dict[str, Row], after: dict[str, Row]
) -> Iterator[Row]:
    for id in after | before:
        if before.get(id) != after.get(id):
            ranks = {"before": before.get(id), "after": after.get(id)}
            yield {"player": names[id], "player_id": id, **ranks}


def _final_table(
    book: ClubState, tournament: Tournament, logged: Sequence[Logged]
) -> dict[str, Row]:
    played = outcomes.of_league(book, book.leagues[tournament.id], logged)
    ranked, by_id = finals.qualifiers(book, tournament, played), {o.match: o for o, _ in logged}
    return {
        book.person(qualifier.entry.player): {"rank": rank, "points": shown(qualifier.points)}
        for rank, qualifier in finals.final_table(book, tournament, ranked, by_id)
    }


def _table(
    book: ClubState, league: League, form: StandingsForm, logged: Sequence[Logged]
) -> dict[str, Row]:
    return _ranks(book, league, form.of(outcomes.of_league(book, league, logged)))


def moves_in(
    book: ClubState, league: League, names: Mapping[str, str], *either: Sequence[Outcome]
) -> list[Row]:
    """The rows that differ between the league's table of some matches, and that of others."""
    return list(_changes(names, *(_ranks(book, league, played) for played in either)))


def _ranks(book: ClubState, league: League, played: Sequence[Outcome]) -> dict[str, Row]:
    return {
        row.season.player: {"rank": row.rank, "points": shown(row.season.points)}
        for row in standings(played, league.settings.scoring, book.adjustments_of(league))
    }
