"""Runs the benchmarks that are named, or all of them."""

import tempfile
from pathlib import Path

import click

from benchmarks import audit, results_files, worst

BENCHMARKS = {
    "audit": audit.measure,
    "results-files": results_files.measure,
    "worst": worst.measure,
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
def main(names: tuple[str, ...]) -> None:
    for name in names or BENCHMARKS:
        with tempfile.TemporaryDirectory() as folder:
            for line in BENCHMARKS[name](Path(folder)):
                click.echo(line)


if __name__ == "__main__":
    main()
