"""Names, as people type them."""

import re
from functools import lru_cache

from events.match.values import read_name

ANONYMOUS = "anonymous"
"""The id of a player with no name, in a file that Tablelog exported."""

# A Korean keyboard can type Latin letters at full width.
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
_SEPARATOR = re.compile(r"[,;/&+·\n]|\band\b|\bvs\b\.?")


@lru_cache(maxsize=16_384)
def name_in(cell: str) -> str:
    return read_name(re.sub(r"\s+", " ", cell.translate(_NARROW)))


def parts_of(cell: str) -> list[str]:
    parts = [cell] if cell.startswith("=") else _SEPARATOR.split(cell.translate(_NARROW))
    return list(filter(None, map(str.strip, parts)))


def names_in(cell: str) -> list[str]:
    return list(map(name_in, parts_of(cell)))


def is_a_pair(cell: str) -> bool:
    """A comma alone does not make one, because `Smith, Anna` is one person."""
    return len(parts_of(cell.replace(",", " "))) > 1


def teams_in(cell: str) -> list[list[str]]:
    return list(map(names_in, re.split(r"(?i) (?:vs\.?|versus) ", cell)))
