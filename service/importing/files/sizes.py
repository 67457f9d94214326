"""Goes over a workbook before calamine does, and refuses a small one that would take much room."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from html import unescape
from itertools import chain, pairwise

from events.messages import say
from service.importing.files import limits

_Corner = tuple[int, int]

_PLACE = rb"""\sr\s?=\s?["']"""
_COLUMNS = re.compile(_PLACE + rb"([A-Za-z]{1,7})\d+[^<>/]{0,200}>")
_DEEP = re.compile(_PLACE + rb"[A-Za-z]{1,7}(\d{5,12})[^<>/]{0,200}>")
_SHARED = re.compile(rb"""t=["']s["'][^<>]{0,200}>\s*<(?:\w+:)?v>(\d{1,9})<""")
_STRING = re.compile(rb"<(?:\w+:)?si[ />]")
_PART_OF_A_TABLE = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)\b(?!-)([^<>]*)>")
_COUNT = re.compile(rb"-(repeated|rows-spanned|columns-spanned)=.(\d{1,12})")


@dataclass(slots=True)
class Overlooked:
    """What calamine does not say of a sheet. Only hidden rows are counted from 1."""

    unusable: dict[_Corner, str] = field(default_factory=dict)
    hidden: list[int] = field(default_factory=list)
    merged: list[tuple[_Corner, _Corner]] = field(default_factory=list)


def require_room(cells: int = 0, text: int = 0) -> None:
    if cells > limits.CELLS:
        raise limits.too_wide()
    if text > limits.UNPACKED_BYTES:
        raise limits.past(say("128 MiB unpacked"))


def column_number(letters: bytes) -> int:
    return sum((code - ord("A") + 1) * 26**power for power, code in enumerate(reversed(letters)))


def require_small(sheets: Iterable[bytes], shared_strings: bytes) -> None:
    # A sheet takes its whole rectangle, and a shared text is copied for each cell that has it.
    lengths = list(map(len, _STRING.split(shared_strings)[1:]))
    cells = text = 0
    for xml in sheets:
        rows = _last_row(xml)
        if rows > limits.ROWS and xml.count(b"</v></c></row>") > limits.ROWS:
            raise limits.too_long()
        columns = {letters.upper() for letters in set(_COLUMNS.findall(xml))}
        cells += rows * max(map(column_number, columns), default=1)
        if max(lengths, default=0) * xml.count(b"v>") > limits.UNPACKED_BYTES - text:
            used = (int(found[1]) for found in _SHARED.finditer(xml))
            text += sum(lengths[index] for index in used if index < len(lengths))
        require_room(cells, text)


def _last_row(xml: bytes) -> int:
    last_value = max(xml.rfind(b"</v>"), xml.rfind(b"</is>"), 0)
    near_it = re.findall(_PLACE + rb"[A-Za-z]+(\d+)", xml[max(last_value - 2_000, 0) : last_value])
    return max(map(int, [*near_it[-1:], *set(_DEEP.findall(xml))]), default=0)


def in_ods(content: bytes) -> dict[str, Overlooked]:
    # ODS writes a run of equal rows or cells once. Only a run that holds a value takes room.
    cells = rows = columns = width = area = text = 0
    height, sheets, own = 1, {}, Overlooked()
    for found, following in pairwise(chain(_PART_OF_A_TABLE.finditer(content), [None])):
        assert found
        (part, said), inner = found.groups(), content[found.end() : following and following.start()]
        counts = {kind: int(number) for kind, number in _COUNT.findall(said)}
        times, top = counts.get(b"repeated", 1), rows - height
        if part == b"table":
            cells, rows, width, area = cells + area, 0, 0, 0
            name = re.findall(rb'table:name="(.*?)"', said)[0].decode()
            own = sheets[unescape(name)] = Overlooked()
        elif part == b"table-row":
            if re.search(rb"visibility=.(collapse|filter)", said):
                own.hidden += range(rows + 1, min(rows + times, limits.ROWS) + 1)
            rows, columns, height = rows + times, 0, times
        elif (columns := columns + times) and b"value" in said:
            area, left = rows * (width := max(width, columns)), columns - times
            text += (height * times - 1) * (len(said) + len(inner))
            if b'value-type="error"' in said:
                own.unusable[top, left] = re.sub("<[^<>]*>", "", inner.decode()).strip() or "#REF!"
            if down := counts.get(b"rows-spanned"):
                corner = top + down - 1, left + counts.get(b"columns-spanned", 1) - 1
                own.merged.append(((top, left), corner))
        require_room(cells + area, text)
    return sheets


def require_few_merged(ranges: Sequence[tuple[_Corner, _Corner]], rows: int) -> None:
    # Merged ranges may overlap in a damaged file, and each is filled in.
    areas = (
        max(min(bottom, rows) - top + 1, 0) * min(right - left + 1, limits.COLUMNS)
        for (top, left), (bottom, right) in ranges
    )
    require_room(sum(areas))
