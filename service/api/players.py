"""A club's players, their phones, and who else can get in."""

from typing import Annotated, TypedDict

from marshmallow import Schema

from events.messages import about
from service.api.blueprint import Blueprint, next_page
from service.application.access import admission, members
from service.application.access.members import PhoneJson, PhoneRequestJson
from service.application.club import players
from service.application.club.players import PlayerJson
from service.application.fields import NameField, whole
from service.auth.visitors import caller

routes = Blueprint("players", "A club's players")
phones = Blueprint("members", "Members' phones, and the requests to link one")
tokens = Blueprint("tokens", "A club's API tokens")


class PlayerQuery(Schema):
    name = NameField("Any part of a name or an alias")
    offset = whole(load_default=0)
    limit = whole(1, 1000, load_default=200)


class RecordQuery(Schema):
    league = NameField("Count only the league with this id")


class PlayerPageJson(TypedDict):
    players: list[PlayerJson]
    next: Annotated[str | None, about("The next page's address")]


class PhonesJson(TypedDict):
    phones: list[PhoneJson]
    requests: list[PhoneRequestJson]


@routes.view("GET /players", players.listing, PlayerQuery)
def list_players(offset: int, limit: int, name: str = "") -> PlayerPageJson:
    """Lists players by name."""
    found = players.listing(caller(), name, offset, limit + 1)
    more = next_page(offset=offset + limit) if found[limit:] else None
    return {"players": found[:limit], "next": more}


_PLAYER = "/players/<player_id>"
routes.offer("POST /players", players.add, "add_player", players.one, status=201)
routes.offer(f"GET {_PLAYER}", players.one, "get_player")
routes.offer(f"PATCH {_PLAYER}", players.edit, "change_player", players.one)
routes.offer(f"DELETE {_PLAYER}", players.erase, "erase")
routes.offer(f"PUT {_PLAYER}/merge", players.merge, "merge_player", players.one)
routes.offer(f"DELETE {_PLAYER}/merge", players.unmerge, "unmerge_player", players.one)
routes.offer(f"GET {_PLAYER}/record", players.record, "get_record", query=RecordQuery)


@phones.view("GET /phones", members.phones)
def list_phones() -> PhonesJson:
    """Lists the phones that are linked to players, and those that ask to be."""
    return {"phones": members.phones(caller()), "requests": members.requests(caller())}


phones.offer("PUT /phones/<phone_id>", members.approve, "approve_phone")
phones.offer("DELETE /phones/<phone_id>", members.unlink, "unlink_phone")

tokens.offer("GET /tokens", admission.listing, "list_tokens", under="tokens")
tokens.offer("POST /tokens", admission.issue_token, "issue_token", status=201)
tokens.offer("DELETE /tokens/<token_id>", admission.revoke, "revoke_token")
