"""Scorers who keep sending simulated matches, retry as a phone does, and keep every receipt."""

import http.client
import json
import threading
import time
from collections import Counter
from contextlib import closing
from itertools import count
from random import Random

from sqlalchemy import select

from events.games.simulation import SIMULATORS, simulate
from events.ledger.notes import encode
from events.stamps import new_id
from events.store.schema import events, matches
from tests.support.servers import eventually


def ask(server, token, path, body=None):
    """The status, headers and JSON of one answer. Raises OSError or HTTPException if none came."""
    with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
        method, sent = ("GET", None) if body is None else ("POST", json.dumps(body))
        connection.request(method, path, sent, {"Authorization": f"Bearer {token}"})
        answer = connection.getresponse()
        return answer.status, answer.headers, json.load(answer)


class Traffic:
    def __init__(self, stack, seed=0, scorers=4):
        self._stack, self._name = stack, new_id()
        self._stopping = threading.Event()
        self._threads = [
            threading.Thread(target=self._score, args=(n, Random(f"{seed}-{n}")))
            for n in range(scorers)
        ]
        self.sent = {}
        """The ids of the acknowledged events, by match."""
        self.receipts, self.answers, self.surprises = [], [], []

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self._stopping.set()
        for thread in self._threads:
            thread.join()

    @property
    def acknowledged(self):
        return sum(map(len, list(self.sent.values())))

    def goes_on(self, requests=20):
        """Waits for so many more acknowledgements."""
        goal = len(self.receipts) + requests
        eventually(lambda: self.surprises or len(self.receipts) >= goal, 60)
        assert self.surprises == []

    def statuses(self):
        return Counter(status for status, _ in list(self.answers))

    def _score(self, scorer, random):
        token = self._stack.tokens[scorer % 2]
        try:
            for game in count():
                log = simulate(random.choice(sorted(SIMULATORS)), random.randrange(10**6))
                for number, event in enumerate(log):
                    event["id"] = f"{self._name}-{scorer}-{game}-{number}"
                if not self._send_match(token, log, random):
                    return
        except Exception as surprise:
            self.surprises.append(surprise)

    def _send_match(self, token, log, random):
        done, path = 0, "/api/v1/matches"
        while done < len(log):
            if self._stopping.is_set():
                return False
            part = log[done : done + random.choice((1, 1, 1, 2, 5))]
            said = self._insist(token, path, part, random)
            if not done:
                match_id = said["id"]
                path += f"/{match_id}/events"
            done += len(part)
            assert said["events"] == done, said
            self.sent.setdefault(match_id, []).extend(event["id"] for event in part)
            self.receipts.append((match_id, done, said["position"], said["leaf_hash"]))
        return True

    def _insist(self, token, path, body, random):
        deadline = time.monotonic() + 90
        while (began := time.monotonic()) < deadline:
            try:
                status, headers, said = ask(random.choice(self._stack.servers), token, path, body)
            except (OSError, http.client.HTTPException):
                status = "no answer"
            self.answers.append((status, time.monotonic() - began))
            if status in (200, 201):
                return said
            assert status == "no answer" or (status == 503 and headers["Retry-After"]), said
            time.sleep(0.05)
        raise AssertionError("The service did not recover")

    def require_the_promise_kept(self):
        """Nothing acknowledged is lost or doubled, and the projections equal a fresh replay."""
        assert self.surprises == []
        own = select(matches.c.id).where(matches.c.start_id.startswith(self._name))
        query = select(events).where(events.c.stream_id.in_(own)).order_by(events.c.number)
        stored, receipts = {}, set()
        with self._stack.tablelog.database.reading() as connection:
            for row in connection.execute(query):
                stored.setdefault(row.stream_id, []).append(json.loads(row.leaf)["event"]["id"])
                receipts.add((row.stream_id, row.number, row.position, encode(row.leaf_hash)))
        assert stored == self.sent
        assert receipts >= set(self.receipts)
        eventually(lambda: ask(self._stack.servers[0], "", "/readyz")[2]["lag"]["events"] == 0, 60)
        eventually(lambda: "still to be projected" not in self._stack.run("check"), 120)
        assert self._stack.all_running()
