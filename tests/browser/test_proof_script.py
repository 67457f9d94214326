"""The verifier in JavaScript, held to the one in Python and to published answers."""

import gzip
import hashlib
import json
from base64 import b64decode
from copy import deepcopy
from random import Random

import pytest
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from hypothesis import given, settings

from events.formats.leaf import canonical, leaf_hash
from events.ledger.merkle import Frontier, Tree
from events.ledger.notes import Checkpoint, Mark, NotProved, Signer, Verifier, encode
from events.ledger.verify import read_bundle, verify
from tests.events.ledger.test_merkle import VECTORS
from tests.support import forgeries
from tests.support.forgeries import CORRECTED, MATCH, TAMPERING, resigned, with_fresh_proofs
from tests.support.leagues import found, played
from tests.support.logs import ROOT
from tests.support.servers import Server
from tests.support.strategies import damaged
from tests.support.tournaments import Day

PROVED = "proved"

LET_THROUGH = {
    # The club's own key signed each of these. Only decoding the events exposes them.
    "swap_two_names",
    "reword",
    "with_a_number_for_a_card",
    "drop_the_ruling",
    # Only replaying the rules exposes these.
    "claim_another_winner",
    "blamed_on_other_rules",
    "with_more_points",
    "season_ended_on_another_table",
    "seated_against_the_seed",
    "sealed_over_another_table",
}

STORED = sorted((ROOT / "tests/data").glob("stored-*/**/*.json*"))
FIELD, ORDER = 2**255 - 19, 2**252 + 27742317777372353535851937790883648493

_LOAD = """async () => {
    window.maths = await import("/static/proof-maths.js");
    window.proof = await import("/static/proof.js");
    window.bytes = (text) => Uint8Array.from(atob(text ?? ""), (one) => one.charCodeAt(0));
}"""
_CHECK = """([text, typed]) => {
    try {
        return JSON.stringify(proof.check(text, typed));
    } catch (error) {
        if (error instanceof proof.NotProved) return JSON.stringify({ reason: error.reason });
        throw error;
    }
}"""


class Script:
    def __init__(self, page):
        self.page = page

    def check(self, bundle, **typed):
        text = json.dumps(bundle) if isinstance(bundle, dict) else bundle
        text = text.decode() if isinstance(text, bytes) else text
        return json.loads(self.page.evaluate(_CHECK, [text, typed]))

    def verdict(self, bundle, **typed):
        return self.check(bundle, **typed).get("reason", PROVED)

    def each(self, function, cases):
        """Bytes arrive in base64."""
        mapped = f"(cases) => JSON.parse(cases).map({function})"
        return self.page.evaluate(mapped, json.dumps(cases, default=encode))


@pytest.fixture(scope="module")
def script(browser, tmp_path_factory):
    """The script keeps no state, so one page serves every test."""
    with Server(tmp_path_factory.mktemp("data")) as server, browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{server.url}/sign-in")
        page.evaluate(_LOAD)
        yield Script(page)


@pytest.fixture
def bundle(club):
    """Its match is the club's first, so that a forger can make fresh proofs for it."""
    return club.viewer.get(f"{club.referee.record(MATCH)}/bundle").json


@pytest.fixture
def league_bundle(club):
    league = found(club, name="Autumn", scoring={"points": "3,2,1"})
    club.scorer.record(played("Ana 민준"))
    club.scorer.record(played("Ana Cho"))
    club.referee.post(f"{league}/adjustments", {"player": "Ana", "points": -1.5, "reason": "Late"})
    return club.viewer.get(f"{league}/bundle").json


@pytest.fixture
def key(running, club, bundle):
    """A club has a key only once it has signed something."""
    return running.signer.keys.find(club.id)


def seal_of(note):
    checkpoint = Checkpoint.parse(note)
    return str(Mark(checkpoint.size, checkpoint.root))


def flipped(data, random):
    bit = 1 << random.randrange(8 * len(data))
    return (int.from_bytes(data) ^ bit).to_bytes(len(data))


@pytest.mark.parametrize("name", ["sha256", "sha512"])
def test_a_hash_is_that_of_hashlib_at_every_length_around_a_block(script, name):
    random = Random(1)
    messages = [random.randbytes(length) for length in (*range(260), 8191, 8192, 70_001)]

    digests = script.each(f"(one) => maths.{name}(bytes(one)).join()", messages)

    assert [bytes(map(int, one.split(","))) for one in digests] == [
        hashlib.new(name, message).digest() for message in messages
    ]


_IS_SIGNED = "(parts) => maths.isSigned(...parts.map(bytes))"


