"""Any game without rules here. Only its result is kept."""

from collections.abc import Mapping
from itertools import chain
from math import inf
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from events.match.game import Game, ReportedTable
from events.match.play import Detail, Part, Start
from events.match.roster import Player, Roster
from events.match.rules import Notes
from events.refusals import Malformed, require_distinct


class Options(Part):
    lowest_wins: bool = False


class OtherStart(Start):
    """Begins a match of a game without rules here."""

    detail: Detail = Detail.SUMMARY
    options: Options = Options()
    sides: Annotated[list[list[Player]], Meta(max_length=64)] = []
    """One side alone is a co-operative game."""

    def fit(self, roster: Roster) -> None:
        if self.detail is not Detail.SUMMARY:
            raise Malformed(
                "Tablelog has no rules for {game}. Check its spelling, or use the detail summary.",
                "detail",
                game=self.game,
            )
        require_distinct(on_a_side := list(chain(*self.sides)), "sides")
        if not all(self.sides):
            raise Malformed("A side is empty. Put a player on it, or leave it out.", "sides")
        if self.sides and (left := [one for one in self.seated if one not in on_a_side]):
            raise Malformed("{name} is on no side. Put each player on one.", "sides", name=left[0])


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


def sides_from(numbers: Mapping[Player, int | None]) -> list[list[Player]]:
    """Groups players by number. One with none plays alone, and if all do, there are no sides."""
    sides: dict[object, list[Player]] = {}
    for player in sorted(numbers, key=lambda player: (numbers[player] or inf, player.index)):
        sides.setdefault(numbers[player] or player, []).append(player)
    return list(sides.values()) if len(sides) < len(numbers) else []
