"""What the rules allow, but is more often a mistake. A page asks before it saves any of this."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date
from functools import reduce
from itertools import permutations

from events.match.values import fold
from events.messages import Message, say
from events.refusals import Conflict
from service.importing.files.lookalikes import lookalikes
from service.pages.forms import Form
from service.web.language import day


def ask_first(form: Form, doubts: Iterable[Message | None]) -> None:
    # One answer covers them all, so all are asked at once.
    if "sure" not in form and (found := list(filter(None, doubts))):
        slips = {
            str(d.params["card"]): str(d.params["meant"]) for d in found if "meant" in d.params
        }
        raise Conflict(reduce(_one_after_another, found), details={"doubt": True, "slips": slips})


def _one_after_another(first: Message, second: Message) -> Message:
    return say("{first} Also: {second}", first=first, second=second)


def about_a_result(
    places: Mapping[str, float], scores: Mapping[str, float], lowest_wins: bool
) -> Message | None:
    sign, last = -1 if lowest_wins else 1, len(scores) + 1
    for ahead, behind in permutations(scores, 2):
        worse = sign * scores[ahead] < sign * scores[behind]
        if worse and places.get(ahead, last) < places.get(behind, last):
            return say(
                "{one} is placed above {other}, but has the worse score: {own} against {theirs}.",
                one=ahead,
                other=behind,
                own=scores[ahead],
                theirs=scores[behind],
            )
    return None


def about_a_day(played: str | None, today: date) -> Message | None:
    if played and played[:10] > today.isoformat():
        return say("{day} is in the future.", day=day(played))
    return None


def about_a_game(name: str, like: Sequence[str]) -> Message | None:
    if like:
        return say(
            "The club has {meant}, and {card} would be another game.", meant=like[0], card=name
        )
    return None


def about_a_season(name: str) -> Message:
    return say("{name} has ended, so this will not count there unless it is reopened.", name=name)


def about_names(typed: Iterable[str], known: Collection[str]) -> Iterator[Message]:
    folded = set(map(fold, known))
    for name, like in lookalikes((one for one in typed if fold(one) not in folded), known).items():
        yield say(
            "The club has {like}, and {name} would be another player.", like=like[0], name=name
        )
