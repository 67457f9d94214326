"""Importing results files, and withdrawing an import."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import Annotated, Any, NamedTuple, TypedDict

from marshmallow import Schema, fields
from marshmallow.validate import Length

from events.club.events import Imported
from events.club.roles import Role
from events.club.state import ClubState
from events.club.versions import sources_of
from events.commands.leagues import leagues
from events.commands.matches import imports
from events.match.values import fold
from events.messages import Message, about
from events.refusals import Malformed
from events.stamps import as_datetime
from projections.queries.previews import RankChangeJson
from service.application.fields import NameField, ReadBy, one_of, switch, whole
from service.application.use_case import use_case
from service.auth.access import Caller
from service.importing import forecast, importer
from service.importing.account import AccountJson, account, warnings_about
from service.importing.choices import UNNAMED, Choices, mark, name_with_choices, read_as_chosen
from service.importing.differences import CONFLICTS
from service.importing.files import dates, placing, roles
from service.importing.files.model import BadFile, Options, Problem, Reading
from service.importing.files.reader import read_despite_problems
from service.importing.files.sheets.finding import HIDDEN_ROWS, ZEROS
from service.importing.forecast import LossJson
from service.importing.importer import Progress
from service.importing.plan import Plan
from service.importing.request import ImportRequest, read_meant

__all__ = ["RankChangeJson"]

_MOST_SOURCES_TRIED = 3
_COLUMNS = Schema.from_dict({f"{role}_column": NameField() for role in roles.WITH_A_FLAG})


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
    zero = one_of(ZEROS)
    leave_out = fields.Boolean()
    renumber = switch("Count a match that has no first place")
    header_row = whole(1, 1_000_000)
    no_header = switch("The first row is a result")
    rows_per_match = whole(1, 200)
    column = fields.List(
        ReadBy(
            lambda text: roles.read_statement(text) and text,
            {"type": "string", "description": "HEADER=ROLE[:SEAT]"},
        )
    )
    ignore = fields.List(NameField())
    also_player = fields.List(NameField())
    seat = fields.List(fields.String(validate=Length(max=220)))
    sync = switch("Make the league agree with the file")
    replaces = fields.List(NameField("The id or name of a source of which it is a new version"))
    further = switch("It replaces no source, whatever it is like")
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
    source: Annotated[str, about("The id of the first version of this file")]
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
    request, refused = _as_its_source_was_read(caller, upload), list[Problem]()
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


def _as_its_source_was_read(caller: Caller, upload: Upload) -> ImportRequest:
    """Reads a file under a new name with a source's choices, if it is then a version of it."""
    club = caller.club()
    league = leagues.called(club, upload.league) if upload.league else None
    if league and not (
        upload.flags.get("afresh") or (league.id, mark(upload.name)) in club.choices
    ):
        sources = reversed(sources_of(club, league.id))
        chosen = [(s, n) for s in sources if (n := name_with_choices(club, league.id, s))]
        for source, name in chosen[:_MOST_SOURCES_TRIED]:
            with suppress(BadFile), caller.reading() as repo:
                plan = Plan(repo, replace(request := _request(club, upload, name), sync=False))
                if source in plan.replaced:
                    return request
    return _request(club, upload, upload.name)


def _request(club: ClubState, upload: Upload, read_like: str) -> ImportRequest:
    flags, read = upload.flags, [_read(club, upload, read_like, *file) for file in upload.files]
    (_, choices), given = read[0], dict(flags.get("player") or ())
    kept = {n: id for n, id in choices.players.items() if fold(n) not in map(fold, given)}
    conflicts = {"": flags["conflicts"]} if flags.get("conflicts") else upload.conflicts
    if flags.get("further") and flags.get("replaces"):
        raise Malformed("A further file replaces none. Give one or the other.", "further")
    return ImportRequest(
        name=upload.name,
        readings=[reading for reading, _ in read],
        league=upload.league,
        players=kept | given,
        scoring=upload.scoring,
        publish=upload.publish,
        sync=bool(flags.get("sync")),
        conflicts=conflicts,
        choices=choices,
        previewed=upload.previewed,
        starts=upload.starts,
        replaces=() if flags.get("further") else flags.get("replaces") or None,
    )


def _read(
    club: ClubState, upload: Upload, name: str, file: str, data: bytes
) -> tuple[Reading, Choices]:
    """Reads by the flags, and for the rest as this league read the file of that name before."""
    league = leagues.called(club, upload.league) if upload.league else None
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


@use_case(Role.VIEWER)
def listing(caller: Caller) -> list[ImportJson]:
    """Lists the club's imports."""
    with caller.reading() as repo:
        history = repo.club_events() if repo.club.imports else ()
    every = {one.league for one in repo.club.imports.values()}
    sources = ((id, source) for id in every for source in sources_of(repo.club, id))
    source_of = {one.id: s.id for id, s in sources for one in s.versions if one.league == id}
    return [
        {
            "id": one.id,
            "name": one.name,
            "source": source_of[one.id],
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
def what_withdrawing_removes(
    caller: Caller, import_id: str, wait: bool = True, whole: bool = False
) -> WithdrawalJson:
    """Tells what withdrawing an import would remove, and from which leagues."""
    caller.tablelog.caught_up(caller.club_id, wait=wait)
    with caller.reading() as repo:
        name = imports.get(repo.club, import_id).name
        losing = forecast.of_withdrawing(repo, _withdrawn_with(repo.club, import_id, whole))
        return {"id": import_id, "name": name, "leagues": losing}


@use_case(Role.ORGANISER)
def withdraw(caller: Caller, import_id: str, whole: bool = False) -> None:
    """Withdraws an import. Its matches stay in the log, and count only where imported too."""
    with caller.deciding() as transaction:
        for id in _withdrawn_with(transaction.club, import_id, whole):
            imports.withdraw(transaction, id)


def _withdrawn_with(club: ClubState, import_id: str, whole: bool) -> list[str]:
    """Gives the import, or with `whole` each version of its file that its league imported."""
    league = imports.get(club, import_id).league
    own = (s.versions for s in sources_of(club, league) if whole and s.has(import_id))
    return [one.id for one in next(own, ()) if one.league == league] or [import_id]
