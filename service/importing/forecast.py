"""Whose rank an import or its withdrawal would change."""

from collections.abc import Iterator

from sqlalchemy import Connection

from events.club.events import Withdrawn
from events.club.membership import Membership
from events.club.reports import when_played
from events.club.state import ClubState
from events.commands import players
from events.league.outcomes import UNNAMED_GAME, Finish, Outcome
from events.messages import Json
from events.stamps import now
from projections.leagues import outcomes
from projections.queries.previews import moves_in
from service.importing.differences import Action
from service.importing.files.model import FileMatch
from service.importing.plan import Plan
from service.importing.stored import StoredMatch


def rank_moves(connection: Connection, club_id: str, plan: Plan) -> list[Json]:
    if not (league := plan.league) or plan.problems:
        return []
    book, logged = plan.book, outcomes.finished(connection, plan.book, club_id)
    before = outcomes.of_league(book, league, logged)
    leaving = (Action.AMEND, Action.REPLACE, Action.REMOVE)
    gone = {one.stored.id for one in plan.differences if one.action in leaving}
    joining = set(map(book.standing, plan.also)).difference(one.match for one in before)
    added = [*(one for one, _ in logged if one.match in joining), *_from_the_file(plan)]
    after = [one for one in before if one.match not in gone]
    after += (
        one
        for one in added
        if plan.earlier.chosen(one.match) is not False and league.covers(one, book.games)
    )
    names = players.told_apart(connection, book, club_id) | {p.id: p.name for p in plan.newcomers}
    return moves_in(book, league, names, before, after)


def _from_the_file(plan: Plan) -> Iterator[Outcome]:
    yield from (_as_stored(plan, match, None) for match, _ in plan.new)
    for one in plan.differences:
        if one.now and one.action is Action.AMEND:
            yield _as_stored(plan, one.now[0], one.stored)


def _as_stored(plan: Plan, match: FileMatch, stored: StoredMatch | None) -> Outcome:
    finishes = []
    for entry in match.entries:
        seat, link = stored and stored.seat_of(entry, plan.people), plan.links.get(entry.key or "")
        person = seat.person if seat else link and plan.book.person(link)
        finishes.append(Finish(person, int(entry.place) if entry.place else None, entry.score))
    played = when_played(plan.book, match.played, now())
    id = stored.id if stored else str(match.place)
    return Outcome(id, match.game or UNNAMED_GAME, played, finishes, match.lowest_wins)


def of_withdrawing(
    connection: Connection, book: ClubState, club_id: str, import_id: str
) -> list[Json]:
    """For each league that would lose matches: how many, and whose rank would move."""
    (without := book.draft()).evolve(Withdrawn(id=import_id, spares=True))
    logged = outcomes.finished(connection, book, club_id)
    names, found = players.told_apart(connection, book, club_id), []
    for id, league in book.leagues.items():
        before, after = (Membership(one, league).counted(logged) for one in (book, without))
        if len(after) < len(before):
            about = {
                "id": id,
                "name": str(league.settings.name),
                "matches": len(before) - len(after),
            }
            found.append(about | {"ranks": moves_in(book, league, names, before, after)})
    return found
