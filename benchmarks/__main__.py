"""Runs the benchmarks that are named, or all but `scale`."""

import gc
import tempfile
from importlib import import_module
from pathlib import Path

import click

USUAL = (
    "decisions",
    "store",
    "http-appends",
    "live",
    "duels",
    "dealt",
    "hall",
    "league",
    "growth",
    "player-page",
    "fairness",
    "fair-play",
    "workers",
    "worst",
    "costly",
    "strangers",
    "audit",
    "results-files",
)


@click.command()
@click.argument("names", nargs=-1, type=click.Choice([*USUAL, "scale"]))
def main(names: tuple[str, ...]) -> None:
    gc.set_threshold(50_000, 20, 20)  # As the `tablelog` command does. The peer gets it too.
    for name in names or USUAL:
        benchmark = import_module(f"benchmarks.{name.replace('-', '_')}")
        click.secho(str(benchmark.__doc__), bold=True)
        with tempfile.TemporaryDirectory() as folder:
            for line in benchmark.measure(Path(folder)):
                click.echo(f"  {line}")


if __name__ == "__main__":
    main()
