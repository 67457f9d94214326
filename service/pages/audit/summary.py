"""What the summary of a league or a tournament is made from."""

from service.application.audit import timeline
from service.application.audit.timeline import TimelineJson
from service.auth.access import Caller
from service.web.language import translate


def everything_in(reader: Caller, league_id: str, changes: bool = False) -> TimelineJson:
    """Gives the whole timeline. Whose rank each plain result moved would take too long."""
    return timeline.read(reader, league_id, limit=10**9, changes=changes, ranks_of_results=False)


def unresolved(reader: Caller, league_id: str) -> list[str]:
    """Words what keeps the table from being final."""
    return [translate(one) for one in timeline.unresolved(reader, league_id)]
