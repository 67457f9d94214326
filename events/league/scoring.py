"""A league's scoring settings, and the points that they give."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Self

from events.match.play import Part
from events.match.values import Choice, Score
from events.refusals import Malformed, require_distinct

LINEAR = "linear"
TIE_BREAKS = (
    "wins",
    "countback",
    "score",
    "head-to-head",
    "opponents",
    "buchholz",
    "sonneborn-berger",
)

_NUMBER = r"-?\d{1,9}(?:\.\d{1,3})?"
_LIST = re.compile(rf"(?:([1-9]\d?)=)?({_NUMBER}(?:,{_NUMBER}){{0,199}})", re.ASCII)


class Ties(Choice):
    SPLIT = "split"
    FULL = "full"


class System(Choice):
    OPENSKILL = "openskill"
    ELO = "elo"


class RankBy(Choice):
    TOTAL = "total"
    MEAN = "mean"
    RATING = "rating"


class Points(str):
    """A points scheme: `linear`, by place (`9,6,4`), or by table size (`3=5,2;4=6,3,1`)."""

    __slots__ = ()

    @classmethod
    def read(cls, raw: object) -> Self:
        text = re.sub(r"\s", "", re.sub(r"(?<=\d)\s+(?=-?\d)", ",", _as_text(raw))).lower()
        if text != LINEAR:
            lists = [_LIST.fullmatch(part) for part in text.split(";")]
            if not all(lists):
                raise Malformed(
                    "{value} is not a points scheme. Write linear, or points by place such as "
                    "9,6,4, or a list for each table size such as 3=5,2;4=6,3,1.",
                    "points",
                    value=text[:100],
                )
            require_distinct((found[1] or "A list" for found in lists if found), "points")
        return cls(text)

    def by_place(self, size: int) -> list[Fraction]:
        # A size with no list of its own takes the list without a size, else `linear`.
        lists = dict(part.rpartition("=")[::2] for part in self.split(";"))
        listed = lists.get(str(size)) or lists.get("", LINEAR)
        if listed == LINEAR:
            return [Fraction(100 * behind, size - 1) for behind in reversed(range(size))]
        return [*map(Fraction, listed.split(",")), *[Fraction(0)] * size][:size]


def _as_text(raw: object) -> str:
    if isinstance(raw, Mapping):
        return ";".join(f"{size}={_as_text(points)}" for size, points in raw.items())
    return ",".join(map(str, raw)) if isinstance(raw, list) else str(raw)


def read_tie_breaks(raw: str | Sequence[str]) -> tuple[str, ...]:
    words = raw.split(",") if isinstance(raw, str) else raw
    names = tuple(word.strip().lower().replace(" ", "-") for word in words if word.strip())
    for name in names:
        if name not in TIE_BREAKS and not re.fullmatch(r"countback:[1-9][0-9]{0,2}", name):
            raise Malformed(
                "{value} is not a tie-break. Use any of: {names}, or countback:DEPTH.",
                "tiebreak",
                value=name[:100],
                names=TIE_BREAKS,
            )
    require_distinct(names, "tiebreak")
    return names


class Scoring(Part):
    points: Points | None = None
    ties: Ties = Ties.SPLIT
    best: int | None = None
    tiebreak: tuple[str, ...] = ("countback:3",)
    rating: System | None = None
    elo_k: Score | None = None
    rank_by: RankBy = RankBy.TOTAL
    min_played: int = 0
    draw_points: Score | None = None
    active_days: int | None = None
    """Whoever has not played within this many days of the latest match has no rank."""

    @property
    def system(self) -> System | None:
        # A table that is ranked by rating has one, even if none was chosen.
        return self.rating or (System.OPENSKILL if self.rank_by is RankBy.RATING else None)

    @property
    def scheme(self) -> Points:
        return self.points or Points(LINEAR)

    @property
    def k(self) -> float:
        return float(self.elo_k or 32)


@lru_cache(maxsize=4096)
def points_for(scheme: Points, ties: Ties, size: int, place: int, sharing: int) -> Fraction:
    by_place = scheme.by_place(size)
    if ties is Ties.FULL:
        return by_place[place - 1]
    return sum(by_place[place - 1 : place - 1 + sharing], Fraction(0)) / sharing
