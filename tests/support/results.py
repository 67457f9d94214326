"""A small league, and ways to save it."""

import csv
import io
import json

import openpyxl
import pytest
from click.testing import CliRunner

from service.cli.leagues.standings import command
from service.importing.files.model import BadFile, Options
from service.importing.files.reader import read_results
from tests.support.logs import ROOT

FORMS = sorted((ROOT / "tests/data/league").iterdir())
CLEAN = (ROOT / "tests/data/league/clean.csv").read_bytes()
HEADER, *ROWS = csv.reader(CLEAN.decode().splitlines())
TABLE = [(1, "Ana", 150), (1, "Ben", 150), (3, "Cho", 116.67), (4, "Dee", 100), (5, "민준", 33.33)]


def as_csv(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def brief(rows):
    return [(row["rank"], row["player"], row["points"]) for row in rows]


def table_of(data, **flags):
    """What `tablelog standings` makes of a file, or None if it asks a question."""
    given = [
        f"--{name.replace('_', '-')}" + f"={value}" * (value is not True)
        for name, value in flags.items()
    ]
    done = CliRunner().invoke(command, ["-", "--json", *given], input=data, catch_exceptions=False)
    return brief(json.loads(done.stdout)["standings"]) if done.exit_code == 0 else None


def read(data, **flags):
    return read_results(data.encode() if isinstance(data, str) else data, Options.from_flags(flags))


def places(data, **flags):
    return [{e.name: e.place for e in match.entries} for match in read(data, **flags).matches]


def days(data, **flags):
    return [match.played and match.played[:10] for match in read(data, **flags).matches]


def problems(data, **flags):
    with pytest.raises(BadFile) as refusal:
        read(data, **flags)
    return refusal.value.problems


def in_brief(matches):
    """Writes matches as `Ana+Ben > Cho = Dee / lost`."""

    def one(match):
        tiers = {}
        for side in match.sides:
            tiers.setdefault(side[0].place or 999, []).append(
                "+".join(sorted(e.name or "?" for e in side))
            )
        return (
            "lost"
            if match.lost
            else " > ".join(" = ".join(sorted(tiers[p])) for p in sorted(tiers))
        )

    return " / ".join(map(one, matches))


def bgstats(*plays, **game):
    players = [{"id": 1, "name": "Anonymous", "isAnonymous": True}]
    players += [{"id": id, "name": name} for id, name in ((2, "Kim"), (3, "Kim"), (4, "Ana"))]
    players += [{"id": 5, "name": "Automa", "isNpc": True}]
    lines = [
        {"playerRefId": id, "score": s} for id, s in ((1, "9"), (1, "8"), (2, "10-3"), (3, "?"))
    ]
    plays = [{"gameRefId": 1, "playerScores": lines} | play for play in plays]
    return json.dumps(
        {"players": players, "games": [{"id": 1, "name": "Go"} | game], "plays": plays}
    )
