"""When each event of a match happened in a video, given a few that were lined up by hand."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Timing(NamedTuple):
    at: int | None
    """The event's own time since the match began, if it has one."""
    recorded: int
    """When it was stored, in milliseconds since 1970."""


def moments(timings: Mapping[int, Timing], anchors: Mapping[int, int]) -> dict[int, int]:
    """Places each event in the video, in milliseconds, by the nearest anchor that can tell.

    An event that nothing places is left out, and so is one from before the video began.
    """
    found = {}
    known: Sequence[int] = [number for number in anchors if number in timings]
    for number in timings:
        for anchor in sorted(known, key=lambda anchor: abs(anchor - number)):
            if (later := _between(timings, anchor, number)) is not None:
                found[number] = anchors[anchor] + later
                break
    return {number: ms for number, ms in found.items() if ms >= 0}


def _between(timings: Mapping[int, Timing], first: int, second: int) -> int | None:
    one, other = timings[first], timings[second]
    if first == second:
        return 0
    if one.at is not None and other.at is not None:
        return other.at - one.at
    # Events that came in a file, or were typed in afterwards, were not stored as they happened.
    typed_in = any(timings[n].at is not None and n > 1 for n in (first, second))
    came_in_a_file = any(
        n > 1 and timings[n].recorded == timings[1].recorded for n in (first, second)
    )
    return None if typed_in or came_in_a_file else other.recorded - one.recorded
