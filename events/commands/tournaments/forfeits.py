"""What leaving does to a match under way: last place, and a walkover for one who is left alone."""

from events.club.events import Absent
from events.commands.matches import results
from events.match.basis import walkovers
from events.match.corrections.mending import Mending
from events.match.play import Result, Stop
from events.match.report import Report, Status
from events.match.review import Change as Correction
from events.match.review import Remedy, Ruling
from events.match.roster import Player
from events.match.values import Text
from events.store.transaction import ClubTransaction
from events.tournament.day import Entry, Tournament
from events.tournament.decisions import Change, Forfeit

# A match can be public while its tournament is not, so these do not say why someone left.
_LEFT, _ALONE, _REVERSED = Text("Left the table"), Text("No opponent is left"), Text("Reversed")
_BYE = Text("Bye")


def give(
    transaction: ClubTransaction, tournament: Tournament, entry: Entry, why: Change
) -> Forfeit | None:
    """Puts a leaver last in their undecided match. One who never came takes no place."""
    round = tournament.rounds[-1] if tournament.rounds else None
    if not round or entry.id not in round.entries:
        return None
    match_id, table = next(
        pair for pair in zip(round.matches, round.tables, strict=True) if entry.id in pair[1]
    )
    stored, no_show = transaction.stored_match(match_id), why is Change.NO_SHOW
    player, report = stored.match.roster.players[table.index(entry.id)], Report(stored.match)
    if no_show and _took_no_place(report, player):
        if (match_id, player.index) in transaction.club.absent:
            return None
        transaction.record(Absent(match=match_id, index=player.index))
        return Forfeit(match=match_id, ruling=0)
    # A walkover is earned by being there, so only a no-show loses one.
    if not entry.present or _is_decided(report) or (walkovers(report) and not no_show):
        return None
    with results.mending(transaction, stored, _LEFT) as work:
        work.rule(remedies=[Remedy(forfeit=player)])
        number = len(work.match.events)
        _settle_the_walkover(work)
    if no_show:
        transaction.record(Absent(match=match_id, index=player.index))
    return Forfeit(match=match_id, ruling=number)


def give_a_bye(transaction: ClubTransaction, match_id: str) -> None:
    stored = transaction.stored_match(match_id)
    with results.mending(transaction, stored, _BYE) as work:
        work.rule(remedies=[Remedy(forfeit=(nobody := stored.match.roster.players[1]))])
        _settle_the_walkover(work)
    transaction.record(Absent(match=match_id, index=nobody.index))


def in_the_running_round(tournament: Tournament, entry: Entry) -> list[Forfeit]:
    """Lists an entry's forfeits, the latest first."""
    forfeits = (change.forfeit for change in reversed(entry.changes))
    return [one for one in forfeits if one and one.match in tournament.rounds[-1].matches]


def take_back(
    transaction: ClubTransaction, entry: Entry, forfeit: Forfeit, if_undecided: bool = False
) -> None:
    """Lifts a forfeit. With `if_undecided`, a result that the others have reached stands."""
    club, stored = transaction.club, transaction.stored_match(forfeit.match)
    if stored.id in club.superseded or (if_undecided and _is_decided(Report(stored.match))):
        return
    index = club.tournament_of[stored.id].seated_at(stored.id).index(entry.id)
    if was_absent := (stored.id, index) in club.absent:
        transaction.record(Absent(match=stored.id, index=index, absent=False))
    with results.mending(transaction, stored, _REVERSED) as work:
        if forfeit.ruling in stored.match.log.rulings:
            work.rule(overturns=forfeit.ruling)
            _settle_the_walkover(work)
        # A slip that leaves them out cannot say where they came, so the desk enters it again.
        player, report = stored.match.roster.players[index], work.report
        if was_absent and _is_left_off_the_slip(report, player) and player not in report.forfeited:
            work.take_the_result_back()
            _settle_the_walkover(work)


def _took_no_place(report: Report, player: Player) -> bool:
    return player in report.forfeited or _is_left_off_the_slip(report, player)


def _is_left_off_the_slip(report: Report, player: Player) -> bool:
    result = report.match.replay.result
    named = {*result.places, *result.scores} if result else set()
    # A result that names only the winner says nothing about who else was there.
    return len(named) > 1 and player not in named


def _is_decided(report: Report) -> bool:
    return not walkovers(report) and (report.has_a_result or report.status is Status.ANNULLED)


def _settle_the_walkover(work: Mending) -> None:
    """Works the walkover out afresh, because each leaver and each reversal can change it."""
    for number in walkovers(work.report):
        work.add(Ruling(reason=_REVERSED, overturns=number))
    match, report = work.match, work.report
    left = [player for player in match.roster.players if player not in report.forfeited]
    if len(left) > 1 or _is_decided(report):
        return
    if not left:
        work.add(Ruling(walkover=True, reason=_ALONE, remedies=[Remedy(annul=True)]))
        return
    ending = Result(places={left[0]: 1}) if match.replay.table.standings() is None else Stop()
    change = Correction(insert_after=match.log.latest, event=ending)
    work.add(Ruling(walkover=True, reason=_ALONE, changes=[change]))
