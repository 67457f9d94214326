import io
import re
from html import unescape

import pytest

from tests.support.leagues import found, points
from tests.support.syncing import MENDED, SHEET, agrees, edit, match_of, send, tally


class Page:
    """Sends the import form with what its last preview holds, as a browser would."""

    def __init__(self, browser, league):
        self.browser, self.league, self.html = browser, league, ""

    def choose(self, data, name="league.csv"):
        self.file = data.encode(), name
        return self.send()

    def send(self, **changes):
        fields = []
        for tag in re.findall(r"<input [^>]*>", self.html):
            if " checked" in tag or not re.search('type="(radio|checkbox)"', tag):
                fields.append(re.search(r'name="(.*?)" value="(.*?)"', tag).groups())
        for name, id, options in re.findall(
            r'<select name="(.*?)" id="(.*?)"(.*?)</select', self.html, re.S
        ):
            value = (re.findall(r'value="([^"]*)" selected', options) or [""])[0]
            if name in ("role", "whose") and (role := changes.pop(id.replace("-", "_"), None)):
                value = re.search(rf'value="(chosen:{role}:[^"]*)"', options)[1]
            fields.append((name, value))
        form = {name: [unescape(v) for n, v in fields if n == name] for name, _ in fields} | changes
        file = {"file": (io.BytesIO(self.file[0]), self.file[1])}
        answer = self.browser.post(f"{self.league}/import", form | file)
        assert answer.status_code in (200, 303), answer.text
        self.html = answer.text if answer.status_code == 200 else ""
        text = " ".join(unescape(re.sub(r"<[^>]*>", " ", self.html)).split())
        assert not re.search(r"--[a-z]", text)
        return text

    def commit(self):
        assert 'name="commit"' in self.html
        assert self.send(commit="yes") == ""


@pytest.fixture
def page(club, signed_in):
    return Page(signed_in(club.organiser), found(club))


def test_the_preview_shows_what_is_new_changed_and_gone_and_whose_rank_moves(club, page):
    assert "1. Ana ★ (30), 2. Ben (20)" in page.choose(SHEET)
    page.commit()
    later = MENDED.replace("2026-03-19,15,,25", "2026-03-26,,8,9")

    shown = page.choose(later)

    assert "New 1 Changed 1 Gone 1" in shown
    assert "→ rank 1, 200 points" in shown
    page.commit()
    assert agrees(club, page.league, later)
    assert "There is nothing to import" in page.choose(later)


def test_columns_are_named_from_their_lists_and_remembered(club, page):
    data = "Runde,Spieler,Platz\n1,Ana,1\n1,Ben,2\n"
    assert "in the list above it" in page.choose(data)

    page.send(column_A="match", column_B="player")
    assert "Another column is set to the same" in page.send(column_C="match")
    page.send(column_C="place")
    page.commit()

    page.choose(data + "2,Ana,1\n2,Ben,2\n")
    page.commit()
    assert points(club, page.league) == {"Ana": 200, "Ben": 0}


def test_seats_are_named_from_the_lists(club, page):
    page.choose("Heim,Gast,Tore H,Tore G\nAna,Ben,3,5\nAna,Cho,4,0\n")
    page.send(column_A="player", column_B="player")
    page.send(column_C="score")
    page.send(column_D="score")
    page.commit()

    assert points(club, page.league) == {"Ana": 100, "Ben": 100, "Cho": 0}


def test_each_doubt_is_settled_by_the_control_that_it_names(club, page):
    shown = page.choose("date,Ana,Ben,Lead\n5 Mar,10,20,7\n6 Mar,10,,\n")
    assert "Set it to “Not read”" in shown
    assert 'name="commit"' not in page.html

    assert "Fill in “Year of the first date”" in page.send(column_D="ignore")
    assert "tick “Leave out" in page.send(year="2026")
    page.send(leave_out="true", wins="lowest")
    page.commit()

    assert points(club, page.league) == {"Ana": 100, "Ben": 0}


def test_answers_about_one_file_are_not_used_for_another(page):
    page.choose(SHEET)
    page.send(column_B="ignore")

    assert "New players: Ana, Ben, Cho" in page.choose(SHEET, "other.csv").replace(" :", ":")


def test_the_preview_says_which_file_a_new_name_replaces(club, page):
    page.choose(SHEET)
    page.commit()

    assert "This file is A new version of league.csv" in page.choose(MENDED, "league (1).csv")
    assert "New 1 Changed 0" in page.send(source="further")
    assert "New 0 Changed 1" in page.send(source="")
    page.commit()

    assert agrees(club, page.league, MENDED)
    assert "Its versions: 2" in page.browser.get(f"{page.league}/import").text


def test_a_file_that_is_partly_like_an_earlier_one_is_asked_about(club, page):
    page.choose(SHEET)
    page.commit()
    extract = SHEET.partition("2026-03-12")[0]

    assert "This file is partly like league.csv. Say which" in page.choose(extract, "extract.csv")
    assert 'name="commit"' not in page.html
    page.send(source=club.viewer.get("/imports").json["imports"][0]["id"])
    page.commit()

    assert agrees(club, page.league, extract)


