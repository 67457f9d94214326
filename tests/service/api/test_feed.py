import threading
from concurrent.futures import ThreadPoolExecutor

from events.games.simulation import simulate
from events.store.repository import Repository
from service.auth import throttle
from tests.support.clients import Client
from tests.support.logs import DUEL
from tests.support.streams import next_message


def test_a_feed_resumes_and_follows_the_match(club):
    path = club.scorer.record(DUEL[:3])

    with club.viewer.get(f"{path}/feed?after=1", headers={"Last-Event-ID": "2"}) as stream:
        assert stream.mimetype == "text/event-stream"
        head, third = next_message(stream, "id")
        assert (head, third["card"]) == ("id: 3", "cross-yellow")
        assert next_message(stream, "event: scoreboard")[1]["as_of"] == 3

        scorer = threading.Thread(target=club.scorer.post, args=(f"{path}/events", DUEL[3]))
        scorer.start()

        assert next_message(stream, "id")[0] == "id: 4"
        assert next_message(stream, "event: scoreboard")[1]["scoreboard"][0]["player"] == "Ben"
        scorer.join()


def test_a_feed_ends_when_its_reader_may_no_longer_read(club):
    path = club.scorer.record(DUEL[:1])
    club.organiser.patch(path, {"published": True})

    def withdraw():
        club.organiser.patch(path, {"published": False})
        club.scorer.post(f"{path}/events", DUEL[1])

    with club.visitor.get(f"{path}/feed") as stream:
        assert next_message(stream, "id")[0] == "id: 1"
        organiser = threading.Thread(target=withdraw)
        organiser.start()
        organiser.join()

        assert next_message(stream, "id") is None


def test_open_feeds_are_capped_and_a_closed_one_frees_its_place(club, monkeypatch):
    monkeypatch.setattr(throttle, "MOST_STREAMS", 1)
    path = club.scorer.record(DUEL) + "/feed"

    with club.viewer.get(path):
        refusal = club.viewer.get(path)

    assert (refusal.status_code, refusal.headers["Retry-After"]) == (503, "2")
    with club.viewer.get(path) as stream:
        assert stream.status_code == 200


def test_a_feed_ends_when_its_token_is_revoked(app, club):
    path = club.scorer.record(DUEL[:1])
    made = club.organiser.post("/tokens", {"role": "viewer"}).json

    with Client(app, made["token"]).get(f"{path}/feed") as stream:
        assert next_message(stream, "id")[0] == "id: 1"
        club.organiser.delete(f"/tokens/{made['id']}")
        club.scorer.post(f"{path}/events", DUEL[1])

        assert next_message(stream, "id") is None


def test_viewers_who_join_at_any_moment_get_each_event_once_and_in_order(club):
    first, *moves = simulate("jungle-speed", 1)[:40]
    path = club.scorer.record([first])

    def view():
        with club.viewer.get(f"{path}/feed") as stream:
            return [next_message(stream, "id")[1]["number"] for _ in range(40)]

    with ThreadPoolExecutor(8) as pool:
        viewers = []
        for number, move in enumerate(moves):
            viewers += [pool.submit(view) for _ in range(number % 5 == 0)]
            club.scorer.post(f"{path}/events", move)

    assert [viewer.result() for viewer in viewers] == [list(range(1, 41))] * 8


def test_a_damaged_match_ends_only_its_own_feed(club, monkeypatch):
    damaged, sound = (club.scorer.record(DUEL[:1]) for _ in range(2))
    read = Repository.match_events

    def fail_on_one(repo, match_id, after=0, *more):
        if damaged.endswith(match_id) and after:
            raise ValueError
        return read(repo, match_id, after, *more)

    monkeypatch.setattr(Repository, "match_events", fail_on_one)
    with club.viewer.get(f"{damaged}/feed") as one, club.viewer.get(f"{sound}/feed") as other:
        assert [next_message(stream, "id")[0] for stream in (other, one)] == ["id: 1"] * 2
        club.scorer.post(f"{damaged}/events", DUEL[1])
        assert next_message(one, "id") is None

        club.scorer.post(f"{sound}/events", DUEL[1])
        assert next_message(other, "id")[0] == "id: 2"


def test_no_event_follows_the_largest_number(club):
    answer = club.viewer.get(f"{club.scorer.record(DUEL)}/events?after={2**31 - 1}")

    assert answer.json == {"events": []}
