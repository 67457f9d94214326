"""Proving what was recorded: seals, the club's key, proofs about its log, and checking a bundle."""

from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, TypedDict

from events.club.evidence import AboutAMatch
from events.commands.ledger import trees
from events.commands.ledger.trees import Signed
from events.ledger.account import Account
from events.ledger.bundles import Earlier
from events.ledger.merkle import Tree
from events.ledger.notes import Mark, encode
from events.ledger.verify import (
    Verified,
    is_a_page,
    read_bundle,
    require_growth,
    require_receipt,
    verify,
)
from events.messages import about
from events.refusals import Declined, Malformed
from events.store import log
from service.application.audit import checkpoints
from service.application.audit.checkpoints import Seal
from service.application.use_case import ANYONE, use_case
from service.auth.access import Caller


class ProofJson(TypedDict):
    size: int
    root: str
    proof: Annotated[list[str], about("In base64")]


@use_case(Caller.readable_match)
def match_seal(caller: Caller, match_id: str) -> Seal | None:
    """Gives a seal that stays the same for as long as the match and its evidence do."""
    with caller.reading_match(match_id) as repo:
        receipt = log.receipt(repo.connection, match_id, log.length(repo.connection, match_id))
        own = repo.club_events() if match_id in repo.club.evidence else ()
        about_it = (
            e for e in own if isinstance(e.event, AboutAMatch) and e.event.match == match_id
        )
        size = max([receipt.number, *(leaf.position for leaf in about_it)])
    return checkpoints.seal(caller.tablelog, repo.club_id, size, receipt)


@use_case(Caller.readable_league)
def league_seal(caller: Caller, league_id: str) -> Seal | None:
    club_id = caller.readable_league(league_id).club_id
    size = checkpoints.size_for_a_league(caller.tablelog, club_id, league_id)
    return checkpoints.seal(caller.tablelog, club_id, size)


@use_case(Caller.readable_club)
def checkpoint(caller: Caller, club_id: str) -> Signed:
    return checkpoints.covering(caller.tablelog, club_id)


@use_case(Caller.readable_club)
def inclusion(caller: Caller, club_id: str, position: int, size: int | None = None) -> ProofJson:
    """Proves that an event is in the log."""
    return _proof(caller, club_id, position, size, Tree.prove_inclusion)


@use_case(Caller.readable_club)
def consistency(caller: Caller, club_id: str, since: int, size: int | None = None) -> ProofJson:
    """Proves that the log only grew."""
    return _proof(caller, club_id, since, size, Tree.prove_consistency)


def _proof(
    caller: Caller,
    club_id: str,
    first: int,
    size: int | None,
    prove: Callable[[Tree, int, int], list[bytes]],
) -> ProofJson:
    signed = checkpoints.covering(caller.tablelog, club_id).checkpoint.size
    if not first <= (size := size or signed) <= signed:
        raise Malformed("This must be at most {most}.", most=min(size, signed))
    with caller.reading() as repo:
        tree = trees.tree(repo.connection, club_id)
        return {
            "size": size,
            "root": encode(tree.root(size)),
            "proof": list(map(encode, prove(tree, first, size))),
        }


@use_case(ANYONE)
def check_a_bundle(
    caller: Caller, data: bytes, seal: str | None, key: str | None, receipt: str | None
) -> Account:
    """Raises NotProved. Nothing is stored."""
    verified, kept = verify(read_bundle(data), key), Mark.parse(seal) if seal else None
    if kept:
        require_growth(verified, kept, _grown_from(caller, verified, kept.number))
    if receipt:
        require_receipt(verified, Mark.parse(receipt))
    return Account(verified, bool(key), kept, bool(receipt), in_a_page=is_a_page(data))


def _grown_from(caller: Caller, verified: Verified, size: int) -> Earlier | None:
    # A bundle has proofs from only some earlier sizes. The club's own server has them all.
    with suppress(Declined, Malformed):
        club_id, now = verified.bundle.club, verified.checkpoint.size
        proof = consistency(caller, club_id, size, now)["proof"]
        return Earlier(size, consistency(caller, club_id, size, size)["root"], proof)
    return None
