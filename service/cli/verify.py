"""`tablelog verify`."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import msgspec

from events.formats import text
from events.ledger.notes import Checkpoint, Mark, NotProved
from events.ledger.verify import Verified, read_bundle, require_growth, require_receipt, verify
from events.match.errors import Malformed
from events.tournament.decisions import Reopened
from events.tournament.seating import METHOD
from service.cli.inputs import read_file
from service.cli.terminal import columns, printable

_MOST_BYTES = 256 * 1024 * 1024


@click.command("verify")
@click.argument("bundle")
@click.option("--key", help="The club's key or its fingerprint, or a file with either.")
@click.option("--since", help="An earlier seal, or a file with an earlier checkpoint or bundle.")
@click.option("--receipt", multiple=True, help="POSITION:HASH, or a file with an append's answer.")
def command(bundle: str, key: str | None, since: str | None, receipt: Sequence[str]) -> None:
    """Check an audit bundle, replay it by the rules, and compare the result. Needs no server.

    The exit status is 0, or 1 with the reason.
    """
    try:
        if len(data := read_file(bundle, _MOST_BYTES)) > _MOST_BYTES:
            raise NotProved("The file is over the limit of 256 MiB.")
        verified = verify(read_bundle(data), None if key is None else _field(_given(key), "key"))
        kept = _earlier(_given(since), verified) if since is not None else None
        if kept:
            require_growth(verified, kept)
        for one in receipt:
            require_receipt(verified, _receipt(_given(one)))
    except (NotProved, Malformed) as reason:
        click.echo(printable(f"NOT VERIFIED. {reason}"))
        sys.exit(1)
    lines = [*_result(verified), "", *_proved(verified, bool(key), kept, len(receipt))]
    click.echo("\n".join(map(printable, lines)))


def _given(value: str) -> str:
    """The value itself, or the text of the file that it names."""
    is_a_file = len(value) < 250 and Path(value).is_file()
    return text.decode(read_file(value, _MOST_BYTES)).replace("\r\n", "\n") if is_a_file else value


def _field(given: str, name: str) -> str:
    """One field of the API's answer, if that is what was saved."""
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


def _result(verified: Verified) -> Iterator[str]:
    bundle, result = verified.bundle, verified.bundle.result
    if bundle.kind == "match":
        yield f"Verified: match {bundle.id}, {result['game']}, {result['status']}."
        rows = [(row["place"], row["player"], row["score"]) for row in result["scoreboard"]]
        waiting = sum(not finding["settled"] for finding in result["findings"])
        waiting += sum(dispute["status"] == "open" for dispute in result["disputes"])
    else:
        kind = {None: "league", False: "unsealed tournament", True: "sealed tournament"}
        what = f"the {kind[result.get('sealed')]} {result['name']}"
        yield f"Verified: {what}, from {len(bundle.events):,} matches."
        tournament = verified.replayed.book.tournaments.get(bundle.id)
        if tournament and tournament.final:
            yield "Finalists rank by the final. The points are from the rounds before it."
        rows = [
            (r["rank"], bundle.names.get(r["player"], r["player"]), r["points"])
            for r in result["final" if "final" in result else "provisional"]
        ]
        waiting = sum(report.needs_referee for report in verified.replayed.reports.values())
    cells = [["-" if cell is None else str(cell) for cell in row] for row in rows]
    yield from (f"  {line}" for line in columns(cells, left=[1]))
    if waiting:
        yield f"This is provisional. Waiting for a referee: {waiting}."


def _proved(verified: Verified, pinned: bool, kept: Mark | None, receipts: int) -> Iterator[str]:
    now, fingerprint = verified.checkpoint, verified.verifier.fingerprint
    yield "Proved"
    count, seal = len(verified.bundle.leaves), Mark(now.size, now.root)
    yield f"  Each of the {count:,} events is in the log sealed as {seal}."
    yield "  The rules give this result from those events."
    yield f"  The signer states: {verified.bundle.statement}"
    tournament = verified.replayed.book.tournaments.get(verified.bundle.id)
    if tournament and all(round.seated.method == METHOD for round in tournament.rounds):
        yield "  Each round's seating follows from its recorded seed and standings."
    if pinned:
        yield f"  The signer's key is the one that you pinned, {fingerprint}."
    if kept:
        yield f"  The log only grew since it had {kept.number:,} entries."
    if receipts:
        yield f"  The event of each receipt is here ({receipts})."
    yield "Not proved"
    if not pinned:
        yield "  Who signed it: the key was not pinned. Give the club's own with --key."
        yield f"  This one's fingerprint is {fingerprint}."
    yield "  That it was entered rightly. An intact log can still be a wrong record."
    yield "  That no last events were left out. Only a kept receipt, or the whole log, shows that."
    for decision in tournament.history if tournament else ():
        if isinstance(decision, Reopened):
            yield f"Note: it was reopened after a seal. The reason: {decision.reason}"
    for epoch in verified.epochs:
        head, lost = (
            Checkpoint.parse(epoch.continues),
            epoch.abandons and Checkpoint.parse(epoch.abandons),
        )
        dropped = f" It left behind a log of {lost.size:,} entries." if lost else ""
        yield f"Note: after entry {head.size:,}, a {epoch.reason} began a new epoch.{dropped}"
