"""What leaving does to a match under way: last place, and a walkover for one who is left alone."""

from events.club.events import Absent
from events.commands import matches, results
from events.commands.club_writer import ClubTransaction
from events.match.basis import WALKOVER, walkovers
from events.match.mending import Mending
from events.match.play import Result, Stop
from events.match.report import Report, Status
from events.match.review import Change as Correction
from events.match.review import Remedy, Ruling
from events.match.roster import Player
from events.match.values import Name, Text
from events.tournament.day import Entry, Tournament
from events.tournament.decisions import Change, Forfeit

# A match can be public while its tournament is not, so these do not say why someone left.
_LEFT, _ALONE, _REVERSED = Text("Left the table"), Text("No opponent is left"), Text("Reversed")


def give(
    desk: ClubTransaction, tournament: Tournament, entry: Entry, why: Change
) -> Forfeit | None:
    """One who leaves a match undecided comes last in it. One who never came takes no place."""
    round = tournament.rounds[-1] if tournament.rounds else None
    if not round or entry.id not in round.entries:
        return None
    match_id, table = next(
        pair for pair in zip(round.matches, round.tables, strict=True) if entry.id in pair[1]
    )
    match = matches.load(desk.connection, match_id)
    player, report = match.roster.players[table.index(entry.id)], Report(match)
    no_show = why is Change.NO_SHOW
    if no_show and _took_no_place(report, player):
        if (match_id, player.index) in desk.book.absent:
            return None
        desk.record(Absent(match=match_id, index=player.index))
        return Forfeit(match=match_id, ruling=0)
    # A walkover is earned by being there, so only a no-show loses one.
    if not entry.present or _is_decided(report) or (walkovers(report) and not no_show):
        return None
    with results.mending(desk, match_id, match, _LEFT) as work:
        work.rule(remedies=[Remedy(forfeit=player)])
        number = len(work.match.events)
        _settle_the_walkover(work)
    if no_show:
        desk.record(Absent(match=match_id, index=player.index))
    return Forfeit(match=match_id, ruling=number)


def in_the_running_round(tournament: Tournament, entry: Entry) -> list[Forfeit]:
    """Latest first."""
    forfeits = (change.forfeit for change in reversed(entry.changes))
    return [one for one in forfeits if one and one.match in tournament.rounds[-1].matches]


def take_back(
    desk: ClubTransaction, entry: Entry, forfeit: Forfeit, if_undecided: bool = False
) -> None:
    """`if_undecided` is for one who turns up late: a result that the others reached stands."""
    match = matches.load(desk.connection, forfeit.match)
    if forfeit.match in desk.book.superseded or (if_undecided and _is_decided(Report(match))):
        return
    if forfeit.ruling in match.log.rulings:
        with results.mending(desk, forfeit.match, match, _REVERSED) as work:
            work.rule(overturns=forfeit.ruling)
            _settle_the_walkover(work)
    index = desk.book.tournament_of[forfeit.match].seated_at(forfeit.match).index(entry.id)
    if (forfeit.match, index) in desk.book.absent:
        desk.record(Absent(match=forfeit.match, index=index, absent=False))


def _took_no_place(report: Report, player: Player) -> bool:
    """They have forfeited, or the slip left their seat blank."""
    result = report.match.replay.result
    blank = set(report.match.roster.players) - {*result.places, *result.scores} if result else ()
    # A result that names only the winner says nothing about who else was there.
    left_out = result and player in blank and len({*result.places, *result.scores}) > 1
    return bool(left_out) or any(remedy.forfeit is player for remedy in report.remedies)


def _is_decided(report: Report) -> bool:
    return not walkovers(report) and (report.has_a_result or report.status is Status.ANNULLED)


def _settle_the_walkover(work: Mending) -> None:
    """It is worked out afresh, because each leaver and each reversal can change it."""
    for number in walkovers(Report(work.match)):
        work.add(Ruling(reason=_REVERSED, overturns=number))
    match, report = work.match, Report(work.match)
    gone = {remedy.forfeit for remedy in report.remedies}
    left = [player for player in match.roster.players if player not in gone]
    if len(left) > 1 or _is_decided(report):
        return
    id = Name(f"{WALKOVER}{len(match.events) + 1}")
    if not left:
        work.add(Ruling(id=id, reason=_ALONE, remedies=[Remedy(annul=True)]))
        return
    ending = Result(places={left[0]: 1}) if match.replay.table.standings() is None else Stop()
    change = Correction(insert_after=match.log.latest, event=ending)
    work.add(Ruling(id=id, reason=_ALONE, changes=[change]))
