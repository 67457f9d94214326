import json
import re
import subprocess
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

from events.games import GAMES
from tests.support.logs import ROOT, audit_file
from tests.support.servers import TABLELOG, Server, environment, program

MANUAL = "".join(page.read_text() for page in sorted(ROOT.glob("docs/manual/*.md")))


def test_the_readme_example_works_as_pasted(tmp_path):
    program("curl")
    [example] = [b for b in (ROOT / "README.md").read_text().split("```") if "curl" in b]
    (tmp_path / ".venv").symlink_to(Path(TABLELOG).parent.parent)

    with Server(tmp_path / "tablelog-data") as server:
        script = example.removeprefix("sh").replace("http://127.0.0.1:8000", server.url)
        direct = environment() | {"no_proxy": "127.0.0.1"}
        output = subprocess.check_output(["sh", "-c", script], cwd=tmp_path, env=direct)

    scoreboard = json.loads(output.splitlines()[-1])
    assert (scoreboard["as_of"], scoreboard["scoreboard"][0]["player"]) == (4, "Ben")


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_a_games_page_lists_its_rules(game):
    page = (ROOT / f"docs/{game.name}.md").read_text()

    listed = re.findall(r"^\| `(\w+\.[\w-]+)` \| (impossible|irregular) \|", page, re.M)

    assert listed == [(rule.id, rule.kind) for rule in game.rules]


@pytest.mark.parametrize("log", sorted(ROOT.glob("examples/*.jsonl")), ids=lambda path: path.stem)
def test_an_example_is_a_finished_match(log):
    assert audit_file(log.read_bytes())["status"] == "finished"


def test_every_command_of_the_manual_works_as_pasted(tmp_path):
    blocks = re.findall(r"```sh\n(.*?)```", MANUAL, re.S)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    path = {"PATH": f"{Path(TABLELOG).parent}:{environment()['PATH']}"}

    output = subprocess.check_output(
        ["sh", "-ec", "".join(blocks)], cwd=tmp_path, env=environment() | path
    )

    assert b"Published at" in output
    assert "Spring 2026" in (tmp_path / "spring-site/index.html").read_text()
    assert (tmp_path / "standings.xlsx").exists()


def test_the_manual_is_short_and_names_only_what_the_pages_have():
    with (ROOT / "service/translations/ko.po").open("rb") as catalogue:
        on_the_pages = {re.split(r"[.:…]", one.id)[0] for one in read_po(catalogue) if one.id}
    elsewhere = {"Start Tablelog", "More info", "Run anyway", "Open Anyway", "Privacy & Security"}
    named = {name.rstrip("…") for name in MANUAL.split("**")[1::2] if name[-1] != "."}

    assert len(MANUAL.split()) < 6000
    assert named - on_the_pages - elsewhere == set()


def test_every_link_between_the_docs_leads_to_a_file_and_its_heading():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
        return {re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings}

    broken = [
        (page.name, file, anchor)
        for page in (*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md"))
        for file, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text())
        if not (target := page.parent / file if file else page).exists()
        or (anchor and anchor not in anchors(target))
    ]

    assert broken == []
