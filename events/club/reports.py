"""From a match's report to what a league counts."""

from datetime import UTC, datetime, timedelta

from events.club.game_list import listed_name
from events.club.state import ClubState
from events.league.outcomes import Outcome, on_the_clock
from events.match.report import Report, Status


def when_played(club: ClubState, played: str | None, recorded: int) -> datetime:
    """Dates a match by the club's clock, and by when it was `recorded` if it does not say."""
    played = (
        played or (datetime(1970, 1, 1, tzinfo=UTC) + timedelta(milliseconds=recorded)).isoformat()
    )
    return on_the_clock(played, club.zone)


def outcome_of(club: ClubState, match_id: str, recorded: int, report: Report) -> Outcome | None:
    """Gives None unless the match is finished."""
    if report.status is not Status.FINISHED:
        return None
    finishes = [
        club.finish(match_id, line.player.index, line.player.link, line.place, line.score)
        for line in report.scoreboard
    ]
    replay, game = report.match.replay, listed_name(club.games, str(report.match.game_name))
    when = when_played(club, replay.start.played, recorded)
    official, lowest_wins = not report.needs_referee, replay.table.lowest_wins
    return Outcome(match_id, game, when, finishes, lowest_wins, official, None, report.against_bots)
