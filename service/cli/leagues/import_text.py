"""Imports and their accounts, as lines for a terminal."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from service.application.leagues.imports import ImportJson, RankChangeJson, WithdrawalJson
from service.importing.account import AccountJson, DifferenceJson, FileMatchJson

_MOST_SHOWN = 10


def account(told: AccountJson, show_matches: bool = False) -> Iterator[str]:
    synced = f", {told['changed']:,} changed, {told['gone']:,} gone" if told["differences"] else ""
    yield (
        f"Matches: {told['found']:,} found, {told['new']:,} new, "
        f"{told['already_imported']:,} already in the club{synced}."
    )
    if show_matches:
        yield from _some([f"{one['where']}, {_match(one)}" for one in told["matches"]], told["new"])
    yield from _some(list(map(_difference, told["differences"])), told["changed"] + told["gone"])
    yield from _ranks(told.get("ranks", ()))
    if told["new_players"]:
        yield f"New players: {', '.join(told['new_players'])}"
    for pair in told["lookalikes"]:
        name, like = pair["name"], pair["like"]
        yield f"{name} looks like {' or '.join(like)}. If that is one person, correct the file."
    yield from told["notices"]


def source(told: AccountJson) -> str:
    names = ", ".join(told["replaces"])
    return f"It is a new version of {names}." if names else "It replaces no earlier file."


def withdrawal(told: WithdrawalJson) -> Iterator[str]:
    for league in told["leagues"]:
        yield f"Matches that leave {league['name']}: {league['matches']:,}."
        yield from _ranks(league["ranks"])
    if not told["leagues"]:
        yield "No league loses a match."


def listed(one: ImportJson) -> str:
    changes = {"amended": one["amended"], "removed": one["removed"]}
    synced = "".join(f", {n:,} {how}" for how, n in changes.items() if n)
    about = f"{one['matches']:,} matches{synced}{', withdrawn' * one['withdrawn']}"
    return f"{one['id']}  {one['recorded']:%Y-%m-%d %H:%M}  {one['name']}: {about}"


def _some(lines: Sequence[str], count: int) -> Iterator[str]:
    yield from (f"  {line}" for line in lines[:_MOST_SHOWN])
    if count > _MOST_SHOWN:
        yield f"  And {count - _MOST_SHOWN:,} more."


def _order_of(match: FileMatchJson) -> str:
    """Writes a match's places, with partners together."""
    sides = groupby(enumerate(match["results"]), lambda line: line[1]["side"] or -line[0])
    lines = ([line for _, line in side] for _, side in sides)
    return ", ".join(
        f"{side[0]['place'] or 'DNF'}. {' & '.join(line['player'] or 'Anonymous' for line in side)}"
        + f" ({side[0]['score']})" * (side[0]["score"] is not None)
        for side in lines
    )


def _match(match: FileMatchJson) -> str:
    when = ", ".join(filter(None, (match["played"], match["game"])))
    return ": ".join(filter(None, (when, _order_of(match))))


def _difference(one: DifferenceJson) -> str:
    kept = " The mend by hand stays." * (one["action"] == "keep")
    if not (after := one["after"]):
        return f"Gone: {_match(one['before'])}.{kept}"
    return f"{after['where']} is now {_match(after)}. It was {_match(one['before'])}.{kept}"


def _ranks(moves: Sequence[RankChangeJson]) -> Iterator[str]:
    ranks = ((m["player"], *(r and r["rank"] for r in (m["before"], m["after"]))) for m in moves)
    if moved := [f"{name} {old or '-'} → {new or '-'}" for name, old, new in ranks if old != new]:
        more = ", …" * (len(moved) > _MOST_SHOWN)
        yield f"Ranks that move: {', '.join(moved[:_MOST_SHOWN])}{more}"
