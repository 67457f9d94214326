"""Checks a bundle, with no server. docs/audit.md lists the same steps for other verifiers."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest

import msgspec
import rfc8785

from events.club.circuits import ending_of
from events.club.events import NEW_KEY, Epoch
from events.club.evidence import Attached
from events.effort import paced
from events.formats import text
from events.formats.leaf import canonical, leaf_hash, text_hash
from events.formats.loose import require_no_repeated_key
from events.ledger import merkle
from events.ledger.bundles import FORMAT, Bundle, Earlier, Replayed, statement
from events.ledger.notes import Checkpoint, Mark, NotProved, Verifier, decode, encode
from events.match.rules import RULES_VERSION
from events.match.values import as_number
from events.messages import Message, say
from events.tournament.day import Tournament
from events.tournament.draws import can_be_drawn_again
from events.tournament.seating import METHOD

LARGEST_BUNDLE = 256 * 2**20

_IN_A_PAGE = re.compile(r'<script type="application/json" id="bundle">([^<]*)</script>')
_SAYS_IT_IS_ONE = re.compile(r'"format"\s*:\s*"tablelog-bundle/')


@dataclass(frozen=True, slots=True)
class Verified:
    bundle: Bundle
    verifier: Verifier
    checkpoint: Checkpoint
    replayed: Replayed

    @property
    def epochs(self) -> list[Epoch]:
        return [event for event in self.replayed.club_events if isinstance(event, Epoch)]

    @property
    def files(self) -> list[Attached]:
        """Lists the videos and photos that were attached, deleted or not."""
        return [event for event in self.replayed.club_events if isinstance(event, Attached)]


def claims_to_be_a_bundle(data: bytes) -> bool:
    """Recognises a damaged bundle too, so that it is not then explained as a match log."""
    with suppress(ValueError):
        return bool(_SAYS_IT_IS_ONE.search(text.decode(data)))
    return False


def is_a_page(data: bytes) -> bool:
    """Tells the HTML file that holds a bundle from a bundle, which opens with a brace."""
    return b"<" in data.partition(b"{")[0]


def read_bundle(data: bytes) -> Bundle:
    try:
        written = text.decode(data)
        in_a_page = is_a_page(data) and _IN_A_PAGE.search(written)
        data = (in_a_page[1] if in_a_page else written).encode()
        bundle = msgspec.json.decode(data, type=Bundle)
        # Else it could show a reader one name, and this check another.
        require_no_repeated_key(data)
    except (ValueError, RecursionError) as error:
        raise NotProved(say("This is not a bundle ({error}).", error=str(error))) from None
    return bundle


def verify(bundle: Bundle, pinned: str | None = None) -> Verified:
    """Proves a bundle or raises NotProved. `pinned` is the club's key, or its fingerprint."""
    verifier = Verifier.parse(bundle.key)
    if pinned is not None:
        _require_key(verifier, pinned)
    checkpoint = Checkpoint.parse(verifier.open(bundle.checkpoint))
    if checkpoint.origin != verifier.name or checkpoint.origin.split("/")[1:2] != [bundle.club]:
        raise NotProved(say("The checkpoint is another club's."))
    try:
        _require_in_the_log(bundle, checkpoint)
        if verifier.open(bundle.signature) != bundle.signed_text:
            raise NotProved(_changed_since_it_was_signed(bundle))
        if bundle.statement != statement(bundle.kind, checkpoint.size, bundle.format):
            raise NotProved(say("The bundle does not state that it is complete."))
        _require_claims(bundle, replayed := _replay(bundle))
        for id in (bundle.id, *(id for id, whole in replayed.stages(bundle.id).items() if whole)):
            if tournament := replayed.club.tournaments.get(id):
                _require_a_fair_day(replayed, tournament)
            elif id in replayed.club.ended:
                _require_the_table_it_ended_with(replayed, id)
    except NotProved:
        raise
    except Exception as error:
        # The reader of leaves trusts them, as the store wrote them. A signer can sign anything.
        raise NotProved(
            say("The bundle's events cannot be read ({error}).", error=repr(error))
        ) from None
    return Verified(bundle, verifier, checkpoint, replayed)


def _replay(bundle: Bundle) -> Replayed:
    texts = {text_hash(decode(one.salt), one.text): one.text for one in bundle.texts}
    return Replayed((one.leaf for one in bundle.leaves), texts, bundle.rules_version)


