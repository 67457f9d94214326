"""Pages that many have open."""

import gzip
import json
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from flask import template_rendered
from hypothesis import given
from hypothesis import strategies as st

from events import stamps
from service.live import copies
from service.live.page_messages import changes
from tests.support.leagues import found, played
from tests.support.logs import DUEL, dispute
from tests.support.servers import FreshServer, eventually
from tests.support.tournaments import Day
from worker import changes as waiting


def applied(old, runs):
    parts = ([run] if isinstance(run, str) else old[run[0] : sum(run)] for run in runs)
    return [line for part in parts for line in part]


def pushed_pages(answer):
    lines, unpacker = [], zlib.decompressobj(wbits=31)
    for chunk in answer.response:
        text = unpacker.decompress(chunk) if answer.content_encoding else chunk
        if text.startswith(b"event: page"):
            lines = applied(lines, json.loads(text.partition(b"data: ")[2]))
            yield "\n".join(lines)


@given(*[st.lists(st.sampled_from(["", "<tr>", "Ana", "Ben"]), max_size=12)] * 2)
def test_a_page_is_rebuilt_from_its_changes(old, new):
    assert applied(old, changes(old, new)) == new


@pytest.fixture
def day(club):
    (day := Day(club)).begin()
    club.organiser.patch(day.league, {"published": True})
    return day


def test_a_page_is_rendered_once_for_each_change_and_answered_with_304(app, day, signed_in):
    rendered = []
    with template_rendered.connected_to(lambda *_, template, **__: rendered.append(template), app):
        first, second = (signed_in().get(day.path) for _ in range(2))
        known = {"If-None-Match": first.headers["ETag"]}
        assert signed_in().get(day.path, headers=known).status_code == 304
        packed = signed_in().get(day.path, headers={"Accept-Encoding": "gzip"})
        assert first.data == second.data == gzip.decompress(packed.data)
        assert len(rendered) == 1

        day.do("result", table=1, places=[1, 2, 3, 4])

        assert signed_in().get(day.path, headers=known).status_code == 200
        assert len(rendered) == 2


def test_no_copy_goes_to_another_role_language_or_phone(club, day, signed_in):
    desk, other_desk = (signed_in(role) for role in (club.organiser, club.organiser))
    own = desk.get(day.path).text
    desk.get(f"{day.path}/desk")

    assert "/desk" in own
    assert "/desk" not in signed_in().get(day.path).text
    assert 'lang="ko"' in signed_in().get(day.path, headers={"Accept-Language": "ko"}).text
    assert signed_in().get(f"{day.path}/desk").status_code in (303, 401)
    assert "<csrf>" not in other_desk.get(day.path).text


@pytest.mark.parametrize("encoding", ["identity", "gzip"])
def test_a_result_is_pushed_until_the_page_is_made_private(club, signed_in, encoding):
    league = found(club, published=True)
    wanted = {"Accept": "text/event-stream", "Accept-Encoding": encoding}
    with signed_in().get(league, headers=wanted) as answer:
        pages = pushed_pages(answer)
        assert "Zenobia" not in next(pages)

        club.scorer.record(played("Zenobia Ben"))

        assert any("Zenobia" in page for page in pages)
        club.organiser.patch(league, {"published": False})
        club.scorer.record(played("Secret Ben"))
        assert not any("Secret" in page for page in pages)
    assert signed_in().get(league).status_code != 200


def test_a_row_s_arithmetic_is_a_page_of_its_own(club, signed_in):
    league, browser = found(club), signed_in(club.viewer)
    club.scorer.record(played("Ana Ben"))
    [first, _] = sorted(link for link in browser.links(league) if f"{league}/players/" in link)

    assert "Place 1 of 2" not in browser.get(league).text
    assert " of 2" in browser.get(f"{first}/arithmetic").text


def test_strangers_who_wait_take_no_place_of_the_club_s_people(running):
    def wait_as(stranger, read):
        waiting.FOR_A_STRANGER.set(stranger)
        return running.changes.wait_for("any", read, bool)

    with ThreadPoolExecutor(waiting.MOST_WAITERS + 2) as pool:
        released = []
        crowd = [pool.submit(wait_as, True, lambda: released) for _ in range(waiting.MOST_WAITERS)]
        eventually(lambda: sum(not one.done() for one in crowd) == waiting.MOST_STRANGERS_WAITING)
        answers = iter([False, False, True])

        assert pool.submit(wait_as, False, lambda: next(answers)).result()
        released.append(True)
    assert sum(one.done() for one in crowd) == len(crowd)


def test_more_feeds_than_threads_leave_the_scorers_theirs(tmp_path):
    server = FreshServer(tmp_path, rate_limit="0")
    server.command[:0] = ["sh", "-c", 'ulimit -Sn 256; exec "$@"', "as on macOS"]
    with server, ExitStack() as feeds:
        league = f"/leagues/{server.api('/leagues', {'name': 'Spring', 'published': True})['id']}"
        as_a_stranger = {"Authorization": "", "Accept": "text/event-stream"}
        opened = [feeds.enter_context(server.open(league, **as_a_stranger)) for _ in range(500)]
        assert {feed.status for feed in opened} == {200}

        path = f"/matches/{server.api('/matches', DUEL)['id']}"
        assert server.api(f"{path}/events", dispute(2))["events"] == 5
        server.api("/matches", played("Zenobia Ben"))

        assert all(any(b"Zenobia" in line for line in feed) for feed in opened)


def test_a_clock_that_is_set_back_does_not_lengthen_the_round(day, monkeypatch):
    left = day.now["rounds"][0]["seconds_left"]
    an_hour_ago = stamps.time.time_ns() - 3_600 * 10**9

    monkeypatch.setattr(stamps.time, "time_ns", lambda: an_hour_ago)

    assert day.now["rounds"][0]["seconds_left"] <= left


def test_an_odd_spelling_of_a_page_is_answered_and_not_pushed(club, signed_in):
    league, wanted = found(club, published=True), {"Accept": "text/event-stream"}

    assert signed_in().get(f"{league}?all=7", headers=wanted).mimetype == "text/html"


def test_a_crowd_gets_no_copy_that_was_not_checked_just_now(monkeypatch):
    (kept := copies.Copies()).latest("page", lambda: 1, lambda: "old")
    assert any(kept.for_a_crowd("page") for _ in range(100))

    monkeypatch.setattr(copies, "_A_MOMENT", 0)

    assert not any(kept.for_a_crowd("page") for _ in range(100))
