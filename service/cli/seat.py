"""`tablelog seat`."""

import json

import click

from events.tournament.meetings import Meetings
from events.tournament.seating import MOST_PLAYERS, MOST_ROUNDS, schedule


@click.command("seat")
@click.option("--players", required=True, type=click.IntRange(2, MOST_PLAYERS))
@click.option("--table-size", required=True, type=click.IntRange(2, 64), help="At most so many.")
@click.option("--rounds", required=True, type=click.IntRange(1, MOST_ROUNDS))
@click.option("--seed", default=1, show_default=True, help="The same seed gives the same seats.")
@click.option("--json", "as_json", is_flag=True)
def command(players: int, table_size: int, rounds: int, seed: int, as_json: bool) -> None:
    """Seat numbered players at even tables, with the fewest repeated opponents. Needs no server."""
    seated = schedule(players, table_size, rounds, seed)
    if as_json:
        click.echo(json.dumps({"rounds": seated}))
        return
    for round, tables in enumerate(seated, 1):
        click.echo(f"Round {round}")
        for number, table in enumerate(tables, 1):
            seats = " ".join(f"{player:>{len(str(players))}}" for player in table)
            click.echo(f"  Table {number:>{len(str(len(tables)))}}: {seats}")
    met = Meetings(players + 1, (table for tables in seated for table in tables))
    again = sum(times > 1 for row in met.of for times in row) // 2
    repeats = f"{again} pairs meet more than once." if again else "Nobody meets an opponent twice."
    click.echo(f"Seats are clockwise, and the first begins. {repeats}")