def is_signed(public, message, signature):
    try:
        Ed25519PublicKey.from_public_bytes(public).verify(signature, message)
    except (InvalidSignature, ValueError):
        return False
    return True


def test_a_signature_holds_only_where_it_does_in_python(script):
    random, cases = Random(2), []
    for _ in range(20):
        key = Ed25519PrivateKey.from_private_bytes(random.randbytes(32))
        public = key.public_key().public_bytes_raw()
        signature = key.sign(message := random.randbytes(random.randrange(1, 300)))
        larger_s = (int.from_bytes(signature[32:], "little") + ORDER).to_bytes(32, "little")
        cases += [
            (public, message, signature),
            (flipped(public, random), message, signature),
            (public, flipped(message, random), signature),
            (public, message, flipped(signature, random)),
            (public, message, signature[:32] + larger_s),
            (public, message, signature + b"\0"),
            (public + b"\0", message, signature),
        ]

    verdicts = script.each(_IS_SIGNED, cases)

    assert verdicts == [is_signed(*case) for case in cases] == [True, *[False] * 6] * 20


def test_a_point_must_be_on_the_curve_and_spelled_in_the_one_way(script):
    """The neutral point signs anything with S = 0, so only its spelling can fail here."""
    neutral, *refused = (y.to_bytes(32, "little") for y in (1, 2, FIELD + 1, 1 + 2**255))
    pairs = [(neutral, neutral)]
    pairs += [pair for point in refused for pair in ((point, neutral), (neutral, point))]

    verdicts = script.each(_IS_SIGNED, [(public, b"", r + bytes(32)) for public, r in pairs])

    assert verdicts == [True, *[False] * 6]


_IS_INCLUDED = """({ leafHash, leafIdx, treeSize, root, proof }) => maths.isIncluded(
    bytes(leafHash), leafIdx, { size: treeSize, root: bytes(root) }, (proof ?? []).map(bytes))"""
_IS_CONSISTENT = """({ size1, root1, size2, root2, proof }) => maths.isConsistent(
    { size: size1, root: bytes(root1) }, { size: size2, root: bytes(root2) },
    (proof ?? []).map(bytes))"""


@pytest.mark.skipif(not VECTORS.is_dir(), reason="The RFC 6962 vectors are not beside the checkout")
@pytest.mark.parametrize("name", ["inclusion", "consistency"])
def test_the_published_vectors(script, name):
    cases = list(map(json.loads, (VECTORS / f"{name}.jsonl").read_text().splitlines()))

    verdicts = script.each(_IS_INCLUDED if name == "inclusion" else _IS_CONSISTENT, cases)

    assert cases
    assert verdicts == [not case["wantErr"] for case in cases]


def test_every_proof_in_a_small_tree_holds_and_none_with_a_bit_changed(script):
    random, frontier = Random(3), Frontier()
    rows = [frontier.add(random.randbytes(32)) for _ in range(20)]
    tree = Tree(lambda level, position: rows[position - 1][level])
    pairs = [(n, size) for size in range(1, 21) for n in range(1, size + 1)]
    inclusions = [
        {"leafHash": rows[n - 1][0], "leafIdx": n - 1, "treeSize": size}
        | {"root": tree.root(size), "proof": tree.prove_inclusion(n, size)}
        for n, size in pairs
    ]
    consistencies = [
        {"size1": n, "root1": tree.root(n), "size2": size, "root2": tree.root(size)}
        | {"proof": tree.prove_consistency(n, size)}
        for n, size in pairs
    ]

    for function, cases in ((_IS_INCLUDED, inclusions), (_IS_CONSISTENT, consistencies)):
        assert all(script.each(function, cases))
        for proof in (case["proof"] for case in cases if case["proof"]):
            at = random.randrange(len(proof))
            proof[at] = flipped(proof[at], random)
        assert script.each(function, cases) == [not case["proof"] for case in cases]


def assert_proved(script, bundle):
    assert script.check(bundle) == {
        "bundle": bundle,
        "seal": seal_of(bundle["checkpoint"]),
        "fingerprint": Verifier.parse(bundle["key"]).fingerprint,
        "keptSize": None,
    }


def test_a_match_a_league_and_a_tournament_are_proved(script, club, bundle, league_bundle):
    day = Day(club)
    day.play()
    day.do("seal")

    for one in (bundle, league_bundle, club.viewer.get(f"{day.league}/bundle").json):
        assert_proved(script, one)


