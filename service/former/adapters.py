"""Released helpers of the API, the pages and the command line."""

from typing import Any

from events.club.roles import Recorder, Role
from events.commands.club_writer import ClubTransaction
from events.commands.leagues import LeagueRecord
from events.commands.matches import MatchRecord
from events.match.values import read_name
from events.tournament.decisions import Change
from service.application import club, leagues, tournaments
from service.application.tournament_view import TournamentView
from service.auth.access import Caller
from service.auth.tokens import Holder
from service.auth.visitors import caller
from service.context import tablelog as wired
from service.pages import drawing
from service.pages.forms import Form
from service.pages.games.jungle_speed.drawing import GLYPHS as _FIGURES
from service.pages.games.speedy_pickers.drawing import GLYPHS as _CATEGORIES
from service.wiring import Tablelog

GLYPHS = {**_FIGURES, "totem": drawing.TOTEM, **_CATEGORIES}


def visitor() -> Holder | None:
    return caller().visitor


def holder_of(token: str) -> Holder | None:
    return Caller.with_token(wired(), token).visitor


def holder() -> Holder:
    return caller().holder


def may(role: Role, match_id: str | None = None) -> bool:
    return caller().may(role, match_id)


def require(role: Role, match_id: str | None = None) -> None:
    caller().require(role, match_id)


def is_member(club_id: str, role: Role = Role.VIEWER, match_id: str | None = None) -> bool:
    return caller().is_member(club_id, role, match_id)


def readable_match(match_id: str) -> MatchRecord:
    return caller().readable_match(match_id)


def own_match(match_id: str) -> MatchRecord:
    return caller().own_match(match_id)


def readable_league(league_id: str) -> LeagueRecord:
    return caller().readable_league(league_id)


def readable_club(club_id: str) -> None:
    caller().readable_club(club_id)


def view_of(league_id: str) -> TournamentView:
    return tournaments.view(caller(), league_id)


def own_view(league_id: str) -> TournamentView:
    leagues.own(caller(), league_id)
    return view_of(league_id)


def found(published: bool = False, **plan: Any) -> str:
    return tournaments.found(caller(), published, **plan)


def change(league_id: str, published: bool | None = None, **changes: Any) -> None:
    tournaments.change(caller(), league_id, published, **changes)


def enter(league_id: str, names: list[str], change: Change = Change.ENTRY) -> None:
    tournaments.enter(caller(), league_id, names, change)


def describe_club(desk: ClubTransaction, form: Form) -> None:
    club.describe(desk, read_name(form["club"]) if "club" in form else None, form.get("time_zone"))


def at_the_console(tablelog: Tablelog) -> Recorder:
    return Caller.at_the_console(tablelog).holder.recorder
