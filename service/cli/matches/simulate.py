"""`tablelog simulate`."""

import json

import click

from events.games.simulation import SIMULATORS, simulate


@click.command("simulate")
@click.argument("game", type=click.Choice(list(SIMULATORS)))
@click.option("--seed", default=1, show_default=True, help="The same seed gives the same match.")
def command(game: str, seed: int) -> None:
    """Print the log of a simulated match, played with invented cards."""
    for event in simulate(game, seed):
        click.echo(json.dumps(event, ensure_ascii=False).encode())
