"""Input that is small but costly: the time and the memory of the whole command."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.commands import run
from tests.support import costly


def measure(folder: Path) -> Iterator[str]:
    logs = {
        f"100 of {one}, each with 2,400 ranges": costly.voiding(one)
        for one in ("ruling", "dispute")
    }
    logs["5,000 lines of an unknown type"] = costly.unknown_types()
    tables = costly.workbooks() | {"32 MiB of commas": costly.commas()}
    for command, inputs in (("audit", logs), ("standings", tables)):
        for name, data in inputs.items():
            (file := folder / "input").write_bytes(data)
            seconds, megabytes = run(command, "--json", file, may_refuse=True)
            yield f"{command}, {name} ({len(data):,} bytes): {seconds:.1f} s, {megabytes:.0f} MB"
