"""What a match of Speedy Pickers shows of its players' finds, and of the cards that they leave."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from events.games.speedy_pickers import moves, offers
from events.games.speedy_pickers.cards import Auction, Face
from events.games.speedy_pickers.layout import Layout, Phase
from events.games.speedy_pickers.tables import MovesTable
from events.match.game import Table
from events.match.observations import Choice, HumanLimits, Observation, Timed
from events.match.play import Play
from events.match.roster import Player

HUMAN_LIMITS = HumanLimits(quick=700, too_quick=350)
"""A find takes a look and two taps."""


def observe(plays: Iterable[tuple[int, Play, Table]]) -> Iterator[Observation]:
    last_find: dict[Player, int] = {}
    left: defaultdict[str, dict[Player, Choice]] = defaultdict(dict)
    for number, play, table in plays:
        if type(play) is moves.Search:
            last_find.clear()
            yield from (choice for by in left.values() for choice in by.values())
            left.clear()
        elif type(play) is moves.Claim and play.ms:
            # Finds that carry one time were entered together, and say nothing of speed.
            if (took := play.ms - last_find.get(play.player, 0)) > 0:
                yield Timed(number, play.player.index, took)
            last_find[play.player] = play.ms
        elif isinstance(play, moves.Trade | moves.Pass) and isinstance(table, MovesTable):
            yield from _at_a_turn(number, play, table.layout, left)
    yield from (choice for by in left.values() for choice in by.values())


def _at_a_turn(
    number: int,
    turn: moves.Trade | moves.Pass,
    layout: Layout,
    left: defaultdict[str, dict[Player, Choice]],
) -> Iterator[Choice]:
    """Notes in `left` a best card that is passed over, until someone takes it."""
    player = turn.player
    taken = layout.cards.get(turn.card) if isinstance(turn, moves.Trade) else None
    if taken:
        passed_over = left.pop(taken.id, {})
        yield from (one._replace(taker=player.index) for one in passed_over.values())
    # An auction card's worth is not known until the end, so it is never called a poor choice.
    if layout.phase is not Phase.TRADE or isinstance(taken, Auction):
        return
    if best := max(_within_reach(layout, player), key=lambda card: card.pays, default=None):
        others = (one for one in offers.passing_order(layout) if one is not player)
        rivals = tuple(one.index for one in others if best in _within_reach(layout, one))
        if rivals and taken and taken.pays >= best.pays:
            yield Choice(number, player.index, rivals, left=False)
        elif rivals:
            left[best.id].setdefault(player, Choice(number, player.index, rivals, left=True))


def _within_reach(layout: Layout, player: Player) -> list[Face]:
    return [card for card, _ in offers.affordable(layout, player) if not isinstance(card, Auction)]
