"""An account of an import, or of its dry run."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Annotated, NotRequired, TypedDict

from events.club.events import Imported
from events.match.values import as_number, fold
from events.messages import FaultJson, Message, about, say
from projections.queries.previews import RankChangeJson
from service.importing.choices import UNNAMED
from service.importing.differences import Action, Difference
from service.importing.files.lookalikes import lookalikes
from service.importing.files.model import SKIPPED, FileMatch
from service.importing.plan import Plan

MOST_MATCHES_SHOWN = 100


class FileLineJson(TypedDict):
    player: str | None
    place: int | None
    score: float | None
    side: int | None


class FileMatchJson(TypedDict):
    where: str
    played: str | None
    game: str | None
    results: list[FileLineJson]


class DifferenceJson(TypedDict):
    match: str
    action: str
    conflict: bool
    removed: bool
    before: FileMatchJson
    after: FileMatchJson | None


class LookalikeJson(TypedDict):
    name: str
    like: list[str]


class AccountJson(TypedDict):
    id: Annotated[str | None, about("null if nothing was stored")]
    league: str | None
    forms: list[str]
    replaces: Annotated[list[str], about("The names of the sources of which it is a new version")]
    found: int
    new: int
    already_imported: int
    changed: Annotated[int, about("In a sync")]
    gone: Annotated[int, about("In a sync")]
    differences: Annotated[list[DifferenceJson], about("The first 100 of those")]
    ranks: NotRequired[Annotated[list[RankChangeJson], about("In a dry run, those that move")]]
    skipped: dict[str, int]
    new_players: list[str]
    lookalikes: list[LookalikeJson]
    notices: list[str]
    problems: list[FaultJson]
    matches: Annotated[list[FileMatchJson], about("The first 100 new ones")]


def account(plan: Plan, imported: Imported | None, warnings: Sequence[Message]) -> AccountJson:
    readings = plan.request.readings
    newcomers = [player.name for player in plan.newcomers]
    like = lookalikes(newcomers, plan.names.values())
    same = [one for one in plan.differences if one.action is Action.NONE]
    changed = [one for one in plan.differences if one.now and one.action is not Action.NONE]
    gone = [one for one in plan.differences if not one.now and one.drops_it]
    differing = sorted(changed + gone, key=lambda one: not one.conflict)
    replacing = {id(one.now[0]) for one in changed if one.now}
    new = [match for match, _ in plan.new if id(match) not in replacing]
    return {
        "id": imported.id if imported else None,
        "league": plan.league.id if plan.league else None,
        "forms": [str(reading.form) for reading in readings],
        "replaces": [source.name for source in plan.replaced],
        "found": len(new) + len(plan.known) + len(same) + len(changed),
        "new": len(new),
        "already_imported": len(plan.known) + len(same),
        "changed": len(changed),
        "gone": len(gone),
        "differences": [_difference(one, plan) for one in differing[:MOST_MATCHES_SHOWN]],
        "skipped": dict(sum((reading.skipped for reading in readings), Counter())),
        "new_players": sorted(newcomers),
        "lookalikes": [{"name": name, "like": others} for name, others in like.items()],
        "notices": list(map(str, chain(warnings, *(one.account() for one in readings)))),
        "problems": [problem.as_json() for problem in plan.problems],
        "matches": list(map(described, new[:MOST_MATCHES_SHOWN])),
    }


def warnings_about(plan: Plan) -> Iterator[Message]:
    """Says what bears on the table, though it does not stop the import."""
    for match in plan.changed if not plan.request.sync else ():
        yield say(
            "{place}: This match was imported before with another result, which stands. "
            "To change it, use --sync. If it is another match, change its id.",
            place=match.place,
            on_a_page=say(
                "{place}: This match was imported before with another result, which stands. "
                "To change it, choose “Make the league agree with the file”."
            ),
        )
    # Uploads without a name may be different files.
    if plan.missing and not plan.request.sync and (plan.known or plan.request.name != UNNAMED):
        yield say(
            "Matches that this file had before, and no longer has: {count}. They still count, so "
            "one that you corrected counts twice. To make the league agree, use --sync.",
            count=len(plan.missing),
            on_a_page=say(
                "Matches that this file had before, and no longer has: {count}. "
                "They still count, so "
                "one that you corrected counts twice."
            ),
        )
    if plan.doubted and not plan.request.sync:
        yield say(
            "This is partly like {names}, whose matches still count. If it is a new version, "
            "use --sync.",
            names=[source.name for source in plan.doubted],
            on_a_page=say("This is partly like {names}, whose matches still count."),
        )
    if kept := sum(one.action is Action.RELEASE for one in plan.differences):
        yield say(
            "Gone from this file, but kept because another file has them: {count}.", count=kept
        )
    if plan.of_ended_seasons:
        yield say(
            "Rows that differ from a season that has ended, and change nothing: {count}. "
            "The first: {place}. To change that season, reopen it and import the file there.",
            count=len(plan.of_ended_seasons),
            place=plan.of_ended_seasons[0].place,
        )
    for name, id in plan.people.erased.items():
        yield say(
            "{name} was erased, and counts as {label}. Take the name out of the file too.",
            name=_as_spelt(name, plan),
            label=plan.names[id],
        )
    if plan.newcomers and plan.club.erased.difference(plan.people.erased.values()):
        yield say("This club has erased a player. Check that none of the new players is that one.")
    if plan.repeated:
        yield say("Skipped {count}: {why}.", count=plan.repeated, why=SKIPPED["repeated"])
    league = plan.league_afterwards
    if league and (
        outside := sum(not league.covers(match.outcome(), plan.club.games) for match, _ in plan.new)
    ):
        yield say(
            "Outside the league's dates or games, and not counted there: {count}.", count=outside
        )


def _as_spelt(folded: str, plan: Plan) -> str:
    matches = (match for reading in plan.request.readings for match in reading.matches)
    names = (entry.name or "" for match in matches for entry in match.entries)
    return next(name for name in names if fold(name) == folded)


def _difference(one: Difference, plan: Plan) -> DifferenceJson:
    return {
        "match": one.stored.id,
        "action": str(one.action),
        "conflict": one.conflict,
        "removed": one.stored.removed,
        "before": described(one.stored.as_in_a_file(plan.names)),
        "after": described(one.now[0]) if one.now else None,
    }


def described(match: FileMatch) -> FileMatchJson:
    lines: list[FileLineJson] = [
        {
            "player": e.name,
            "place": int(e.place) if e.place else None,
            "score": None if e.score is None else as_number(e.score),
            "side": e.side,
        }
        for e in sorted(match.entries, key=lambda e: (e.place or len(match.entries), e.side or 0))
    ]
    return {
        "where": str(match.place),
        "played": match.played and str(match.played),
        "game": match.game,
        "results": lines,
    }
