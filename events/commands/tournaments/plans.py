"""Finding, founding and planning a tournament."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from events.club.permissions import require_unsealed
from events.club.state import ClubState
from events.commands.dealing.opening import dealer_of
from events.commands.leagues import leagues
from events.formats import wire
from events.formats.logs import Log, start_of
from events.games import game_called
from events.match.roster import distinct_labels
from events.refusals import Conflict, Malformed, NotFound
from events.store.transaction import ClubTransaction
from events.tournament.day import Tournament
from events.tournament.decisions import Planned

_FIXED_ONCE_BEGUN = ("game", "options", "seed", "protest_minutes")
_FIXED_AFTER_THE_CUT = ("table_size", "knockout", "advance")
BYE = "Bye"


def get(club: ClubState, tournament_id: str) -> Tournament:
    if tournament_id not in club.tournaments:
        raise NotFound("This club has no such tournament. Look it up on the front page.")
    return club.tournaments[tournament_id]


def unsealed(club: ClubState, tournament_id: str) -> Tournament:
    require_unsealed(tournament := get(club, tournament_id))
    return tournament


def found(
    transaction: ClubTransaction,
    name: str,
    game: str,
    scoring: dict[str, Any] | None = None,
    **plan: Any,
) -> Tournament:
    own = {"rating": None} | (scoring or {})
    league = leagues.found(transaction, name, starts=plan.pop("starts", None), scoring=own)
    leagues.require_ranking_by_total(league.settings.scoring)
    plan.setdefault("seed", secrets.randbelow(10**6))
    plan.setdefault("byes", True)
    transaction.record(_checked(Planned(league=league.id, game=str(game), **plan)))
    return transaction.club.tournaments[league.id]


def change(transaction: ClubTransaction, tournament: Tournament, **changes: Any) -> None:
    of_its_league = {
        key: changes.pop(key) for key in ("name", "starts", "scoring") if key in changes
    }
    leagues.change(transaction, tournament.id, **of_its_league)
    old, new = tournament.plan, _checked(replace(tournament.plan, **changes))
    if tournament.rounds and any(getattr(old, f) != getattr(new, f) for f in _FIXED_ONCE_BEGUN):
        raise Conflict(
            "Play has begun, so the game, its options, the seed and the protest window stay."
        )
    is_a_knockout = tournament.final and (old.knockout or new.knockout)
    if is_a_knockout and any(getattr(old, f) != getattr(new, f) for f in _FIXED_AFTER_THE_CUT):
        raise Conflict("The cut has been made, so the form of the knockout stays.")
    if new != old:
        transaction.record(new)


def _checked(plan: Planned) -> Planned:
    """Tries the plan on a full table now, so that no round is refused on the day."""
    most = game_called(plan.game).players.stop - 1
    if plan.table_size > most:
        raise Malformed("This must be at most {most}.", "table_size", most=most)
    if plan.cut == 1:
        raise Malformed("A final needs two players or more. Give 0 for no final.", "cut")
    if plan.advance >= plan.table_size:
        raise Malformed("This must be at most {most}.", "advance", most=plan.table_size - 1)
    if (plan.advance or plan.third_place) and not plan.knockout:
        raise Malformed(
            "This is for a knockout. Choose one, or leave this out.",
            "advance" if plan.advance else "third_place",
        )
    if plan.dealt:
        dealer_of(plan.game)
    table = [f"Seat {seat}" for seat in range(plan.table_size)]
    options = wire.write(opening(plan, table).start).get("options", {})
    for name in options.keys() & game_called(plan.game).seating_options:
        raise Malformed("The seating says who begins. Leave this out.", f"options.{name}")
    return replace(plan, options=options)


def opening(plan: Planned, players: Sequence[object]) -> Log:
    unfit = () if len(players) == plan.table_size else game_called(plan.game).full_table_options
    options = {name: value for name, value in plan.options.items() if name not in unfit}
    return start_of(players, game=plan.game, detail=plan.detail, options=options)


def opening_for(plan: Planned, player_ids: Sequence[str], names: Mapping[str, str]) -> Log:
    """A player who is alone has a bye, which is a walkover against a seat that nobody has."""
    *labels, nobody = distinct_labels([*(names[player] for player in player_ids), BYE])
    seats: list[object] = [{"name": n, "id": id} for n, id in zip(labels, player_ids, strict=True)]
    return opening(plan, seats + [{"name": nobody, "anonymous": True}] * (len(seats) == 1))