def test_the_bundles_of_earlier_releases_are_proved(script):
    files = [
        gzip.decompress(one.read_bytes()) if one.suffix == ".gz" else one.read_bytes()
        for one in STORED
    ]
    bundles = [json.loads(one) for one in files if b'"tablelog-bundle/' in one]

    assert {one["format"] for one in bundles} == {"tablelog-bundle/1", "tablelog-bundle/2"}
    for one in bundles:
        assert_proved(script, one)


def test_the_two_files_run_as_one_with_no_server(browser, bundle):
    maths, proof = (
        (ROOT / "service/pages/static" / name).read_text("utf-8")
        for name in ("proof-maths.js", "proof.js")
    )
    [line] = [line for line in proof.splitlines() if line.startswith("import ")]
    whole = maths + proof.replace(line, "")

    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.set_content(f"<script type=module>{whole}; window.proof = {{ check }}</script>")

        assert page.evaluate("crypto.subtle") is None
        assert_proved(Script(page), bundle)
    assert "</script" not in whole.lower()
    assert "<!--" not in whole


def test_any_tampering_is_caught_unless_the_club_signs_it(script, bundle):
    verdicts = {}
    for tamper in TAMPERING:
        tamper(forged := deepcopy(bundle))
        verdicts[tamper.__name__] = script.verdict(forged)

    assert verdicts == {name: "signature" if name in LET_THROUGH else "leaf" for name in verdicts}


def test_of_what_the_club_signs_only_the_listed_forgeries_are_let_through(
    script, club, key, bundle, league_bundle
):
    forged = {"with_more_points": forgeries.with_more_points(league_bundle, key)}
    for tamper in TAMPERING:
        tamper(copy := deepcopy(bundle))
        forged[tamper.__name__] = resigned(copy, key)
    for forge in (forgeries.with_a_number_for_a_card, forgeries.blamed_on_other_rules):
        forged[forge.__name__] = forge(deepcopy(bundle), key)
    for lie in (
        forgeries.season_ended_on_another_table,
        forgeries.seated_against_the_seed,
        forgeries.sealed_over_another_table,
    ):
        with pytest.MonkeyPatch.context() as monkeypatch:
            forged[lie.__name__] = lie(club, monkeypatch)

    verdicts = {name: script.verdict(one) for name, one in forged.items()}

    assert verdicts == dict.fromkeys(forged, "leaf") | dict.fromkeys(LET_THROUGH, PROVED)
    for one in forged.values():
        with pytest.raises(NotProved):
            verify(read_bundle(one))


def test_only_a_receipt_exposes_a_club_that_leaves_out_the_last_events(script, club, key):
    path = club.scorer.record(MATCH[:-1])
    given = club.referee.post(f"{path}/events", CORRECTED).json
    position, digest = given["position"], given["leaf_hash"]
    bundle = club.viewer.get(f"{path}/bundle").json

    lie = forgeries.cut_short(cut := deepcopy(bundle), key)

    assert script.verdict(forgeries.with_claims_to_match(cut)) == "signature"
    assert script.verdict(lie) == PROVED
    for receipt in (f"{position}:{digest}", str(Mark(position, b64decode(digest)))):
        assert script.verdict(bundle, receipt=receipt) == PROVED
        assert script.verdict(lie, receipt=receipt) == "receipt"
    assert script.verdict(bundle, receipt=f"{position - 1}:{digest}") == "receipt"


def test_rewritten_history_is_caught_by_the_pinned_key_or_a_seal(script, running, club):
    path = club.scorer.record(MATCH[:5])
    first = club.viewer.get(f"{path}/bundle").json
    club.referee.post(f"{path}/events", MATCH[5:])
    bundle = club.viewer.get(f"{path}/bundle?since=5").json
    kept, latest = seal_of(first["checkpoint"]), seal_of(bundle["checkpoint"])
    key = running.signer.keys.find(club.id)

    by_a_stranger = forgeries.rewritten(deepcopy(bundle), Ed25519PrivateKey.generate())
    by_the_club = forgeries.rewritten(deepcopy(bundle), key)

    assert [script.check(bundle, seal=seal)["keptSize"] for seal in (kept, latest)] == [5, 7]
    assert script.verdict(by_a_stranger) == script.verdict(by_the_club, key=first["key"]) == PROVED
    for pinned in (first["key"], Verifier.parse(first["key"]).fingerprint):
        assert script.verdict(by_a_stranger, key=pinned) == "key"
    for seal in (kept, latest):
        assert script.verdict(by_the_club, seal=seal) == "rewritten"
    assert script.verdict(bundle, seal="5:" + "0" * 24) == "rewritten"
    assert script.verdict(first, seal=latest) == "older"
    assert script.verdict(resigned(bundle | {"earlier": []}, key), seal=kept) == "no-proof"


