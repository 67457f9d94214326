"""Whether Tablelog can vouch for the deal of a match."""

from collections.abc import Sequence
from enum import StrEnum

from events.club.roles import DEALER
from events.match.match import Match
from events.match.review import Reveal


class DealVerdict(StrEnum):
    SECRET = "secret"
    MISMATCH = "mismatch"
    UNVOUCHED = "unvouched"
    """The cards fit the seed, as they would in anyone's copy of a finished log."""
    FAIR = "fair"


def verdict_on(match: Match, recorders: Sequence[str] = ()) -> DealVerdict | None:
    """Judges a dealt match by who recorded each event, which a file does not say."""
    if Reveal not in map(type, match.events):
        return DealVerdict.SECRET if match.first_start.commitment else None
    if match.deal_findings():
        return DealVerdict.MISMATCH
    dealers_own = (Reveal, *match.game.moves)
    by = {who for who, e in zip(recorders, match.events, strict=False) if type(e) in dealers_own}
    return DealVerdict.FAIR if by == {DEALER} else DealVerdict.UNVOUCHED
