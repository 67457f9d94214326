"""Jungle Speed: two who show the same shape race for the totem."""

from events.games.jungle_speed import (
    counting,
    moves,
    observing,
    recounts,
    rules,
    simulator,
    studying,
    tables,
    words,
)
from events.games.jungle_speed.deal import JungleDeal
from events.match.game import Catalogue, Game

JUNGLE_SPEED = Game(
    name="jungle-speed",
    title="Jungle Speed",
    korean="정글 스피드",
    players=range(2, 11),
    start=moves.JungleStart,
    moves=(moves.Flip, moves.FlipAll, moves.Claim, moves.Knock, moves.Foul, moves.Recount),
    set_up=tables.set_up,
    lowest_wins=True,
    score="Cards left",
    hands=moves.hands_in,
    rules=(
        rules.NO_CARDS,
        rules.UNCLEAR,
        rules.SHARES,
        recounts.COUNT,
        recounts.RECOUNT,
        rules.TURN,
        rules.ALL_FLIP,
        rules.CONTEST,
        rules.CALL,
        counting.CARD,
    ),
    words=words.WORDS,
    word_parameters=("variant",),
    catalogue=Catalogue("shape", "shapes"),
    simulator=simulator.play_jungle_speed,
    seating_options=("first",),
    full_table_options=("variant",),
    boardgamegeek_id="8098",
    deal=JungleDeal,
    observe=observing.observe,
    human_limits=observing.HUMAN_LIMITS,
    study=studying.study,
)