def test_short_forms_are_read_as_people_type_them(script, bundle):
    leaf = bundle["leaves"][0]["leaf"]
    kept = {
        "seal": seal_of(bundle["checkpoint"]),
        "key": Verifier.parse(bundle["key"]).fingerprint,
        "receipt": str(Mark(leaf["position"], leaf_hash(canonical(leaf)))),
    }

    for dash in ("", " ", " \N{EN DASH} "):
        typed = {name: f" {text.upper().replace('-', dash)}\n" for name, text in kept.items()}
        assert script.check(bundle, **typed)["keptSize"] == 7
    assert script.check(bundle, seal="", key=" ", receipt="")["keptSize"] is None
    for name, text in kept.items():
        for mistyped in (text[:-1], text[:-1] + "g", "-", "7:", "a+b+c"):
            assert script.verdict(bundle, **{name: mistyped}) == "typed"


def test_what_is_not_one_bundle_is_unreadable(script, bundle):
    text = json.dumps(bundle)
    texts = [
        *("", "null", "[]", "{}", text[:-1], "[" * 100_000 + "]" * 100_000),
        text.replace('"kind":', '"kind": "league", "kind":', 1),
        text.replace('"place":', '"pl\\u0061ce" : 9, "place":', 1),
        text.replace('"place": 1', '"place": 1e999', 1),
        text.replace("tablelog-bundle/1", "tablelog-bundle/3"),
        json.dumps(bundle | {"key": bundle["key"].replace("tablelog/", "other/")}),
    ]

    assert [script.verdict(one) for one in texts] == ["unreadable"] * len(texts)


def test_a_text_may_look_like_json_and_keys_sort_as_rfc_8785_says(script, key, bundle):
    names = {'"a": {"a": \\': '}", "a": "', "10": "\x7f\n", "9": "", "\uff5e": "", "🎲": ""}

    assert script.verdict(resigned(bundle | {"names": names | {"__proto__": ""}}, key)) == PROVED


def test_a_checkpoint_and_a_statement_must_be_the_clubs_own(script, key, bundle):
    note, signer = bundle["checkpoint"], Signer(Verifier.parse(bundle["key"]).name, key)
    text = Checkpoint.parse(note).text

    def verdict(**changes):
        return script.verdict(resigned(bundle | changes, key))

    assert verdict(checkpoint=note + "\u2014 witness AAAA\n") == PROVED
    for forged in (
        note.replace("\n7\n", "\n8\n"),
        note + "Ana really won\n",
        text + "\n\u2014 witness AAAA\n",
        signer.sign(text.replace("tablelog/", "other/")),
        bundle["signature"],
    ):
        assert verdict(checkpoint=forged) == "checkpoint"
    assert verdict(club="another") == "checkpoint"
    assert verdict(statement=bundle["statement"].replace("all", "some")) == "statement"
    assert script.verdict(bundle | {"signature": note}) == "signature"


def test_a_foreign_leaf_is_refused_though_it_is_in_the_log(script, key, bundle):
    for change in ({"club": "another"}, {"match": "another", "number": 1}):
        forged = deepcopy(bundle)
        forged["leaves"][-1]["leaf"] |= change
        assert script.verdict(resigned(with_fresh_proofs(forged, key), key)) == "leaf"
    assert script.verdict(resigned(bundle | {"leaves": []}, key)) == "leaf"


def test_only_the_first_format_allows_no_gap_in_the_clubs_own_events(script):
    key = Ed25519PrivateKey.generate()
    old = json.loads(
        gzip.decompress((ROOT / "tests/data/stored-1/tournament-bundle.json.gz").read_bytes())
    )
    signer = Signer(Verifier.parse(old["key"]).name, key)
    old["checkpoint"] = signer.sign(Checkpoint.parse(old["checkpoint"]).text)
    assert script.verdict(resigned(old, key)) == PROVED

    old["leaves"].remove(next(one for one in old["leaves"] if "match" not in one["leaf"]))
    statement = old["statement"].replace("own events", "own events that bear on this league")
    new = old | {"format": "tablelog-bundle/2", "statement": statement}

    assert [script.verdict(resigned(one, key)) for one in (old, new)] == ["leaf", PROVED]


def test_no_damaged_bundle_passes_or_gives_another_error(script, bundle):
    @given(damaged(bundle))
    @settings(max_examples=150)
    def check(spoiled):
        assert (script.verdict(spoiled) == PROVED) == (spoiled == bundle)

    check()
