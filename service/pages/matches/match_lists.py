"""Finding a match: the club's, or one league's, by when they were played."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from typing import Any
from urllib.parse import urlencode

from flask import render_template, request

from events.club.roles import Role
from events.match.report import Status
from service.application.club import games
from service.application.fields import LAST_POSITION
from service.application.leagues import leagues
from service.application.matches import match_queries
from service.application.matches.match_queries import MatchJson
from service.auth.visitors import caller
from service.pages.forms import Pages

routes = Pages("match_lists", __name__)

_PAGE, _LAST_PAGE = 50, 10_000


def searched(find: Callable[..., Sequence[MatchJson]], *by: str, **more: Any) -> str:
    """Renders what `find` gives for a limit and the filters of the page's form, and `by`."""
    asked = {name: value.strip() for name, value in request.args.items() if value.strip()}
    page = min(max(request.args.get("page", 1, type=int), 1), _LAST_PAGE)
    filters: dict[str, Any] = {
        **{
            name: asked[name].replace("\0", "")
            for name in ("text", "game", "status", *by)
            if name in asked
        },
        **{name: request.args.get(name, type=date.fromisoformat) for name in ("since", "until")},
        "before": min(max(request.args.get("before", 0, type=int), 0), LAST_POSITION),
    }
    found = find(_PAGE + 1, as_played=True, skip=(page - 1) * _PAGE, **filters)
    return render_template(
        "matches/matches.html",
        matches=found[:_PAGE],
        asked=asked,
        earlier=urlencode(asked | {"page": page + 1}) if found[_PAGE:] else None,
        statuses=list(map(str, Status)),
        **more,
    )


@routes.get("/leagues/<league_id>/matches")
def of_a_league(league_id: str) -> str:
    """Lists a league's matches. Its organiser sees the club's others too, and can count any."""
    league = leagues.settings(caller(), league_id)
    may_choose = caller().has_role_in(league["club"], Role.ORGANISER) and league["kind"] == "league"
    may_choose &= not (league["ended"] or league["archived"])
    everything = may_choose and "all" in request.args
    find = leagues.latest_matches if everything else match_queries.of_a_league
    own = games.listing(caller()) if caller().has_role_in(league["club"]) else ()
    return searched(
        partial(find, caller(), league_id), league=league, may_choose=may_choose, games=own
    )
