"""What a page calls the words of Jungle Speed."""

from events.messages import say

WORDS = {
    "jungle-speed": say("Jungle Speed"),
    "flip": say("Flip"),
    "flip_all": say("All-flip"),
    "claim": say("Claim"),
    "knock": say("Totem fell"),
    "foul": say("Foul"),
    "recount": say("Recount"),
    "duel": say("Duel"),
    "wrong": say("Wrong grab"),
    "inward": say("Inward arrows"),
    "outward": say("Outward arrows"),
    "colour": say("Colour arrows"),
    "three-player": say("Three-player"),
    "two-hands": say("Two hands"),
    "flips": say("Flips"),
    "duels_won": say("Duels won"),
    "duels_lost": say("Duels lost"),
    "fouls": say("Fouls"),
    "Cards left": say("Cards left"),
}
