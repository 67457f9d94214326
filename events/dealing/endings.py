"""What the dealer writes when it closes a match, so that nobody has a result they did not earn."""

from collections.abc import Iterator

from events.dealing.state import DealerState
from events.match.match import Match
from events.match.play import Play, Result, Stop
from events.match.ranking import annulled
from events.match.review import Remedy, Ruling
from events.match.roster import Player
from events.match.values import Text
from events.messages import Message, say

DESERTED = say("Everyone left the table")
NEVER_CAME, LEFT = say("Never came to the table"), say("Left the table")


def remedies_in(match: Match) -> list[Remedy]:
    return [one for ruling in match.log.rulings.values() for one in ruling.remedies]


def ruling(why: Message, remedy: Remedy) -> Ruling[Play]:
    return Ruling(reason=Text(why.template), remedies=[remedy])


def for_the_absent(match: Match, state: DealerState) -> Iterator[Ruling[Play]]:
    """Puts last whoever is not there at the end. A reported result says who played by itself."""
    remedies = remedies_in(match)
    if annulled(remedies) or Result in map(type, match.events):
        return
    gone = {remedy.forfeit for remedy in remedies}
    seats = zip(match.roster.players, state.sitters, strict=False)
    people = {player: one for player, one in seats if not (one.bot or player in gone)}
    absent = {player: one for player, one in people.items() if one.never_came or one.is_away}
    if people and absent == people and not gone - {None}:
        yield ruling(DESERTED, Remedy(annul=True))
        return
    for player, sitter in absent.items():
        yield ruling(NEVER_CAME if sitter.never_came else LEFT, Remedy(forfeit=player))


def no_shows(match: Match) -> dict[Player, int]:
    """Gives those whom the dealer found never to have come, each with the number of its ruling."""
    own = ((n, one) for n, one in match.log.rulings.items() if one.reason == NEVER_CAME.template)
    return {r.forfeit: number for number, one in own for r in one.remedies if r.forfeit}


def was_cut_short(match: Match) -> bool:
    """Says whether an official ended it. The dealer's own stop always says why."""
    return any(isinstance(e, Result) or (isinstance(e, Stop) and not e.note) for e in match.events)
