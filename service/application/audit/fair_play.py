"""What is worth a referee's look in a league or a tournament. It is for officials alone."""

from datetime import datetime
from typing import Annotated, TypedDict

from marshmallow import Schema

from events.club.roles import Role
from events.commands.leagues import signal_marks
from events.commands.players import players
from events.fair_play.check import ExaminedJson, SignalJson, named
from events.messages import Message, WordedJson, about
from events.refusals import NotAllowed, NotFound
from events.stamps import as_datetime
from events.store import log
from events.store.repository import Repository
from projections.tournaments import fair_play
from service.application.fields import reason_field, whole
from service.application.leagues import leagues
from service.application.use_case import use_case
from service.auth import tokens
from service.auth.access import Caller

_EVERYTHING = 2**31 - 1


class MarkSchema(Schema):
    note = reason_field("Only referees and organisers can read this", required=True)
    weight = whole(0, about="The signal's `weight` when it was looked at. By default, today's")


class LookedAtJson(TypedDict):
    by: str
    at: datetime
    note: str


class MarkedSignalJson(SignalJson):
    open: Annotated[bool, about("False once it has been looked at, until there is new evidence")]
    weight: Annotated[int, about("How much evidence there is")]
    looked_at: LookedAtJson | None
    not_yours_to_mark: WordedJson | None


class WorthALookJson(TypedDict):
    signals: Annotated[list[MarkedSignalJson], about("The strongest first")]
    examined: list[ExaminedJson]


@use_case(Role.REFEREE)
def worth_a_look(caller: Caller, league_id: str) -> WorthALookJson:
    """Looks across the matches. A signal is a reason to look, and changes no result."""
    leagues.own(caller, league_id)
    with caller.tablelog.database.snapshot() as connection:
        repo = Repository(connection, caller.club_id)
        found, marks = fair_play.read(repo, league_id), signal_marks.read(connection, league_id)
        ids = {one["by_id"] or "" for one in found["signals"]} | {
            m.recorder for m in marks.values()
        }
        recorders, club = tokens.names_of(connection, ids), repo.club
        found = named(found, players.told_apart(repo), recorders)

    def marked(signal: SignalJson) -> MarkedSignalJson:
        mark = marks.get(signal["id"])
        why_not = signal_marks.why_not(club, caller.recorder, caller.holder.name, signal)
        by = mark and (recorders.get(mark.recorder) or mark.recorder)
        return {
            **signal,
            "open": not (mark and mark.covers(signal)),
            "weight": signal_marks.weight_of(signal),
            "looked_at": {"by": by or "", "at": as_datetime(mark.time), "note": mark.note}
            if mark
            else None,
            "not_yours_to_mark": why_not.worded() if why_not else None,
        }

    return {"signals": list(map(marked, found["signals"])), "examined": found["examined"]}


@use_case(Role.REFEREE)
def count_open(caller: Caller, league_id: str) -> int:
    """Counts the open signals in the worker's copy, so that the desk never waits for a check."""
    leagues.own(caller, league_id)
    with caller.reading() as repo:
        found = fair_play.last_found(repo.connection, league_id)
        signals = found["signals"] if found else []
        marks = signal_marks.read(repo.connection, league_id) if signals else {}
    return sum(not (one["id"] in marks and marks[one["id"]].covers(one)) for one in signals)


@use_case(Role.REFEREE, MarkSchema)
def mark(
    caller: Caller, league_id: str, signal_id: str, note: str, weight: int = _EVERYTHING
) -> None:
    """Marks a signal as looked at. It opens again on new evidence."""
    signals = worth_a_look(caller, league_id)["signals"]
    if not (signal := next((one for one in signals if one["id"] == signal_id), None)):
        raise NotFound("There is no such signal any more. Reload the list.")
    if why_not := signal["not_yours_to_mark"]:
        raise NotAllowed(Message(why_not["template"], why_not["params"]))
    with caller.writing() as connection:
        log.lock(connection, caller.club_id)
        repo = Repository(connection, caller.club_id)
        signal_marks.mark(repo, caller.recorder, league_id, signal, str(note), weight)
