import json
from random import Random

import pytest

from tests.faults.faults import FAULTS
from tests.faults.stack import KINDS, Stack
from tests.faults.traffic import Traffic
from tests.support.logs import DUEL
from tests.support.marks import again
from tests.support.servers import eventually
from worker.relay import CHANNEL


def stack_on(kind):
    @pytest.fixture(scope="module")
    def stack(tmp_path_factory):
        with Stack(kind, tmp_path_factory.mktemp("logs") / "all.jsonl") as running:
            yield running

    return stack


on_sqlite, on_postgresql = map(stack_on, KINDS)


@pytest.mark.parametrize(
    ("kind", "fault"),
    [(k, fault) if k == "sqlite" else again(k, fault) for k in KINDS for fault in FAULTS[k]],
)
def test_nothing_is_lost_or_doubled_and_the_projections_catch_up(request, kind, fault):
    stack = request.getfixturevalue(f"on_{kind}")

    with Traffic(stack) as traffic:
        traffic.goes_on()
        fault(stack, traffic, Random(0))
        traffic.goes_on()

    traffic.require_the_promise_kept()
    logged = [json.loads(line) for line in stack.log_file.read_text().splitlines()]
    assert [line for line in logged if line.get("status") == 500] == []


def test_a_feed_hears_of_another_servers_append_through_redis(on_postgresql):
    stack = on_postgresql
    first, second = stack.servers
    match_id = first.api("/matches", DUEL[:1])["id"]
    with (
        stack.redis.client.pubsub() as channel,
        second.open(f"/api/v1/matches/{match_id}/feed?after=1") as feed,
    ):
        channel.subscribe(CHANNEL)
        eventually(lambda: stack.redis.client.pubsub_numsub(CHANNEL)[0][1] == 3)

        first.api(f"/matches/{match_id}/events", DUEL[1])

        eventually(lambda: match_id in str(channel.get_message()))
        assert b"id: 2\n" in feed
