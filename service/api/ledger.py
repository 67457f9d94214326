"""A club's key, checkpoints and proofs, and the bundles of its matches and leagues."""

from collections.abc import Callable
from typing import Any

from flask import Response
from marshmallow import Schema, fields

from events.ledger.bundles import Bundle
from events.ledger.merkle import Tree
from events.ledger.notes import encode
from events.match.errors import Malformed
from events.messages import say
from events.store import trees
from service import access, seals
from service.api.blueprint import Blueprint
from service.api.schemas import whole
from service.context import tablelog

routes = Blueprint("ledger", "Checkpoints, proofs and audit bundles")

_LARGEST = 2**53 - 1


class BundleQuery(Schema):
    since = whole(1, _LARGEST, "Also prove that the log only grew from this size")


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
@routes.open_if_published(access.readable_match)
@routes.query(BundleQuery)
@routes.response(200, {"type": "object"})
def match_bundle(match_id: str, since: int | None = None) -> Response:
    """Download a match's audit bundle, for `tablelog verify`"""
    club_id = access.readable_match(match_id).club_id
    return _download(seals.bundle(tablelog(), club_id, "match", match_id, since))


@routes.route("/leagues/<league_id>/bundle")
@routes.open_if_published(access.readable_league)
@routes.query(BundleQuery)
@routes.response(200, {"type": "object"})
def league_bundle(league_id: str, since: int | None = None) -> Response:
    """Download a league's audit bundle, from which `tablelog verify` recomputes the standings"""
    club_id = access.readable_league(league_id).club_id
    return _download(seals.bundle(tablelog(), club_id, "league", league_id, since))


def _download(bundle: Bundle) -> Response:
    disposition = f'attachment; filename="{bundle.kind}-{bundle.id}.json"'
    return Response(
        bundle.write(), mimetype="application/json", headers={"Content-Disposition": disposition}
    )


@routes.route("/clubs/<club_id>/key")
@routes.open_if_published(access.readable_club)
@routes.response(200, KeySchema)
def get_key(club_id: str) -> dict[str, str]:
    """Read the club's public key"""
    verifier = seals.covering(tablelog(), club_id).verifier
    return {"key": str(verifier), "fingerprint": verifier.fingerprint}


@routes.route("/clubs/<club_id>/checkpoint")
@routes.open_if_published(access.readable_club)
@routes.response(200, {"type": "string"}, content_type="text/plain")
def get_checkpoint(club_id: str) -> Response:
    """Read the latest checkpoint, as a C2SP signed note"""
    return Response(seals.covering(tablelog(), club_id).note, mimetype="text/plain")


@routes.route("/clubs/<club_id>/inclusion")
@routes.open_if_published(access.readable_club)
@routes.query(InclusionQuery)
@routes.response(200, ProofSchema)
def prove_inclusion(club_id: str, position: int, size: int | None = None) -> dict[str, Any]:
    """Prove that an event is in the log"""
    return _proof(club_id, position, size, Tree.prove_inclusion)


@routes.route("/clubs/<club_id>/consistency")
@routes.open_if_published(access.readable_club)
@routes.query(ConsistencyQuery)
@routes.response(200, ProofSchema)
def prove_consistency(club_id: str, since: int, size: int | None = None) -> dict[str, Any]:
    """Prove that the log only grew"""
    return _proof(club_id, since, size, Tree.prove_consistency)


def _proof(
    club_id: str, first: int, size: int | None, prove: Callable[[Tree, int, int], list[bytes]]
) -> dict[str, Any]:
    signed = seals.covering(tablelog(), club_id).checkpoint.size
    if not first <= (size := size or signed) <= signed:
        raise Malformed(say("This must be at most {most}.", most=min(size, signed)))
    with tablelog().database.reading() as connection:
        tree = trees.tree(connection, club_id)
        return {
            "size": size,
            "root": encode(tree.root(size)),
            "proof": list(map(encode, prove(tree, first, size))),
        }
