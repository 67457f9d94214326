"""What a club types once for each game, such as its cards or its names for shapes.

A log carries each card's face, so changing the catalogue never changes a match.
"""

from collections.abc import Container
from itertools import count
from typing import Any

import msgspec
from sqlalchemy import Connection, insert, select, update

from events.formats import loose, wire
from events.match.game import Catalogue
from events.match.values import Word, fold
from events.messages import Json
from events.refusals import Conflict, Malformed, NotFound, PastLimit
from events.store import log
from events.store.schema import catalogue

MOST = 500


def listing(connection: Connection, club_id: str, wanted: Catalogue) -> dict[str, Json]:
    """Lists the faces by id, with c2 before c10. Where only names are kept, the faces are empty."""
    found = _faces(connection, club_id, wanted, removed=False)
    order = sorted(found, key=lambda name: (name[:1], len(name) if wanted.face else 0, name))
    return {name: found[name] for name in order}


def _faces(connection: Connection, club_id: str, of: Catalogue, removed: bool) -> dict[str, Json]:
    query = select(catalogue.c.name, catalogue.c.face).filter_by(club_id=club_id, kind=of.kind)
    return dict(connection.execute(query.filter_by(removed=removed)).all())


def get(connection: Connection, club_id: str, of: Catalogue, name: str) -> Json:
    if not (face := listing(connection, club_id, of).get(fold(name))):
        raise NotFound("The catalogue has no card {card}. Add it first.", card=name)
    return face


def add(connection: Connection, club_id: str, to: Catalogue, raw: Any) -> Json:
    """Takes a face, or a name where only names are kept. Adding it again changes nothing."""
    log.lock(connection, club_id)
    known, removed = (_faces(connection, club_id, to, removed) for removed in (False, True))
    face = _face(raw, to, known | removed) if to.face else {}
    name = face["id"] if to.face else str(Word.read(raw))
    if known.get(name, face) != face:
        raise Conflict(
            "The catalogue has another card {card}. Choose another id, or edit that card.",
            card=name,
        )
    if name not in known and len(known) >= MOST:
        raise PastLimit("The catalogue is at its limit of {limit}. Remove one.", limit=MOST)
    if removed.get(name, face) != face:
        raise Conflict(
            "{card} is the id of a removed card, which matches may hold. Choose another.", card=name
        )
    if name in removed:
        _set(connection, club_id, to.kind, name, removed=False)
    elif name not in known:
        row = {"club_id": club_id, "kind": to.kind, "name": name, "face": face}
        connection.execute(insert(catalogue).values(row))
    return face


def edit(connection: Connection, club_id: str, of: Catalogue, name: str, raw: Json) -> Json:
    """Gives a card another face under the same id."""
    id = get(connection, club_id, of, name)["id"]
    if (face := _face({"id": id} | raw, of, ()))["id"] != id:
        raise Malformed("A card keeps its id. Add the other as a new card.", "id")
    _set(connection, club_id, of.kind, id, face=face)
    return face


def _face(raw: Any, of: Catalogue, taken: Container[str]) -> Json:
    """Reads a face. One with no id gets the next that is free, such as c7."""
    raw = loose.parse(msgspec.json.encode(raw))
    letter = str(raw.get("kind", of.kind))[:1]
    free = next(id for n in count(1) if (id := f"{letter}{n}") not in taken)
    return wire.write(wire.convert({"id": free, **raw}, of.face))


def remove(connection: Connection, club_id: str, kind: str, name: str) -> None:
    _set(connection, club_id, kind, name, removed=True)


def _set(connection: Connection, club_id: str, kind: str, name: str, **values: object) -> None:
    own = update(catalogue).filter_by(club_id=club_id, kind=kind, name=name)
    connection.execute(own.values(values))
