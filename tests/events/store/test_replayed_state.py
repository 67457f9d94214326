"""The one cache of replayed state, and the checks that a replay makes on what it is given."""

from contextlib import suppress

import pytest

from events.club.events import ZoneSet
from events.club.state import ClubState
from events.commands.leagues import leagues
from events.formats import leaf
from events.store import log
from events.store.cache import StateCache
from events.store.repository import Repository
from tests.support.logs import DUEL, as_lines


def state_of(idle):
    with idle.database.reading() as connection:
        return Repository(connection, idle.first_club.id).club


def stored(idle, match_id):
    with idle.database.reading() as connection:
        return list(log.leaves(connection, match_id)), log.texts_of(connection, match_id)


def test_a_decision_replays_only_the_events_since_the_last(idle, referee, monkeypatch):
    for number in range(20):
        with idle.deciding(referee) as transaction:
            leagues.found(transaction, f"League {number}")
    applied, evolve = [], ClubState.evolve
    monkeypatch.setattr(ClubState, "evolve", lambda *both: applied.append(evolve(*both)))

    with idle.deciding(referee) as transaction:
        assert len(transaction.club.leagues) == 20

    assert len(applied) == 1


def test_what_readers_share_is_never_changed(idle, referee):
    with idle.deciding(referee) as transaction:
        league = leagues.found(transaction, "Spring").id
    shared = state_of(idle)

    with idle.deciding(referee) as transaction:
        leagues.change(transaction, league, name="Summer")

    assert shared.leagues[league].settings.name == "Spring"
    assert state_of(idle).leagues[league].settings.name == "Summer"
    with pytest.raises(TypeError, match="draft"):
        shared.evolve(ZoneSet(zone="UTC"))


def test_a_decision_that_is_rolled_back_is_not_kept(idle, referee):
    with suppress(InterruptedError), idle.deciding(referee) as transaction:
        leagues.found(transaction, "Spring")
        assert len(transaction.club.leagues) == 1
        raise InterruptedError

    with idle.deciding(referee) as transaction:
        leagues.found(transaction, "Autumn")

    assert [one.settings.name for one in state_of(idle).leagues.values()] == ["Autumn"]


def test_the_cache_forgets_what_was_used_longest_ago():
    cache = StateCache(most_events=400)

    for key in range(10):
        cache.keep(key, f"state {key}", events=80)

    assert [key for key in range(10) if cache.share(key)] == [6, 7, 8, 9]


def test_a_kept_match_takes_only_its_new_moves(idle, referee):
    match_id = idle.match_writer.start(referee, as_lines(DUEL)).match_id
    leaves, texts = stored(idle, match_id)
    with idle.database.reading() as connection:
        repo = Repository(connection, referee.club_id)
        kept = repo.stored_match(log.Stream(match_id, leaves[:2], texts))

        assert not repo.is_current(kept)
        assert repo.stored_match(match_id, kept) is kept
        assert repo.is_current(kept)
        assert len(kept.match.events) == 4


@pytest.mark.parametrize("order", [(0, 2, 1, 3), (0, 1, 3), (0, 1, 1, 2)])
def test_a_replay_refuses_events_that_are_out_of_order_or_missing(idle, referee, order):
    leaves, texts = stored(idle, idle.match_writer.start(referee, as_lines(DUEL)).match_id)

    with pytest.raises(leaf.OutOfOrder):
        leaf.replay([leaves[index] for index in order], texts)


def test_a_stream_is_put_in_order_whatever_order_the_database_joined_it_in():
    assert log._in_order([b"c", b"a", b"b"], "11,9,10", 9) == [b"a", b"b", b"c"]
