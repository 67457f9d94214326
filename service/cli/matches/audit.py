"""`tablelog audit`."""

import sys
from collections import Counter
from enum import IntEnum
from functools import partial

import click
import msgspec

from events.formats.lines import MalformedLog
from events.formats.reports import write_malformed, write_report
from service.cli.cores import on_every_core
from service.cli.inputs import read_a_log
from service.cli.matches import audit_text
from service.cli.terminal import Progress


class Outcome(IntEnum):
    IN_ORDER = 0
    NEEDS_A_REFEREE = 1
    MALFORMED = 2


@click.command("audit")
@click.argument("files", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print each report as one line of JSON.")
@click.option("--at", type=click.IntRange(min=1), metavar="N", help="Read only the first N events.")
def command(files: tuple[str, ...], as_json: bool, at: int | None) -> None:
    """Replay match logs and report who won, and why.

    FILES are match logs; - is standard input. The exit status is 0 when all is in order,
    1 for an unsettled finding or an open dispute, and 2 for a file that cannot be read.
    """
    outcomes: Counter[Outcome] = Counter()
    on_screen = sys.stdout.isatty()
    with Progress("files") as progress:
        audited = on_every_core(partial(_audit, as_json=as_json, at=at), files)
        for done, (outcome, output) in enumerate(audited, 1):
            outcomes[outcome] += 1
            if on_screen:
                progress.clear()
            click.echo(output)
            progress(done, len(files))
    if len(files) > 1 and not as_json:
        click.echo(audit_text.summary(*(outcomes[outcome] for outcome in Outcome)))
    sys.exit(max(outcomes).value)


def _audit(name: str, as_json: bool, at: int | None) -> tuple[Outcome, str | bytes]:
    shown = click.format_filename(name)
    try:
        report = (log := read_a_log(name, at)).audit()
    except MalformedLog as refusal:
        if as_json:
            return Outcome.MALFORMED, msgspec.json.encode(write_malformed(refusal))
        return Outcome.MALFORMED, audit_text.malformed(shown, refusal)
    outcome = Outcome.NEEDS_A_REFEREE if report.needs_referee else Outcome.IN_ORDER
    if as_json:
        return outcome, msgspec.json.encode(write_report(report))
    return outcome, audit_text.readable(shown, log, report)
