"""A tournament's decisions in words, for its audit report."""

from events.club.events import Adjusted, ClubEvent, Revoked
from events.club.reasons import as_shown
from events.messages import Message, say
from events.tournament.decisions import (
    Change,
    Changed,
    Discarded,
    Reopened,
    Reseated,
    Reversed,
    Sealed,
    Seated,
    Swapped,
    TableFixed,
)
from service.application.tournaments.tournament_view import TournamentView
from service.web.language import translate, word


def decided(event: ClubEvent, view: TournamentView) -> str:
    """Words a decision. A routine one, such as a check-in, gets no words."""
    if not (what := _what(event, view)):
        return ""
    reason = getattr(as_shown(event), "reason", None) or getattr(event, "override", None)
    return f"{translate(what)}: {reason}" if reason else translate(what)


def for_officials(event: ClubEvent) -> str:
    """Gives the reason that `decided` leaves out, which the event has only for an official."""
    return "" if as_shown(event) is event else getattr(event, "reason", None) or ""


def _what(event: ClubEvent, view: TournamentView) -> Message | None:  # noqa: C901
    names = view.names
    match event:
        case Changed() if event.substitute:
            return say(
                "{one} replaced {other}", one=names[event.substitute], other=names[event.entry]
            )
        case Changed() if event.change not in (Change.ENTRY, Change.CHECK_IN):
            return say("{change}, {name}", change=word(event.change), name=names[event.entry])
        case Reversed():
            return say(
                "Reversed: {change}, {name}", change=word(event.change), name=names[event.entry]
            )
        case Seated():
            number = 1 + sum(r.seated.after < event.after for r in view.tournament.rounds)
            seated = say("Round {number} was seated", number=number)
            what = say("The cut was made") if event.final else seated
            return say("{what}, with results not confirmed", what=what) if event.override else what
        case Discarded():
            return say("That seating was discarded")
        case Reseated():
            return say("The seats of the round under way were mended")
        case Swapped():
            return say(
                "{one} and {other} swapped seats", one=names[event.one], other=names[event.other]
            )
        case TableFixed() if event.table:
            return say("{name} stays at table {table}", name=names[event.entry], table=event.table)
        case TableFixed():
            return say("{name} no longer stays at one table", name=names[event.entry])
        case Adjusted():
            return say(
                "{points} points to {name}", points=f"{event.points:+}", name=names[event.player]
            )
        case Revoked():
            return say("A penalty or bonus was revoked")
        case Sealed():
            first = [view.who(one.entry)["player"] for one in event.table if one.rank == 1]
            return say("Sealed, with {players} first", players=first)
        case Reopened():
            return say("Reopened after a seal")
    return None
