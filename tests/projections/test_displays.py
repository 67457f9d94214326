from events.store.repository import Repository
from projections.engine.runner import Runner
from projections.tournaments import displays
from service.app import create_app
from tests.support.clients import Club
from tests.support.logs import dispute, ruling
from tests.support.tournaments import Day


def test_a_display_that_two_workers_take_turns_at_shows_the_latest_state(idle, monkeypatch):
    club = Club(create_app(idle), idle)
    day, one, other = Day(club), Runner(idle.database), Runner(idle.database)
    table = day.begin()[0]
    events = f"/matches/{table['match']}/events"

    def as_projected_by(runner):
        runner.catch_up(club.id)
        with idle.database.reading() as connection, monkeypatch.context() as patched:
            patched.delattr(displays, "from_the_log")
            repo = Repository(connection, club.id)
            shown = displays.read(repo, repo.club.tournaments[day.id])
        return shown["tables"][table["match"]]["progress"]

    assert as_projected_by(one) == "playing"
    club.scorer.post(events, dispute(1, by=table["seats"][0]["player"]))
    assert as_projected_by(other) == "disputed"
    club.referee.post(events, ruling(dispute=2, decision="rejected"))
    assert as_projected_by(one) == "playing"
