"""What an organiser asks of an import, and whether the league may take it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from events.club.permissions import require_unarchived, require_unended
from events.club.state import ClubState, League
from events.commands.leagues import leagues
from events.match.values import fold, read_name
from events.messages import say
from events.refusals import Conflict, Malformed
from service.importing.choices import UNNAMED, Choices
from service.importing.files.model import Problem, Reading


@dataclass(frozen=True, slots=True, kw_only=True)
class ImportRequest:
    name: str
    readings: Sequence[Reading]
    league: str | None = None
    """Its id, or its name. A new name founds a league."""
    players: Mapping[str, str] = field(default_factory=dict)
    """The id or name of the club's player who is meant by a name in the file."""
    scoring: Mapping[str, Any] = field(default_factory=dict)
    """Changes to the league's scoring, made together with the import."""
    publish: bool = False
    sync: bool = False
    """Whether the league is made to agree with the file. Otherwise matches are only added."""
    conflicts: Mapping[str, str] = field(default_factory=dict)
    """One of CONFLICTS for each match that a person mended, by its id. The id "" is for all."""
    choices: Choices | None = None
    """What the league is to remember about reading the file."""
    previewed: str | None = None
    """The mark of the plan that was shown. Another plan is then refused."""
    starts: date | None = None
    """An earlier first day for the league, so that the file's matches count."""
    replaces: Sequence[str] | None = None
    """The ids or names of the sources that it replaces, which are none for a further one."""


OVERTAKEN = Problem(
    "", say("This is no longer what the preview showed, so nothing was stored. Look again.")
)


def read_meant(text: str) -> tuple[str, str]:
    """Reads one pair of `ImportRequest.players`."""
    name, _, player = text.rpartition("=")
    if not (name.strip() and player.strip()):
        raise Malformed("Write the file's name, =, and the id or name of the club's player.")
    return read_name(name), read_name(player)


def league_of(club: ClubState, request: ImportRequest) -> League | None:
    if request.sync and not request.league:
        raise Conflict("A sync makes one league agree with the file. Say which league.")
    league = leagues.called(club, request.league) if request.league else None
    require_unarchived(club, league.id if league else "")
    require_unended(club, league.id if league else "")
    if league and league.id in club.circuits:
        raise Conflict("A circuit counts its stages, and no match by itself.")
    if league and league.id in club.tournaments:
        raise Conflict("A tournament takes results at its desk. Import into a league.")
    if league and league.settings.all_imports and request.name != UNNAMED:
        _require_kept_nowhere_else(club, league, request.name)
    return league


def _require_kept_nowhere_else(club: ClubState, league: League, file: str) -> None:
    # A row that was changed would count twice: as it is now, and as the other league has it.
    for one in club.imports.values():
        elsewhere = one.league != league.id and one.id not in club.withdrawn
        if one.league and elsewhere and fold(one.name) == fold(file):
            raise Conflict(
                "This league counts {file} through {other}. Import it there, or stop counting "
                "other leagues' imports under Settings.",
                file=file,
                other=club.leagues[one.league].settings.name,
            )
