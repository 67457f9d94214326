"""A seal that a person kept, and the file that they are handed."""

import io
import re
from html import unescape

import pytest

from tests.support.forms import Browser
from tests.support.leagues import end, found, played, player
from tests.support.logs import DUEL, as_file, dispute, event, ruling
from tests.support.servers import run_tablelog
from tests.support.tournaments import Day


@pytest.fixture
def reader(club, signed_in):
    return signed_in(club.viewer)


def kept(reader, path):
    """What the Check button sends."""
    fields = re.findall(
        r'<input type="hidden" name="(\w+)" value="(.*?)">', reader.get(f"{path}/proof").text
    )
    return {name: value for name, value in fields if name != "csrf"}


def checked(browser, data=None, **fields):
    file = {"file": (io.BytesIO(data), "record")} if data else {}
    page = browser.post("/audit", fields | file).text
    return " ".join(unescape(re.sub("<[^>]*>", " ", page.partition("<h1>")[2])).split())


@pytest.mark.parametrize("kind", ["match", "league", "season"])
def test_an_untouched_bundle_verifies_against_the_seal_that_is_shown_later(club, reader, kind):
    league, match = found(club, games=["Azul"]), club.scorer.record(played("Ana Ben"))
    path = match if kind == "match" else league
    if kind == "season":
        end(club, league)
    club.viewer.get(f"{league}/standings")
    bundle = club.viewer.get(f"{path}/bundle").data
    club.viewer.get(f"{club.scorer.record(played('Cho Dee', game='Go'))}/bundle")
    club.viewer.get(f"{league}/standings")

    seal = kept(reader, path)["seal"].replace("-", " ").replace(":", " : ").upper()

    assert checked(Browser(club.app), bundle, seal=seal).startswith("✓ Verified")
    assert checked(reader, **kept(reader, path)).startswith("✓ Verified")


def test_a_result_that_differs_from_the_sealed_one_says_so_first(club, reader, tmp_path):
    day = Day(club, ["Mo", "Pia"], rounds=1, cut=0)
    day.play()
    day.do("seal")
    seal = kept(reader, day.league)["seal"]
    day.do("reopening", reason="An appeal")
    won = ruling(remedies=[{"places": {"Pia": 1}}])
    club.referee.post(f"/matches/{day.tables[0]['match']}/events", won)
    day.do("seal")
    (file := tmp_path / "record.html").write_bytes(reader.get(f"{day.league}/record.html").data)

    shown = checked(Browser(club.app), file.read_bytes(), seal=seal)

    differs = "differs from the one that was sealed, which had Mo first: Mo from 1 to 2, Pia from 2"
    assert shown.startswith("▲ Changed since it was sealed")
    assert differs in shown
    assert differs in run_tablelog("verify", file, "--since", seal).stdout.splitlines()[0]


def test_a_match_says_how_it_has_changed_since_the_kept_seal(club, reader):
    path = club.scorer.record(played("Ana Ben"))
    seal = kept(reader, path)["seal"]
    club.referee.post(f"{path}/events", ruling(remedies=[{"places": {"Ben": 1}}]))

    shown = checked(Browser(club.app), club.viewer.get(f"{path}/bundle").data, seal=seal)

    assert "which had Ana first" in shown


def test_a_seal_beside_a_match_log_is_not_ignored(club):
    assert "holds no proof" in checked(Browser(club.app), as_file(DUEL), seal="3:abcd")


def test_a_printed_code_leads_a_phone_to_the_page_and_a_program_to_the_bundle(club):
    path = club.scorer.record(played("Ana Ben"))
    phone = Browser(club.app)

    answer = phone.get(f"/api/v1{path}/bundle?since=2", headers={"Accept": "text/html,*/*;q=0.8"})

    assert "is private" in phone.get(answer.location).text
    assert club.viewer.get(f"{path}/bundle?since=2").json["kind"] == "match"


def test_the_file_is_provisional_while_a_dispute_is_open_and_holds_no_private_reason(
    club, signed_in
):
    league = found(club, published=True)
    club.scorer.record([*played("Ana Ben"), dispute(2, "Ben", reason="</script><b>I won")])
    club.referee.post(f"{league}/adjustments", {"player": "Ana", "points": -2, "reason": "Was ill"})

    page = signed_in(club.organiser).get(f"{league}/record.html").text

    assert ("Provisional standings" in page, "Final standings" in page) == (True, False)
    assert ("&lt;b&gt;I won" in page, "<b>I won" in page, "Was ill" in page) == (True, False, False)
    assert not re.findall(r'(?:href|src|action)="(?!#)', page)
    assert checked(Browser(club.app), page.encode()).startswith("✓ Verified")


def test_every_event_can_show_who_recorded_it(club, reader):
    path = club.scorer.record(DUEL)
    club.referee.post(f"{path}/events", event("undo", event=len(DUEL)))

    listed = (
        reader.get(f"{path}?who=yes").text.partition('<ol class="events"')[2].partition("</ol>")[0]
    )

    assert (listed.count("(Scorer)"), listed.count("(Referee)")) == (len(DUEL), 1)


def test_a_seal_that_is_half_an_address_is_refused_in_words(club, reader):
    path = club.scorer.record(played("Ana Ben"))

    page = checked(reader, reader.get(f"{path}/record.html").data, seal="http://[")

    assert "Not verified" in page


def test_a_merge_after_the_kept_seal_is_a_later_event(club, reader):
    league = found(club)
    for names in ("Ana Ben", "Cho Ben", "Dee Ben"):
        club.scorer.record(played(names))
    seal = kept(reader, league)["seal"]
    merge = f"/players/{player(club, 'Cho')}/merge"
    club.organiser.call("PUT", merge, {"into": player(club, "Dee")})

    assert "seal that you kept: 1." in checked(
        reader, reader.get(f"{league}/record.html").data, seal=seal
    )
