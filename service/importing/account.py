"""An account of an import, or of its dry run."""

from collections import Counter
from typing import Any

from events.club.events import Imported
from events.match.values import as_number
from events.messages import Message, say
from service.importing.files.lookalikes import lookalikes
from service.importing.files.model import SKIPPED, FileMatch
from service.importing.plan import Plan

MOST_MATCHES_SHOWN = 100


def account(plan: Plan, imported: Imported | None = None) -> dict[str, Any]:
    readings = plan.request.readings
    newcomers = [player.name for player in plan.newcomers]
    like = lookalikes(newcomers, plan.names.values())
    return {
        "id": imported and imported.id,
        "league": plan.league and plan.league.id,
        "forms": [reading.form for reading in readings],
        "found": len(plan.new) + len(plan.known),
        "new": len(plan.new),
        "already_imported": len(plan.known),
        "skipped": dict(sum((reading.skipped for reading in readings), Counter())),
        "new_players": sorted(newcomers),
        "lookalikes": [{"name": name, "like": others} for name, others in like.items()],
        "notices": [notice for reading in readings for notice in reading.account()]
        + _notices(plan),
        "problems": [problem.as_json() for problem in plan.problems],
        "matches": [_match(match) for match, _ in plan.new[:MOST_MATCHES_SHOWN]],
    }


def _notices(plan: Plan) -> list[Message]:
    notices = [
        say(
            "{place}: This match was imported before with another result, which stands. To change "
            "it, withdraw that import or make a ruling. If it is another match, change its id.",
            place=match.place,
        )
        for match in plan.changed
    ]
    if plan.repeated:
        notices.append(say("Skipped {count}: {why}.", count=plan.repeated, why=SKIPPED["repeated"]))
    league = plan.league
    if league and (outside := sum(not league.covers(match.outcome()) for match, _ in plan.new)):
        notices.append(
            say(
                "Outside the league's dates or games, and not counted there: {count}.",
                count=outside,
            )
        )
    return notices


def _match(match: FileMatch) -> dict[str, Any]:
    lines = [
        {
            "player": e.name,
            "place": e.place,
            "score": None if e.score is None else as_number(e.score),
        }
        for e in sorted(match.entries, key=lambda entry: entry.place or len(match.entries))
    ]
    return {
        "where": str(match.place),
        "played": match.played and str(match.played),
        "game": match.game,
        "results": lines,
    }