def _changed_since_it_was_signed(bundle: Bundle) -> Message:
    changed = say("The bundle was changed after the club signed it.")
    with suppress(Exception):  # What is left of it may not replay, and then nothing more is known.
        for what in _differences(bundle, _replay(bundle)):
            return say("{first} {second}", first=changed, second=what)
    return changed


def _differences(bundle: Bundle, replayed: Replayed) -> Iterator[Message]:
    """Compares what the bundle shows a reader with what its proved leaves give."""
    for match, proved in replayed.events.items():
        for number, pair in enumerate(zip_longest(proved, bundle.events.get(match, ())), 1):
            if rfc8785.dumps(pair[0]) != rfc8785.dumps(pair[1]):
                yield say(
                    "{event} does not read as it does in the signed log.",
                    event=_name(number, match),
                )
    if rfc8785.dumps(replayed.result(bundle.kind, bundle.id)) != rfc8785.dumps(bundle.result):
        yield say("The result that it shows is not the one that its events give.")


def _name(number: int, match: str | None) -> Message:
    if match:
        return say("Event {number} of match {match}", number=number, match=match)
    return say("Event {number} of the club's own", number=number)


def _require_key(verifier: Verifier, pinned: str) -> None:
    wanted = (
        Verifier.parse(pinned).fingerprint if "+" in pinned else "".join(pinned.split()).lower()
    )
    if not re.fullmatch("[0-9a-f]{32}", wanted.replace("-", "")):
        raise NotProved(
            say("{text} is not a key, a fingerprint or a file with one.", text=pinned[:80])
        )
    if wanted.replace("-", "") != (own := verifier.fingerprint).replace("-", ""):
        raise NotProved(
            say("The bundle is signed by the key {key}, not by {wanted}.", key=own, wanted=wanted)
        )


def _require_in_the_log(bundle: Bundle, checkpoint: Checkpoint) -> None:
    position = 0
    counts: dict[str | None, int] = {}
    for one in paced(bundle.leaves):
        leaf, match = one.leaf, one.leaf.get("match")
        name = _name(leaf["number"], match)
        proof, digest = list(map(decode, one.proof)), leaf_hash(canonical(leaf))
        if not merkle.check_inclusion(
            digest, leaf["position"], checkpoint.size, proof, checkpoint.root
        ):
            raise NotProved(
                say("{event} is not in the signed log: it was altered or added.", event=name)
            )
        # Only a league's bundle of the first format holds all of the club's own events.
        numbered = match or (bundle.kind == "league" and bundle.format == FORMAT)
        counts[match] = counts.get(match, 0) + 1
        if leaf["position"] <= position or (numbered and leaf["number"] != counts[match]):
            raise NotProved(
                say("{event} is out of place: one was removed, repeated or moved.", event=name)
            )
        if leaf["club"] != bundle.club or (
            bundle.kind == "match" and match not in (None, bundle.id)
        ):
            raise NotProved(say("{event} does not belong to this bundle.", event=name))
        position = leaf["position"]


def _require_claims(bundle: Bundle, replayed: Replayed) -> None:
    # These are compared as bytes, because a tuple never equals the list that JSON gives back.
    if rfc8785.dumps(replayed.events) != rfc8785.dumps(bundle.events):
        raise NotProved(say("The readable events, names or notes are not those in the signed log."))
    if rfc8785.dumps(replayed.result(bundle.kind, bundle.id)) == rfc8785.dumps(bundle.result):
        return
    if bundle.rules_version != RULES_VERSION:
        raise NotProved(
            say(
                "The bundle is intact, but today's rules differ: it was made under version "
                "{old}, and version {new} gives another result.",
                old=bundle.rules_version,
                new=RULES_VERSION,
            )
        )
    raise NotProved(say("The events are intact, but they do not give the result that is claimed."))


def _require_the_table_it_ended_with(replayed: Replayed, league_id: str) -> None:
    if missing := set(replayed.matches_fixed_in(league_id)) - set(replayed.reports):
        raise NotProved(say("The season's match {match} is left out.", match=min(missing)))
    ending, rows = ending_of(replayed.club, league_id), replayed.result("league", league_id)
    if ending and ending.places != {row["player"]: row["rank"] for row in rows["provisional"]}:
        raise NotProved(
            say("The events are intact, but they do not give the table that the season ended with.")
        )


