"""`tablelog standings`."""

import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

import click
import msgspec

from events.formats.tables import in_table_order, write_table
from events.league.scoring import Scoring
from events.league.seasons import Adjustment
from events.match.values import fold
from events.refusals import Malformed
from service.cli.inputs import read_file
from service.cli.leagues import standings_text
from service.cli.leagues.file_options import (
    Checked,
    file_options,
    how_it_was_read,
    tell,
    tell_problems,
)
from service.cli.leagues.scoring_options import scoring_options, take_scoring
from service.importing.exports import standings_export
from service.importing.files import limits
from service.importing.files.lookalikes import lookalikes
from service.importing.files.model import BadFile, FileMatch, Options
from service.importing.files.numbers import Scores
from service.importing.files.reader import read_results


def _read_penalty(text: str) -> tuple[str, Decimal]:
    name, _, points = text.rpartition("=")
    if not name.strip() or (amount := Scores((), ".", None).read(points)) is None:
        raise Malformed("Write NAME=POINTS, such as Ana=10.")
    return name, amount


@click.command("standings")
@click.argument("files", nargs=-1, required=True)
@scoring_options
@click.option(
    "--penalty", type=Checked("name=points", _read_penalty), multiple=True, help="Points off."
)
@click.option("--explain", is_flag=True, help="Show each match's points too.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with each row's arithmetic.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV that opens in Excel.")
@file_options
def command(
    files: Sequence[str],
    penalty: Sequence[tuple[str, Decimal]],
    explain: bool,
    as_json: bool,
    as_csv: bool,
    **flags: Any,
) -> None:
    """Work out a league table from results files.

    FILES are CSV, TSV, XLSX, match logs, a BG Stats export or BoardGameGeek plays.
    """
    if as_json and as_csv:
        raise click.UsageError("Choose one of --json and --csv.")
    scoring = Scoring(**take_scoring(flags))
    matches = _read_all(files, Options.from_flags(flags))
    names = _names(matches)
    for name, like in lookalikes(names.values()).items():
        tell("Note", [f"{name} and {like[0]} look alike, and are counted as two players."])
    penalties = [Adjustment(_key_of(name, names), -points, "penalty") for name, points in penalty]
    rows = write_table([match.outcome() for match in matches], scoring, penalties)
    rows = in_table_order(row | {"player": names[row["player"]]} for row in rows)
    if as_json:
        click.echo(msgspec.json.encode({"standings": rows}))
    elif as_csv:
        click.echo(standings_export(rows).write("csv"), nl=False)
    else:
        click.echo(standings_text.readable(rows, explain))


def _read_all(files: Sequence[str], options: Options) -> list[FileMatch]:
    matches: list[FileMatch] = []
    seen: set[tuple[str, str]] = set()
    refused = False
    for file in files:
        try:
            reading = read_results(read_file(file, limits.FILE_BYTES), options)
        except (BadFile, Malformed) as error:
            tell_problems(file, error)
            refused = True
            continue
        # Two exports from one app overlap, and its ids say where.
        ids = [
            (m.source, m.source_id) if m.source and m.source_id else None for m in reading.matches
        ]
        new = [match for match, id in zip(reading.matches, ids, strict=True) if id not in seen]
        reading.skipped += Counter(repeated=len(reading.matches) - len(new))
        seen.update(filter(None, ids))
        tell(file, [*how_it_was_read(reading), *reading.account()])
        matches += new
    if refused:
        sys.exit(2)
    return matches


def _names(matches: Sequence[FileMatch]) -> dict[str, str]:
    """Gives each player's commonest spelling, so that the order of the rows does not choose it."""
    spellings = Counter((e.key, e.name) for match in matches for e in match.entries if e.name)
    ranked = sorted(spellings, key=lambda spelling: (-spellings[spelling], spelling[1]))
    return {key: name for key, name in reversed(ranked) if key}


def _key_of(name: str, names: Mapping[str, str]) -> str:
    keys = [key for key, spelt in names.items() if fold(name) in (fold(spelt), key)]
    if len(keys) != 1:
        why = "Several players have that name" if keys else "Nobody of that name played"
        raise click.BadParameter(f"{name}: {why}. Check the name.", param_hint="--penalty")
    return keys[0]
