"""A club's key, checkpoints and proofs, and the bundles of its matches and leagues."""

from typing import Annotated, Any, TypedDict

from flask import Response
from marshmallow import Schema, fields

from events.ledger.bundles import Bundle
from events.messages import about
from service.api.blueprint import Blueprint
from service.api.description import content
from service.application.audit import bundles, ledger
from service.application.fields import LAST_POSITION, whole
from service.auth.visitors import caller

routes = Blueprint("ledger", "Checkpoints, proofs and audit bundles")


class BundleQuery(Schema):
    since = whole(1, LAST_POSITION, "Also prove that the log only grew from this size")


class LeagueBundleQuery(BundleQuery):
    private = fields.Boolean(
        metadata={
            "description": "For officials: with private stages, and reasons that only they read"
        }
    )


class InclusionQuery(Schema):
    position = whole(1, LAST_POSITION, "From 1, as in a receipt", required=True)
    size = whole(1, LAST_POSITION, "The latest checkpoint's by default")


class ConsistencyQuery(Schema):
    since = whole(1, LAST_POSITION, "The earlier size", required=True)
    size = whole(1, LAST_POSITION, "The latest checkpoint's by default")


class KeyJson(TypedDict):
    key: Annotated[str, about("A C2SP verifier key")]
    fingerprint: str


_CLUB = "GET /clubs/<club_id>"
routes.offer(f"{_CLUB}/inclusion", ledger.inclusion, "prove_inclusion", query=InclusionQuery)
routes.offer(
    f"{_CLUB}/consistency", ledger.consistency, "prove_consistency", query=ConsistencyQuery
)


@routes.view(f"{_CLUB}/key", ledger.checkpoint)
def get_key(club_id: str) -> KeyJson:
    """Reads the club's public key."""
    verifier = ledger.checkpoint(caller(), club_id).verifier
    return {"key": str(verifier), "fingerprint": verifier.fingerprint}


@routes.view(f"{_CLUB}/checkpoint", ledger.checkpoint, responses=content("text/plain"))
def get_checkpoint(club_id: str) -> Response:
    """Reads the latest checkpoint, as a C2SP signed note."""
    return Response(ledger.checkpoint(caller(), club_id).note, mimetype="text/plain")


@routes.view("GET /matches/<match_id>/bundle", bundles.of_a_match, BundleQuery)
def match_bundle(**asked: Any) -> Bundle | Response:
    """Downloads a match's audit bundle, for `tablelog verify`."""
    return _download(bundles.of_a_match(caller(), **asked))


@routes.view("GET /leagues/<league_id>/bundle", bundles.of_a_league, LeagueBundleQuery)
def league_bundle(**asked: Any) -> Bundle | Response:
    """Downloads a league's audit bundle, from which `tablelog verify` recomputes the standings."""
    return _download(bundles.of_a_league(caller(), **asked))


def _download(file: bundles.BundleFile) -> Response:
    disposition = f'attachment; filename="{file.name}"'
    return Response(
        file.content, mimetype="application/json", headers={"Content-Disposition": disposition}
    )
