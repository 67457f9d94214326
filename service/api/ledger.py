"""A club's key, checkpoints and proofs, and the bundles of its matches and leagues."""

from typing import Any

from flask import Response
from marshmallow import Schema, fields

from events.ledger.bundles import Bundle
from service.api import shapes
from service.api.blueprint import Blueprint
from service.application import bundles, ledger
from service.application.fields import whole
from service.auth.visitors import caller

routes = Blueprint("ledger", "Checkpoints, proofs and audit bundles")

_LARGEST = 2**53 - 1


class BundleQuery(Schema):
    since = whole(1, _LARGEST, "Also prove that the log only grew from this size")


class LeagueBundleQuery(BundleQuery):
    private = fields.Boolean(
        metadata={
            "description": "For officials: with private stages, and reasons that only they read"
        }
    )


class KeySchema(Schema):
    key = fields.String(required=True, metadata={"description": "A C2SP verifier key"})
    fingerprint = fields.String(required=True)


class InclusionQuery(Schema):
    position = whole(1, _LARGEST, "From 1, as in a receipt", required=True)
    size = whole(1, _LARGEST, "The latest checkpoint's by default")


class ConsistencyQuery(Schema):
    since = whole(1, _LARGEST, "The earlier size", required=True)
    size = whole(1, _LARGEST, "The latest checkpoint's by default")


class ProofSchema(Schema):
    size = fields.Integer(required=True)
    root = fields.String(required=True)
    proof = fields.List(fields.String(), required=True, metadata={"description": "In base64"})


@routes.route("/matches/<match_id>/bundle")
@routes.offers(bundles.of_a_match)
@routes.query(BundleQuery)
@routes.response(200, shapes.schema_of(Bundle))
def match_bundle(match_id: str, since: int | None = None) -> Response:
    """Download a match's audit bundle, for `tablelog verify`"""
    return _download(bundles.of_a_match(caller(), match_id, since))


@routes.route("/leagues/<league_id>/bundle")
@routes.offers(bundles.of_a_league)
@routes.query(LeagueBundleQuery)
@routes.response(200, shapes.schema_of(Bundle))
def league_bundle(league_id: str, since: int | None = None, private: bool = False) -> Response:
    """Download a league's audit bundle, from which `tablelog verify` recomputes the standings"""
    return _download(bundles.of_a_league(caller(), league_id, since, private))


def _download(file: bundles.BundleFile) -> Response:
    disposition = f'attachment; filename="{file.name}"'
    return Response(
        file.content, mimetype="application/json", headers={"Content-Disposition": disposition}
    )


@routes.route("/clubs/<club_id>/key")
@routes.offers(ledger.checkpoint)
@routes.response(200, KeySchema)
def get_key(club_id: str) -> dict[str, str]:
    """Read the club's public key"""
    verifier = ledger.checkpoint(caller(), club_id).verifier
    return {"key": str(verifier), "fingerprint": verifier.fingerprint}


@routes.route("/clubs/<club_id>/checkpoint")
@routes.offers(ledger.checkpoint)
@routes.response(200, {"type": "string"}, content_type="text/plain")
def get_checkpoint(club_id: str) -> Response:
    """Read the latest checkpoint, as a C2SP signed note"""
    return Response(ledger.checkpoint(caller(), club_id).note, mimetype="text/plain")


@routes.route("/clubs/<club_id>/inclusion")
@routes.offers(ledger.inclusion)
@routes.query(InclusionQuery)
@routes.response(200, ProofSchema)
def prove_inclusion(club_id: str, position: int, size: int | None = None) -> dict[str, Any]:
    """Prove that an event is in the log"""
    return ledger.inclusion(caller(), club_id, position, size)


@routes.route("/clubs/<club_id>/consistency")
@routes.offers(ledger.consistency)
@routes.query(ConsistencyQuery)
@routes.response(200, ProofSchema)
def prove_consistency(club_id: str, since: int, size: int | None = None) -> dict[str, Any]:
    """Prove that the log only grew"""
    return ledger.consistency(caller(), club_id, since, size)
