import ast
import re
from functools import cache
from pathlib import Path

import pytest
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.pofile import read_po

import service
from events.refusals import Declined, Malformed
from service.importing.files import model
from service.pages.leagues import column_roles
from service.web.language import CATALOGUES, translate
from tests.support.forms import Browser
from tests.support.logs import CONFORMANCE, ROOT, audit_file, claim, event, flip, start

KOREAN = {"Accept-Language": "ko-KR,ko;q=0.9,en;q=0.5"}


def kinds_of(*refusals):
    return [name for one in refusals for name in (one.__name__, *kinds_of(*one.__subclasses__()))]


@pytest.mark.filterwarnings("ignore")
def test_every_message_is_translated_with_its_parameters():
    keywords = DEFAULT_KEYWORDS | dict.fromkeys(("say", "refuse", *kinds_of(Declined, Malformed)))
    keywords |= dict.fromkeys(("flag", "impossible", "irregular"), (2,))
    methods = [("**.py", "python"), ("**.html", "jinja2")]
    folders = (ROOT / name for name in ("events", "projections", "service", "worker"))
    english = {
        found[2]
        for folder in folders
        for found in extract_from_dir(folder, methods, keywords=keywords)
    }
    with (CATALOGUES / "ko.po").open("rb") as file:
        korean = {message.id: message.string for message in read_po(file) if message.id}

    def parameters(text):
        return set(re.findall(r"\{\w+\}|%\(\w+\)s", text))

    assert english == korean.keys(), "Run: make messages"
    assert [
        id for id, text in korean.items() if not text or parameters(id) != parameters(text)
    ] == []


def test_every_finding_can_be_told_in_korean_from_its_json(app):
    findings = [f for log in CONFORMANCE for f in audit_file(log.read_bytes())["findings"]]

    with app.test_request_context(headers=KOREAN):
        assert all(re.search("[가-힣]", translate(finding)) for finding in findings)


def test_pages_follow_the_browser_until_a_language_is_chosen(signed_in):
    browser = signed_in()
    assert '<html lang="ko">' in browser.get("/", headers=KOREAN).text

    assert browser.get("/language/en?back=//other.invalid").location == "/"

    assert '<html lang="en">' in browser.get("/", headers=KOREAN).text


def test_a_refusal_is_translated_and_a_name_is_not(club):
    path = club.scorer.record(start(players=["Ana", "sport"]))

    refusal = club.scorer.post(f"{path}/events", flip("sport", "?"), headers=KOREAN)

    assert refusal.json["detail"].startswith("2번 장면: Ana 님 차례인데 sport 님이 펼쳤습니다.")


TECHNICAL = re.compile(r'--[a-z]|`|Bearer|Content-|"[a-z_]+"|[a-z]_[a-z]+\b(?![}\)])')
# These are said only of a log file or a request's body, where the reader wrote that JSON.
OF_A_FILE = ("An event is a JSON object", "Something follows the event")


@cache
def wordings_for_a_page():
    """Finds each message that has an `on_a_page` in the source, with that wording."""
    source = Path(service.__file__).parents[1]
    files = (
        file for top in ("events", "service", "worker") for file in source.glob(f"{top}/**/*.py")
    )
    calls = (node for file in files for node in ast.walk(ast.parse(file.read_text())))
    return {
        call.args[0].value: given.value.args[0].value
        for call in calls
        for given in getattr(call, "keywords", ())
        if given.arg == "on_a_page"
    }


def test_no_message_on_a_page_names_a_flag_a_header_or_a_field():
    with (CATALOGUES / "ko.po").open("rb") as file:
        messages = [message.id for message in read_po(file) if message.id]

    shown = {
        wordings_for_a_page().get(one, one) for one in messages if not one.startswith(OF_A_FILE)
    }

    # A file's problem is shown with the page's own fix, in place of the one that names a flag.
    assert column_roles._FIXES.keys() == model._FIXES.keys()
    shown -= {fix.template for fix in model._FIXES.values()}
    assert list(filter(TECHNICAL.search, shown)) == []


def test_a_wording_for_a_page_uses_only_the_parameters_of_its_message():
    for original, wording in wordings_for_a_page().items():
        assert all(name in original for name in re.findall(r"\{\w+\}", wording))


def test_a_word_in_a_template_is_translated_for_each_reader(app):
    def read_in(language):
        with app.test_request_context(headers={"Accept-Language": language}):
            return template.render()

    with app.test_request_context():
        template = app.jinja_env.from_string('{{ "referee" | word }}')

    assert [read_in("en"), read_in("ko")] == ["Referee", "심판"]


def test_a_form_sends_back_a_name_that_looks_like_a_stand_in(club):
    id = club.organiser.post("/players", {"name": "Ana", "aliases": ["Player 1"]}).json["id"]

    page = Browser(club.app, club.organiser).get(
        f"/players/{id}", headers={"Accept-Language": "ko"}
    )

    assert re.findall(r'<textarea name="aliases"[^>]*>([^<]*)', page.text) == ["Player 1"]


def test_a_late_entry_is_stored_so_that_each_reads_it_in_their_own_language(club):
    path = club.scorer.record([start("Go", ["A", "B"]), event("result", places={"A": 1})])
    scorer = Browser(club.app, club.scorer)
    scorer.http.environ_base["HTTP_ACCEPT_LANGUAGE"] = "ko"

    late = {"id": "k", "expect": 2, "type": "winner", "player": "B", "late": "dispute"}
    scorer.post(f"{path}/entries", late)

    pages = [scorer.reads(path), Browser(club.app, club.viewer).reads(path)]
    assert ["Another phone entered this" in page for page in pages] == [False, True]


def test_a_finding_names_shapes_as_the_rest_of_the_page_does(club):
    moves = [flip("Ana", "thin-cross-green"), flip("Ben", "ring-green")]
    path = club.scorer.record([start(), *moves, claim("Ben", against=["Ana"], irregular=True)])

    page = Browser(club.app, club.viewer).reads(f"{path}?at=4", headers={"Accept-Language": "ko"})

    assert ("고리, 가는 십자" in page, "thin-cross" in page) == (True, False)
