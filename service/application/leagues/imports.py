"""Importing results files, and withdrawing an import."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import Any, NamedTuple, TypedDict

from marshmallow import Schema, fields
from marshmallow.validate import Length

from events.club.events import Imported
from events.club.roles import Role
from events.club.state import ClubState
from events.commands.leagues import leagues
from events.commands.matches import imports
from events.match.values import fold
from events.messages import Message
from events.stamps import as_datetime
from projections.queries.previews import RankChangeJson
from service.application.fields import NameField, ReadBy, one_of, switch, whole
from service.application.use_case import use_case
from service.auth.access import Caller
from service.importing import forecast, importer
from service.importing.account import AccountJson, account, warnings_about
from service.importing.choices import UNNAMED, Choices, mark, read_as_chosen
from service.importing.differences import CONFLICTS
from service.importing.files import dates, headers, placing
from service.importing.files.model import BadFile, Options, Problem, Reading
from service.importing.files.reader import read_despite_problems
from service.importing.files.spreadsheets import HIDDEN_ROWS
from service.importing.forecast import LossJson
from service.importing.importer import Progress
from service.importing.plan import ImportRequest, Plan, read_meant

__all__ = ["RankChangeJson"]

_COLUMNS = Schema.from_dict({f"{role}_column": NameField() for role in headers.ROLES})


class ImportQuery(_COLUMNS):  # type: ignore[misc, valid-type]
    """The flags of `tablelog import`, under the same names."""

    name = NameField("For the list of imports", load_default=UNNAMED)
    league = NameField("The id or name of the league that it is for")
    dry_run = fields.Boolean(load_default=False)
    progress = switch(
        "Answer in JSON Lines: counts as it goes, then the outcome", load_default=False
    )
    player = fields.List(ReadBy(read_meant, {"type": "string", "description": "NAME=ID"}))
    game = NameField()
    lowest_wins = fields.Boolean()
    order_by = one_of(placing.ORDERS)
    date_order = one_of(dates.ORDERS)
    decimal = one_of(".,")
    sheet = fields.List(NameField())
    player_columns = fields.String()
    highest_wins = fields.Boolean()
    year = whole(1900, 2200)
    hidden_rows = one_of(HIDDEN_ROWS)
    leave_out = fields.Boolean()
    ignore = fields.List(NameField())
    also_player = fields.List(NameField())
    seat = fields.List(fields.String(validate=Length(max=220)))
    sync = switch("Make the league agree with the file")
    conflicts = one_of(CONFLICTS)
    afresh = switch("Forget how the league's file was read")


@dataclass(frozen=True, slots=True)
class Upload:
    """Some files, and what is to be done with them. The last five fields are as in a request."""

    name: str
    files: Sequence[tuple[str, bytes]]
    league: str | None
    flags: Mapping[str, Any]
    dry_run: bool = False
    waits: bool = True
    """Whether a worker is there to bring the standings up to date for a forecast."""
    shows_its_choices: bool = False
    """Whether they are shown first. A new name then starts from those of the latest file."""
    problems: Sequence[Problem] = ()
    conflicts: Mapping[str, str] = field(default_factory=dict)
    scoring: Mapping[str, Any] = field(default_factory=dict)
    publish: bool = False
    previewed: str | None = None
    starts: date | None = None


class ImportOutcome(NamedTuple):
    plan: Plan
    account: AccountJson
    warnings: Sequence[Message]
    refused: Sequence[Problem] = ()
    """Why nothing was stored, although it was no dry run."""


class ImportJson(TypedDict):
    id: str
    name: str
    league: str | None
    matches: int
    amended: int
    removed: int
    recorded: datetime
    withdrawn: bool


class WithdrawalJson(TypedDict):
    id: str
    name: str
    leagues: list[LossJson]


@use_case(Role.ORGANISER)
def run(
    caller: Caller, upload: Upload, progress: Progress = lambda done, total: None
) -> ImportOutcome:
    """Stores all of the files or none. A dry run or a refusal tells what would have happened.

    Raises BadFile if a file cannot be read at all.
    """
    request, refused = _request(caller.club(), upload), list[Problem]()
    if not (upload.dry_run or any(reading.problems for reading in request.readings)):
        with caller.reading() as repo:
            plan = Plan(repo, request)
        try:
            return _outcome(*importer.carry_out(caller.tablelog, caller.recorder, plan, progress))
        except BadFile as bad:
            refused += bad.problems
    caller.tablelog.caught_up(caller.club_id, wait=upload.waits)
    with caller.reading() as repo:
        outcome = _outcome(plan := Plan(repo, request))
        outcome.account["ranks"] = forecast.rank_moves(repo, plan)
    return outcome if upload.dry_run else outcome._replace(refused=refused or plan.problems)


def _outcome(plan: Plan, imported: Imported | None = None) -> ImportOutcome:
    warnings = list(warnings_about(plan))
    return ImportOutcome(plan, account(plan, imported, warnings), warnings)


def _request(club: ClubState, upload: Upload) -> ImportRequest:
    flags, read = upload.flags, [_read(club, upload, *file) for file in upload.files]
    (first, choices), given = read[0], dict(flags.get("player") or ())
    first.problems[:0] = upload.problems
    kept = {n: id for n, id in choices.players.items() if fold(n) not in map(fold, given)}
    conflicts = {"": flags["conflicts"]} if flags.get("conflicts") else upload.conflicts
    readings, sync = [reading for reading, _ in read], bool(flags.get("sync"))
    wanted = upload.scoring, upload.publish, sync, conflicts, choices, upload.previewed
    return ImportRequest(upload.name, readings, upload.league, kept | given, *wanted, upload.starts)


def _read(club: ClubState, upload: Upload, file: str, data: bytes) -> tuple[Reading, Choices]:
    """Reads by the flags, and for the rest as this league read the file of this name before."""
    league, name = leagues.called(club, upload.league) if upload.league else None, upload.name
    games = league.settings.games if league else ()

    def read_with(chosen: Mapping[str, Any]) -> Reading:
        given = Options.from_flags({"game": games[0] if len(games) == 1 else None, **chosen})
        return read_despite_problems(data, replace(given, club_games=club.games))

    league_id = league.id if league and not upload.flags.get("afresh") else None
    borrows = upload.shows_its_choices and (league_id, mark(name)) not in club.choices
    kept = Choices.of(club, league_id, None if borrows else name)
    try:
        reading, choices = read_as_chosen(read_with, upload.flags, kept)
    except BadFile as bad:
        bad.file = file
        raise
    if len(upload.files) > 1:
        reading.name_the_file(file)
    return reading, choices


@use_case(Role.ORGANISER)
def require_league(caller: Caller, name: str) -> None:
    if not leagues.called(caller.club(), name):
        raise leagues.no_such_league()


@use_case(Role.VIEWER)
def listing(caller: Caller) -> list[ImportJson]:
    """Lists the club's imports."""
    with caller.reading() as repo:
        history = repo.club_events() if repo.club.imports else ()
    return [
        {
            "id": one.id,
            "name": one.name,
            "league": one.league,
            "matches": one.matches,
            "amended": one.amended,
            "removed": len(one.dropped),
            "recorded": as_datetime(leaf.time).astimezone(repo.club.zone),
            "withdrawn": one.id in repo.club.withdrawn,
        }
        for leaf in history
        if isinstance(one := leaf.event, Imported)
    ]


@use_case(Role.ORGANISER)
def what_withdrawing_removes(caller: Caller, import_id: str, wait: bool = True) -> WithdrawalJson:
    """Tells what withdrawing an import would remove, and from which leagues."""
    caller.tablelog.caught_up(caller.club_id, wait=wait)
    with caller.reading() as repo:
        name = imports.get(repo.club, import_id).name
        return {"id": import_id, "name": name, "leagues": forecast.of_withdrawing(repo, import_id)}


@use_case(Role.ORGANISER)
def withdraw(caller: Caller, import_id: str) -> None:
    """Withdraws an import. Its matches stay in the log, and count only where imported too."""
    with caller.deciding() as transaction:
        imports.withdraw(transaction, import_id)
