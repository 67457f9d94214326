"""The story of a match of Speedy Pickers: the winner's best deals, and where the others lost."""

from collections.abc import Sequence

from events.games.speedy_pickers.moves import Mode
from events.games.speedy_pickers.studying import Deal, Study, Takings
from events.match.ranking import Line
from events.match.roster import Player
from events.messages import Message, say
from service.pages.games.speedy_pickers.drawing import card_name
from service.pages.stories import Remark, Story

_BEST_DEALS = 3


def story(study: Study, scoreboard: Sequence[Line]) -> Story:
    if not (losers := [line.player for line in scoreboard if line.place != 1]):
        return Story()
    winner, takings = scoreboard[0].player, study.takings
    best, second = takings[winner.index], takings[losers[0].index]
    counts_tiles = study.mode is Mode.INTERN
    reasons = {one.index: _why(takings[one.index], best, counts_tiles) for one in losers}
    moments = [_wrong_find(losers[0], event) for event in second.wrong_finds[-1:]]
    if not counts_tiles:
        deals = sorted(best.deals, key=lambda deal: -deal.worth)[: _BEST_DEALS - len(moments)]
        moments += (_dealt(winner, deal) for deal in deals)
    winners = [line.player.label for line in scoreboard if line.place == 1]
    margin = _margin(winners, best, losers[0], second, counts_tiles)
    return Story(margin, sorted(moments, key=lambda moment: moment.event or 0), reasons)


def _margin(
    winners: list[str], best: Takings, second: Player, theirs: Takings, counts_tiles: bool
) -> Message:
    who = {"players": winners, "second": second}
    if counts_tiles:
        return say(
            "{players} found {count} tiles, {more} more than {second}.",
            count=best.found,
            more=best.found - theirs.found,
            **who,
        )
    if more := best.money - theirs.money:
        return say(
            "{players} earned ${money}, ${more} more than {second}.",
            money=best.money,
            more=more,
            **who,
        )
    return say(
        "{players} earned ${money}, as {second} did, and found more tiles.", money=best.money, **who
    )


def _wrong_find(player: Player, event: int) -> Remark:
    return Remark(say("{player} marked the wrong item, and lost the tile.", player=player), event)


def _dealt(player: Player, deal: Deal) -> Remark:
    what = say("{player} made ${worth} from one card.", player=player, worth=deal.worth)
    if deal.round:
        what = say(
            "In round {round}, {player} made ${worth} from one card.",
            round=deal.round,
            player=player,
            worth=deal.worth,
        )
    name = card_name(deal.card)
    with_bonus = say("{card}, and ${bonus} from its bonus", card=name, bonus=deal.bonus)
    return Remark(what, deal.event, with_bonus if deal.bonus else say("{text}", text=name))


def _why(own: Takings, best: Takings, counts_tiles: bool) -> Remark:
    """Names the largest part of the gap: fewer tiles, smaller bonuses, or poorer deals."""
    gap, event = best.money - own.money, next(reversed(own.wrong_finds), None)
    wrong = say("Wrong finds: {count}.", count=len(own.wrong_finds)) if own.wrong_finds else None
    by_tiles = (best.found - own.found) * best.money / (best.found or 1)
    by_bonuses = best.bonuses - own.bonuses
    if counts_tiles or not gap or (2 * by_tiles >= gap and by_tiles >= by_bonuses):
        what = say(
            "Found fewer tiles: {own}, to the winner's {best}.", own=own.found, best=best.found
        )
    elif 2 * by_bonuses >= gap:
        what = say(
            "Earned less from auction bonuses: ${own}, to the winner's ${best}.",
            own=own.bonuses,
            best=best.bonuses,
        )
    else:
        what = say(
            "Got less for each tile: ${own}, to the winner's ${best}. Tiles left unsold: {unsold}.",
            own=f"{own.money / (own.found or 1):.2f}",
            best=f"{best.money / (best.found or 1):.2f}",
            unsold=own.unsold,
        )
    return Remark(what, event, wrong)
