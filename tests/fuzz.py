"""Coverage-guided fuzzing of the three readers: python -m tests.fuzz READER [libFuzzer's flags]

A reader may accept its input or refuse it in words. Any other exception is a fault.
"""

import io
import json
import sys
import tempfile
import zipfile
from contextlib import suppress
from datetime import date
from pathlib import Path
from random import Random

import atheris

with atheris.instrument_imports(include=["events", "service.importing"]):
    from events.formats.lines import MalformedLog
    from events.ledger.bundles import statement
    from events.ledger.notes import NotProved, Signer
    from events.ledger.verify import read_bundle, verify
    from events.refusals import Malformed
    from service.importing.files.model import BadFile, Options
    from service.importing.files.reader import read_results
    from tests.support.logs import CONFORMANCE, ROOT, audit_file

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from events.formats.leaf import canonical, leaf_hash
from events.ledger.merkle import Frontier, Tree
from events.ledger.notes import Checkpoint, encode
from service.app import create_app
from service.importing.exports import Export
from service.settings import Settings
from service.wiring import wire
from tests.support.clients import Club
from tests.support.logs import events_in
from tests.support.strategies import AWKWARD, slots

_KEY = Ed25519PrivateKey.from_private_bytes(bytes(32))
_FORMS = sorted((ROOT / "tests/data/league").iterdir())
_ROWS = [(n // 2, date(2026, 3, 5), name, n * 1.5) for n, name in enumerate("ABCA")]
_WORKBOOK = io.BytesIO(Export("results", ("match", "date", "player", "score"), _ROWS).write("xlsx"))


def log(data):
    with suppress(MalformedLog):
        json.dumps(audit_file(data), allow_nan=False, ensure_ascii=False).encode()


def results(data):
    """No mutation survives a ZIP's checksums, so a sheet's XML is packed after it is changed."""
    with suppress(BadFile, Malformed):
        read_results(_as_workbook(data) if b"<worksheet" in data[:200] else data, Options())


def bundle(data):
    """The club signs whatever the bundle has become, so that its leaves are replayed too."""
    with suppress(NotProved):
        read = read_bundle(data)
        with suppress(NotProved):
            verify(read)
        with suppress(ValueError, LookupError, TypeError, OverflowError):
            read = _resigned(read)
        verify(read)


def _resigned(read):
    signer, frontier, nodes = Signer(f"tablelog/{read.club}", _KEY), Frontier(), {}
    for position, one in enumerate(read.leaves, 1):
        one.leaf["position"] = position
        nodes[position] = frontier.add(leaf_hash(canonical(one.leaf)))
    tree = Tree(lambda level, position: nodes[position][level])
    for position, one in enumerate(read.leaves, 1):
        one.proof = list(map(encode, tree.prove_inclusion(position, frontier.size)))
    read.checkpoint = signer.sign(Checkpoint(signer.name, frontier.size, frontier.root()).text)
    read.key, read.statement = str(signer.verifier), statement(read.kind, frontier.size)
    return read.signed(signer)


def _as_workbook(sheet):
    packed = io.BytesIO()
    with zipfile.ZipFile(_WORKBOOK) as original, zipfile.ZipFile(packed, "w") as copy:
        for name in original.namelist():
            copy.writestr(name, sheet if name.endswith("sheet1.xml") else original.read(name))
    return packed.getvalue()


def _bundles():
    with (
        tempfile.TemporaryDirectory() as data,
        wire(Settings(Path(data))) as wired,
        wired.projecting(),
    ):
        club = Club(create_app(wired), wired)
        paths = [f"/leagues/{club.organiser.post('/leagues', {'name': 'Spring'}).json['id']}"]
        for name in ("disputed-duel", "result-only", "score-sheets"):
            paths.append(club.referee.record(events_in(ROOT / f"examples/{name}.jsonl")))
        return [club.viewer.get(f"{path}/bundle").data for path in paths]


SEEDS = {
    log: lambda: [path.read_bytes() for path in CONFORMANCE if path.stat().st_size < 8_000],
    results: lambda: [
        *(path.read_bytes() for path in _FORMS),
        zipfile.ZipFile(_WORKBOOK).read("xl/worksheets/sheet1.xml"),
    ],
    bundle: _bundles,
}


def mutate(data, most, seed):
    """Half of the time it changes one JSON value, which changing bytes would seldom leave whole."""
    random = Random(seed)
    with suppress(ValueError, IndexError, RecursionError):
        lines = data.splitlines() if data.startswith(b'{"') else [data]
        if random.random() < 0.5:
            values = list(map(json.loads, lines))
            (holder, key), (source, other) = random.choices(list(slots(values)), k=2)
            holder[key] = random.choice([source[other], random.choice([*AWKWARD, None, [], {}])])
            return "\n".join(map(json.dumps, values)).encode()[:most]
    return atheris.Mutate(data, most)


if __name__ == "__main__":
    program, name, *flags = sys.argv
    [reader] = [one for one in SEEDS if one.__name__ == name]
    corpus = Path(tempfile.mkdtemp())
    for number, content in enumerate(SEEDS[reader]()):
        (corpus / str(number)).write_bytes(content)
    atheris.Setup([program, "-timeout=10", *flags, str(corpus)], reader, custom_mutator=mutate)
    atheris.Fuzz()
