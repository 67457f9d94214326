"""A club's catalogue of Speedy Pickers cards and Jungle Speed shapes."""

from typing import Any

from marshmallow import Schema, fields
from marshmallow.validate import Length

from events.store import catalogue
from events.store.roles import Role
from service import access
from service.api.blueprint import Blueprint
from service.api.schemas import NameField
from service.context import tablelog

routes = Blueprint("cards", "A club's catalogue of cards and shapes")


class CatalogueSchema(Schema):
    cards = fields.List(
        fields.Dict(), validate=Length(max=catalogue.MOST), metadata={"description": "Faces"}
    )
    shapes = fields.List(NameField(), validate=Length(max=catalogue.MOST))


@routes.route("/catalogue")
@routes.needs(Role.VIEWER)
@routes.response(200, CatalogueSchema)
def get_catalogue() -> dict[str, Any]:
    """Read the catalogue"""
    return _listing()


@routes.route("/catalogue", methods=["POST"])
@routes.needs(Role.SCORER)
@routes.arguments(CatalogueSchema)
@routes.response(200, CatalogueSchema)
def add_to_catalogue(body: dict[str, Any]) -> dict[str, Any]:
    """Add cards and shapes"""
    club_id = access.holder().club_id
    with tablelog().database.writing(club_id) as connection:
        for face in body.get("cards", ()):
            catalogue.add_card(connection, club_id, face)
        for name in body.get("shapes", ()):
            catalogue.add_shape(connection, club_id, name)
    return _listing()


def _listing() -> dict[str, Any]:
    club_id = access.holder().club_id
    with tablelog().database.reading() as connection:
        cards = list(catalogue.cards(connection, club_id).values())
        return {"cards": cards, "shapes": catalogue.shapes(connection, club_id)}
