"""The flags for a league's scoring."""

from typing import Any

import click

from events.league.scoring import Points, RankBy, Scoring, System, Ties, read_tie_breaks
from events.match.values import Score
from events.refusals import Malformed
from service.cli.leagues.file_options import Checked, Command
from service.importing.files.numbers import Scores


def _read_k(text: str) -> Score:
    if not (k := Scores((), ".", None).read(text)) or not 0 < k <= 1000:
        raise Malformed("Give a number above 0, up to 1000.")
    return Score(k)


def _read_points(text: str) -> Score:
    if (points := Scores((), ".", None).read(text)) is None:
        raise Malformed("Give a number, such as 1 or 0.5.")
    return Score(points)


_FLAGS = (
    click.option(
        "--points",
        type=Checked("scheme", Points.read),
        help="linear (the default), points by place such as 9,6,4, or 3=5,2;4=6,3,1 by table size.",
    ),
    click.option(
        "--ties",
        type=click.Choice(Ties, case_sensitive=False),
        help="Tied players split their places' points (the default), or each gets the better's.",
    ),
    click.option(
        "--draw-points",
        type=Checked("n", _read_points),
        metavar="N",
        help="What each player gets in a draw. By default, it is a tie like any other.",
    ),
    click.option(
        "--best", type=click.IntRange(1, 10**6), metavar="N", help="Count only N results."
    ),
    click.option(
        "--tiebreak",
        type=Checked("list", read_tie_breaks),
        help="In order, any of wins, countback[:DEPTH], score, head-to-head, opponents, "
        "buchholz and sonneborn-berger. The default is countback:3.",
    ),
    click.option(
        "--rank-by",
        type=click.Choice(RankBy, case_sensitive=False),
        help="What orders the table: total points (the default), points a match, or the rating.",
    ),
    click.option(
        "--min-played",
        type=click.IntRange(0, 10**6),
        metavar="N",
        help="List those with fewer than N matches last, with no rank.",
    ),
    click.option(
        "--active-days",
        type=click.IntRange(1, 10**5),
        metavar="N",
        help="Give no rank to those with no match in the N days up to the latest one.",
    ),
    click.option("--rating", type=click.Choice(System, case_sensitive=False)),
    click.option("--elo-k", type=Checked("k", _read_k), metavar="K", help="32 by default."),
)


def scoring_options(command: Command) -> Command:
    for flag in reversed(_FLAGS):
        command = flag(command)
    return command


def take_scoring(flags: dict[str, Any]) -> dict[str, Any]:
    """Takes these flags out, and returns those that were given as fields of Scoring."""
    return {name: v for name in Scoring.__struct_fields__ if (v := flags.pop(name)) is not None}
