"""Who may append what. Every transaction asks here, with the club locked."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from events.club.confirmations import (
    Confirmed,
    Recorded,
    changes_the_result,
    is_confirmed,
    not_voided,
    when_decided,
)
from events.club.events import Absent, ClubEvent, Relinked
from events.club.roles import DEALER, Recorder, Role
from events.club.seasons import SeasonReopened
from events.club.state import ClubState
from events.match.game import Game
from events.match.match import Match
from events.match.play import Event, Play, Result, Start, Stop
from events.match.report import Report
from events.match.review import Dispute, Reveal, Ruling, Undo
from events.match.roster import Player, Roster
from events.messages import say
from events.refusals import Conflict, NotAllowed
from events.tournament.day import Tournament
from events.tournament.decisions import Reopened


class Addition(NamedTuple):
    """New events of one match, and all else that bears on whether they may be added."""

    match_id: str
    game: Game
    roster: Roster
    events: Sequence[Event]
    stored: int = 0
    """How many of the `events` are in the log already."""
    had_ended: bool = False
    is_being_dealt: bool = False
    recorded: Sequence[Recorded] = ()
    """The stored events. They are needed only if the match had ended, or for an undo."""
    confirmations: Sequence[Confirmed] = ()

    @property
    def new(self) -> Sequence[Event]:
        return self.events[self.stored :]


def require_may_append(club: ClubState, recorder: Recorder, addition: Addition, now: int) -> None:
    require_role(recorder, addition.new)
    require_open(club, addition.match_id)
    _require_no_shows_kept(club, addition)
    _require_a_tournaments_result(club, addition)
    if addition.stored and recorder.id != DEALER:
        _require_left_to_the_dealer(club, recorder, addition)
    if recorder.seats is not None:
        _require_own_dispute(club, recorder, addition)
    if recorder.is_only_a_player:
        _require_own_match(club, recorder, addition)
        _require_own_entries(club, recorder, addition)
    if addition.had_ended and not recorder.role.includes(Role.REFEREE):
        _require_unsettled(club, addition, now)


def require_may_record(club: ClubState, event: ClubEvent) -> None:
    league_id = club.league_of(event) or ""
    require_unarchived(club, league_id)
    if not isinstance(event, Reopened):
        require_unsealed(club.tournaments.get(league_id))
    if not isinstance(event, SeasonReopened):
        require_unended(club, league_id)
    if isinstance(event, Absent | Relinked) and (season := club.ended_with(event.match)):
        require_unended(club, season.id)


def require_role(recorder: Recorder, events: Sequence[Event]) -> None:
    if not recorder.role.includes(Role.REFEREE) and Ruling in map(type, events):
        raise NotAllowed(
            "Only a referee may send a ruling. Use a referee's token.",
            on_a_page=say("Only a referee may make a ruling."),
        )


def require_unsealed(tournament: Tournament | None) -> None:
    if tournament and tournament.seal:
        raise Conflict("This tournament is sealed. Only its organiser can reopen it.")


def require_unarchived(club: ClubState, league_id: str) -> None:
    if league_id in club.archived:
        raise Conflict("This is archived. Bring it back first, under Settings.")


def require_unended(club: ClubState, league_id: str) -> None:
    if league_id in club.ended:
        name = club.leagues[league_id].settings.name
        raise Conflict(
            "{name} has ended, so its table is fixed. Its organiser can reopen it.",
            name=name,
            details={"league": league_id},
        )


def require_open(club: ClubState, match_id: str) -> None:
    if tournament := club.tournament_of.get(match_id):
        require_unarchived(club, tournament.id)
        require_unsealed(tournament)
    if season := club.ended_with(match_id):
        require_unended(club, season.id)
    if match_id in club.superseded:
        raise Conflict(
            "Another match stands in this one's place. Open that one.",
            details={"match": club.standing(match_id)},
        )


def is_open(club: ClubState, match_id: str) -> bool:
    with suppress(Conflict):
        require_open(club, match_id)
        return True
    return False


def is_theirs(club: ClubState, recorder: Recorder, match_id: str, seat: Player) -> bool:
    person = recorder.player and club.person(recorder.player)
    return bool(person) and club.who_sat(match_id, seat.index, seat.link) == person


def needs_approval(club: ClubState, recorder: Recorder, start: Start) -> bool:
    """Says whether a member begins a match in which no opponent has a phone to dispute it."""
    if not recorder.is_only_a_player or start.is_cooperative:
        return False
    own = club.person(recorder.player or "")
    sides = ({club.person(player.link) for player in side if player.link} for side in start.rivals)
    return not any(side & recorder.with_phones for side in sides if own not in side)


def require_own_word(club: ClubState, recorder: Recorder, match_id: str, seat: Player) -> None:
    is_anothers = recorder.seats is not None and (match_id, seat.index) not in recorder.seats
    if is_anothers or (recorder.is_only_a_player and not is_theirs(club, recorder, match_id, seat)):
        raise NotAllowed("{name} must do this on their own phone, or with a scorer.", name=seat)


def _require_a_tournaments_result(club: ClubState, addition: Addition) -> None:
    """A tournament ranks each player alone, and a bye has no places to change."""
    if addition.match_id not in club.tournament_of:
        return
    rulings = [event for event in addition.new if isinstance(event, Ruling)]
    ruled = (change.play for one in rulings for change in one.changes)
    for play in (*addition.new, *ruled):
        if (isinstance(play, Start) and play.given_sides) or (
            isinstance(play, Result) and play.lost
        ):
            raise Conflict("A tournament ranks each player alone. Give each a place, and no side.")
    if any(remedy.places for one in rulings for remedy in one.remedies):
        require_no_bye(club, addition.match_id)


def require_no_bye(club: ClubState, match_id: str) -> None:
    if tournament := club.tournament_of.get(match_id):
        round, table = tournament.table_of(match_id)
        if round.is_a_bye(table):
            raise Conflict(
                "The player at table {table} has a bye, which needs no slip.", table=table
            )


def _require_no_shows_kept(club: ClubState, addition: Addition) -> None:
    """Leaves a no-show's reversal to the desk, because the club's own events record it too."""
    for number in (event.overturns for event in addition.new if type(event) is Ruling):
        lapsing = addition.events[number - 1] if number else None
        for remedy in lapsing.remedies if isinstance(lapsing, Ruling) else ():
            if remedy.forfeit and (addition.match_id, remedy.forfeit.index) in club.absent:
                if addition.match_id not in club.tournament_of:
                    raise Conflict("That player never opened their seat. Remove the match instead.")
                raise Conflict("That ruling records a no-show. Reverse it under People.")


def _require_own_dispute(club: ClubState, recorder: Recorder, addition: Addition) -> None:
    for event in addition.new:
        if not isinstance(event, Dispute):
            raise NotAllowed("A seat's link can file a dispute, and record nothing else.")
        require_own_word(club, recorder, addition.match_id, event.by)


def _require_left_to_the_dealer(club: ClubState, recorder: Recorder, addition: Addition) -> None:
    # A player who could call time would do so while they lead.
    plays = any(is_theirs(club, recorder, addition.match_id, p) for p in addition.roster.players)
    is_a_player = recorder.is_only_a_player or recorder.has_only_a_slip or plays
    is_an_official = recorder.role.includes(Role.REFEREE) or not is_a_player

    def meddles(event: Event | None) -> bool:
        if isinstance(event, Ruling):
            return any(not event.walkover or meddles(change.event) for change in event.changes)
        return not isinstance(event, Stop | Result | Dispute)

    if Reveal in map(type, addition.new) and list(map(type, addition.events)).count(Reveal) > 1:
        raise Conflict("This match's seed has been revealed already.")
    if addition.is_being_dealt and any(map(meddles, addition.new)):
        raise Conflict("This match is being dealt. Wait for its end, or call time first.")
    start = addition.events[0]
    if is_an_official or not (isinstance(start, Start) and start.commitment):
        return
    if {Stop, Result} & {*map(type, addition.new)}:
        raise Conflict("Only an official, or all the players together, can end this match early.")
    if any(map(changes_the_result, addition.new)):
        raise Conflict("The dealer recorded this match. Dispute it instead.")


def _require_own_match(club: ClubState, recorder: Recorder, addition: Addition) -> None:
    if not any(is_theirs(club, recorder, addition.match_id, p) for p in addition.roster.players):
        raise NotAllowed("You can record only a match that you played in. Add yourself.")
    for event in addition.new:
        if isinstance(event, Dispute):
            require_own_word(club, recorder, addition.match_id, event.by)


def _require_own_entries(club: ClubState, recorder: Recorder, addition: Addition) -> None:
    """Keeps a loser from taking back a scorer's entry, or rewriting any unconfirmed match."""
    touched, recorded = _undone(addition), addition.recorded
    if addition.had_ended and any(map(changes_the_result, addition.new)):
        if addition.match_id in club.approved:
            raise NotAllowed("A scorer has approved this result. Dispute it instead.")
        touched.append(max(n for n, one in enumerate(recorded, 1) if isinstance(one.event, Play)))
    _require_no_ruling_since(addition, touched)
    if any(club.player_of(recorded[n - 1].recorder) != recorder.player for n in touched):
        raise NotAllowed("Someone else recorded that. Dispute it instead.")


def _require_unsettled(club: ClubState, addition: Addition, now: int) -> None:
    """Leaves an ended match to referees after its confirmation, a ruling or the protest window."""
    match = Match(addition.game, addition.roster, addition.events[: addition.stored])
    # Any change would void the confirmations, and so open the way to an undo.
    changes = any(map(changes_the_result, addition.new))
    if changes and is_confirmed(match, not_voided(addition.confirmations, match)):
        raise NotAllowed("The players have confirmed this result. Only a referee may change it.")
    _require_no_ruling_since(addition, _undone(addition))
    day = club.tournament_of.get(addition.match_id)
    if day and day.protests_are_over(when_decided(Report(match), addition.recorded), now):
        raise NotAllowed("The protest window has closed. Ask a referee.")


def _undone(addition: Addition) -> list[int]:
    return [e.event for e in addition.new if isinstance(e, Undo) and e.event <= addition.stored]


def _require_no_ruling_since(addition: Addition, numbers: Sequence[int]) -> None:
    if numbers and Ruling in map(type, addition.events[min(numbers) : addition.stored]):
        raise NotAllowed("A referee has ruled since that entry. Dispute it instead.")
