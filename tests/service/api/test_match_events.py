import pytest

from tests.support.logs import DUEL, as_file, claim, dispute, event, flip, ruling, start

OUT_OF_TURN = flip("Cho", "ring-red")


@pytest.fixture
def events(club):
    return club.scorer.record(start()) + "/events"


def answer(response):
    return response.status_code, response.json.get("events")


def test_events_are_read_back_with_who_recorded_them_and_when(club, events):
    club.referee.post(events, [flip(" ana", "Cross-Green", at=1200, note="First"), DUEL[2]])

    [second] = club.viewer.get(f"{events}?after=1&limit=1").json["events"]

    assert second.pop("recorded_by").items() >= {"role": "referee", "name": "A referee"}.items()
    assert second.pop("recorded_at").endswith("+00:00")
    assert second == flip("Ana", "cross-green", at=1200, note="First", number=2, position=2)


def test_an_irregular_event_is_refused_by_its_rule_until_it_is_marked(club, events):
    refusal = club.scorer.post(events, OUT_OF_TURN)

    assert (refusal.status_code, refusal.mimetype) == (422, "application/problem+json")
    assert (refusal.json["rule"], refusal.json["event"]) == ("js.turn", 2)
    assert "Cho flipped, but it was Ana's turn" in refusal.json["detail"]
    assert answer(club.scorer.post(events, OUT_OF_TURN | {"irregular": True})) == (201, 2)


def test_accepting_irregular_events_marks_them_so_that_the_log_imports_again(club, events):
    club.scorer.post(f"{events}?irregular=accept", OUT_OF_TURN)
    log = club.viewer.get(events.replace("/events", "/log")).data

    assert answer(club.scorer.post("/matches", data=log)) == (201, 2)


def test_an_impossible_event_is_refused_even_if_marked(club, events):
    refusal = club.scorer.post(f"{events}?irregular=accept", claim("Ana", as_="duel"))

    assert (refusal.status_code, refusal.json["rule"]) == (422, "js.unclear")


def test_an_array_is_appended_whole_or_not_at_all(club, events):
    assert club.scorer.post(events, [DUEL[1], OUT_OF_TURN]).status_code == 422
    assert answer(club.scorer.post(events, DUEL[1:])) == (201, 4)


def test_malformed_events_are_listed(club, events):
    refusal = club.scorer.post(events, data=as_file([flip("Eli", "?"), DUEL[1], event("flip")]))

    assert refusal.status_code == 422
    assert [(e["line"], e["field"]) for e in refusal.json["errors"]] == [
        (1, "player"),
        (3, "player"),
    ]


@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"7", as_file([start()])])
def test_a_body_that_is_no_further_event_is_refused(club, events, body):
    assert club.scorer.post(events, data=body).status_code == 422


@pytest.mark.parametrize(
    "body", [b" " * 9_000_000, as_file([event("stop", note="x" * 2001)])], ids=len
)
def test_input_past_a_limit_is_413(club, events, body):
    refusal = club.scorer.post(events, data=body)

    assert refusal.status_code == 413
    assert "limit of" in refusal.json["detail"]


def test_the_limits_count_stored_events_and_never_lock_a_referee_out(club, events):
    club.scorer.post(events, [dispute(1)] * 200)

    assert club.scorer.post(events, dispute(1)).status_code == 413
    assert answer(club.referee.post(events, ruling())) == (201, 202)


def test_expect_appends_only_at_that_count(club, events):
    assert answer(club.scorer.post(f"{events}?expect=2", DUEL[1])) == (409, 1)
    assert answer(club.scorer.post(f"{events}?expect=1", DUEL[1])) == (201, 2)


def test_a_retry_appends_nothing_whatever_expect_says(club, events):
    club.scorer.post(events, [flip("Ana", "cross-green", id="a", note="Hm"), DUEL[2]])
    again = {"type": "FLIP", "card": "Cross-green", "player": "ana ", "id": "a", "note": "Hm"}

    assert answer(club.scorer.post(f"{events}?expect=1", again | {"irregular": True})) == (200, 3)
    assert club.scorer.post(events, again | {"note": "Other"}).status_code == 409


def test_only_the_rest_of_an_array_is_appended(club, events):
    a, b, c = (move | {"id": id} for move, id in zip(DUEL[1:], "abc", strict=True))
    club.scorer.post(f"{events}?expect=1", a)

    assert club.scorer.post(events, [b, a]).status_code == 409
    assert answer(club.scorer.post(f"{events}?expect=1", [a, b])) == (201, 3)
    assert club.scorer.post(f"{events}?expect=1", [a, c]).status_code == 409


def test_only_a_referee_rules_also_inside_an_imported_log(club, events):
    assert club.scorer.post(events, ruling()).status_code == 403
    assert club.scorer.post("/matches", [*DUEL, ruling()]).status_code == 403
    assert club.organiser.post("/matches", [*DUEL, ruling()]).status_code == 201
    assert (
        club.scorer.post(events, [DUEL[1], event("undo", event=2), dispute(1)]).status_code == 201
    )
