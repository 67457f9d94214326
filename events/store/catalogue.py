"""A club's own Speedy Pickers cards and its names for Jungle Speed shapes, typed once.

A log carries each card's face, so changing the catalogue never changes a match.
"""

from collections.abc import Mapping
from itertools import count
from typing import Any

import msgspec
from sqlalchemy import Connection, delete, insert, select

from events.formats import loose, wire
from events.games.speedy_pickers.cards import Face
from events.match.errors import PastLimit
from events.match.values import Word
from events.messages import say
from events.store import log
from events.store.errors import Conflict
from events.store.tables import catalogue

CARD, SHAPE = "card", "shape"
MOST = 500


def cards(connection: Connection, club_id: str) -> dict[str, dict[str, Any]]:
    """Each face by its id, with c2 before c10."""
    query = select(catalogue.c.name, catalogue.c.face).filter_by(club_id=club_id, kind=CARD)
    return dict(sorted(connection.execute(query).all(), key=lambda c: (c[0][:1], len(c[0]), c[0])))


def shapes(connection: Connection, club_id: str) -> list[str]:
    query = select(catalogue.c.name).filter_by(club_id=club_id, kind=SHAPE)
    return sorted(connection.scalars(query))


def add_card(connection: Connection, club_id: str, raw: Mapping[str, Any]) -> dict[str, Any]:
    """One with no id gets the next that is free, such as c7."""
    raw = loose.parse(msgspec.json.encode(raw))
    log.lock(connection, club_id)
    known = cards(connection, club_id)
    free = next(id for n in count(1) if (id := f"{str(raw.get('kind'))[0:1]}{n}") not in known)
    face = wire.write(wire.convert({"id": free, **raw}, Face))
    if face["id"] not in known:
        _add(connection, club_id, CARD, face["id"], face, len(known))
    elif known[face["id"]] != face:
        raise Conflict(
            say("The catalogue has another card {card}. Choose another id.", card=face["id"])
        )
    return face


def add_shape(connection: Connection, club_id: str, name: str) -> None:
    log.lock(connection, club_id)
    if (word := str(Word.read(name))) not in (known := shapes(connection, club_id)):
        _add(connection, club_id, SHAPE, word, {}, len(known))


def _add(
    connection: Connection, club_id: str, kind: str, name: str, face: object, held: int
) -> None:
    if held >= MOST:
        raise PastLimit(say("The catalogue is at its limit of {limit}. Remove one.", limit=MOST))
    connection.execute(insert(catalogue).values(club_id=club_id, kind=kind, name=name, face=face))


def remove(connection: Connection, club_id: str, kind: str, name: str) -> None:
    connection.execute(delete(catalogue).filter_by(club_id=club_id, kind=kind, name=name))
