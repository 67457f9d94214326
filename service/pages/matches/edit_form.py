"""The form of Edit result as separate parts, so that only those which were changed are saved."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from typing import Any, NamedTuple, Self

from events.games import game_called
from events.games.other import OTHER
from events.match.report import Report
from events.match.values import as_number
from events.messages import Json, Message, say
from events.refusals import Malformed
from service.pages.forms import Form, number, whole
from service.web.language import day, word

_MOST_ROWS = 70

Seat = int | str
"""A player's index, or a name for a row that was empty."""
Part = str | tuple[str, Seat]


class Row(NamedTuple):
    player: str
    place: int | None
    score: float | None
    side: int | None


class Parts(dict[Part, Any]):
    """The day, the game, each seat's player and score, all the places, and all the sides."""

    @classmethod
    def shown(cls, report: Report, day: date) -> Self:
        """Gives what the form first shows. A match that is under way has no places yet."""
        match, scored = report.match, report.has_a_result and report.was_counted
        rows = {
            line.player.index: Row(
                line.player.label,
                line.place if report.has_a_result else None,
                as_number(line.score) if scored and line.score is not None else None,
                match.replay.start.side_of(line.player),
            )
            for line in sorted(report.scoreboard, key=lambda line: line.player.index)
        }
        game = _game(match.game_name, match.replay.table.lowest_wins)
        return cls(_of_rows(rows.items()) | {"played": str(day), "game": game, "lost": report.lost})

    def as_typed(self, form: Form) -> "Parts":
        """Reads the form that showed these parts."""
        seats, typed = list(self.rows), Parts(self)
        typed.update({("player", seat): None for seat in seats})
        rows = ((seats[at] if at < len(seats) else f"row {at}", row) for at, row in _rows_in(form))
        typed.update(_of_rows(rows) | {"played": form.get("played", self["played"])})
        typed["lost"] = "lost" in form
        if game := form.get("game") or form.get("other"):
            typed["game"] = _game(game, "lowest_wins" in form)
        return typed

    def changes_to(self, other: "Parts") -> dict[Part, Any]:
        return {part: value for part, value in other.items() if value != self.get(part)}

    @property
    def rows(self) -> dict[Seat, Row]:
        named = ((part[1], name) for part, name in self.items() if part[0] == "player" and name)
        places, sides = self["places"], self["sides"]
        return {
            at: Row(name, places.get(at), self.get(("score", at)), sides.get(at))
            for at, name in named
        }

    def clashes(self, mine: Mapping[Part, Any], known: "Parts") -> list[Message]:
        """Words what someone else has made of the parts that `mine` changes, since `known`."""
        clashing = [part for part in mine if self.get(part) not in (known.get(part), mine[part])]
        return list({str(told): told for told in map(self._told, clashing)}.values())

    def _told(self, part: Part) -> Message:
        if part == "played":
            return say("the date {day}", day=day(str(self[part])))
        if part == "game":
            return say("the game {game}", game=word(self[part]["game"]))
        lines = [
            f"{row.place or '-'}. {row.player}" + f" ({row.score})" * (row.score is not None)
            for row in sorted(self.rows.values(), key=lambda row: row.place or _MOST_ROWS)
        ]
        return say("the result {lines}", lines=lines)


def _game(name: str, lowest_wins: bool) -> Json:
    return {"game": str(name), "lowest_wins": lowest_wins and game_called(name) is OTHER}


def _of_rows(rows: Iterable[tuple[Seat, Row]]) -> dict[Part, Any]:
    parts: dict[Part, Any] = {"places": {}, "sides": {}}
    for seat, row in rows:
        parts |= {("player", seat): row.player, ("score", seat): row.score}
        parts["places"] |= {seat: row.place} if row.place else {}
        parts["sides"] |= {seat: row.side} if row.side else {}
    return parts


def _rows_in(form: Form) -> Iterator[tuple[int, Row]]:
    for at in range(_MOST_ROWS):
        name, place, score, side = (form.get(f"{field}.{at}") for field in Row._fields)
        if name:
            yield (
                at,
                Row(
                    name,
                    whole(place) if place else None,
                    number(score) if score else None,
                    whole(side) if side else None,
                ),
            )
        elif place or score or side:
            raise Malformed("Row {row} has no name. Give one, or clear the whole row.", row=at + 1)
