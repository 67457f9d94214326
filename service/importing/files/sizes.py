"""Refuses a small workbook that would take much memory, before calamine makes room for it."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

from service.importing.files import limits

_Corner = tuple[int, int]

_PLACE = rb"""\sr\s?=\s?["']"""
_COLUMNS = re.compile(_PLACE + rb"([A-Za-z]{1,7})\d+[^<>/]{0,200}>")
_DEEP = re.compile(_PLACE + rb"[A-Za-z]{1,7}(\d{5,12})[^<>/]{0,200}>")
_SHARED = re.compile(rb"""t=["']s["'][^<>]{0,200}>\s*<(?:\w+:)?v>(\d{1,9})<""")
_STRING = re.compile(rb"<(?:\w+:)?si[ />]")
_PART_OF_A_TABLE = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)\b(?!-)([^<>]*)>")
_REPEATED = re.compile(rb"-repeated=.(\d{1,12})")


def column_number(letters: bytes) -> int:
    return sum((code - ord("A") + 1) * 26**power for power, code in enumerate(reversed(letters)))


def require_small(sheets: Iterable[bytes], shared_strings: bytes) -> None:
    # A sheet takes its whole rectangle, and a shared text is copied for each cell that has it.
    lengths = list(map(len, _STRING.split(shared_strings)[1:]))
    cells = text = 0
    for xml in sheets:
        rows = _last_row(xml)
        if rows > limits.ROWS and xml.count(b"</v></c></row>") > limits.ROWS:
            raise limits.past(f"{limits.ROWS:,} rows")
        columns = {letters.upper() for letters in set(_COLUMNS.findall(xml))}
        cells += rows * max(map(column_number, columns), default=1)
        if max(lengths, default=0) * xml.count(b"v>") > limits.UNPACKED_BYTES - text:
            used = (int(found[1]) for found in _SHARED.finditer(xml))
            text += sum(lengths[index] for index in used if index < len(lengths))
        if cells > limits.CELLS:
            raise limits.too_wide()
        if text > limits.UNPACKED_BYTES:
            raise limits.past("128 MiB unpacked")


def _last_row(xml: bytes) -> int:
    last_value = max(xml.rfind(b"</v>"), xml.rfind(b"</is>"), 0)
    near_it = re.findall(_PLACE + rb"[A-Za-z]+(\d+)", xml[max(last_value - 2_000, 0) : last_value])
    return max(map(int, [*near_it[-1:], *set(_DEEP.findall(xml))]), default=0)


def require_few_repeats(content: bytes) -> None:
    # ODS writes a run of equal rows or cells once. Only a run that holds a value takes room.
    cells = rows = columns = width = area = text = 0
    height = 1
    for found, following in pairwise(chain(_PART_OF_A_TABLE.finditer(content), [None])):
        assert found
        part, attributes = found.groups()
        times = int(repeated[1]) if (repeated := _REPEATED.search(attributes)) else 1
        if part == b"table":
            cells, rows, width, area = cells + area, 0, 0, 0
        elif part == b"table-row":
            rows, columns, height = rows + times, 0, times
        else:
            columns += times
            if b"value" in attributes:
                area = rows * (width := max(width, columns))
                length = (following.start() if following else len(content)) - found.start()
                text += (height * times - 1) * length
        if cells + area > limits.CELLS:
            raise limits.too_wide()
        if text > limits.UNPACKED_BYTES:
            raise limits.past("128 MiB unpacked")


def require_few_merged(ranges: Sequence[tuple[_Corner, _Corner]], rows: int) -> None:
    # Merged ranges may overlap in a damaged file, and each is filled in.
    areas = (
        max(min(bottom, rows) - top + 1, 0) * min(right - left + 1, limits.COLUMNS)
        for (top, left), (bottom, right) in ranges
    )
    if sum(areas) > limits.CELLS:
        raise limits.too_wide()
