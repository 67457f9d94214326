"""The lists above each column of a file's preview, and the statements that their choices make."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from events.messages import Message, say
from service.importing.files.model import Problem
from service.importing.files.roles import (
    FINISHERS,
    NAMES,
    OF_A_SEAT,
    Heading,
    Layout,
    Role,
    read_statement,
)

GROUPS = (
    (
        say("Who played"),
        {
            "player": say("Player"),
            "partners": say("Partners, in one cell"),
            "players": say("Everyone who played"),
            "finisher": say("Who took a place"),
            "finishing_side": say("The side that took a place"),
            "side": say("Side"),
            "opponent": say("Opponent, who has a row too"),
            "present": say("Ticked if present"),
            "absent": say("Ticked if absent"),
            "tablelog_id": say("Player's id"),
        },
    ),
    (
        say("The result"),
        {
            "score": say("Score"),
            "place": say("Place"),
            "winner": say("Winner"),
            "outcome": say("Both results, as in 1-0"),
            "draw": say("Ticked if drawn"),
            "results": say("One player's results"),
            "one_match": say("One match's results"),
            "against": say("Results against one opponent"),
            "cards_left": say("Cards left"),
            "lowest_wins": say("The lowest score wins"),
        },
    ),
    (
        say("Which match"),
        {
            "match": say("Match number"),
            "date": say("Date"),
            "round": say("Round"),
            "table": say("Table"),
            "game": say("Game"),
        },
    ),
)
LABELS = {"ignore": say("Not read")} | {
    role: label for _, own in GROUPS for role, label in own.items()
}

_FIXES = {
    "order_by": say("Set “A match is decided by”."),
    "lowest_wins": say("Set “The best score is”."),
    "date_order": say("Set “Order of a date”."),
    "year": say("Fill in “Year of the first date”."),
    "decimal": say("Set “Decimal mark”."),
    "sheet": say("Tick the ones to read."),
    "hidden_rows": say("Set “Hidden rows”."),
    "zero": say("Set “A 0 under a player means”."),
    "leave_out": say("Or tick “Leave out matches with one player or no result”."),
    "renumber": say("If that was nobody in the league, tick “Count a match with no first place”."),
    "match_column": say(
        "To tell matches apart, set a column to “Match number”, or fill in “Rows to a match”."
    ),
    "player_column": say("Say what each column holds, in the list above it."),
    "player_columns": say("Set it to “Not read”, or to “One player's results”."),
    "score_column": say("Set that column to “Place”, “Score” or “Winner”."),
    "seat": say("Choose its player's seat, in the second list above it, or set it to “Not read”."),
}


class Pick(NamedTuple):
    """One list's value, such as `chosen:score:Points`. What was only proposed is `seen`."""

    how: str
    value: str
    column: str

    def __str__(self) -> str:
        return ":".join(self)


class Lists(NamedTuple):
    column: Heading
    role: Pick
    seat: Pick | None
    seats: Sequence[str]


def for_a_page(problem: Problem) -> Message:
    labels = [LABELS[read_statement(answer).role.holds] for answer in problem.answers]
    choice = say("Set the list above it to one of these: {labels}.", labels=labels)
    return problem.with_a_fix(choice if labels else _FIXES.get(problem.option or ""))


def _picks(values: Iterable[str]) -> dict[str, Pick]:
    picks = (Pick(*parts) for value in values if len(parts := value.split(":", 2)) == 3)
    return {pick.column: pick for pick in picks}


def statements(role_lists: Iterable[str], seat_lists: Iterable[str]) -> Iterator[str]:
    """Gives what `--column` would be given. Once one seat is chosen, all stay as they are shown."""
    roles, seats = _picks(role_lists), _picks(seat_lists)
    finishers = [pick for pick in roles.values() if pick.value in FINISHERS]
    is_seated = any(pick.how == "chosen" for pick in (*seats.values(), *finishers))
    unseated = (name for name, pick in roles.items() if pick.value in NAMES)
    numbers = {name: str(number) for number, name in enumerate(unseated, 1)}
    for name, pick in roles.items():
        has_a_seat = is_seated and pick.value in (*NAMES, *OF_A_SEAT)
        seat = seats[name].value if name in seats else numbers.get(name, "")
        if pick.value in FINISHERS and not seat.isdecimal():
            seat = numbers[name]
        if pick.value in LABELS and (pick.how == "chosen" or has_a_seat):
            yield f"{name}={Role(pick.value, seat if has_a_seat else '')}"


def lists_above(layout: Layout) -> Iterator[Lists]:
    names = [one for one in layout.columns if one.role.holds in NAMES]
    players = [one.role.of for one in layout.columns if one.role.holds == "results"]
    numbers = map(str, range(1, len(names) + 2)) if names else ()
    seats = list(dict.fromkeys([*numbers, *filter(None, (one.role.of for one in names)), *players]))
    are_several = len(names) + len(players) > 1 or any(one.role.of for one in names)
    for one in layout.columns:
        holds, of = one.role
        role = Pick("chosen" if one.stated else "seen", holds or "ignore", one.name)
        is_chosen = one.stated and of and (layout.has_stated_seats or players)
        seat = Pick("chosen" if is_chosen else "seen", of, one.name)
        yield Lists(
            one, role, seat if are_several and holds in (*NAMES, *OF_A_SEAT) else None, seats
        )
