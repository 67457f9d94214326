"""Scoring, while eight strangers repeat the costliest requests that need no sign-in."""

import json
import random
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from hashlib import sha256
from http.client import HTTPConnection
from itertools import count, cycle
from pathlib import Path
from statistics import mean, quantiles
from subprocess import DEVNULL

from benchmarks.ground import seconds, simulated
from benchmarks.worst import worst_log
from service.application.matches.match_queries import MOST_REPLAYED_FOR_A_STRANGER
from tests.support.servers import FreshServer

STRANGERS, SECONDS, MOVES_A_SECOND, LEAGUE_MATCHES = 8, 30, 20, 4_100

_WITH_A_JUNK_COOKIE = {"Cookie": "tablelog=junk", "X-CSRF-Token": sha256(b"csrf junk").hexdigest()}

Ask = Callable[[HTTPConnection], int]


def _ask(method: str, path: str, line: HTTPConnection, body: bytes = b"", **headers: str) -> int:
    line.request(method, path, body, _WITH_A_JUNK_COOKIE | headers)
    with line.getresponse() as answer:
        answer.read()
        return answer.status


def _uploading(file: bytes) -> Ask:
    head = b'--x\r\nContent-Disposition: form-data; name="file"; filename="file"\r\n\r\n'
    as_a_form = {"Content-Type": "multipart/form-data; boundary=x"}
    return partial(_ask, "POST", "/audit", body=head + file + b"\r\n--x--\r\n", **as_a_form)


def _costly(server: FreshServer) -> dict[str, Ask]:
    log, draw = worst_log("dispute"), random.Random(1)
    plays_and_disputes = [event for event in log if event["type"] != "ruling"]
    match = server.api("/matches", plays_and_disputes)["id"]
    server.api(f"/matches/{match}", {"published": True}, "PATCH")
    league = server.api("/leagues", {"name": "Large", "published": True, "games": ["Azul"]})["id"]
    rows = (
        f"{number},2026-0{1 + number % 9}-15,Azul,Member {member},{place}\n"
        for number in range(LEAGUE_MATCHES)
        for place, member in enumerate(draw.sample(range(60), 4), 1)
    )
    server.api(
        f"/imports?league={league}", f"match,date,game,player,place\n{''.join(rows)}".encode()
    )
    while not server.api(f"/leagues/{league}/standings")["current"]:
        continue
    rulings = [event for event in log if event["type"] == "ruling"]
    rulings = rulings[: MOST_REPLAYED_FOR_A_STRANGER // len(log)]
    lines = "\n".join(map(json.dumps, plays_and_disputes + rulings)).encode()
    bundle, sizes = server.open(f"/api/v1/leagues/{league}/bundle?since=1").read(), count(2)
    return {
        "audit": _uploading(lines),
        "check of a bundle": _uploading(bundle),
        "replay": partial(_ask, "GET", f"/api/v1/matches/{match}/replay"),
        "bundle": partial(_ask, "GET", f"/api/v1/leagues/{league}/bundle"),
        "new bundle": lambda line: _ask(
            "GET", f"/api/v1/leagues/{league}/bundle?since={next(sizes)}", line
        ),
    }


def _line(server: FreshServer) -> "closing[HTTPConnection]":
    return closing(HTTPConnection("127.0.0.1", server.port, timeout=600))


def _score(server: FreshServer, moves: Iterator[tuple[str, bytes]]) -> list[float]:
    took, signed_in = [], {"Authorization": f"Bearer {server.token}"}
    with _line(server) as line:
        for _ in range(SECONDS * MOVES_A_SECOND):
            (path, move), began = next(moves), time.perf_counter()
            assert _ask("POST", path, line, move, **signed_in) == 201
            took.append(time.perf_counter() - began)
            time.sleep(max(1 / MOVES_A_SECOND - took[-1], 0))
    return took


def _moves(server: FreshServer) -> Iterator[tuple[str, bytes]]:
    for start, *rest in simulated(40):
        path = f"/api/v1/matches/{server.api('/matches', [start])['id']}/events"
        yield from ((path, json.dumps(move).encode()) for move in rest)


def _keep_asking(
    server: FreshServer, ask: Ask, over: threading.Event, pause: float = 0
) -> list[tuple[int, float]]:
    answers = []
    with _line(server) as line:
        while not over.wait(pause):
            began = time.perf_counter()
            answers.append((ask(line), time.perf_counter() - began))
    return answers


def _described(took: Sequence[float]) -> str:
    return f"mean {1000 * mean(took):.1f} ms, 95% within {1000 * quantiles(took, n=20)[-1]:.1f} ms"


def measure(folder: Path) -> Iterator[str]:
    with FreshServer(folder, log=DEVNULL) as server:
        costly, moves = _costly(server), _moves(server)
        with _line(server) as line:
            for name in ("audit", "check of a bundle", "replay", "bundle", "bundle"):
                yield f"One {name}, on an idle server: {seconds(costly[name], line):.2f} s"
        alone = _score(server, moves)
        over, bystanders = threading.Event(), ("/", "/healthz", "/sign-in")
        with ThreadPoolExecutor(STRANGERS + len(bystanders)) as pool:
            ask = partial(pool.submit, _keep_asking, server, over=over)
            crowd = [ask(one) for one, _ in zip(cycle(costly.values()), range(STRANGERS))]
            others = [ask(partial(_ask, "GET", path), pause=1) for path in bystanders]
            try:
                beside = _score(server, moves)
            finally:
                over.set()
        alone += _score(server, moves)
        yield f"A move, before and after them: {_described(alone)}"
        yield f"A move, beside {STRANGERS}: {_described(beside)}"
        yield f"Scoring is {mean(beside) / mean(alone):.1f} times as slow"
        for path, answers in zip(bystanders, others, strict=True):
            statuses, took = zip(*answers.result(), strict=True)
            yield f"Another stranger's {path}: {set(statuses)}, the slowest in {max(took):.2f} s"
        yield f"The eight got: {dict(Counter(s for one in crowd for s, _ in one.result()))}"
