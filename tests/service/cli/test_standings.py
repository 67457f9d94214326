import json

import openpyxl
import pytest
from click.testing import CliRunner

from service.cli import main
from tests.support.results import CLEAN, FORMS, TABLE, brief


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("TABLELOG_DATA", "TABLELOG_DATABASE_URL", "TABLELOG_BROKER_URL"):
        monkeypatch.delenv(name, raising=False)
    (tmp_path / "spring.csv").write_bytes(CLEAN)
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.mark.parametrize("file", FORMS, ids=lambda path: path.name)
def test_every_form_gives_the_table(run, file):
    assert brief(json.loads(run("standings", file, "--json").stdout)["standings"]) == TABLE


def test_the_table_says_what_was_dropped_taken_off_and_tie_broken(run):
    outcome = run(
        "standings", "spring.csv", "--points", "3,2,1", "--best", "2", "--penalty", "ben=1.5"
    )

    assert outcome.stdout == (
        "Rank  Player  Points  Played  Wins\n"
        "   1  Ana        5.0       3     1  1 dropped\n"
        "   2  Cho        3.5       2     0\n"
        "   3  Ben        3.0       2     1  -1.5 penalty; ahead on finishes in place 2: 1 to 0\n"
        "   4  Dee        3.0       2     1\n"
        "   5  민준       2.0       2     0\n"
    )


def test_what_was_skipped_goes_to_standard_error(run):
    [export] = [file for file in FORMS if file.suffix == ".json"]

    outcome = run("standings", export, export, "--csv")

    assert outcome.stdout_bytes.startswith(
        b"\xef\xbb\xbfrank,player,points,played,wins\r\n1,Ana,150,3,1"
    )
    assert "Skipped 1: marked as not for statistics" in outcome.stderr
    assert "Skipped 3: also in an earlier file" in outcome.stderr


@pytest.mark.parametrize(
    "words",
    [
        ["missing.csv"],
        ["--penalty", "Zed=1"],
        ["--penalty", "Ana"],
        ["--points", "x"],
        ["--elo-k", "nan"],
        ["--json", "--csv"],
    ],
)
def test_bad_input_exits_with_2(run, words):
    outcome = run("standings", "spring.csv", *words)

    assert (outcome.exit_code, outcome.stdout) == (2, "")


def test_a_spreadsheet_becomes_a_league_and_can_be_exported_and_withdrawn(run, tmp_path):
    assert "3 found, 3 new" in run("import", "spring.csv", "--league", "Spring", "--dry-run").stdout
    assert run("export", "Spring").exit_code == 2

    first = run("import", "spring.csv", "--league", "Spring", "--points", "3,2,1").stdout
    assert "   1  Ana        5.0" in first
    assert "0 new, 3 already" in run("import", "spring.csv", "--league", "spring").stdout

    run("export", "Spring", "table.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "table.xlsx").active
    assert [cell.value for cell in sheet[2]][:3] == [1, "Ana", 5]

    import_id = first.split("--withdraw ")[1].split()[0]
    assert "3 matches, withdrawn" in run("import", "--withdraw", import_id).stdout
    assert "No match counts" in run("export", "Spring").stdout


def test_one_bad_file_stops_the_whole_import(run, tmp_path):
    (tmp_path / "bad.csv").write_bytes(CLEAN.replace(b"Ana,1", b"Ana,won"))

    outcome = run("import", "spring.csv", "bad.csv", "--league", "Spring")

    assert (outcome.exit_code, "bad.csv, Row 2, column D" in outcome.stderr) == (2, True)
    assert "Nothing has been imported" in run("import").stdout
