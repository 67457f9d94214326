"""The drawings that belong to no game: Tablelog's mark, and QR codes."""

import segno
from markupsafe import Markup

TOTEM = "M8 2h8l-2 7 2 3-2 3 2 7H8l2-7-2-3 2-3z"
"""A path in a square of 24."""


def qr_code(address: str, title: str) -> Markup:
    code = segno.make(address, error="m")
    return Markup(code.svg_inline(omitsize=True, light="#fff", svgclass="qr", title=title))
