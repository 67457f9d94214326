"""Prints each result of a club as it comes, and again whenever a ruling changes it.

python examples/follow_club.py http://127.0.0.1:8000 TOKEN
"""

import json
import sys
from typing import Any
from urllib.request import Request, urlopen


def follow(address: str, token: str) -> None:
    def get(path: str) -> Any:
        headers = {"Authorization": f"Bearer {token}"}
        return urlopen(Request(f"{address}/api/v1{path}", headers=headers))

    printed: dict[str, str] = {}
    for line in get("/club/feed"):
        entry = json.loads(line.removeprefix(b"data:")) if line.startswith(b"data:") else {}
        if not (match := entry.get("match")):
            continue
        report = json.load(get(f"/matches/{match}/replay"))
        places = ", ".join(f"{row['place']}. {row['player']}" for row in report["scoreboard"])
        if report["status"] == "finished" and printed.get(match) != places:
            printed[match] = places
            print(f"{report['game']}: {places}", flush=True)


if __name__ == "__main__":
    follow(*sys.argv[1:])
