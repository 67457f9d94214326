import codecs
import json
import unicodedata

import pytest

from events.formats.lines import MalformedLog
from events.formats.logs import read_log
from events.refusals import PastLimit
from tests.support.logs import (
    DUEL,
    as_file,
    audit,
    audit_file,
    claim,
    dispute,
    event,
    flip,
    ruling,
    start,
)

CLEAN = [
    start(players=["민준", "Ben"], options={"deck": {"colours": 4, "colour": 2}}),
    flip("민준", "십자-초록"),
    flip("Ben", "colour"),
    claim("Ben", as_="wrong"),
]
TEXT = as_file(CLEAN).decode()

SAVED = {
    "byte-order mark": codecs.BOM_UTF8 + TEXT.encode(),
    "CRLF": TEXT.replace("\n", "\r\n").encode(),
    "CR": TEXT.replace("\n", "\r").encode(),
    "UTF-16": TEXT.encode("utf-16"),
    "UTF-16 without a mark": TEXT.encode("utf-16-le"),
    "UTF-16 big-endian": TEXT.encode("utf-16-be"),
    "CP949": TEXT.encode("cp949"),
    "array": json.dumps(CLEAN).encode(),
    "indented array": json.dumps(CLEAN, indent=2).encode(),
    "blank lines": ("\n \u3000\n" + TEXT.replace("\n", "\n\n")).encode(),
    "nulls": as_file([one | {"note": None, "irregular": None, "at": None} for one in CLEAN]),
    "color": TEXT.replace("colour", "color").encode(),
    "decomposed": unicodedata.normalize("NFD", TEXT).encode(),
    "spaces and case": as_file(
        [
            CLEAN[0] | {"type": " START", "game": "Jungle  Speed ", "players": [" 민준", "Ben "]},
            {"type": "Flip ", "player": "민준 ", "card": " 십자-초록 "},
            flip("BEN", "Colour"),
            claim(" ben", as_="Wrong "),
        ]
    ),
}


def errors(data):
    with pytest.raises(MalformedLog) as refusal:
        read_log(data if isinstance(data, bytes) else as_file(data))
    return refusal.value.errors


