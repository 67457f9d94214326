"""A club's catalogue of cards and shapes."""

from typing import Any

from service.api.blueprint import Blueprint
from service.application import catalogue
from service.application.catalogue import CatalogueSchema
from service.auth.visitors import caller

routes = Blueprint("cards", "A club's catalogue of cards and shapes")


@routes.route("/catalogue")
@routes.offers(catalogue.listing)
@routes.response(200, CatalogueSchema)
def get_catalogue() -> dict[str, Any]:
    """Read the catalogue"""
    return catalogue.listing(caller())


@routes.route("/catalogue", methods=["POST"])
@routes.offers(catalogue.add, as_kwargs=False)
@routes.response(200, CatalogueSchema)
def add_to_catalogue(body: dict[str, Any]) -> dict[str, Any]:
    """Add cards and shapes"""
    catalogue.add(caller(), **body)
    return catalogue.listing(caller())
