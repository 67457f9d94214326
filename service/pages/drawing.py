"""The drawings that belong to no game: Tablelog's mark, and QR codes."""

import segno
from markupsafe import Markup

TOTEM = "M8 2h8l-2 7 2 3-2 3 2 7H8l2-7-2-3 2-3z"
"""A path in a square of 24."""


def qr_code(address: str, title: str) -> Markup:
    # Trying all eight masks takes 15 ms, and an address of hashes is evenly speckled under any.
    code = segno.make(address, error="m", mask=2)
    return Markup(code.svg_inline(omitsize=True, light="#fff", svgclass="qr", title=title))
