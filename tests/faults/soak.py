"""Strikes a running installation with faults in a seeded order: python -m tests.faults.soak"""

import os
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random

import click

from tests.faults.faults import FAULTS, OF_REDIS, fill_the_disk, restart_postgresql
from tests.faults.stack import KINDS, Stack
from tests.faults.traffic import Traffic


@click.command()
@click.argument("kinds", nargs=-1, type=click.Choice(KINDS))
@click.option("--faults", default=200, show_default=True)
@click.option("--events", default=100_000, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(kinds, faults, events, seed):
    for kind in kinds or KINDS:
        log_file = Path(tempfile.mkdtemp()) / f"{kind}.jsonl"
        click.echo(f"{kind}: seed {seed}. The processes log to {log_file}")
        with Stack(kind, log_file, megabytes=900) as stack:
            soak(stack, faults, events, seed)


def soak(stack, faults, events, seed):
    random, began, struck = Random(seed), time.monotonic(), Counter()
    possible = [
        f for f in FAULTS[stack.kind] if f is not fill_the_disk or os.path.ismount(stack.disk)
    ]
    without_redis, refusals = [], []
    with Traffic(stack, seed) as traffic:
        while struck.total() < faults:
            fault, mark = random.choice(possible), len(traffic.answers)
            fault(stack, traffic, random)
            during = traffic.answers[mark:]
            without_redis += [seconds for _, seconds in during if fault in OF_REDIS]
            refusals += [s for status, s in during if status == 503 and fault is restart_postgresql]
            struck[fault.__name__] += 1
            traffic.goes_on(random.randint(20, 60))
            while traffic.acknowledged < events * struck.total() / faults:
                traffic.goes_on()
    traffic.require_the_promise_kept()
    click.echo(f"  {struck.total()} faults in {time.monotonic() - began:.0f} s: {dict(struck)}")
    click.echo(f"  {traffic.acknowledged:,} events acknowledged: none lost, and none doubled")
    click.echo(f"  Answers: {dict(traffic.statuses())}. Every projection equals a fresh replay")
    if without_redis and refusals:
        click.echo(f"  Slowest append during a fault of Redis: {max(without_redis):.2f} s")
        click.echo(f"  Slowest 503 while PostgreSQL was away: {max(refusals):.2f} s")


if __name__ == "__main__":
    main()
