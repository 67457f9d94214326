"""Speedy Pickers: find the items on the tiles, then sell them for cards."""

from events.games.speedy_pickers import (
    cards,
    moves,
    observing,
    rules,
    simulator,
    studying,
    tables,
    words,
)
from events.games.speedy_pickers.deal import PickersDeal
from events.match.game import Catalogue, Game

SPEEDY_PICKERS = Game(
    name="speedy-pickers",
    title="Speedy Pickers",
    korean="스피디 피커스",
    players=range(2, 7),
    start=moves.PickersStart,
    moves=(*tables.MOVES, moves.Sheet),
    set_up=tables.set_up,
    rules=rules.ALL,
    words=words.WORDS,
    word_parameters=("phase", "power", "category", "a", "b", "paid", "price"),
    catalogue=Catalogue("card", "cards", cards.Face),
    simulator=simulator.play_speedy_pickers,
    deal=PickersDeal,
    a_draw_is_a_win=True,
    observe=observing.observe,
    human_limits=observing.HUMAN_LIMITS,
    study=studying.study,
)
