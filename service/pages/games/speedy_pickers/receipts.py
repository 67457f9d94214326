"""Each player's money, line by line."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from events.games.speedy_pickers.cards import Face
from events.games.speedy_pickers.moves import Mode, Sheet
from events.games.speedy_pickers.scoring import Haul
from events.games.speedy_pickers.tables import ScoredTable
from events.match.game import Bonus
from events.match.match import Match
from events.match.ranking import Line
from events.match.report import Report
from events.match.roster import Player
from events.messages import Message, say
from service.pages.games.speedy_pickers.drawing import collector_name


class Earning(NamedTuple):
    card: Face
    bonus: Bonus
    what: Message
    earners: Sequence[Face]


class Receipt(NamedTuple):
    haul: Haul
    counts_tiles: bool
    """Whether the tiles are the score, as they are for interns."""
    place: int | None = None
    adjustment: Decimal | int = 0
    """What rulings have added."""
    tie_break: Message | None = None

    @property
    def total(self) -> Decimal | int:
        mode = Mode.INTERN if self.counts_tiles else Mode.MANAGER
        return (self.haul.standing(mode).score or 0) + self.adjustment

    @property
    def earnings(self) -> Iterator[Earning]:
        cards = {str(card.id): card for card in self.haul.cards}
        for bonus in self.haul.bonuses:
            what = bonus.working.params["what"]
            assert isinstance(what, Message)
            if name := what.params.get("name"):
                what = replace(what, params={"name": collector_name(str(name))})
            yield Earning(cards[bonus.card], bonus, what, [cards[id] for id in bonus.cards])


def of_a_match(report: Report) -> list[Receipt]:
    table, lines = report.match.replay.table, report.scoreboard
    assert isinstance(table, ScoredTable)
    hauls = {line.player: haul for line in lines if (haul := table.haul(line.player))}
    receipts = []
    for line in (line for line in lines if line.player in hauls):
        own = Receipt(hauls[line.player], table.mode is Mode.INTERN, line.place)
        adjustment = 0 if line.score is None else line.score - own.total
        rivals = [one for one in lines if one is not line and one.score == line.score]
        is_ruled = line.player in report.forfeited or any(r.places for r in report.remedies)
        by_tiles = report.has_a_result and not (own.counts_tiles or is_ruled)
        level = [one for one in rivals if by_tiles and one.player not in report.forfeited]
        receipts.append(own._replace(adjustment=adjustment, tie_break=_tie(line, level, hauls)))
    return receipts


def _tie(line: Line, level: Sequence[Line], hauls: dict[Player, Haul]) -> Message | None:
    if not level:
        return None
    return say(
        "Level on money with {others}. More tiles come first: {counts}.",
        others=[one.player.label for one in level],
        counts=[f"{one.player.label} {hauls[one.player].found}" for one in (line, *level)],
    )


def so_far(match: Match, player: Player) -> Receipt | None:
    table = match.replay.table
    assert isinstance(table, ScoredTable)
    haul = table.so_far(player)
    return Receipt(haul, table.mode is Mode.INTERN) if haul else None


def of_a_sheet(match: Match, sheet: Sheet) -> Receipt:
    table = match.replay.table
    assert isinstance(table, ScoredTable)
    return Receipt(Haul.on_a_sheet(sheet), table.mode is Mode.INTERN)


def tallied(tiles: Sequence[str]) -> list[tuple[str, int]]:
    return list(Counter(tiles).items())
