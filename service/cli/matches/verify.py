"""`tablelog verify`."""

import sys
from collections.abc import Iterator, Sequence
from hashlib import file_digest
from io import BufferedReader
from pathlib import Path

import click
import msgspec

from events.formats import text
from events.ledger.account import Account
from events.ledger.notes import Checkpoint, Mark, NotProved
from events.ledger.verify import (
    LARGEST_BUNDLE,
    Verified,
    is_a_page,
    read_bundle,
    require_file,
    require_growth,
    require_receipt,
    verify,
)
from events.refusals import Malformed
from service.cli.inputs import read_file
from service.cli.terminal import columns, printable


@click.command("verify")
@click.argument("bundle")
@click.option("--key", help="The club's key or its fingerprint, or a file with either.")
@click.option("--since", help="An earlier seal, or a file with an earlier checkpoint or bundle.")
@click.option("--receipt", multiple=True, help="POSITION:HASH, or a file with an append's answer.")
@click.option(
    "--file",
    "files",
    multiple=True,
    type=click.File("rb"),
    help="A video or photo that the bundle should name.",
)
def command(
    bundle: str,
    key: str | None,
    since: str | None,
    receipt: Sequence[str],
    files: Sequence[BufferedReader] = (),
) -> None:
    """Check an audit bundle, replay it by the rules, and compare the result. Needs no server.

    The exit status is 0, or 1 with the reason.
    """
    try:
        if len(data := read_file(bundle, LARGEST_BUNDLE)) > LARGEST_BUNDLE:
            raise NotProved("The file is over the limit of 256 MiB.")
        verified = verify(read_bundle(data), None if key is None else _field(_given(key), "key"))
        kept = _earlier(_given(since), verified) if since is not None else None
        if kept:
            require_growth(verified, kept)
        for one in receipt:
            require_receipt(verified, _receipt(_given(one)))
        for file in files:
            require_file(verified, file.name, file_digest(file, "sha256").hexdigest())
    except (NotProved, Malformed) as reason:
        click.echo(printable(f"NOT VERIFIED. {reason}"))
        sys.exit(1)
    names = [file.name for file in files]
    account = Account(verified, bool(key), kept, len(receipt), names, is_a_page(data))
    click.echo("\n".join(map(printable, _told(account))))


def _given(value: str) -> str:
    """Gives the value itself, or the text of the file that it names."""
    is_a_file = len(value) < 250 and Path(value).is_file()
    return (
        text.decode(read_file(value, LARGEST_BUNDLE)).replace("\r\n", "\n") if is_a_file else value
    )


def _field(given: str, name: str) -> str:
    """Takes one field of the API's answer, if that is what was saved."""
    if not given.lstrip().startswith("{"):
        return given
    try:
        return str(msgspec.json.decode(given)[name])
    except (ValueError, KeyError, RecursionError):
        raise NotProved(f"A file that was given has no {name}.") from None


def _earlier(given: str, verified: Verified) -> Mark:
    note = _field(given, "checkpoint")
    if "\n" not in note.strip():
        return Mark.parse(note)
    checkpoint = Checkpoint.open(note, verified.verifier.public_key)
    return Mark(checkpoint.size, checkpoint.root)


def _receipt(given: str) -> Mark:
    if not given.lstrip().startswith("{"):
        return Mark.parse(given)
    return Mark.parse(f"{_field(given, 'position')}:{_field(given, 'leaf_hash')}")


def _told(account: Account) -> Iterator[str]:
    bundle, result = account.verified.bundle, account.verified.bundle.result
    if account.departure:
        yield str(account.departure)
    if bundle.kind == "match":
        yield f"Verified: match {bundle.id}, {result['game']}, {result['status']}."
    else:
        kind = {None: "league", False: "unsealed tournament", True: "sealed tournament"}
        what = f"the {kind[result.get('sealed')]} {result['name']}"
        yield f"Verified: {what}, from {len(bundle.events):,} matches."
    cells = [["-" if cell is None else str(cell) for cell in row] for row in account.rows]
    yield from (f"  {line}" for line in columns(cells, left=[1]))
    yield from map(str, account.caveats())
    yield from ("", "Proved", *(f"  {line}" for line in account.proved()))
    yield f"  The signer states: {bundle.statement}"
    yield from ("Not proved", *(f"  {line}" for line in account.not_proved()))
    yield from (f"Note: {line}" for line in account.notes())
