"""Keeps someone at one table all day. Stored rounds are replayed by this, so it cannot change."""

from collections.abc import Mapping, Sequence


def renumbered(drawn: Sequence[Sequence[str]], fixed: Mapping[str, int]) -> list[list[str]]:
    """Renumbers whole tables for those with a fixed one, so the draw still says who meets whom.

    Only where it puts two such players together does one of them change places with someone.
    """
    tables, settled = list(map(list, drawn)), set()
    for entry, number in sorted(fixed.items(), key=lambda one: one[1]):
        at = next((index for index, table in enumerate(tables) if entry in table), None)
        if at is None or (to := number - 1) >= len(tables):
            continue
        if at in settled:
            seat = tables[at].index(entry)
            tables[at][seat], tables[to][-1] = tables[to][-1], entry
        else:
            tables[at], tables[to] = tables[to], tables[at]
        settled.add(to)
    return tables
