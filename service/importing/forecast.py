"""Whose rank an import or its withdrawal would change."""

from collections.abc import Iterable, Iterator
from typing import TypedDict

from events.club.events import Withdrawn
from events.club.membership import Membership
from events.club.reports import when_played
from events.commands.players import players
from events.league.outcomes import UNNAMED_GAME, Outcome
from events.stamps import now
from events.store.repository import Repository
from projections.leagues import outcomes
from projections.queries.previews import RankChangeJson, moves_in
from service.importing.differences import Action
from service.importing.files.model import FileMatch
from service.importing.plan import Plan
from service.importing.stored import ClubMatch


class LossJson(TypedDict):
    id: str
    name: str
    matches: int
    ranks: list[RankChangeJson]


def rank_moves(repo: Repository, plan: Plan) -> list[RankChangeJson]:
    if not (plan.league and (league := plan.league_afterwards)) or plan.problems:
        return []
    club, logged = plan.club, outcomes.finished(repo)
    before, stored = (outcomes.of_league(club, one, logged) for one in (plan.league, league))
    leaving = (Action.AMEND, Action.REPLACE, Action.REMOVE)
    gone = {one.stored.id for one in plan.differences if one.action in leaving}
    joining = set(map(club.standing, plan.also)).difference(one.match for one in stored)
    added = [*(one for one, _ in logged if one.match in joining), *_from_the_file(plan)]
    after = [one for one in stored if one.match not in gone]
    after += (
        one
        for one in added
        if plan.earlier.chosen(one.match) is not False and league.covers(one, club.games)
    )
    names = players.told_apart(repo) | {p.id: p.name for p in plan.newcomers}
    return moves_in(club, league, names, before, after)


def _from_the_file(plan: Plan) -> Iterator[Outcome]:
    yield from (_as_stored(plan, match, None) for match, _ in plan.new)
    for one in plan.differences:
        if one.now and one.action is Action.AMEND:
            yield _as_stored(plan, one.now[0], one.stored)


def _as_stored(plan: Plan, match: FileMatch, stored: ClubMatch | None) -> Outcome:
    finishes = []
    for entry in match.entries:
        seat, link = stored and stored.seat_of(entry, plan.people), plan.links.get(entry.key or "")
        person = seat.person if seat else link and plan.club.person(link)
        finishes.append(entry.finish(person))
    played = when_played(plan.club, match.played, now())
    id = stored.id if stored else str(match.place)
    return Outcome(
        id, match.game or UNNAMED_GAME, played, finishes, match.lowest_wins, lost=match.lost
    )


def of_withdrawing(repo: Repository, import_ids: Iterable[str]) -> list[LossJson]:
    """Says how many matches each league would lose, and whose rank would move."""
    without = repo.club.draft()
    for import_id in import_ids:
        without.evolve(Withdrawn(id=import_id, spares=True))
    logged = outcomes.finished(repo)
    names, found = players.told_apart(repo), []
    for id, league in repo.club.leagues.items():
        before, after = (Membership(one, league).counted(logged) for one in (repo.club, without))
        if len(after) < len(before):
            name = str(league.settings.name)
            moves = moves_in(repo.club, league, names, before, after)
            found.append(LossJson(id=id, name=name, matches=len(before) - len(after), ranks=moves))
    return found
