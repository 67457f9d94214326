"""Correcting the matches that hold a card as it was mistyped."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace
from sqlalchemy import select

from events.club.permissions import require_open
from events.commands.matches import results
from events.formats import wire
from events.formats.leaf import canonical
from events.match.basis import Source, source_of
from events.match.game import Game
from events.match.match import Match
from events.match.parts import found_in, swapped
from events.match.play import Play
from events.match.report import Report
from events.match.review import Change, Ruling
from events.match.rules import Impossible
from events.match.values import Text
from events.messages import Message
from events.refusals import Conflict
from events.store import log, matches, schema
from events.store.repository import Repository
from events.store.transaction import ClubTransaction

CORRECTED = Text("A card was mistyped in the catalogue")


class Holding(NamedTuple):
    """A match that holds a card with another face than the catalogue's."""

    match_id: str
    logged: Any
    before: Report
    after: Report | None
    why_not: Message | None = None


def holding(repo: Repository, game: Game, face: Any) -> Iterator[Holding]:
    """Lists them newest first. A dealt match was played with the face that it holds."""
    own, written = schema.matches.c, wire.write(face)
    with_another = select(schema.events.c.stream_id).where(
        schema.events.c.stream_id == own.id,
        log.holds(repo.connection, canonical({"id": written["id"]})[1:-1]),
        ~log.holds(repo.connection, canonical(written)),
    )
    query = select(own.id).filter_by(club_id=repo.club_id, game_key=game.name)
    query = query.where(with_another.exists(), matches.not_withdrawn(repo.club))
    for id in repo.connection.scalars(query.order_by(own.position.desc())).all():
        match = repo.match(id)
        others = [one for _, play in match.log.in_order() for one in _others(match, play, face)]
        if not others or match.first_start.commitment or id in repo.club.superseded:
            continue
        trial = Match(match.game, match.roster, match.events)
        try:
            require_open(repo.club, id)
            trial.accept(Ruling(reason=CORRECTED, changes=_changes(match, face)))
        except Conflict as refusal:
            yield Holding(id, others[0], Report(match), None, refusal.why)
        except Impossible as refusal:
            yield Holding(id, others[0], Report(match), None, refusal.at(0).what)
        else:
            yield Holding(id, others[0], Report(match), Report(trial))


def correct(transaction: ClubTransaction, match_id: str, game: Game, face: Any) -> None:
    """Does nothing where the match has the face already, so a second try is harmless."""
    stored = transaction.open(match_id)
    if stored.match.game is not game or stored.match.first_start.commitment:
        raise Conflict("That match was dealt, or is of another game. Leave it out.")
    with results.mending(transaction, stored, CORRECTED) as work:
        if changes := _changes(stored.match, face):
            work.rule(changes=changes)


def _others(match: Match, play: Play, face: Any) -> list[Any]:
    assert match.game.catalogue
    faces = found_in(play, match.game.catalogue.face)
    return [one for one in faces if one.id == face.id and one != face]


def _changes(match: Match, face: Any) -> list[Change[Play]]:
    assert match.game.catalogue
    if (source := source_of(Report(match)))[0] is Source.REPORT:
        raise Conflict(
            "This would not change the result. {why} A referee can use Edit result.", why=source[1]
        )
    changes: list[Change[Play]] = []
    for number, play in match.log.in_order():
        if not _others(match, play, face):
            continue
        if number not in match.log.plays:
            raise Conflict(
                "Ruling {number} put this card in. Overturn it, and rule again.", number=number
            )
        mended = swapped(play, match.game.catalogue.face, lambda f: face if f.id == face.id else f)
        changes.append(Change(replace=number, with_=replace(mended, id=None)))
    return changes
