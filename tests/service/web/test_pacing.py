"""How much it helps is measured by `make bench ARGS=strangers`."""

import io
import threading
from contextvars import Context
from itertools import count

import pytest

from events.commands.ledger import bundling
from events.effort import GOVERNOR
from events.formats.logs import read_log
from events.refusals import Unavailable
from service.auth.throttle import TooMany
from service.web import pacing
from service.web.pacing import Pace, Work
from tests.support.leagues import found, played
from tests.support.logs import as_file, claim, dispute, ruling, start

FOULS = [start(), *[claim("Ana", as_="wrong", irregular=True)] * 2999]


@pytest.fixture
def slow(monkeypatch):
    """Each look at the processor's clock finds a tenth of a second gone."""
    ticks = count()
    monkeypatch.setattr(pacing.time, "thread_time", lambda: next(ticks) / 10)


def audit_under(work):
    def run():
        GOVERNOR.set(work.pause)
        return read_log(as_file(FOULS)).audit()

    return Context().run(run)


@pytest.mark.usefixtures("slow")
def test_work_stops_when_its_sender_has_gone():
    (left := threading.Event()).set()

    with pytest.raises(Unavailable, match="has gone"):
        audit_under(Work(Pace(), left))


@pytest.mark.usefixtures("slow")
def test_only_a_few_requests_are_costly_at_once():
    pace = Pace()
    *admitted, late, later = (Work(pace, threading.Event()) for _ in range(pacing.MOST_COSTLY + 2))
    for work in admitted:
        audit_under(work)

    with pytest.raises(TooMany):
        audit_under(late)
    admitted[0].finish()
    assert len(audit_under(later).match.events) == len(FOULS)


def test_long_work_rests_only_while_the_club_is_busy(monkeypatch):
    now, pace = [0.0], Pace()
    monkeypatch.setattr(pacing.time, "monotonic", lambda: now[0])
    monkeypatch.setattr(
        threading.Condition, "wait", lambda _, rest: now.__setitem__(0, now[0] + rest)
    )

    pace.wait(1, 0.012)
    assert now == [0]
    pace.note_the_club_is_busy()
    pace.wait(1, 0.012)
    assert now == [pytest.approx(0.125)]
    pace.wait(2, 1)
    assert now == [pytest.approx(0.25)]


def test_a_replay_drafts_as_many_disputes_as_it_can_afford_and_any_that_is_asked_for(club):
    disputes = [dispute(n, changes=[{"void": n}]) for n in range(2, 14)]
    match = club.scorer.record(FOULS + disputes)

    def drafted(query=""):
        listed = club.viewer.get(f"{match}/replay{query}").json["disputes"]
        assert [one["advice"] for one in listed] == ["evidence"] * len(disputes)
        return [one["dispute"] for one in listed if one["draft"] and one["draft"]["options"]]

    assert drafted() == list(range(3001, 3011))
    assert drafted("?dispute=3012") == [*range(3001, 3010), 3012]


def test_a_stranger_is_told_where_to_check_a_log_of_very_many_rulings(app, club):
    def checked(rulings, **options):
        file = io.BytesIO(as_file(FOULS + [ruling()] * rulings)), "log"
        return app.test_client().post("/audit", data={"file": file}, **options)

    assert checked(19).status_code == checked(21, headers=club.viewer.headers).status_code == 200
    assert (checked(21).status_code, "your own computer" in checked(21).text) == (413, True)


def test_a_leagues_bundle_is_made_once_for_each_change(club, monkeypatch):
    league, made, gather = found(club, published=True), [], bundling.gather
    monkeypatch.setattr(bundling, "gather", lambda *given: made.append(1) or gather(*given))

    for changes, names in enumerate(("Ana Ben", "Cho Dee"), 1):
        club.scorer.record(played(names))
        files = {one.get(f"{league}/bundle").text for one in (club.visitor, club.organiser) * 2}

        assert (len(made), len(files), names[:3] in files.pop()) == (changes, 1, True)
