"""Times the whole `tablelog audit` command against the peer's replay, in turns."""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import click
import msgspec

from benchmarks.peer import Peer
from events.simulator import SIMULATORS, simulate

TABLELOG = Path(sys.executable).with_name("tablelog")

# A child's peak memory counts that of the process that forked it, so a small one does the forking.
_MEASURE = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def audit(*arguments: str | Path) -> tuple[float, float]:
    """The seconds and the megabytes that the command took."""
    command = [sys.executable, "-c", _MEASURE, TABLELOG, "audit", *arguments]
    seconds, megabytes = map(float, subprocess.check_output(command).split())
    return seconds, megabytes


@click.command()
@click.option("--matches", default=2000, show_default=True)
@click.option("--turns", default=7, show_default=True)
def main(matches: int, turns: int) -> None:
    logs = [simulate(game, seed) for seed in range(matches // 2) for game in SIMULATORS]
    events = sum(map(len, logs))
    with tempfile.TemporaryDirectory() as name:
        files = [Path(name, f"{number}.jsonl") for number in range(len(logs))]
        for file, log in zip(files, logs, strict=True):
            file.write_bytes(msgspec.json.Encoder().encode_lines(log))
        peer = Peer(Path(name))
        peer.store(logs)
        del logs
        runs = [(peer.replay_rate(), audit("--json", *files), audit(*files)) for _ in range(turns)]
        one_file = median(audit(files[0])[0] for _ in range(turns))

    click.echo(f"{len(files):,} simulated matches, {events:,} events, median of {turns} turns")
    click.echo(f"peer replay:   {median(run[0] for run in runs):9,.0f} events/s")
    for title, index in (("audit --json: ", 1), ("audit:        ", 2)):
        rate = median(events / run[index][0] for run in runs)
        ratio = median(events / run[index][0] / run[0] for run in runs)
        memory = max(run[index][1] for run in runs)
        click.echo(f"{title} {rate:9,.0f} events/s, {ratio:.1f}x the peer, {memory:.0f} MB")
    click.echo(f"audit, one file: {one_file:.2f} s")


if __name__ == "__main__":
    main()
