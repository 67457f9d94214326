import json
from functools import partial

from benchmarks.fair_play import SUSPECT, quick
from tests.support.championships import championship
from tests.support.logs import DUEL, as_file
from tests.support.servers import run_afresh, run_tablelog


def saved(folder, logs):
    files = [folder / f"{number}.jsonl" for number in range(len(logs))]
    for file, log in zip(files, logs, strict=True):
        file.write_bytes(as_file(log))
    return files


def test_many_logs_are_checked_together_and_audited_in_the_order_given(tmp_path):
    logs = championship(3, partial(quick, 170))
    files = saved(tmp_path, logs)

    checked, audited = (run_afresh(name, *files, "--json") for name in ("fair-play", "audit"))

    [signal] = json.loads(checked.stdout)["signals"]
    assert (checked.returncode, signal["players"], signal["by"]) == (1, [SUSPECT], None)
    assert signal["evidence"][0]["match"] == str(files[0])
    counts = [json.loads(line)["events"] for line in audited.stdout.splitlines()]
    assert counts == list(map(len, logs))


def test_too_little_never_reads_as_clean(tmp_path):
    done = run_tablelog("fair-play", *saved(tmp_path, [DUEL]))

    assert done.returncode == 0
    assert "reaction: 0 observations, too little to tell" in done.stdout
    assert "official: not tried" in done.stdout


def test_a_bad_file_is_named_and_nothing_is_checked(tmp_path):
    files = saved(tmp_path, [DUEL, DUEL[1:]])

    done = run_tablelog("fair-play", *files, tmp_path / "none.jsonl")

    assert (done.returncode, done.stdout) == (2, "")
    assert ("1.jsonl:1" in done.stderr, "none.jsonl cannot be read" in done.stderr) == (True, True)
