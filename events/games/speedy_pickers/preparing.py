"""Laying out a round."""

from collections.abc import Mapping

from events.games.speedy_pickers import rules
from events.games.speedy_pickers.layout import ROUNDS, Layout, Phase, ThisRound
from events.games.speedy_pickers.moves import Round
from events.match.roster import Player
from events.messages import say


def begin_round(layout: Layout, event: Round) -> None:
    rules.require_phase(layout, event, Phase.IDLE, Phase.SEARCH if layout.intern else Phase.TRADE)
    if layout.round == ROUNDS:
        raise rules.PHASE.refuse("a sixth round was begun")
    rules.require_new_cards(layout, event.cards)
    rules.require_in_the_bag(layout, event.tiles)
    if layout.phase is Phase.TRADE:
        layout.notes.flag(
            rules.TURN, "a round began while it was {due}'s turn", due=layout.now.waiting[0]
        )
    if event.pictures:
        _check_pictures(layout, event.pictures)

    layout.round += 1
    layout.phase = Phase.PREPARE
    layout.now = ThisRound(last_tokens=layout.now.tokens)
    layout.pictures.append(event.pictures)
    layout.reveal(event.tiles, event.cards)
    _check_full_table(layout)


def _check_full_table(layout: Layout) -> None:
    if len(layout.tiles) != layout.full_tiles:
        layout.notes.flag(
            rules.REVEAL,
            "the table has {count} {things}, and should have {full}",
            count=len(layout.tiles),
            things=say("tiles"),
            full=layout.full_tiles,
        )
    rules.check_row(layout, layout.deals)
    rules.check_row(layout, layout.auctions)


def _check_pictures(layout: Layout, pictures: Mapping[Player, int]) -> None:
    flag, players = layout.notes.flag, list(layout.pickers)
    if len(set(pictures.values())) < len(players):
        commonest = max(pictures.values(), key=list(pictures.values()).count)
        flag(
            rules.PICTURE,
            "{players} have the same picture, {picture}",
            players=[player for player in players if pictures[player] == commonest],
            picture=commonest,
        )
    logged = [earlier for earlier in layout.pictures if earlier]
    if layout.intern or not logged:
        return
    for before, player in zip(players[-1:] + players, players, strict=False):
        had, picture = {earlier[player] for earlier in logged}, pictures[player]
        due = logged[-1][before]
        if picture in had:
            flag(
                rules.PICTURE,
                "{player} had picture {picture} before",
                player=player,
                picture=picture,
            )
        elif len(logged) == layout.round and picture != due and due not in had:
            flag(
                rules.PICTURE,
                "{player} has picture {picture}, and should have {due} from {neighbour}",
                player=player,
                picture=picture,
                due=due,
                neighbour=before,
            )
