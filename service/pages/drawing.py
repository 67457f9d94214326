"""The drawings that belong to no game: Tablelog's mark, a name's, and QR codes."""

from zlib import crc32

import segno
from markupsafe import Markup

TOTEM = "M8 2h8l-2 7 2 3-2 3 2 7H8l2-7-2-3 2-3z"
"""A path in a square of 24."""
_HUES = 10


def qr_code(address: str, title: str) -> Markup:
    # Trying all eight masks takes 15 ms, and an address of hashes is evenly speckled under any.
    code = segno.make(address, error="m", mask=2)
    return Markup(code.svg_inline(omitsize=True, light="#fff", svgclass="qr", title=title))


def hue_of(name: str) -> int:
    """Gives a name the same one of the style sheet's colours on every page."""
    return crc32(name.encode()) % _HUES
