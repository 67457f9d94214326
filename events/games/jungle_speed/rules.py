"""Jungle Speed's rules, each beside its checks. Card counting is in counting.py."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from events.games.jungle_speed.layout import Layout
from events.games.jungle_speed.moves import Call, Claim
from events.games.jungle_speed.piles import Place
from events.match.roster import Seat
from events.match.rules import impossible, irregular
from events.messages import Message, say

NO_CARDS = impossible("js.no-cards", "Only a player who still has cards takes part.")


def require_draw_pile(place: Place) -> None:
    if not place.draw.size:
        raise NO_CARDS.refuse("{player} turned a card, but has no draw pile", player=place.seat)


def require_in_play(places: Iterable[Place]) -> None:
    for place in places:
        if place.out:
            raise NO_CARDS.refuse("{player} is named, but is already out", player=place.seat)


UNCLEAR = impossible("js.unclear", "The log must show how a claim came out.")


def require_losers(winner: Seat, losers: Collection[Seat]) -> None:
    if not losers:
        raise UNCLEAR.refuse(
            '{player} won a duel against nobody. Add "against" to name the loser',
            player=winner,
            on_a_page=say("{player} won a duel against nobody. Name the loser"),
        )
    if winner in losers:
        raise UNCLEAR.refuse(
            '{player} both won and lost the duel. Correct "against"',
            player=winner,
            on_a_page=say("{player} both won and lost the duel. Correct the losers"),
        )


def require_readable(claimant: Place, possible: Sequence[Place]) -> None:
    if possible:
        raise UNCLEAR.refuse(
            "an unreadable card hides whether {player} matched {others}. "
            'Add "as", and "against" for a duel',
            player=claimant.seat,
            others=possible,
            on_a_page=say(
                "an unreadable card hides whether {player} matched {others}. "
                "Say how the grab was scored"
            ),
        )


SHARES = impossible("js.shares", "The losers divide the winner's face-up pile and the pot.")


def require_fair_shares(shares: Mapping[Seat, int], losers: Collection[Seat], cards: int) -> None:
    for seat in shares:
        if seat not in losers:
            raise SHARES.refuse("{player} has a share, but did not lose", player=seat)
    if (shared := sum(shares.values())) != cards:
        raise SHARES.refuse(
            "the shares add up to {shared}, but there are {cards} cards", shared=shared, cards=cards
        )


TURN = irregular("js.turn", "Players flip in turn, clockwise.")
ALL_FLIP = irregular("js.all-flip", "After an outward card, and only then, all flip at once.")


def check_turn(layout: Layout, place: Place) -> None:
    if layout.all_flip_from:
        layout.notes.flag(
            ALL_FLIP, "{player} flipped alone when an all-flip was due", player=place.seat
        )
    elif place is not layout.lead and place not in (due := layout.due(), *layout.may_flip):
        layout.notes.flag(
            TURN, "{player} flipped, but it was {due}'s turn", player=place.seat, due=due
        )


def check_all_flip(layout: Layout, flipped: Collection[Seat]) -> None:
    if not layout.all_flip_from:
        layout.notes.flag(ALL_FLIP, "everyone flipped at once when no all-flip was due")
    if missing := [p.seat for p in layout.places if p.draw.size and p.seat not in flipped]:
        layout.notes.flag(ALL_FLIP, "the all-flip left out {players}", players=missing)


CONTEST = irregular("js.contest", "Most fingers win a contested grab, then the innermost hand.")


def check_contest(layout: Layout, claim: Claim) -> None:
    if claim.player and claim.hands and claim.best_hand not in (None, claim.player):
        layout.notes.flag(
            CONTEST,
            "the totem was given to {player}, but {winner} had the better hand on it",
            player=claim.player,
            winner=claim.best_hand,
        )
    if claim.player and claim.times:
        quickest = min(claim.times, key=claim.times.__getitem__)
        if claim.times.get(claim.player) != claim.times[quickest]:
            layout.notes.flag(
                CONTEST,
                "the totem was given to {player}, but {winner} was timed as the quickest",
                player=claim.player,
                winner=quickest,
            )


CALL = irregular(
    "js.call",
    "A duel is between all who show one shape, or one colour in colour mode, "
    "and in a race anyone may claim.",
)


def check_duel(layout: Layout, winner: Place, losers: Sequence[Place]) -> None:
    rivals = layout.rivals(winner)
    for loser in losers:
        if loser not in rivals and loser not in layout.possible_rivals(winner):
            layout.notes.flag(
                CALL,
                "{player} was given a duel against {loser}, but {why}",
                player=winner.seat,
                loser=loser.seat,
                why=_no_rivals(layout, winner, loser),
            )
    if spared := [rival.seat for rival in rivals if rival not in losers]:
        layout.notes.flag(
            CALL,
            "{player}'s duel left out {others}, whose card matched too",
            player=winner.seat,
            others=spared,
        )


def _no_rivals(layout: Layout, winner: Place, loser: Place) -> Message:
    mine, theirs = winner.face_up.top, loser.face_up.top
    if winner.seat.player is loser.seat.player:
        return say("a player's own two seats never duel")
    if not (mine and theirs):
        return say("{player} showed no card", player=loser.seat if mine else winner.seat)
    if mine.special or theirs.special:
        return say("{card} is a special card", card=mine if mine.special else theirs)
    if layout.colour_mode:
        return say("{one} is not {other}", one=mine.colour, other=theirs.colour)
    return say("{one} is not {other}", one=mine.shape, other=theirs.shape)


def check_call(layout: Layout, claimant: Place, call: Call) -> None:
    flag, player = layout.notes.flag, claimant.seat
    if call is Call.INWARD:
        if layout.race is None and not layout.possibly_three_of_a_colour():
            flag(CALL, "{player} was given a race, but none was open", player=player)
    elif layout.race is not None:
        flag(CALL, "{player}'s grab was called a foul, but a race was open", player=player)
    elif rivals := layout.rivals(claimant):
        flag(
            CALL,
            "{player}'s grab was called a foul, but the card matched that of {others}",
            player=player,
            others=rivals,
        )
