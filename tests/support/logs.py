"""Short ways to write a match log and read its report."""

import json
from pathlib import Path

from events.formats.logs import read_log
from events.formats.reports import write_report

ROOT = Path(__file__).parents[2]
DEALT = sorted((ROOT / "tests/data/dealt").glob("*.jsonl"))
CONFORMANCE = sorted((ROOT / "tests/data/conformance").rglob("*.jsonl"))
PLAYERS = ["Ana", "Ben", "Cho", "Dee"]


def event(kind, /, **fields):
    return {"type": kind} | {name.rstrip("_"): value for name, value in fields.items()}


def start(game="jungle-speed", players=PLAYERS, **fields):
    return event("start", game=game, players=players, **fields)


def flip(player, card, **fields):
    return event("flip", player=player, card=card, **fields)


def claim(player, **fields):
    return event("claim", player=player, **fields)


def ruling(**fields):
    return event("ruling", **{"reason": "Seen on video"} | fields)


def dispute(number, by="Ana", **fields):
    return event("dispute", event=number, by=by, **{"reason": "Look again"} | fields)


DUEL = [start(), flip("Ana", "cross-green"), flip("Ben", "cross-yellow"), claim("Ben")]

SMALL_DECK = {"deck": {"shapes": 4, "colours": 2, "inward": 0, "outward": 0, "colour": 0}}


def hasty_ben(**fields):
    """Ben falls for a lookalike at event 4, and then loses three duels and the match."""
    return [
        start(players=["Ana", "Ben"], options=SMALL_DECK, **fields),
        flip("Ana", "cross-green"),
        flip("Ben", "thin-cross-red"),
        claim("Ben"),
        flip("Ben", "ring-red"),
        flip("Ana", "star-green"),
        flip("Ben", "star-red"),
        claim("Ana", times={"Ana": 300, "Ben": 345}),
        flip("Ben", "thin-cross-green"),
        flip("Ana", "ring-green"),
        flip("Ben", "ring-red"),
        claim("Ana", times={"Ana": 320, "Ben": 400}),
        flip("Ben", "cross-green"),
        flip("Ana", "cross-red"),
        claim("Ana", times={"Ana": 310, "Ben": 420}),
    ]


def as_file(events):
    return "".join(json.dumps(one, ensure_ascii=False) + "\n" for one in events).encode()


def as_lines(events):
    return list(enumerate(as_file(events).splitlines(), 1))


def events_in(path):
    return [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]


def audit_file(data, first=None):
    return write_report(read_log(data, first).audit())


def audit(*events):
    return audit_file(as_file(events))


def broken_rules(*events):
    return [(finding["event"], finding["rule"]) for finding in audit(*events)["findings"]]


def column(report, key):
    return {row["player"]: row[key] for row in report["scoreboard"]}


def as_far_as(expected, actual):
    """`actual` without the keys that `expected` does not mention."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        return {key: as_far_as(expected[key], actual[key]) for key in expected if key in actual}
    if isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        return list(map(as_far_as, expected, actual))
    return actual


PAIR = ["Ana", "Ben"]


def online(id, power):
    return {"id": id, "kind": "online", "needs": ["sport"], "pays": 10, "power": power}


def deal(id):
    return {"id": id, "kind": "collector", "collector": "otter", "needs": ["hobby"], "pays": 30}


def tiles(category, count=7):
    return [f"{category}-{n}" for n in range(1, count + 1)]


def second_round_with(*powers):
    """Ana, who took the first token, has bought o1 and o3, and Ben o2. Event 16 comes next."""
    cards = [online(f"o{n}", power) for n, power in enumerate(powers, 1)]
    buys = [("Ana", 1), ("Ben", 2), ("Ana", 3)]
    return [
        start("speedy-pickers", PAIR),
        event("round", tiles=tiles("sport"), cards=[*cards, deal("c1")]),
        event("search"),
        *(claim(player, tile=f"sport-{n}", spot=f"sport-{n}") for player, n in buys),
        *(event("done", player=player) for player in PAIR),
        event("check"),
        *(event("trade", player=p, card=f"o{n}", tiles=[f"sport-{n}"]) for p, n in buys),
        *(event("pass", player=player) for player in reversed(PAIR)),
        event("round", tiles=tiles("hobby"), cards=[deal("c2"), deal("c3"), deal("c4")]),
    ]
