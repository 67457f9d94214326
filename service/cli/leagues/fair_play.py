"""`tablelog fair-play`."""

import sys
from collections.abc import Iterator, Sequence
from typing import NoReturn

import click
import msgspec

from events.fair_play.check import ExaminedJson, FairPlayJson, check, named
from events.fair_play.field import Field
from events.formats.lines import MalformedLog
from events.formats.logs import read_log
from events.history.matches import MatchHistory, Sitter
from events.ledger.notes import NotProved
from events.ledger.verify import LARGEST_BUNDLE, claims_to_be_a_bundle, read_bundle, verify
from events.match.values import fold
from events.refusals import Malformed
from service.cli.cores import on_every_core
from service.cli.inputs import read_file
from service.cli.matches import audit_text
from service.cli.terminal import Progress, printable

_MATCHES_NAMED = 5


@click.command("fair-play")
@click.argument("files", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print what was found as JSON.")
def command(files: tuple[str, ...], as_json: bool) -> None:
    """Look across matches for what is worth a referee's look. Needs no server.

    FILES are match logs, or one bundle. A signal is a reason to look, and never a verdict.
    The exit status is 0 with no signal, 1 with any, and 2 for a file that cannot be read.
    """
    read: list[MatchHistory | bytes | str] = []
    with Progress("files") as progress:
        for one in on_every_core(_read, files := tuple(dict.fromkeys(files))):
            read.append(one)
            progress(len(read), len(files))
    if faults := [one for one in read if isinstance(one, str)]:
        _refuse("".join(faults))
    bundles = [one for one in read if isinstance(one, bytes)]
    if bundles and len(read) > 1:
        _refuse("A bundle is checked by itself. Give one bundle, or only match logs.")
    logs = [one for one in read if isinstance(one, MatchHistory)]
    found = _of_a_bundle(bundles[0]) if bundles else _of_logs(logs)
    click.echo(msgspec.json.encode(found) if as_json else "\n".join(map(printable, _told(found))))
    sys.exit(bool(found["signals"]))


def _refuse(why: str) -> NoReturn:
    click.echo(why.rstrip(), err=True)
    sys.exit(2)


def _read(name: str) -> MatchHistory | bytes | str:
    """Gives a log's history, a bundle's bytes, or what is wrong with the file."""
    shown = click.format_filename(name)
    try:
        data = read_file(name, LARGEST_BUNDLE)
        report = (log := read_log(data)).audit()
    except Malformed as error:
        return printable(str(error)) + "\n"
    except MalformedLog as refusal:
        return data if claims_to_be_a_bundle(data) else audit_text.malformed(shown, refusal)
    return MatchHistory.in_a_file(shown, log, report)


def _of_logs(matches: Sequence[MatchHistory]) -> FairPlayJson:
    names: dict[str, str] = {}

    def person(sitter: Sitter) -> str:
        names.setdefault(key := fold(sitter.label), sitter.label)
        return key

    return named(check(Field.of_logs(matches, person)), names, {})


def _of_a_bundle(data: bytes) -> FairPlayJson:
    try:
        verified = verify(read_bundle(data))
    except NotProved as reason:
        _refuse(printable(f"NOT VERIFIED. {reason}"))
    history = verified.replayed.history(verified.bundle.id)
    field = Field.of_a_league(history)
    labels = {
        seen.people[one.seat]: one.label
        for seen in field.matches
        for one in seen.match.seated
        if one.seat in seen.people
    }
    return named(check(field), labels | verified.bundle.names, {})


def _told(found: FairPlayJson) -> Iterator[str]:
    signals = found["signals"]
    yield (
        f"Worth a look: {len(signals)}."
        if signals
        else "Nothing stands out in what could be judged."
    )
    for signal in signals:
        by = (
            f" Recorded by {signal['by']}." if signal["by"] and signal["kind"] != "official" else ""
        )
        yield from ("", f"[{signal['kind']}] {signal['message']}{by}")
        for one in signal["evidence"][:_MATCHES_NAMED]:
            yield f"  {one['match']}: events {', '.join(map(str, one['events']))}"
        if more := len(signal["evidence"][_MATCHES_NAMED:]):
            yield f"  And {more} more matches. --json lists them all."
    yield from ("", "Examined", *map(_examined, found["examined"]))
    if signals:
        yield from ("", "A signal is a reason to look, and never a verdict.")


def _examined(one: ExaminedJson) -> str:
    if one["not_tried"]:
        return f"  {one['kind']}: not tried. {one['not_tried']['message']}"
    thin = f", and too little on {one['too_thin']:,}" if one["too_thin"] else ""
    verdict = f"enough on {one['judged']:,}{thin}" if one["enough"] else "too little to tell"
    return f"  {one['kind']}: {one['observations']:,} observations, {verdict}"
