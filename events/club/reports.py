"""From a match's report to what a league counts."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

from events.club.game_list import listed_name
from events.club.state import ClubState
from events.league.outcomes import Outcome, on_the_clock
from events.match.report import Report, Status


def when_played(book: ClubState, played: str | None, recorded: int) -> datetime:
    """`recorded`, in milliseconds since 1970, dates a match that does not say."""
    played = (
        played or (datetime(1970, 1, 1, tzinfo=UTC) + timedelta(milliseconds=recorded)).isoformat()
    )
    return on_the_clock(played, book.zone)


def outcome_of(book: ClubState, match_id: str, recorded: int, report: Report) -> Outcome | None:
    """None unless it is finished, and no bot played."""
    if report.status is not Status.FINISHED or report.match.replay.start.against_bots:
        return None
    finishes = [
        book.finish(
            match_id,
            line.player.index,
            line.player.link,
            line.place,
            None if line.score is None else Decimal(line.score),
        )
        for line in report.scoreboard
    ]
    replay = report.match.replay
    when = when_played(book, replay.start.played, recorded)
    game = listed_name(book.games, str(report.match.game_name))
    return Outcome(
        match_id, game, when, finishes, replay.table.lowest_wins, not report.needs_referee
    )
