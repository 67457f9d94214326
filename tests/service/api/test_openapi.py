import re

from openapi_schema_validator import OAS31Validator
from openapi_spec_validator import validate

from tests.support.logs import CONFORMANCE, events_in, flip


def test_the_document_is_valid_and_lists_every_route(app, club):
    document = club.visitor.get("/openapi.json").json

    validate(document)
    routes = {
        re.sub(r"<(?:[^>]*:)?(\w+)>", r"{\1}", rule.rule) for rule in app.url_map.iter_rules()
    }
    api = {route for route in routes if route.startswith("/api/v1/")} - {"/api/v1/openapi.json"}
    assert (document["openapi"], set(document["paths"])) == ("3.1.0", api)


def test_the_event_schemas_describe_real_events(club):
    components = club.visitor.get("/openapi.json").json["components"]
    validator = OAS31Validator({"$ref": "#/components/schemas/Event", "components": components})
    events = [e for log in CONFORMANCE if log.parent.name == "rules" for e in events_in(log)]
    one_of_each = {tuple(event): event for event in events}

    assert [event for event in one_of_each.values() if not validator.is_valid(event)] == []
    assert not validator.is_valid(flip("Ana", 7))


def test_errors_outside_the_routes_are_problem_documents_too(club):
    missing, wrong = club.viewer.get("/nothing"), club.viewer.delete("/matches")

    assert (missing.json["status"], wrong.json["status"]) == (404, 405)
    assert missing.mimetype == wrong.mimetype == "application/problem+json"
    assert "POST" in wrong.headers["Allow"]
    assert club.viewer.get("/matches/%00").status_code == 404
