"""How a bundle's result differs from one that was sealed earlier in the same log."""

from collections.abc import Mapping

from events.club.seasons import SeasonEnded
from events.ledger.bundles import Bundle
from events.ledger.notes import Mark
from events.ledger.verify import Verified
from events.match.report import Report
from events.messages import Message, say
from events.tournament.decisions import Sealed

Places = Mapping[str, int | None]
"""By a player's id in a league, and by their label in a match."""

MOVE_RESULTS = ("merge", "unmerge", "relink", "absence", "withdrawal", "revocation")
"""These events can change a table, though they name no league."""


def departure(verified: Verified, kept: Mark | None) -> Message | None:
    is_a_match = verified.bundle.kind == "match"
    then, now = (_of_a_match if is_a_match else _of_a_league)(verified, kept)
    name = {who: verified.bundle.names.get(who, who) for who in {**then, **now}}
    moved = [
        say("{name} from {then} to {now}", name=name[who], then=was or "-", now=now.get(who) or "-")
        for who in (name if then else ())
        if (was := then.get(who)) != now.get(who)
    ]
    if not moved:
        return None
    return say(
        "The result differs from the one that was sealed, which had {first} first: {moved}.",
        first=[name[who] for who, place in then.items() if place == 1],
        moved=moved,
    )


def _of_a_match(verified: Verified, kept: Mark | None) -> tuple[Places, Places]:
    def places(report: Report) -> Places:
        return {line.player.label: line.place for line in report.scoreboard}

    replayed, id = verified.replayed, verified.bundle.id
    count = sum(one.position <= kept.number for one in replayed.recorded[id]) if kept else 0
    then = replayed.report_after(id, count) if count else None
    return places(then) if then and then.has_a_result else {}, places(replayed.reports[id])


def _of_a_league(verified: Verified, kept: Mark | None) -> tuple[Places, Places]:
    """Takes the last table that the kept seal covers, or else the first that was ever closed."""
    club, bundle = verified.replayed.club, verified.bundle
    closings = [
        (leaf.position, event)
        for leaf in verified.replayed.own
        if isinstance(event := leaf.event, Sealed | SeasonEnded) and event.league == bundle.id
    ]
    covered = [one for one in closings if kept and one[0] <= kept.number]
    then: dict[str, int | None] = {}
    for _, closed in covered[-1:] or closings[:1]:
        if isinstance(closed, Sealed):
            entries = club.tournaments[bundle.id].entries
            ranks = [
                (entries[r.entry].player if r.entry in entries else r.entry, r.rank)
                for r in closed.table
            ]
            then = {club.person(player): rank for player, rank in ranks}
        else:
            then = {club.person(row.player): row.rank for row in closed.table}
    rows = bundle.result["final" if "final" in bundle.result else "provisional"]
    return then, {club.person(row["player"]): row["rank"] for row in rows}


def events_since(bundle: Bundle, kept: Mark | None) -> int:
    """Counts the later events of its matches or its league. The club's other events pass unsaid."""
    later = (one.leaf for one in bundle.leaves if kept and one.leaf["position"] > kept.number)
    return sum(
        "match" in leaf
        or leaf["event"].get("league") == bundle.id
        or leaf["event"]["type"] in MOVE_RESULTS
        for leaf in later
    )
