"""The story of a match of Jungle Speed: where the cards went, and what that cost each player."""

from collections.abc import Mapping, Sequence

from events.games.jungle_speed.studying import Cause, Study, Swing
from events.match.ranking import Line
from events.messages import Message, say
from service.pages.games.jungle_speed.drawing import card_name
from service.pages.games.jungle_speed.habits import Costs, lookalike
from service.pages.stories import Remark, Story

Names = Mapping[int, str]


def story(study: Study, scoreboard: Sequence[Line]) -> Story:
    names = {line.player.index: line.player.label for line in scoreboard}
    losers = [line for line in scoreboard if line.place != 1]
    whys = {line.player.index: _why(study, line.player.index) for line in losers}
    reasons = {index: why for index, why in whys.items() if why}
    captions: dict[int, list[Message]] = {}
    for swing in (swing for swing in study.swings if swing.before):
        captions.setdefault(swing.event, []).extend(_caption(swing, names))
    if not (losers and _is_counted(study)):
        return Story(reasons=reasons, captions=captions)
    winners = [line for line in scoreboard if line.place == 1]
    deciding = _deciding(study.swings, winners[0].player.index)
    moments = [Remark(_what(one, names), one.event, _changes(one, names)) for one in deciding]
    return Story(_margin(winners, losers[0]), moments, reasons, captions)


def _is_counted(study: Study) -> bool:
    """Says whether every card was followed. Nobody knows what was won or lost during a gap."""
    return bool(study.swings) and not study.has_gaps and all(one.before for one in study.swings)


def cards(count: object) -> Message:
    return say("1 card") if count == 1 else say("{count} cards", count=count)


def _margin(winners: Sequence[Line], second: Line) -> Message | None:
    names, left = [line.player.label for line in winners], winners[0].score
    if left is None or second.score is None:
        return None
    if left:
        return say(
            "Play stopped while {players} had only {own}, and {second} had {theirs}.",
            players=names,
            own=cards(left),
            second=second.player,
            theirs=cards(second.score),
        )
    if not second.score:
        return say("{players} ran out of cards first.", players=names)
    return say(
        "{players} ran out of cards first, while {second} still had {theirs}.",
        players=names,
        second=second.player,
        theirs=cards(second.score),
    )


def _deciding(swings: Sequence[Swing], winner: int) -> list[Swing]:
    """Picks the winner's last cards, and what most widened their lead over the nearest rival."""

    def lead(counts: Mapping[int, int]) -> int:
        return min(count for player, count in counts.items() if player != winner) - counts[winner]

    out = next((n for n, swing in enumerate(swings) if not swing.after[winner]), None)
    swings, last = swings[:out], [] if out is None else [swings[out]]
    # An early swing can still be undone, so the last counts twice as much as the first.
    weights = {
        n: (lead(swing.after) - lead(swing.before)) * (1 + n / len(swings))
        for n, swing in enumerate(swings)
    }
    heaviest = sorted((n for n in weights if weights[n] > 0), key=weights.__getitem__)
    return [*(swings[n] for n in sorted(heaviest[len(last) - 3 :])), *last]


def _changes(swing: Swing, names: Names) -> Message | None:
    moved = sorted(filter(swing.gained, swing.before), key=swing.gained)
    changes = [f"{names[one]} {swing.before[one]} → {swing.after[one]}" for one in moved]
    return say("Cards: {changes}", changes=changes) if changes else None


def _caption(swing: Swing, names: Names) -> list[Message]:
    """The replay shows the table afterwards, when the cards that mattered are gone."""
    shown = [f"{names[player]} {card_name(card)}" for player, card in swing.shown]
    before = say("Just before: {cards}.", cards=shown) if shown else None
    what = _what(swing, names) if swing.is_a_foul else None
    return list(filter(None, [what, before, _changes(swing, names)]))


def _what(swing: Swing, names: Names) -> Message:
    player, others = names[swing.player], [names[one] for one in swing.losers]
    if swing.cause is Cause.LAST_CARD:
        return say("{player}'s last card was a special one.", player=player)
    if swing.cause is Cause.RACE:
        return say("{player} won the race for the totem.", player=player)
    if swing.cause is Cause.DUEL and (swing.lead_ms or 0) > 0:
        return say(
            "{player} beat {others} in a duel, by {ms} ms.",
            player=player,
            others=others,
            ms=swing.lead_ms,
        )
    if swing.cause is Cause.DUEL:
        return say("{player} beat {others} in a duel.", player=player, others=others)
    if swing.own_card and (other := lookalike(swing)):
        return say(
            "{player} grabbed wrongly: {own} only looks like {other}.",
            player=player,
            own=card_name(swing.own_card),
            other=card_name(other),
        )
    if swing.cause is Cause.WRONG_GRAB:
        return say("{player} grabbed with no match, and had to take the table.", player=player)
    return say("{player} fouled, and had to take the table.", player=player)


def _why(study: Study, player: int) -> Remark | None:
    if not (swings := study.swings):
        return None
    costs = Costs.of(swings, player)
    figures = say(
        "Duels won: {won} of {duels}. Fouls: {fouls}.",
        won=costs.won,
        duels=costs.duels,
        fouls=costs.fouls,
    )
    worst = max(swings, key=lambda swing: swing.gained(player))
    most = max(costs.by_fouls, costs.by_duels, costs.by_last_cards)
    if not _is_counted(study):
        return Remark(figures)
    if most <= 0:
        return Remark(
            say("Picked up no cards, but did not get rid of their own in time."), None, figures
        )
    if most == costs.by_fouls == costs.by_duels:
        what = say("Fouls and lost duels each added {cards}.", cards=cards(most))
    elif most == costs.by_fouls:
        what = say("Fouls cost the most, and added {cards}.", cards=cards(most))
    elif most == costs.by_duels:
        what = say("Lost duels cost the most, and added {cards}.", cards=cards(most))
    else:
        what = say("A special last card cost the most, and added {cards}.", cards=cards(most))
    return Remark(what, worst.event, figures)
