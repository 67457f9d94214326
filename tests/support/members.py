"""Linking a phone to a player."""

from tests.support.clients import Client
from tests.support.forms import Browser


def asking(club, name, phone=None):
    (phone := phone or Browser(club.app)).post(f"/clubs/{club.id}/me", {"name": name})
    return phone, club.organiser.get("/phones").json["requests"][-1]


def member(club, name):
    """The phone, which also calls the API as `api`."""
    phone, request = asking(club, name)
    meant = {"player": request["player"]} if request["player"] else {}
    assert club.organiser.call("PUT", f"/phones/{request['id']}", meant).status_code == 204
    phone.get(f"/clubs/{club.id}/me")
    phone.api = Client(club.app, phone.http.get_cookie("tablelog").value)
    return phone