@pytest.mark.parametrize("form", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(form):
    assert audit_file(SAVED[form]) == audit(*CLEAN)


@pytest.mark.parametrize(
    ("bad", "field", "says"),
    [
        (event("trade"), "type", "Use one of: start, flip, flip_all, claim"),
        (event("flip", player="Ana"), "card", "missing"),
        (flip("Ana", "cross-red", cards=1), "cards", "no such field. Use: id, at, note"),
        (event("recount", piles={"Ana": {"type": 1}}), "piles.type", "no such field. Use: draw"),
        (flip("Eli", "cross-red"), "player", "Eli is not in this match. Use one of: Ana, Ben"),
        (flip(0, "cross-red"), "player", "must be text"),
        (flip("Ana", "cross"), "card", "Write SHAPE-COLOUR"),
        (flip("Ana", "a\x1b-b"), "card", "control character"),
        (flip("Ana", "?", at=-1), "at", "at least 0"),
        (flip("Ana", "?", at=1.5), "at", "whole number"),
        (flip("Ana", "?", at=True), "at", "whole number"),
        (flip("Ana", "?", irregular="yes"), "irregular", "true or false"),
        (claim("Ana", as_="draw"), "as", "Use one of: duel, inward, wrong"),
        (claim("Ana", as_="wrong", against=["Ben"]), "as", "Only a duel"),
        (claim("Ana", against=["Ben", "ben"]), "against", "Ben is listed twice"),
        (claim("Ana", hands=[{"player": "Ana"}]), "hands[0].fingers", "missing"),
        (event("claim"), "player", "needs player or hands"),
        (event("flip_all", cards={"Ana": "?", "ANA": "?"}), "cards", "ana is listed twice"),
        (event("flip_all", cards={"Eli": "?"}), "cards", "Eli is not in this match"),
        (event("flip_all", cards={"Ana": None}), "cards", "must be text"),
        (event("result", places={"Ana": 1}, unplaced=["Ana"]), "unplaced", "listed twice"),
        (event("result"), None, "needs places or scores"),
        (event("result", places={"Ana": 2}), "places", "Nobody has place 1"),
        (event("result", places={"Ana": 1, "Ben": 3}), "places", "Nobody has place 2"),
        (event("result", scores={"Ana": 1.2345}), "scores", "three decimals"),
        (event("result", scores={"Ana": "3"}), "scores", "must be a number"),
        (ruling(dispute=2), "decision", "both dispute and decision"),
        (ruling(changes=[{"replace": 2}]), "changes[0]", "one of these forms"),
        (ruling(changes=[{"replace": 2, "with": dispute(1)}]), "changes[0].with.type", "not known"),
        (ruling(remedies=[{"annul": False}]), "remedies[0]", "one of these forms"),
        (ruling(remedies=[{"places": {"Ana": 2}}]), "places", "Nobody has place 1"),
        (start(), "type", "Only event 1 is a start"),
        ([1], None, "is a JSON object"),
    ],
)
def test_a_malformed_event_is_listed_with_line_field_and_cause(bad, field, says):
    [error] = errors([start(), bad])

    assert (error.line, error.error.field) == (2, field)
    assert says in str(error)


@pytest.mark.parametrize(
    ("bad", "says"),
    [
        (DUEL[1], "begins with a start"),
        (start(players=["Ana"]), "takes 2 to 10 players, not 1"),
        (start("Azul", players=[str(n) for n in range(65)]), "1 to 64"),
        (start(players=["Ana", " ana"]), "listed twice"),
        (start(players=["Ana", 7]), "must be text"),
        (start(players=["Ana", {"name": "Ben", "nick": "B"}]), "no such field"),
        (start(players=[{"name": "A", "id": "x"}, {"name": "B", "id": "x"}]), "x is listed twice"),
        (start(played="5 March"), "not an ISO date"),
        (start(options={"variant": "two-hands"}), "is for 2 players, not 4"),
        (start(options={"first": "Eli"}), "Eli is not in this match"),
        (start(options={"deck": {"shapes": 100}}), "408 cards"),
        (start(options={"mode": "intern"}), "no such field"),
        (start("speedy-pickers", options={"mode": "boss"}), "intern, employee, manager"),
        (start("Jungle Sped", detail="moves"), "no rules for Jungle Sped"),
    ],
)
def test_a_malformed_start_is_explained(bad, says):
    [error] = errors([bad])

    assert says in str(error)


def test_every_bad_line_is_listed_and_blank_lines_keep_their_numbers():
    data = as_file([start()]) + b'\n{"type": "flip",\n' + as_file([flip("Eli", "?"), DUEL[1]])

    assert [error.line for error in errors(data)] == [3, 4]


def test_an_event_of_an_array_is_known_by_its_line():
    data = json.dumps([start(players=["Ana", "Ben"]), flip("Eli", "?")], indent=1).encode()

    assert [error.line for error in errors(data)] == [10]
    assert [error.line for error in errors(data.replace(b'"Eli",', b'"Eli"'))] == [13]


def test_a_player_written_twice_in_one_map_is_not_lost():
    data = as_file([start()]) + b'{"type": "result", "places": {"Ana": 1, "Ana": 2}}'

    assert "Ana is listed twice" in str(errors(data)[0])


def test_a_field_written_twice_is_not_lost():
    data = as_file([start()]) + b'{"type": "flip", "player": "Ben", "card": "?", "player": "Ana"}'

    assert "player is listed twice" in str(errors(data)[0])


def test_an_event_of_an_array_on_one_line_is_known_by_its_place():
    data = json.dumps([*DUEL[:2], flip("Eli", "?")]).encode()

    assert str(errors(data)[0]).startswith("Line 1, item 3, player: Eli is not")


def test_a_move_in_a_misspelt_game_points_at_the_start():
    assert "misspelt" in str(errors([start("Jungle Sped"), DUEL[1]])[0])


def test_an_id_is_used_once():
    [error] = errors([start(id="a"), flip("Ana", "?", id="a")])

    assert "also the id on line 1" in str(error)


def test_what_is_no_text_and_an_empty_file_are_refused():
    assert "not text in a known encoding" in str(errors(b"\x81\xff\x81")[0])
    assert "no events" in str(errors(b" \n")[0])


def test_what_comes_after_the_first_n_events_is_not_read():
    assert audit_file(as_file(DUEL) + b"{oops", first=4) == audit(*DUEL)


KNOCK = event("knock")
INSERTS = ruling(changes=[{"insert_after": 1, "event": KNOCK}] * 1001)
PAST_A_LIMIT = {
    "5,000 play events": as_file([start(), *[KNOCK] * 5000]),
    "200 undos and disputes": as_file([start(), *[dispute(1)] * 201]),
    "100 rulings": as_file([start(), *[ruling()] * 101]),
    "5,000 events inserted": as_file([start(), *[INSERTS] * 5]),
    "limits of 5,000": b"x\n" * 1_000_000,
    "64 KiB": as_file([start()]) + b'{"type": "knock"' + b" " * 65536 + b"}",
    "8 MiB": b" " * (8 * 1024 * 1024 + 1),
    "16 levels": as_file([start()]) + b'{"note": ' + b"[" * 16 + b"]" * 16 + b"}",
    "levels of nesting": b"[" * 100_000,
    "100 characters": as_file([start(players=["Ana", "x" * 101])]),
    "2,000 characters": as_file([start(note="x" * 2001)]),
}


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_a_limit_is_stated(limit):
    [error] = errors(PAST_A_LIMIT[limit])

    assert isinstance(error.error, PastLimit)
    assert limit in str(error)


def test_a_match_at_its_limits_still_takes_a_ruling():
    assert audit(start(), *[KNOCK] * 4999, *[dispute(1)] * 200, *[ruling()] * 100)["events"] == 5300
