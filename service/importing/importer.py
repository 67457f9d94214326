"""Carries out a plan: all of it, or none."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from events.club.events import ChoicesKept, Imported
from events.club.roles import Recorder
from events.club.state import ClubState
from events.commands import club_states, identities, imports, leagues, players, publishing
from events.commands.club_writer import ClubTransaction
from events.commands.imports import Identity
from events.commands.judging import judge_log
from events.commands.matches import NewMatch
from events.formats.logs import Log
from events.games import game_called
from events.games.other import OTHER
from events.games.other import with_the_lowest_winning as with_the_lowest_winning
from events.league.outcomes import UNNAMED_GAME
from events.match.play import Detail, GameName, Result
from events.match.roster import Entrant, Player, Roster
from events.match.values import Played, Score, fold
from service.importing import differences
from service.importing.choices import mark
from service.importing.files.model import BadFile, FileMatch, Options
from service.importing.people import People
from service.importing.plan import OVERTAKEN, ImportRequest, Plan
from service.wiring import Tablelog

Progress = Callable[[int, int], None]


def options_for(tablelog: Tablelog, club_id: str, league: str | None, options: Options) -> Options:
    """A league of one game takes a file as being of that game."""
    with tablelog.database.reading() as connection:
        found = leagues.called(club_states.read(connection, club_id), league) if league else None
    games = found.settings.games if found else ()
    return replace(options, game=options.game or games[0]) if len(games) == 1 else options


def plan_import(tablelog: Tablelog, club_id: str, request: ImportRequest) -> Plan:
    with tablelog.database.reading() as connection:
        return Plan(connection, club_id, request)


def run_import(
    tablelog: Tablelog,
    recorder: Recorder,
    request: ImportRequest,
    progress: Progress = lambda done, total: None,
) -> tuple[Plan, Imported | None]:
    """The import is None where the file held nothing new. Raises BadFile with every problem."""
    # Matches are judged before the club is locked, so that its tables can play on.
    plan = plan_import(tablelog, recorder.club_id, request)
    new = _judged(recorder, plan, progress)
    with tablelog.clerk.open(recorder) as desk:
        if plan.differences or _is_outdated(plan, desk):
            plan = Plan(desk.connection, desk.club_id, request)
            new = _judged(recorder, plan, progress)
        return plan, _write(desk, plan, new)


def _judged(recorder: Recorder, plan: Plan, progress: Progress) -> list[tuple[NewMatch, Identity]]:
    if plan.problems:
        raise BadFile(plan.problems)
    if plan.request.previewed not in (None, plan.mark):
        raise BadFile([OVERTAKEN])
    new = []
    for match, identity in plan.new:
        sent = _log_of(match, plan.people)
        new.append((NewMatch(sent, judge_log(recorder.club_id, sent, True)[1]), identity))
        progress(len(new), len(plan.new))
    return new


def _write(
    desk: ClubTransaction, plan: Plan, new: Sequence[tuple[NewMatch, Identity]]
) -> Imported | None:
    request, also = plan.request, plan.also
    if request.league and not plan.league:
        plan.league = leagues.found(desk, request.league)
    if plan.league and request.scoring:
        plan.league = leagues.change(desk, plan.league.id, scoring=request.scoring)
    if plan.league and request.publish:
        publishing.publish_league(desk, plan.league.id, True)
    players.add(desk.connection, desk.club_id, plan.newcomers)
    league_id = plan.league.id if plan.league else None
    if league_id:
        differences.carry_out(desk, league_id, plan.differences, plan.people)
        _remember(desk, league_id, plan)
    amended = len(plan.amended)
    dropped = [one.stored.known.match_id for one in plan.differences if one.drops_it]
    if not (new or also or amended or dropped):
        return None
    return imports.write(desk, request.name, new, league_id, also, amended, dropped)


def _remember(desk: ClubTransaction, league_id: str, plan: Plan) -> None:
    meant = plan.meant
    in_the_file = _names_in(plan.request) if meant else set()
    no_longer = {fold(s.label) for one in plan.differences for s in one.stored.seats} - in_the_file
    known = plan.names | {player.id: player.name for player in plan.newcomers}
    meant = {name: id for name, id in meant.items() if id in known}
    for name, id in meant.items():
        # The file gave a guest their name, so a corrected spelling is theirs too.
        guest = players.get(desk.connection, desk.club_id, id)
        if guest.guest and fold(guest.name) in no_longer and fold(name) in in_the_file:
            identities.edit(desk, id, name, None)
    if choices := plan.new_choices:
        file = mark(plan.request.name)
        desk.record(ChoicesKept(league=league_id, file=file, choices=choices.as_text()))


def _is_outdated(plan: Plan, desk: ClubTransaction) -> bool:
    """Whether another request changed what the plan rests on. A guest of another name did not."""
    names = players.names(desk.connection, desk.club_id)
    changed = {fold(name) for _, name in names.items() ^ plan.names.items()}
    touched = bool(changed) and not changed.isdisjoint(_names_in(plan.request))
    return touched or _basis(desk.book) != _basis(plan.book)


def _names_in(request: ImportRequest) -> set[str]:
    entries = (
        e for reading in request.readings for match in reading.matches for e in match.entries
    )
    return set(map(fold, {entry.name or "" for entry in entries}))


def _basis(book: ClubState) -> object:
    return book.imports.keys(), book.withdrawn, book.merged, book.leagues.keys(), book.erased


def _log_of(match: FileMatch, people: People) -> Log:
    if match.log:
        for player in match.log.roster.players:
            if not player.anonymous:
                key = next(e.key for e in match.entries if e.name == player.label)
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
    result = Result(
        places={player: int(entry.place) for player, entry in lines if entry.place},
        scores={player: Score(entry.score) for player, entry in lines if entry.score is not None},
        unplaced=[player for player, entry in lines if not entry.place],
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
