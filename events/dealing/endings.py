"""What the dealer writes when it closes a match, so that nobody has a result they did not earn."""

from collections.abc import Iterator

from events.dealing.state import DealerState
from events.match.match import Match
from events.match.play import Play, Result
from events.match.ranking import annulled
from events.match.review import Remedy, Ruling
from events.match.values import Text
from events.messages import Message, say

DESERTED, UNPLAYED = say("Everyone left the table"), say("Nothing was played")
NEVER_CAME, LEFT = say("Never came to the table"), say("Left the table")


def ruling(why: Message, remedy: Remedy) -> Ruling[Play]:
    return Ruling(reason=Text(why.template), remedies=[remedy])


def for_the_absent(match: Match, state: DealerState, is_deserted: bool) -> Iterator[Ruling[Play]]:
    """Puts last whoever is not there at the end. What the desk has decided stands as it is."""
    remedies = match.log.remedies
    is_reported = Result in map(type, match.events) or any(one.places for one in remedies)
    if annulled(remedies) or is_reported or any(r.walkover for r in match.log.rulings.values()):
        return
    gone = match.log.forfeited
    seats = zip(match.roster.players, state.sitters, strict=False)
    sitters = {player: sitter for player, sitter in seats if player not in gone}
    came = {player: sitter for player, sitter in sitters.items() if not sitter.never_came}
    people = {player: sitter for player, sitter in came.items() if not sitter.bot}
    # A table to which nobody came may have played with real cards, so it makes no no-shows.
    for player in (player for player in sitters if people and player not in came):
        yield ruling(NEVER_CAME, Remedy(forfeit=player))
    if len(came) == len(people) == 1:
        return  # It is a walkover, for which nobody need stay.
    away = [player for player, sitter in people.items() if is_deserted or sitter.is_away]
    if not any(hasattr(play, "player") for play in match.log.plays.values()):
        yield ruling(DESERTED if away else UNPLAYED, Remedy(annul=True))
    elif len(away) == len(people) and not all(sitter.bot for sitter in state.sitters):
        yield ruling(DESERTED, Remedy(annul=True))
    else:
        yield from (ruling(LEFT, Remedy(forfeit=player)) for player in away)
