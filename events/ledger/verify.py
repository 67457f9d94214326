"""Checks a bundle, with no server. docs/audit.md lists the same steps for other verifiers."""

import re
from dataclasses import dataclass

import msgspec
import rfc8785

from events.club.events import NEW_KEY, Epoch
from events.formats import text
from events.formats.leaf import canonical, leaf_hash, text_hash
from events.formats.loose import require_no_repeated_key
from events.ledger import merkle
from events.ledger.bundles import FORMAT, Bundle, Earlier, Replayed, statement
from events.ledger.notes import Checkpoint, Mark, NotProved, Verifier, decode, encode
from events.match.rules import RULES_VERSION
from events.match.values import as_number
from events.tournament.day import Tournament
from events.tournament.draws import can_be_drawn_again
from events.tournament.seating import METHOD

_NOT_COUNTED = "from a match that is unfinished or does not count in this league"


@dataclass(frozen=True, slots=True)
class Verified:
    bundle: Bundle
    verifier: Verifier
    checkpoint: Checkpoint
    replayed: Replayed

    @property
    def epochs(self) -> list[Epoch]:
        return [event for event in self.replayed.club_events if isinstance(event, Epoch)]


def read_bundle(data: bytes) -> Bundle:
    try:
        data = text.decode(data).encode()
        bundle = msgspec.json.decode(data, type=Bundle)
        # Else it could show a reader one name, and this check another.
        require_no_repeated_key(data)
    except (ValueError, RecursionError) as error:
        raise NotProved(f"This is not a bundle ({error}).") from None
    return bundle


def verify(bundle: Bundle, pinned: str | None = None) -> Verified:
    """`pinned` is the club's verifier key, or its fingerprint. Raises NotProved."""
    verifier = Verifier.parse(bundle.key)
    if pinned is not None:
        _require_key(verifier, pinned)
    checkpoint = Checkpoint.parse(verifier.open(bundle.checkpoint))
    if checkpoint.origin != verifier.name or checkpoint.origin.split("/")[1:2] != [bundle.club]:
        raise NotProved("The checkpoint is another club's.")
    try:
        _require_in_the_log(bundle, checkpoint)
        if verifier.open(bundle.signature) != bundle.signed_text:
            raise NotProved("The bundle was changed after the club signed it.")
        if bundle.statement != statement(bundle.kind, checkpoint.size, bundle.format):
            raise NotProved("The bundle does not state that it is complete.")
        texts = {text_hash(decode(one.salt), one.text): one.text for one in bundle.texts}
        replayed = Replayed((one.leaf for one in bundle.leaves), texts, bundle.rules_version)
        _require_claims(bundle, replayed)
        if tournament := replayed.book.tournaments.get(bundle.id):
            _require_a_fair_day(bundle, replayed, tournament)
    except NotProved:
        raise
    except Exception as error:
        # The reader of leaves trusts them, as the store wrote them. A signer can sign anything.
        raise NotProved(f"The bundle's events cannot be read ({error!r}).") from None
    return Verified(bundle, verifier, checkpoint, replayed)


def _require_key(verifier: Verifier, pinned: str) -> None:
    wanted = Verifier.parse(pinned).fingerprint if "+" in pinned else pinned.strip().lower()
    if not re.fullmatch("[0-9a-f]{32}", wanted.replace("-", "")):
        raise NotProved(f"{pinned[:80]} is not a key, a fingerprint or a file with one.")
    if wanted.replace("-", "") != verifier.fingerprint.replace("-", ""):
        raise NotProved(f"The bundle is signed by the key {verifier.fingerprint}, not by {wanted}.")


def _require_in_the_log(bundle: Bundle, checkpoint: Checkpoint) -> None:
    position = 0
    counts: dict[str | None, int] = {}
    for one in bundle.leaves:
        leaf, match = one.leaf, one.leaf.get("match")
        name = f"Event {leaf['number']} of " + (f"match {match}" if match else "the club's own")
        proof, digest = list(map(decode, one.proof)), leaf_hash(canonical(leaf))
        if not merkle.check_inclusion(
            digest, leaf["position"], checkpoint.size, proof, checkpoint.root
        ):
            raise NotProved(f"{name} is not in the signed log: it was altered or added.")
        # Only a league's bundle of the first format holds all of the club's own events.
        numbered = match or (bundle.kind == "league" and bundle.format == FORMAT)
        counts[match] = counts.get(match, 0) + 1
        if leaf["position"] <= position or (numbered and leaf["number"] != counts[match]):
            raise NotProved(f"{name} is out of place: one was removed, repeated or moved.")
        if leaf["club"] != bundle.club or (
            bundle.kind == "match" and match not in (None, bundle.id)
        ):
            raise NotProved(f"{name} does not belong to this {bundle.kind}.")
        position = leaf["position"]


