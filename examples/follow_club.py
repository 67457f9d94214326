"""Prints each result of a club as it comes, and again whenever a ruling changes it.

python examples/follow_club.py http://127.0.0.1:8000 TOKEN
"""

import json
import sys
import time
from collections.abc import Iterator
from http.client import HTTPException
from typing import Any
from urllib.request import Request, urlopen

ADDRESS, TOKEN = sys.argv[1:]


def get(path: str) -> Any:
    headers = {"Authorization": f"Bearer {TOKEN}"}
    return urlopen(Request(f"{ADDRESS}/api/v1{path}", headers=headers), timeout=30)


def reports() -> Iterator[tuple[str, Any]]:
    """Each match's report, whenever something happens in it. A feed that ends is resumed.

    After a restore, the server goes back to where the log changed, and the `epoch` entry follows.
    """
    position, epoch = 0, ""
    while True:
        try:
            for line in get(f"/club/feed?after={position}&epoch={epoch}"):
                entry = json.loads(line[5:]) if line.startswith(b"data:") else {}
                if match := entry.get("match"):
                    yield match, json.load(get(f"/matches/{match}/replay"))
                if entry.get("type") == "epoch":
                    epoch = entry["origin"]
                    if "kept" in entry:
                        print("A backup was restored, which may take results back.", flush=True)
                position = entry.get("position", position)
        except (OSError, HTTPException) as error:
            if getattr(error, "code", None) in (401, 403):
                sys.exit("The token is not valid.")
            print(f"Waiting for the server: {error}", file=sys.stderr)
        time.sleep(2)


printed: dict[str, str] = {}
for match, report in reports():
    places = ", ".join(f"{row['place']}. {row['player']}" for row in report["scoreboard"])
    if report["status"] == "finished" and printed.get(match) != places:
        printed[match] = places
        print(f"{report['game']}: {places}", flush=True)
