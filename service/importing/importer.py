"""Carries out a plan: all of it, or none."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from events.club.events import ChoicesKept, Imported
from events.club.roles import Recorder
from events.club.state import ClubState
from events.commands.club import publishing
from events.commands.leagues import leagues
from events.commands.matches import imports
from events.commands.matches.imports import Identity
from events.commands.players import identities, players
from events.formats.logs import Log
from events.games import game_called
from events.games.other import OTHER, sides_from, with_the_lowest_winning
from events.league.outcomes import UNNAMED_GAME
from events.match.play import Detail, GameName, Result
from events.match.roster import Entrant, Player, Roster
from events.match.values import Played, Score, Text, fold
from events.store import log
from events.store.repository import Repository
from events.store.transaction import ClubTransaction, NewMatch
from service.importing import differences
from service.importing.choices import mark
from service.importing.files.model import BadFile, FileMatch
from service.importing.people import People
from service.importing.plan import Plan
from service.importing.request import OVERTAKEN, ImportRequest
from service.wiring import Tablelog

Progress = Callable[[int, int], None]


def carry_out(
    tablelog: Tablelog, recorder: Recorder, plan: Plan, progress: Progress
) -> tuple[Plan, Imported | None]:
    """Stores the plan, or a new one if the club has changed. Raises BadFile with every problem."""
    # Matches are judged before the club is locked, so that its tables can play on.
    new = _judged(plan, progress)
    with tablelog.deciding(recorder) as transaction:
        if _is_outdated(plan, transaction):
            new = _judged(plan := Plan(transaction, plan.request), progress)
        plan.people.repo = transaction
        return plan, _write(transaction, plan, new)


def _judged(plan: Plan, progress: Progress) -> list[tuple[NewMatch, Identity]]:
    if plan.problems:
        raise BadFile(plan.problems)
    if plan.request.previewed not in (None, plan.mark):
        raise BadFile([OVERTAKEN])
    new = []
    for match, identity in plan.new:
        log = _log_of(match, plan.people)
        new.append((NewMatch(log.to_store(log.judged(accept_irregular=True))), identity))
        progress(len(new), len(plan.new))
    return new


def _write(
    transaction: ClubTransaction, plan: Plan, new: Sequence[tuple[NewMatch, Identity]]
) -> Imported | None:
    request, also, released = plan.request, plan.also, plan.released
    is_worth_recording = plan.is_worth_recording
    if request.league and not plan.league:
        plan.league = leagues.found(transaction, request.league)
    if plan.league and request.scoring:
        plan.league = leagues.change(transaction, plan.league.id, scoring=request.scoring)
    if plan.league and request.starts:
        plan.league = leagues.change(transaction, plan.league.id, starts=request.starts)
    if plan.league and request.publish:
        publishing.publish_league(transaction, plan.league.id, True)
    players.add(transaction, plan.newcomers)
    league_id = plan.league.id if plan.league else None
    if league_id:
        differences.carry_out(transaction, league_id, plan.differences, plan.people)
        _remember(transaction, league_id, plan)
    told = Imported(
        id=plan.import_id,
        name=Text(request.name),
        matches=len(new),
        first=0,
        last=0,
        league=league_id,
        also=tuple(also),
        amended=len(plan.amended),
        dropped=tuple(plan.dropped),
        replaces=tuple(source.id for source in plan.replaced) if league_id else None,
        released=tuple(released),
    )
    return imports.write(transaction, told, new) if is_worth_recording else None


def _remember(transaction: ClubTransaction, league_id: str, plan: Plan) -> None:
    meant = plan.meant
    in_the_file = _names_in(plan.request) if meant else set()
    no_longer = {fold(s.label) for one in plan.differences for s in one.stored.seats} - in_the_file
    for name, id in meant.items():
        # The file gave a guest their name, so a corrected spelling is theirs too.
        guest = players.get(transaction, id)
        if guest.guest and fold(guest.name) in no_longer and fold(name) in in_the_file:
            identities.edit(transaction, id, name, None)
    if choices := plan.new_choices:
        file = mark(plan.request.name)
        transaction.record(ChoicesKept(league=league_id, file=file, choices=choices.as_text()))


def _is_outdated(plan: Plan, repo: Repository) -> bool:
    """Says whether another request changed what the plan rests on. An unrelated guest did not."""
    since = log.streams_between(repo.connection, repo.club_id, plan.head, repo.head())
    if plan.differences and since.keys() & {repo.club_id, *(d.stored.id for d in plan.differences)}:
        return True
    names = players.names(repo)
    changed = {fold(name) for _, name in names.items() ^ plan.names.items()}
    touched = bool(changed) and not changed.isdisjoint(_names_in(plan.request))
    return touched or _basis(repo.club) != _basis(plan.club)


def _names_in(request: ImportRequest) -> set[str]:
    entries = (
        e for reading in request.readings for match in reading.matches for e in match.entries
    )
    return set(map(fold, {entry.name or "" for entry in entries}))


def _basis(club: ClubState) -> object:
    return club.imports.keys(), club.withdrawn, club.merged, club.leagues.keys(), club.erased


def _log_of(match: FileMatch, people: People) -> Log:
    if match.log:
        everyone = match.everyone
        for player in (*match.log.roster.players, *match.log.newcomers):
            if not player.anonymous:
                key = next(e.key for e in everyone if e.name == player.label)
                player.link = people.links[key or ""]
        return match.log
    roster = _roster_of(match, people)
    game = game_called(match.game or "")
    start = game.start(
        game=GameName(match.game or UNNAMED_GAME),
        players=[Entrant(player) for player in roster.players],
        played=Played(match.played) if match.played else None,
        detail=Detail.SUMMARY,
    )
    if game is OTHER and match.lowest_wins:
        start = with_the_lowest_winning(start)
    lines = list(zip(roster.players, match.entries, strict=True))
    if sides := sides_from({player: entry.side for player, entry in lines}):
        start = replace(start, sides=sides)
    result = Result(
        places={player: int(entry.place) for player, entry in lines if entry.place},
        scores={player: Score(entry.score) for player, entry in lines if entry.score is not None},
        unplaced=[player for player, entry in lines if not (entry.place or match.lost)],
        lost=match.lost,
    )
    return Log(game, roster, [start, result], [match.row or 1] * 2)


def _roster_of(match: FileMatch, people: People) -> Roster:
    seated: dict[str, Player] = {}
    for index, entry in enumerate(match.entries):
        label = name = people.label(entry)
        while fold(label) in seated:
            label = f"{name[:90]} ({index + 1})" if label == name else f"{label}*"
        player = seated[fold(label)] = Player(index, label, anonymous=not entry.key)
        player.link = people.links[entry.key] if entry.key else None
    return Roster(list(seated.values()))