def test_partners_are_seated_from_the_second_lists_and_remembered(club, page):
    data = "Player 1,Player 2,Player 3,Player 4,Score 1,Score 2\nAna,Ben,Cho,Dee,10,6\n"
    assert "results were not found" in page.choose(data)

    assert "Choose its player's seat" in page.send(column_E="score", column_F="score")
    page.send(seat_C="1", seat_D="2", seat_E="1")
    assert "1. Ana & Cho ★ (10), 2. Ben & Dee (6)" in page.send(seat_F="2")
    page.commit()
    page.choose(data + "Ana,Ben,Dee,Cho,10,2\n", "next week.csv")
    page.commit()

    assert points(club, page.league) == {"Ana": 200, "Cho": 100, "Dee": 100, "Ben": 0}


@pytest.mark.parametrize(
    "query", ["seat=B,D&seat=C,E", "player_columns=Ana,Ben&lowest_wins=true", "also_player=Lead"]
)
def test_what_a_league_remembers_of_flags_holds_through_the_page(club, page, query):
    data = (
        "no,links,rechts,x,y\n1,Ana,Ben,11,7\n" if "seat" in query else "Ana,Ben,Lead\n30,20,70\n"
    )
    tally(send(club, data, query))
    before = points(club, page.league)

    assert "There is nothing to import" in page.choose(data)
    assert "There is nothing to import" in page.send()
    assert points(club, page.league) == before != {}


def test_a_sheet_with_no_header_and_no_match_numbers_has_a_way_forward(club, page):
    page.choose("Ana,30\nBen,20\nAna,10\nCho,25\n")

    assert "fill in “Rows to a match”" in page.send(column_A="player", column_B="score")
    page.send(rows_per_match="2")
    page.commit()

    assert points(club, page.league) == {"Ana": 100, "Cho": 100, "Ben": 0}


def test_many_bad_cells_make_a_short_message(page):
    shown = page.choose(
        "match,player,score\n" + "".join(f"{n},Ana,x{n}\n{n},Ben,5\n" for n in range(99))
    )

    assert shown.count("is not a score") == 1
    assert "More like this: 98" in shown


def test_a_conflict_is_settled_beside_the_match(club, page):
    page.choose(SHEET)
    page.commit()
    edit(club, path := match_of(club, "2026-03-05"), "Cho", "Ben", "Ana")

    assert "Which stands?" in page.choose(MENDED)
    page.send(**{f"conflict-{path.split('/')[-1]}": "file"})
    page.commit()

    assert agrees(club, page.league, MENDED)


def test_withdrawing_says_first_what_will_leave(club, page):
    page.choose(SHEET)
    page.commit()
    [link] = (one for one in page.browser.links(f"{page.league}/import") if "withdraw" in one)

    assert "Matches that will leave this league: 3." in page.browser.get(link).text
    page.browser.post(link)

    assert points(club, page.league) == {}


def test_import_stores_nothing_that_its_preview_did_not_show(club, page):
    page.choose(SHEET)
    page.commit()
    page.choose(MENDED)
    other = Page(page.browser, page.league)
    other.choose(longer := SHEET + "2026-03-26,5,6,7\n")
    other.commit()

    shown = page.send(commit="yes")

    assert "no longer what the preview showed" in shown
    assert "Gone 1" in shown
    assert agrees(club, page.league, longer)
    page.commit()
    assert agrees(club, page.league, MENDED)


def test_a_column_called_final_can_be_set_to_one_match(club, page):
    shown = page.choose("Player,R1,R2,Final\nAna,10,20,5\nBen,7,9,30\n")
    assert "one of these: One match's results, Not read" in shown

    page.send(column_D="one_match")
    page.commit()

    assert points(club, page.league) == {"Ana": 200, "Ben": 100}


@pytest.mark.parametrize("stored_already", [False, True])
def test_the_preview_offers_to_move_a_first_day_that_keeps_the_file_out(club, page, stored_already):
    club.organiser.patch(page.league, {"starts": "2026-06-01"})
    assert "Move its first day to 5 Mar 2026" in page.choose(SHEET)
    assert 'name="commit"' not in page.html
    if stored_already:
        page.send(starts="keep")
        page.commit()
        assert points(club, page.league) == {}
        page.choose(SHEET)

    assert "→ rank 1" in page.send(starts="2026-03-05")
    page.commit()

    assert agrees(club, page.league, SHEET)
    assert club.viewer.get(page.league).json["starts"] == "2026-03-05"


def test_a_file_is_withdrawn_with_all_its_versions(club, page):
    other = "date,Ana,Ben\n2026-04-01,3,9\n"
    send(club, other, name="other")
    send(club, SHEET, name="week1")
    send(club, SHEET + "2026-03-26,11,12,13\n", name="week2")
    [link] = (one for one in page.browser.links(f"{page.league}/import") if "whole" in one)

    assert "leave this league: 4" in page.browser.get(link).text
    page.browser.post(link.partition("?")[0], {"whole": "yes"})

    assert agrees(club, page.league, other)


def test_an_unchanged_sheet_under_a_new_name_can_be_imported_so_the_next_sync_knows_it(page):
    page.choose(SHEET)
    page.commit()

    page.choose(SHEET, "renamed.csv")
    page.commit()

    assert "There is nothing to import" in page.choose(SHEET, "renamed.csv")
