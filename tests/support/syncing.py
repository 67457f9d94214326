"""Syncing a league from a sheet through the API."""

from tests.support.leagues import standings
from tests.support.results import brief, table_of

SHEET = """date,Ana,Ben,Cho
2026-03-05,30,20,10
2026-03-12,10,30,20
2026-03-19,15,,25
"""

MENDED = SHEET.replace("30,20,10", "30,40,10")


def agrees(club, league, data, **flags):
    return brief(standings(club, league)) == table_of(data, **flags)


def match_of(club, day):
    club.viewer.get(f"/leagues/{club.viewer.get('/leagues').json['leagues'][0]['id']}/standings")
    listed = club.viewer.get("/matches").json["matches"]
    return next(f"/matches/{one['id']}" for one in listed if one["day"] == day)


def edit(club, path, *order):
    players = [{"player": name, "place": place} for place, name in enumerate(order, 1)]
    answer = club.referee.post(f"{path}/edit", {"reason": "Seen on video", "results": players})
    assert answer.status_code in (200, 201), answer.json


def send(club, data, query="sync=true", league="Spring", name="league.csv"):
    return club.organiser.post(f"/imports?league={league}&name={name}&{query}", data=data)


def tally(answer):
    assert answer.status_code in (200, 201), answer.json
    return tuple(answer.json[key] for key in ("new", "changed", "gone"))
