"""From a match's report to what a league counts."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import NamedTuple, Self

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


class Placing(NamedTuple):
    seat: int
    """The player's index."""
    link: str | None
    place: int | None
    score: Decimal | int | None
    side: int | None


class Summary(NamedTuple):
    """All that a league needs of a report. It holds on to no match."""

    status: Status
    placings: tuple[Placing, ...]
    """Only a finished match has any."""
    game: str
    played: str | None
    lowest_wins: bool
    official: bool
    against_bots: bool
    lost: bool

    @classmethod
    def of(cls, report: Report) -> Self:
        replay, status = report.match.replay, report.status
        lines = report.scoreboard if status is Status.FINISHED else ()
        return cls(
            status,
            tuple(
                Placing(
                    one.player.index,
                    one.player.link,
                    one.place,
                    one.score,
                    replay.start.side_of(one.player),
                )
                for one in lines
            ),
            str(report.match.game_name),
            replay.start.played and str(replay.start.played),
            replay.table.lowest_wins,
            not report.needs_referee,
            report.against_bots,
            bool(lines) and report.lost,
        )

    @property
    def places(self) -> dict[int, int]:
        """Gives the places by seat. A match with no result has none."""
        return {one.seat: one.place for one in self.placings if one.place}

    @property
    def has_a_result(self) -> bool:
        return self.lost or bool(self.places)

    def outcome(self, club: ClubState, match_id: str, recorded: int) -> Outcome | None:
        if self.status is not Status.FINISHED:
            return None
        finishes = [club.finish(match_id, *placing) for placing in self.placings]
        game, when = listed_name(club.games, self.game), when_played(club, self.played, recorded)
        about = self.lowest_wins, self.official, None, self.against_bots
        return Outcome(match_id, game, when, finishes, *about, lost=self.lost)


def outcome_of(club: ClubState, match_id: str, recorded: int, report: Report) -> Outcome | None:
    """Gives None unless the match is finished."""
    return Summary.of(report).outcome(club, match_id, recorded)
