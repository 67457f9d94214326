"""Editing a match through the API."""

from tests.support.logs import event, start

REPORTED = [start(detail="summary"), event("result", places={"Ana": 1}, scores={"Ben": 4})]


def finishers(*names, **more):
    return [{"player": name, "place": place, **more} for place, name in enumerate(names, 1)]


def edit(club, path, **wanted):
    return club.referee.post(f"{path}/edit", {"reason": "Misheard"} | wanted)


def board(club, path):
    return [
        (r["player"], r["place"], r["score"])
        for r in club.viewer.get(f"{path}/replay").json["scoreboard"]
    ]
