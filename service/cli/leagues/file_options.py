"""The flags and the reading that `standings` and `import` share."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import click

from events.match.values import read_name
from events.refusals import Malformed
from service.cli.terminal import printable
from service.importing.files import dates, placing, roles
from service.importing.files.model import BadFile, Reading
from service.importing.files.sheets.finding import HIDDEN_ROWS, ZEROS
from service.importing.telling import in_short

Command = TypeVar("Command", bound=Callable[..., Any])

_MOST_COLUMNS_SHOWN = 20


class Checked(click.ParamType[Any]):
    """A flag's value, read by the function that reads it everywhere else."""

    def __init__(self, name: str, read: Callable[[str], object]) -> None:
        self.name = name
        self._read = read

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._read(value.encode(errors="replace").decode())
        except Malformed as error:
            self.fail(str(error.cause), param, ctx)


NAME = Checked("name", read_name)

_FLAGS = (
    click.option("--game", type=NAME, help="Take only this game. It also names an unnamed one."),
    click.option("--lowest-wins", is_flag=True, help="A lower score is better."),
    click.option(
        "--highest-wins", is_flag=True, help="A higher score is better, whoever is marked."
    ),
    click.option("--order-by", type=click.Choice(placing.ORDERS), help="Which decides a match."),
    click.option("--date-order", type=click.Choice(dates.ORDERS), help="How to read 03/04/2026."),
    click.option("--year", type=click.IntRange(1900, 2200), help="For dates that have none."),
    click.option("--hidden-rows", type=click.Choice(HIDDEN_ROWS), help="Whether they count."),
    click.option("--zero", type=click.Choice(ZEROS), help="What a 0 under a player means."),
    click.option("--leave-out", is_flag=True, help="Skip matches with one player or no result."),
    click.option("--renumber", is_flag=True, help="Count a match that has no first place."),
    click.option("--header-row", type=click.IntRange(1), help="The row that names the columns."),
    click.option("--no-header", is_flag=True, help="The first row is a result."),
    click.option("--rows-per-match", type=click.IntRange(1), help="If nothing else parts them."),
    click.option(
        "--column",
        type=Checked("header=role[:seat]", lambda text: roles.read_statement(text) and text),
        multiple=True,
        help=f"What a column holds: {', '.join(roles.ROLES)}.",
    ),
    click.option("--ignore", multiple=True, metavar="HEADER", help="A column that is not read."),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    click.option("--sheet", multiple=True, metavar="NAME", help="A workbook's sheet to read."),
    *(
        click.option(f"--{role}-column", metavar="HEADER", help=f"The column with the {role}.")
        for role in roles.WITH_A_FLAG
    ),
    click.option("--player-columns", metavar="A,B,C", help="The columns that are players'."),
    click.option("--also-player", multiple=True, metavar="HEADER", help="One more such column."),
    click.option("--seat", multiple=True, metavar="NAME,RESULT", help="The columns of one seat."),
)


def file_options(command: Command) -> Command:
    """Adds the flags, which the command takes as keywords for `Options.from_flags`."""
    for flag in reversed(_FLAGS):
        command = flag(command)
    return command


def tell(file: str, lines: Sequence[object]) -> None:
    for line in lines:
        click.echo(printable(f"{click.format_filename(file)}: {line}"), err=True)


def tell_problems(file: str, refusal: BadFile | Malformed) -> None:
    if isinstance(refusal, Malformed):
        click.echo(printable(str(refusal)), err=True)
        return
    tell(file, list(in_short(refusal.problems)))


def how_it_was_read(reading: Reading) -> Iterator[str]:
    yield f"Read as {reading.form}."
    if layout := reading.layout:
        told = (
            f"{c.title or c.letter} ({str(c.role) or 'not read'})"
            for c in layout.columns[:_MOST_COLUMNS_SHOWN]
            if c.title or c.role.holds
        )
        yield f"Columns: {', '.join(told)}."
    for match in reading.matches[:1]:
        sides = sorted(match.sides, key=lambda side: side[0].place or len(match.entries))
        lines = (
            f"{side[0].place or 'DNF'}. {' & '.join(one.name or 'Anonymous' for one in side)}"
            + f" ({side[0].score})" * (side[0].score is not None)
            for side in sides
        )
        yield f"The first match: {', '.join(lines)}."
