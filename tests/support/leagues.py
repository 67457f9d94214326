"""Keeping a league through the API."""

import re

from tests.support.logs import event, start


def played(order, day="2026-03-05", game="Azul"):
    players = order.split()
    places = {player: place for place, player in enumerate(players, 1)}
    return [start(game, players, played=day), event("result", places=places)]


def found(club, **settings):
    answer = club.organiser.post("/leagues", {"name": "Spring"} | settings)
    assert answer.status_code == 201, answer.json
    return f"/leagues/{answer.json['id']}"


def standings(club, league, query=""):
    answer = club.viewer.get(f"{league}/standings?{query}").json
    assert answer["current"]
    return answer["standings"]


def points(club, league, query=""):
    return {row["player"]: row["points"] for row in standings(club, league, query)}


def player(club, name):
    return club.viewer.get(f"/players?name={name}").json["players"][0]["id"]


def end(club, league, method="PUT"):
    return club.organiser.call(method, f"{league}/end")


def circuit(club, *stages, **settings):
    listed = [stage if isinstance(stage, dict) else {"league": stage[9:]} for stage in stages]
    made = club.organiser.post("/circuits", {"name": "Circuit", "stages": listed} | settings)
    assert made.status_code == 201, made.json
    return f"/leagues/{made.json['id']}"


def mentions(text, name):
    """Looks for the whole word, because base64 now and then spells a short name by chance."""
    return bool(re.search(rf"(?<![A-Za-z0-9+/]){name}(?![A-Za-z0-9+/])", text))
