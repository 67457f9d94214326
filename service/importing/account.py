"""An account of an import, or of its dry run."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from events.club.events import Imported
from events.match.values import as_number, fold
from events.messages import Message, say
from service.importing.choices import UNNAMED
from service.importing.differences import Action, Difference
from service.importing.files.lookalikes import lookalikes
from service.importing.files.model import SKIPPED, FileMatch
from service.importing.plan import Plan

MOST_MATCHES_SHOWN = 100


def account(plan: Plan, imported: Imported | None = None) -> dict[str, Any]:
    readings = plan.request.readings
    newcomers = [player.name for player in plan.newcomers]
    like = lookalikes(newcomers, plan.names.values())
    same = [one for one in plan.differences if one.action is Action.NONE]
    changed = [one for one in plan.differences if one.now and one.action is not Action.NONE]
    gone = [one for one in plan.differences if not one.now]
    differing = sorted(changed + gone, key=lambda one: not one.conflict)
    replacing = {id(one.now[0]) for one in changed if one.now}
    new = [match for match, _ in plan.new if id(match) not in replacing]
    return {
        "id": imported and imported.id,
        "league": plan.league and plan.league.id,
        "forms": [reading.form for reading in readings],
        "found": len(new) + len(plan.known) + len(same) + len(changed),
        "new": len(new),
        "already_imported": len(plan.known) + len(same),
        "changed": len(changed),
        "gone": len(gone),
        "differences": [_difference(one, plan) for one in differing[:MOST_MATCHES_SHOWN]],
        "skipped": dict(sum((reading.skipped for reading in readings), Counter())),
        "new_players": sorted(newcomers),
        "lookalikes": [{"name": name, "like": others} for name, others in like.items()],
        "warnings": (warnings := list(_warnings(plan))),
        "notices": warnings + [notice for reading in readings for notice in reading.account()],
        "problems": [problem.as_json() for problem in plan.problems],
        "matches": list(map(described, new[:MOST_MATCHES_SHOWN])),
    }


def _warnings(plan: Plan) -> Iterator[Message]:
    """What bears on the table, though it does not stop the import."""
    for match in plan.changed if not plan.request.sync else ():
        yield say(
            "{place}: This match was imported before with another result, which stands. "
            "To change it, use --sync. If it is another match, change its id.",
            place=match.place,
        )
    # Uploads without a name may be different files.
    if plan.missing and not plan.request.sync and (plan.known or plan.request.name != UNNAMED):
        yield say(
            "Matches that this file had before, and no longer has: {count}. They still count, so "
            "one that you corrected counts twice. To make the league agree, use --sync.",
            count=len(plan.missing),
        )
    if name := plan.resembles:
        yield say(
            "This looks like a new version of {name}, which had matches that this one lacks. "
            'They still count. To replace them, use --sync --name "{name}".',
            name=name,
        )
    gone = (one.stored.known for one in plan.differences if one.action is Action.REMOVE)
    if twice := sum(plan.earlier.is_in_another_file(known, plan.request.name) for known in gone):
        yield say(
            "Matches that are gone from this file, though another file has them: {count}. "
            "They leave the league, and come back if that file is imported again.",
            count=twice,
        )
    for name, id in plan.people.erased.items():
        yield say(
            "{name} was erased, and counts as {label}. Take the name out of the file too.",
            name=_as_spelt(name, plan),
            label=plan.names[id],
        )
    if plan.newcomers and plan.book.erased.difference(plan.people.erased.values()):
        yield say("This club has erased a player. Check that none of the new players is that one.")
    if plan.repeated:
        yield say("Skipped {count}: {why}.", count=plan.repeated, why=SKIPPED["repeated"])
    league = plan.league
    if league and (
        outside := sum(not league.covers(match.outcome(), plan.book.games) for match, _ in plan.new)
    ):
        yield say(
            "Outside the league's dates or games, and not counted there: {count}.", count=outside
        )


def _as_spelt(folded: str, plan: Plan) -> str:
    names = (entry.name or "" for match, _ in plan.known for entry in match.entries)
    return next(name for name in names if fold(name) == folded)


def _difference(one: Difference, plan: Plan) -> dict[str, Any]:
    return {
        "match": one.stored.id,
        "action": str(one.action),
        "conflict": one.conflict,
        "removed": one.stored.removed,
        "before": described(one.stored.as_in_a_file(plan.names)),
        "after": one.now and described(one.now[0]),
    }


def described(match: FileMatch) -> dict[str, Any]:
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
