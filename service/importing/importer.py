"""Carries out a plan: all of it, or none."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from events.club.events import Imported
from events.club.roles import Recorder
from events.club.state import ClubState
from events.commands import club_states, imports, leagues, players, publishing
from events.commands.judging import judge_log
from events.commands.matches import NewMatch
from events.formats.logs import Log
from events.games import OTHER, game_called, with_the_lowest_winning
from events.league.outcomes import UNNAMED_GAME
from events.match.play import Detail, GameName, Result
from events.match.roster import Entrant, Player, Roster
from events.match.values import Played, Score, fold
from service.importing.files.model import BadFile, FileMatch, Options
from service.importing.plan import ImportRequest, Plan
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
    while True:
        plan = plan_import(tablelog, recorder.club_id, request)
        if plan.problems:
            raise BadFile(plan.problems)
        # Matches are judged before the club is locked, so that its tables can play on.
        new = []
        for match, identity in plan.new:
            sent = _log_of(match, plan.links)
            new.append((NewMatch(sent, judge_log(recorder.club_id, sent, True)[1]), identity))
            progress(len(new), len(plan.new))
        with tablelog.clerk.open(recorder) as desk:
            names = players.names(desk.connection, desk.club_id)
            if _basis(desk.book, names) != _basis(plan.book, plan.names):
                continue
            also = plan.also
            if request.league and not plan.league:
                plan.league = leagues.found(desk, request.league)
            if plan.league and request.scoring:
                plan.league = leagues.change(desk, plan.league.id, scoring=request.scoring)
            if plan.league and request.publish:
                publishing.publish_league(desk, plan.league.id, True)
            if not (new or also):
                return plan, None
            players.add(desk.connection, desk.club_id, plan.newcomers)
            league_id = plan.league.id if plan.league else None
            return plan, imports.write(desk, request.name, new, league_id, also)


def _basis(book: ClubState, names: Mapping[str, str]) -> object:
    """What a plan rests on. If another request changes it meanwhile, the plan is made again."""
    return names, book.imports.keys(), book.withdrawn, book.merged, book.leagues.keys()


def _log_of(match: FileMatch, links: Mapping[str, str]) -> Log:
    if match.log:
        for player in match.log.roster.players:
            if not player.anonymous:
                key = next(e.key for e in match.entries if e.name == player.label)
                player.link = links[key or ""]
        return match.log
    roster = _roster_of(match, links)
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


def _roster_of(match: FileMatch, links: Mapping[str, str]) -> Roster:
    seated: dict[str, Player] = {}
    for index, entry in enumerate(match.entries):
        label = name = entry.name or "Anonymous"
        while fold(label) in seated:
            label = f"{name[:90]} ({index + 1})" if label == name else f"{label}*"
        player = seated[fold(label)] = Player(index, label, anonymous=not entry.key)
        player.link = links[entry.key] if entry.key else None
    return Roster(list(seated.values()))
