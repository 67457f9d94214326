import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from service.cli import main
from service.cli.terminal import Progress
from tests.support.logs import DUEL, as_file, audit, claim, dispute, flip, start


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, **files):
        for name, events in files.items():
            (tmp_path / name).write_bytes(b"\n" + as_file(events))
        return CliRunner().invoke(main, ["audit", *arguments, *files], catch_exceptions=False)

    return run


def test_the_readable_report_gives_the_answer_then_each_finding_with_file_and_line(run):
    log = [
        start(players=["Ana", "민준"]),
        flip("민준", "?"),
        claim("Ana"),
        dispute(2, reason="\x1b[2J"),
    ]

    assert run(table=log).stdout == (
        "table: Jungle Speed, playing, 4 events\n"
        "In the lead: 민준\n"
        "For a referee: 1 unsettled finding, 1 open dispute.\n"
        "\n"
        "Scoreboard\n"
        "  Place  Player  Cards left  Flips  Duels won  Duels lost  Fouls\n"
        "      1  민준            39      1          0           0      0\n"
        "      2  Ana             41      0          0           0      1\n"
        "\n"
        "Findings\n"
        "  table:3: [js.turn, irregular] Event 2: 민준 flipped, but it was Ana's turn. "
        "Players flip in turn, clockwise.\n"
        "\n"
        "Disputes\n"
        '  table:5: Ana disputes event 2: " [2J"\n'
        "    Open. Advice: uphold. The record shows a breach of js.turn. Event 2: 민준 flipped, "
        "but it was Ana's turn. Players flip in turn, clockwise.\n"
        "    Option compensate: 1. 민준 (39), 2. Ana (41)\n"
        "    Option annul:      no result\n"
        "    Option reject:     1. 민준 (39), 2. Ana (41)\n"
        "\n"
        "Not checked\n"
        "  Event 2\n"
        "  The log holds too little to judge. Unchecked does not mean passed.\n"
        "\n"
    )


def test_the_exit_status_is_the_worst_over_the_files(run):
    assert run(good=DUEL).exit_code == 0
    assert run(good=DUEL, open=[*DUEL, dispute(4)]).exit_code == 1
    assert run(bad=DUEL[1:], open=[*DUEL, dispute(4)]).exit_code == 2


def test_json_has_one_line_for_each_file_in_order(run):
    outcome = run("--json", "--at", "3", "missing", ".", good=DUEL)

    missing, folder, good = map(json.loads, outcome.stdout.splitlines())

    assert (missing["status"], folder["status"], outcome.exit_code) == ("malformed", "malformed", 2)
    assert "missing cannot be read" in missing["errors"][0]["message"]
    assert good == audit(*DUEL[:3])


def test_progress_shows_once_the_work_takes_a_while(capsys):
    times = iter([0, 0.1, 0.6, 0.6, 0.7])
    with Progress("files", lambda: next(times)) as progress:
        for done in (1, 1500, 1600):
            progress(done, 2000)

    assert capsys.readouterr() == ("", "1,500 of 2,000 files\n")


def test_an_audit_loads_none_of_the_server():
    code = "import sys, service.cli.matches.audit\n"
    code += "print({'flask', 'celery', 'sqlalchemy'} & set(sys.modules))"

    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