def _require_a_fair_day(replayed: Replayed, tournament: Tournament) -> None:
    if missing := set(tournament.matches) - set(replayed.reports):
        raise NotProved(say("The tournament's match {match} is left out.", match=min(missing)))
    for round in tournament.rounds:
        if round.seated.method <= METHOD and not can_be_drawn_again(tournament, round):
            raise NotProved(
                say("Round {round}'s seed and standings give another seating.", round=round.number)
            )
    if not (seal := tournament.seal):
        return
    if seal.events != tuple(len(replayed.streams[match]) for match in tournament.matches):
        raise NotProved(say("A match does not have the events that it had when it was sealed."))
    recorded = [(placed.rank, placed.entry, as_number(placed.points)) for placed in seal.table]
    final = replayed.result("league", tournament.id)["final"]
    if recorded != [(row["rank"], row["entry"], row["points"]) for row in final]:
        if seal.rules != RULES_VERSION:
            raise NotProved(say("The bundle is intact, but today's rules differ from its seal's."))
        raise NotProved(
            say("The events are intact, but they do not give the table that was sealed.")
        )


def require_growth(verified: Verified, kept: Mark, fetched: Earlier | None = None) -> None:
    """Proves that the log of an earlier checkpoint or seal is the beginning of this one.

    A proof that the bundle lacks may be `fetched` from anywhere, because it is checked.
    """
    now = verified.checkpoint

    def refusal(why: Message) -> NotProved:
        if any(epoch.reason != NEW_KEY for epoch in verified.epochs):
            restored = say("The club was restored or moved, as the bundle says.")
            return NotProved(say("{first} {second}", first=why, second=restored))
        return NotProved(why)

    if kept.number > now.size:
        raise refusal(
            say(
                "The log had {then} entries at the checkpoint that you kept, and has "
                "{now} here. The bundle is the older of the two, or the log was cut.",
                then=kept.number,
                now=now.size,
            )
        )
    offered = (Earlier(now.size, encode(now.root), []), *verified.bundle.earlier, fetched)
    if not (earlier := next((one for one in offered if one and one.size == kept.number), None)):
        raise NotProved(
            say(
                "The bundle has no proof from size {size}. "
                "Download it again with ?since={size} at the end of its address.",
                size=kept.number,
                on_a_page=say(
                    "This bundle cannot be held to that seal. "
                    "Scan the seal's QR code to get one that can."
                ),
            )
        )
    root, proof = decode(earlier.root), list(map(decode, earlier.proof))
    grew = merkle.check_consistency(earlier.size, root, now.size, proof, now.root)
    if not (grew and root.startswith(kept.hash)):
        raise refusal(
            say(
                "Check that the seal was typed rightly. If it was, history was rewritten: "
                "the first {count} entries have changed.",
                count=kept.number,
            )
        )


def require_receipt(verified: Verified, receipt: Mark) -> None:
    leaves = (one.leaf for one in verified.bundle.leaves)
    leaf = next((leaf for leaf in leaves if leaf["position"] == receipt.number), None)
    if leaf is None:
        whose = say("from a match that is unfinished or does not count in this league")
        why = say(
            "It is {whose}, or the event was left out",
            whose=say("another match's") if verified.bundle.kind == "match" else whose,
        )
        if receipt.number > verified.checkpoint.size:
            why = say("{why}, or the bundle is older than the receipt", why=why)
        raise NotProved(
            say(
                "The receipt {receipt} is for an event that this bundle lacks. {why}.",
                receipt=str(receipt),
                why=why,
            )
        )
    if not leaf_hash(canonical(leaf)).startswith(receipt.hash):
        raise NotProved(
            say(
                "The event at position {position} is not the one on the receipt.",
                position=receipt.number,
            )
        )


def require_file(verified: Verified, name: str, file: str) -> None:
    """Proves that the video or photo with this name, whose SHA-256 is `file`, is in the log."""
    if all(attached.file != file for attached in verified.files):
        raise NotProved(
            say(
                "{name} is none of the videos and photos that this bundle's log names. "
                "It is another file, or was changed or trimmed.",
                name=name,
            )
        )
