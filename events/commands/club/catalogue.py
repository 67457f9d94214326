"""What a club types once for each game, such as its cards or its names for shapes.

A log carries each card's face, so changing the catalogue never changes a match.
"""

from collections.abc import Container
from itertools import count
from typing import Any

import msgspec
from sqlalchemy import Connection, delete, insert, select

from events.formats import loose, wire
from events.match.game import Catalogue
from events.match.values import Word
from events.messages import Json
from events.refusals import Conflict, PastLimit
from events.store import log
from events.store.schema import catalogue

MOST = 500


def listing(connection: Connection, club_id: str, wanted: Catalogue) -> dict[str, Json]:
    """Lists the faces by id, with c2 before c10. Where only names are kept, the faces are empty."""
    query = select(catalogue.c.name, catalogue.c.face).filter_by(club_id=club_id, kind=wanted.kind)
    found = dict(connection.execute(query).all())
    order = sorted(found, key=lambda name: (name[:1], len(name) if wanted.face else 0, name))
    return {name: found[name] for name in order}


def add(connection: Connection, club_id: str, to: Catalogue, raw: Any) -> Json:
    """Takes a face, or a name where only names are kept. Adding it again changes nothing."""
    log.lock(connection, club_id)
    known = listing(connection, club_id, to)
    face = _face(raw, to, known) if to.face else {}
    name = face["id"] if to.face else str(Word.read(raw))
    if name in known:
        if known[name] != face:
            raise Conflict("The catalogue has another card {card}. Choose another id.", card=name)
    elif len(known) >= MOST:
        raise PastLimit("The catalogue is at its limit of {limit}. Remove one.", limit=MOST)
    else:
        row = {"club_id": club_id, "kind": to.kind, "name": name, "face": face}
        connection.execute(insert(catalogue).values(row))
    return face


def _face(raw: Any, of: Catalogue, taken: Container[str]) -> Json:
    """Reads a face. One with no id gets the next that is free, such as c7."""
    raw = loose.parse(msgspec.json.encode(raw))
    letter = str(raw.get("kind", of.kind))[:1]
    free = next(id for n in count(1) if (id := f"{letter}{n}") not in taken)
    return wire.write(wire.convert({"id": free, **raw}, of.face))


def remove(connection: Connection, club_id: str, kind: str, name: str) -> None:
    connection.execute(delete(catalogue).filter_by(club_id=club_id, kind=kind, name=name))
