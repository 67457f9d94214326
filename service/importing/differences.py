"""Where a file differs from what it brought before, and what a sync does about each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from events.club.events import Counted
from events.club.reports import when_played
from events.commands import editing, imports, matches, results
from events.commands.club_writer import ClubTransaction
from events.commands.editing import Edit, Finisher
from events.commands.imports import Identity
from events.league.outcomes import UNNAMED_GAME
from events.match.errors import Malformed
from events.match.values import Score
from events.messages import say
from events.refusals import AgainstTheRules, Declined
from service.importing.files.model import BadFile, FileMatch, Problem
from service.importing.people import People
from service.importing.stored import FROM_THE_FILE, StoredMatch

CONFLICTS = ("keep", "file")


class Action(StrEnum):
    NONE = "none"
    """Only a spelling differs, or the file has caught up with a mend."""
    AMEND = "amend"
    REPLACE = "replace"
    """The league drops the match, and takes the file's as a new one."""
    REMOVE = "remove"
    KEEP = "keep"
    ASK = "ask"


@dataclass(slots=True)
class Difference:
    stored: StoredMatch
    now: tuple[FileMatch, Identity] | None
    """None if the file no longer has it."""
    shared: bool
    """Whether another league's import holds it, whose table must not change."""
    action: Action = Action.NONE
    conflict: bool = False

    def decide(self, people: People, chosen: bool | None, answer: str | None) -> None:
        """`chosen` is whether the match was added to the league by hand, or left out of it."""
        match, stored = self.now and self.now[0], self.stored
        if not match:
            self.action = Action.REMOVE
            self.conflict = (stored.by_hand or chosen is True) and not stored.removed
        elif not stored.agrees_with(match, people):
            plain = not match.log and all(entry.key for entry in match.entries)
            self.action = Action.AMEND if plain and not self.shared else Action.REPLACE
            self.conflict = stored.by_hand or (self.action is Action.REPLACE and chosen is False)
        if self.conflict and answer != "file":
            self.action = Action.KEEP if answer else Action.ASK

    @property
    def question(self) -> Problem:
        cause = say(
            "This match was mended by hand, and the file now differs. "
            "Say which stands: --conflicts keep, or --conflicts file."
        )
        if self.now:
            return self.now[0].problem(cause, "conflicts")
        return Problem(self.stored.where, cause, option="conflicts")

    @property
    def drops_it(self) -> bool:
        return self.action is Action.REPLACE or not self.now


def carry_out(
    desk: ClubTransaction, league_id: str, differences: Sequence[Difference], people: People
) -> None:
    """All but the adding and the dropping, which the import's own event records."""
    for one in differences:
        try:
            _carry_out(desk, league_id, one, people)
        except (AgainstTheRules, Declined, Malformed) as refusal:
            place = one.now[0].place if one.now else one.stored.where
            why = getattr(refusal, "why", None) or say("{error}", error=str(refusal))
            raise BadFile([Problem(place, why)]) from None
    imports.forget(desk, matches.one_of(_only_ours(differences)))
    kept = (one for one in differences if not one.drops_it)
    imports.add_keys(desk, [(o.stored.known.match_id, o.now[1]) for o in kept if o.now], league_id)


def _only_ours(differences: Sequence[Difference]) -> Iterator[str]:
    return (one.stored.known.match_id for one in differences if not one.shared)


def _carry_out(desk: ClubTransaction, league_id: str, one: Difference, people: People) -> None:
    id = one.stored.id
    if one.now and one.action is Action.AMEND:
        wanted = _as_an_edit(desk, one.stored, one.now[0], people)
        editing.edit(desk, id, results.opened(desk, id), wanted)
    elif one.drops_it and one.action is Action.KEEP:
        desk.record(Counted(league=league_id, match=id, counts=True))
    elif one.drops_it and not one.shared:
        results.remove(desk, id, results.opened(desk, id), FROM_THE_FILE)
    elif one.drops_it and one.conflict:
        desk.record(Counted(league=league_id, match=id, counts=False))


def _as_an_edit(
    desk: ClubTransaction, stored: StoredMatch, match: FileMatch, people: People
) -> Edit:
    finishers = [
        Finisher(
            seat.label if (seat := stored.seat_of(e, people)) else people.links[e.key or ""],
            int(e.place) if e.place else None,
            None if e.score is None else Score(e.score),
            finished=bool(e.place),
        )
        for e in match.entries
    ]
    played = when_played(desk.book, match.played, 0).date() if match.played else None
    return Edit(FROM_THE_FILE, finishers, played, match.game or UNNAMED_GAME, match.lowest_wins)
