"""The wired parts, as a request sees them."""

from flask import current_app

from service.wiring import Tablelog

EXTENSION = "tablelog"


def tablelog() -> Tablelog:
    wired: Tablelog = current_app.extensions[EXTENSION]
    return wired
