"""`tablelog standings` and `tablelog import`, on ten times the rows."""

from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from random import Random

from benchmarks.commands import run
from service.importing.exports import Export


def simulated_results(rows: int) -> Export:
    """Tables of four, drawn from 500 players."""
    random = Random(rows)
    lines = [
        (
            match,
            (date(2020, 1, 1) + timedelta(match // 20)).isoformat(),
            f"Player {who}",
            place,
            score,
        )
        for match in range(rows // 4)
        for place, who in enumerate(random.sample(range(500), 4), 1)
        for score in [200 - 40 * place + random.randrange(40)]
    ]
    return Export("results", ("match", "date", "player", "place", "score"), lines)


def with_scores_corrected(results: Export) -> Export:
    """In one match of every hundred."""
    rows = [(*row[:-1], row[-1] + (n % 400 == 0)) for n, row in enumerate(results.rows)]
    return Export(results.title, results.header, rows)


def measure(folder: Path) -> Iterator[str]:
    for rows in (10_000, 100_000):
        for form in ("csv", "xlsx"):
            (folder / f"{rows}.{form}").write_bytes(simulated_results(rows).write(form))
        csv, data = folder / f"{rows}.csv", folder / f"data-{rows}"
        edited, syncing = folder / "edited.csv", ["--league", "Big", "--sync", "--name", csv.name]
        edited.write_bytes(with_scores_corrected(simulated_results(rows)).write("csv"))
        for title, command in {
            "standings, CSV": ["standings", csv],
            "standings, XLSX": ["standings", csv.with_suffix(".xlsx")],
            "import, dry run": ["import", csv, "--data", data, "--dry-run"],
            "import and project a league": ["import", csv, "--data", data, "--league", "Big"],
            "sync it with 1% changed": ["import", edited, "--data", data, *syncing],
        }.items():
            cost = run(*command)
            yield f"{title}, {rows:,} rows: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB"
