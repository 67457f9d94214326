import re

import pytest
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.pofile import read_po

from service.http.language import CATALOGUES, translate
from service.http.page_wording import ON_A_PAGE, for_a_page
from tests.logs import CONFORMANCE, ROOT, audit_file, flip, start

KOREAN = {"Accept-Language": "ko-KR,ko;q=0.9,en;q=0.5"}


@pytest.mark.filterwarnings("ignore")
def test_every_message_is_translated_with_its_parameters():
    keywords = DEFAULT_KEYWORDS | {"say": None, "refuse": None}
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

    assert refusal.json["detail"].startswith("2번 기록: Ana 님 차례인데 sport 님이 펼쳤습니다.")


TECHNICAL = re.compile(r'--[a-z]|`|Bearer|Content-|"[a-z_]+"|[a-z]_[a-z]+\b(?![}\)])')
# These are said only of a log file or a request's body, where the reader wrote that JSON.
OF_A_FILE = ("An event is a JSON object", "Something follows the event")


def test_no_message_on_a_page_names_a_flag_a_header_or_a_field():
    with (CATALOGUES / "ko.po").open("rb") as file:
        messages = [message.id for message in read_po(file) if message.id]

    shown = {for_a_page(message) for message in messages if not message.startswith(OF_A_FILE)}

    assert list(filter(TECHNICAL.search, shown)) == []


def test_each_wording_for_a_page_stands_for_a_message_and_uses_only_its_parameters():
    with (CATALOGUES / "ko.po").open("rb") as file:
        messages = {message.id for message in read_po(file) if message.id}
    originals = messages - {wording.template for wording in ON_A_PAGE.values()}

    for beginning, wording in ON_A_PAGE.items():
        [original] = [message for message in originals if message.startswith(beginning)]
        assert all(name in original for name in re.findall(r"\{\w+\}", wording.template))
