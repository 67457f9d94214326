"""Tells a file's problems in a few lines, however many there are."""

from collections.abc import Iterator, Sequence

from events.messages import Message, say
from service.importing.files.model import Problem

_MOST_CAUSES = _MOST_PLACES = 5


def in_short(problems: Sequence[Problem]) -> Iterator[Problem | Message]:
    """Gives the first problem of each cause, and says where else that cause is."""
    alike: dict[object, list[Problem]] = {}
    for problem in problems:
        # Each question about a column has an answer of its own.
        own = problem.column if problem.row is None else None
        alike.setdefault((problem.cause.template, own), []).append(problem)
    for first, *rest in list(alike.values())[:_MOST_CAUSES]:
        yield first
        if rest:
            places = [one.place for one in rest[:_MOST_PLACES]]
            yield say(
                "More like this: {count}. The next: {places}.", count=len(rest), places=places
            )
    if more := sum(map(len, list(alike.values())[_MOST_CAUSES:])):
        yield say("Other problems, which are shown once these are mended: {count}.", count=more)
