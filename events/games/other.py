"""Any game without rules here. Only its result is kept."""

from msgspec.structs import replace

from events.match.game import Game, ReportedTable
from events.match.play import Detail, Part, Start
from events.match.roster import Roster
from events.match.rules import Notes
from events.refusals import Malformed


class Options(Part):
    lowest_wins: bool = False


class OtherStart(Start):
    """Begins a match of a game without rules here."""

    detail: Detail = Detail.SUMMARY
    options: Options = Options()

    def fit(self, roster: Roster) -> None:
        if self.detail is not Detail.SUMMARY:
            raise Malformed(
                "Tablelog has no rules for {game}. Check its spelling, or use the detail summary.",
                "detail",
                game=self.game,
            )


class ResultOnly(ReportedTable):
    def __init__(self, start: OtherStart, roster: Roster, notes: Notes) -> None:
        super().__init__(start.options.lowest_wins)


OTHER = Game(
    name="other",
    title="Other games",
    korean="기타 게임",
    players=range(1, 65),
    start=OtherStart,
    moves=(),
    set_up=ResultOnly,
)


def with_the_lowest_winning(start: Start) -> Start:
    return replace(start, options=Options(lowest_wins=True))