def _require_claims(bundle: Bundle, replayed: Replayed) -> None:
    # These are compared as bytes, because a tuple never equals the list that JSON gives back.
    if rfc8785.dumps(replayed.events) != rfc8785.dumps(bundle.events):
        raise NotProved("The readable events, names or notes are not those in the signed log.")
    if rfc8785.dumps(replayed.result(bundle.kind, bundle.id)) == rfc8785.dumps(bundle.result):
        return
    if bundle.rules_version != RULES_VERSION:
        raise NotProved(
            f"The bundle is intact, but today's rules differ: it was made under version "
            f"{bundle.rules_version}, and version {RULES_VERSION} gives another result."
        )
    raise NotProved("The events are intact, but they do not give the result that is claimed.")


def _require_a_fair_day(bundle: Bundle, replayed: Replayed, tournament: Tournament) -> None:
    if missing := set(tournament.matches) - set(replayed.reports):
        raise NotProved(f"The tournament's match {min(missing)} is left out.")
    for round in tournament.rounds:
        if round.seated.method == METHOD and not can_be_drawn_again(tournament, round):
            raise NotProved(f"Round {round.number}'s seed and standings give another seating.")
    if not (seal := tournament.seal):
        return
    if seal.events != tuple(len(replayed.streams[match]) for match in tournament.matches):
        raise NotProved("A match does not have the events that it had when it was sealed.")
    recorded = [(placed.rank, placed.entry, as_number(placed.points)) for placed in seal.table]
    if recorded != [(row["rank"], row["entry"], row["points"]) for row in bundle.result["final"]]:
        if seal.rules != RULES_VERSION:
            raise NotProved("The bundle is intact, but today's rules differ from its seal's.")
        raise NotProved("The events are intact, but they do not give the table that was sealed.")


def require_growth(verified: Verified, kept: Mark) -> None:
    """That the log of an earlier checkpoint or seal is the beginning of this one."""
    now = verified.checkpoint
    put_back = any(epoch.reason != NEW_KEY for epoch in verified.epochs)
    restored = " The club was restored or moved, as the bundle says." if put_back else ""
    if kept.number > now.size:
        raise NotProved(
            f"The log had {kept.number} entries at the checkpoint that you kept, and has "
            f"{now.size} here. The bundle is the older of the two, or the log was cut.{restored}"
        )
    same_size = Earlier(now.size, encode(now.root), [])
    offered = (same_size, *verified.bundle.earlier)
    if not (earlier := next((one for one in offered if one.size == kept.number), None)):
        raise NotProved(
            f"The bundle has no proof from size {kept.number}. "
            f"Download it again with ?since={kept.number} at the end of its address."
        )
    root, proof = decode(earlier.root), list(map(decode, earlier.proof))
    grew = merkle.check_consistency(earlier.size, root, now.size, proof, now.root)
    if not (grew and root.startswith(kept.hash)):
        raise NotProved(
            f"History was rewritten: the first {kept.number} entries have changed.{restored}"
        )


def require_receipt(verified: Verified, receipt: Mark) -> None:
    leaves = (one.leaf for one in verified.bundle.leaves)
    leaf = next((leaf for leaf in leaves if leaf["position"] == receipt.number), None)
    if leaf is None:
        older = ", or the bundle is older than the receipt" * (
            receipt.number > verified.checkpoint.size
        )
        whose = "another match's" if verified.bundle.kind == "match" else _NOT_COUNTED
        raise NotProved(
            f"The receipt {receipt} is for an event that this bundle lacks. "
            f"It is {whose}, or the event was left out{older}."
        )
    if not leaf_hash(canonical(leaf)).startswith(receipt.hash):
        raise NotProved(f"The event at position {receipt.number} is not the one on the receipt.")
