"""The whole `tablelog audit` command against the peer's replay, in turns."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median

import msgspec

from benchmarks.commands import run
from benchmarks.ground import seconds, simulated
from benchmarks.peer import Peer

MATCHES = 2_000
TURNS = 7


def measure(folder: Path) -> Iterator[str]:
    logs = simulated(MATCHES)
    events = sum(map(len, logs))
    files = [folder / f"{number}.jsonl" for number in range(len(logs))]
    for file, log in zip(files, logs, strict=True):
        file.write_bytes(msgspec.json.Encoder().encode_lines(log))
    peer = Peer(folder)
    ids = peer.store(logs)
    del logs
    yield f"{len(files):,} simulated matches, {events:,} events, median of {TURNS} turns"
    for flags in (["--json"], []):
        turns = [
            (events / seconds(peer.replay, ids), run("audit", *flags, *files)) for _ in range(TURNS)
        ]
        yield (
            f"{' '.join(['audit', *flags])}: "
            f"{median(events / cost.seconds for _, cost in turns):,.0f} events/s, "
            f"{median(events / cost.seconds / rate for rate, cost in turns):.1f}x the peer's "
            f"{median(rate for rate, _ in turns):,.0f}, "
            f"{max(cost.megabytes for _, cost in turns):.0f} MB"
        )
    yield f"audit, one file: {median(run('audit', files[0]).seconds for _ in range(TURNS)):.2f} s"
