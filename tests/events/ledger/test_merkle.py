import json
import os
from base64 import b64decode
from hashlib import sha256
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from events.ledger.merkle import Frontier, Tree, check_consistency, check_inclusion
from events.ledger.notes import Checkpoint, NotProved, Signer, Verifier
from tests.support.logs import ROOT

LEAVES = [sha256(bytes([n])).digest() for n in range(21)]
VECTORS = Path(os.environ.get("MERKLE_VECTORS", ROOT.parent / "shared/vectors"))


def by_definition(leaves):
    if len(leaves) == 1:
        return leaves[0]
    half = max(2**n for n in range(9) if 2**n < len(leaves))
    return sha256(b"\1" + by_definition(leaves[:half]) + by_definition(leaves[half:])).digest()


def grown():
    """One leaf at a time, each time from what was stored."""
    rows = {}
    for size, leaf in enumerate(LEAVES):
        frontier = Frontier(size, lambda level, position: rows[position][level])
        rows[size + 1] = frontier.add(leaf)
        assert frontier.root() == by_definition(LEAVES[: size + 1])
    return Tree(lambda level, position: rows[position][level])


def spoiled(proof):
    yield [*proof, LEAVES[0]]
    for index in range(len(proof)):
        yield proof[:index] + proof[index + 1 :]
        yield [*proof[:index], bytes(32), *proof[index + 1 :]]


@pytest.mark.parametrize("size", range(1, len(LEAVES) + 1))
def test_every_proof_holds_and_none_survives_a_changed_hash(size):
    tree, root = grown(), by_definition(LEAVES[:size])
    assert tree.root(size) == root
    for n in range(1, size + 1):
        leaf, included = LEAVES[n - 1], tree.prove_inclusion(n, size)
        old, consistent = tree.root(n), tree.prove_consistency(n, size)

        assert check_inclusion(leaf, n, size, included, root)
        assert check_consistency(n, old, size, consistent, root)
        assert not any(check_inclusion(leaf, n, size, bad, root) for bad in spoiled(included))
        assert not any(check_consistency(n, old, size, bad, root) for bad in spoiled(consistent))
        assert not check_consistency(n, bytes(32), size, consistent, root)


def test_a_proof_reads_logarithmically_many_nodes():
    read = []
    tree = Tree(lambda *node: read.append(node) or bytes(32))

    tree.prove_inclusion(1, 2**40 - 1)
    tree.prove_consistency(3, 2**40 - 1)

    assert len(read) < 4 * 40


@pytest.mark.skipif(not VECTORS.is_dir(), reason="The RFC 6962 vectors are not beside the checkout")
def test_the_published_vectors():
    def cases(name):
        for case in map(json.loads, (VECTORS / f"{name}.jsonl").read_text().splitlines()):
            hashes = {
                k: b64decode(v or "") for k, v in case.items() if k.startswith(("root", "leafH"))
            }
            yield case | hashes | {"proof": list(map(b64decode, case["proof"] or ()))}

    verdicts = [
        check_inclusion(c["leafHash"], c["leafIdx"] + 1, c["treeSize"], c["proof"], c["root"])
        != c["wantErr"]
        for c in cases("inclusion")
    ] + [
        check_consistency(c["size1"], c["root1"], c["size2"], c["proof"], c["root2"])
        != c["wantErr"]
        for c in cases("consistency")
    ]

    assert verdicts == [True] * 196


def test_a_checkpoint_is_a_signed_note_that_only_its_key_opens():
    key = Ed25519PrivateKey.generate()
    signer, checkpoint = Signer("tablelog/x", key), Checkpoint("tablelog/x", 7, LEAVES[0])
    note, public = signer.sign(checkpoint.text), key.public_key().public_bytes_raw()

    text, line = note.split("\n\n")
    dash, name, signed = line.split()
    assert (dash, name) == ("\u2014", "tablelog/x")
    assert b64decode(signed)[:4] == sha256(b"tablelog/x\n\1" + public).digest()[:4]
    key.public_key().verify(b64decode(signed)[4:], f"{text}\n".encode())
    assert Verifier.parse(str(signer.verifier)) == signer.verifier
    assert Checkpoint.open(note + "\u2014 witness AAAA\n", public) == checkpoint
    with pytest.raises(NotProved):
        Checkpoint.open(note.replace("\n7\n", "\n8\n"), public)
    with pytest.raises(NotProved):
        Checkpoint.open(note + "Ana really won\n", public)
