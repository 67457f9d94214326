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
from events.league.outcomes import StandingsForm
from events.league.standings import standings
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
    before, after = Report(stored), Report(trial.match)
    return {
        "before": write_report(before),
        "after": write_report(after),
        "leagues": _league_changes(connection, record.club_id, record.id, before, after),
    }


def _league_changes(
    connection: Connection, club_id: str, match_id: str, before: Report, after: Report
) -> list[Row]:
    """For each league that counts the match either way, the rows that differ in each form."""
    book = club_states.read(connection, club_id)
    old, new = (outcomes.if_it_were(connection, book, match_id, r) for r in (before, after))
    affected = [one for one in book.leagues.values() if outcomes.of_league(book, one, old + new)]
    if not affected:
        return []
    others = [
        o for o in outcomes.finished(connection, book, club_id) if o.outcome.match != match_id
    ]
    names = players.names(connection, club_id)
    return [
        {"id": league.id, "name": str(league.settings.name)}
        | {
            str(form): [
                {"player": names[change["player_id"]], **change}
                for change in _changes(book, league, form, others + old, others + new)
            ]
            for form in StandingsForm
        }
        | _across_the_cut(book, league, names, others + old, others + new)
        for league in affected
    ]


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
    book: ClubState,
    league: League,
    form: StandingsForm,
    old: Sequence[Logged],
    new: Sequence[Logged],
) -> Iterator[Row]:
    before, after = (_table(book, league, form, logged) for logged in (old, new))
    for player in after | before:
        if before.get(player) != after.get(player):
            yield {"player_id": player, "before": before.get(player), "after": after.get(player)}


def _table(
    book: ClubState, league: League, form: StandingsForm, logged: Sequence[Logged]
) -> dict[str, Row]:
    played = form.of(outcomes.of_league(book, league, logged))
    return {
        row.season.player: {"rank": row.rank, "points": shown(row.season.points)}
        for row in standings(played, league.settings.scoring, book.adjustments_of(league))
    }
