"""Where a file differs from what it brought before, and what a sync does about each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import count

from events.club.events import Counted
from events.commands.matches import editing, imports, results
from events.commands.matches.editing import Edit, Finisher
from events.commands.matches.imports import Identity
from events.games import game_key
from events.league.outcomes import UNNAMED_GAME
from events.match.rules import AgainstTheRules
from events.match.values import Score
from events.messages import say
from events.refusals import Declined, Malformed
from events.store import matches
from events.store.transaction import ClubTransaction
from service.importing.files.model import BadFile, FileMatch, Problem
from service.importing.people import People
from service.importing.stored import FROM_THE_FILE, ClubMatch, moment_of

CONFLICTS = ("keep", "file")


class Action(StrEnum):
    NONE = "none"
    """Only a spelling differs, or the file has caught up with a mend."""
    AMEND = "amend"
    REPLACE = "replace"
    """The league drops the match, and takes the file's as a new one."""
    REMOVE = "remove"
    RELEASE = "release"
    """The file no longer has it, and it stays because another source does."""
    KEEP = "keep"
    ASK = "ask"


@dataclass(slots=True)
class Difference:
    stored: ClubMatch
    now: tuple[FileMatch, Identity] | None
    """None if the file no longer has it."""
    shared: bool
    """Whether another league has it too, whose table must not change."""
    chosen: bool | None
    """Whether the match was added to the league by hand, or left out of it."""
    action: Action = Action.NONE
    conflict: bool = False

    def decide(self, people: People, answer: str | None) -> None:
        stored = self.stored
        if not self.now and stored.is_in_another_source:
            self.action = Action.RELEASE
        elif not self.now:
            self.action = Action.REMOVE
            self.conflict = (stored.by_hand or self.chosen is True) and not stored.removed
        elif self._has_changed(self.now[1]):
            self._compare(self.now[0], people)
        if self.conflict and answer != "file":
            self.action = Action.KEEP if answer else Action.ASK

    def _has_changed(self, identity: Identity) -> bool:
        # At first a time was not remembered, so a mend by hand cannot be told from a new time.
        was = self.stored.known.content or ""
        is_untimed = self.stored.by_hand and " " not in was
        return not identity.has_the_result(was) if is_untimed else identity.content != was

    def _compare(self, match: FileMatch, people: People) -> None:
        stored, left_out = self.stored, self.chosen is False
        if stored.agrees_with(match, people):
            return
        # With other players it may be a new match, which must not be left out unasked.
        another = left_out and not all(stored.seat_of(entry, people) for entry in match.entries)
        # The row of one file, which nobody changed, must not undo the correction of another.
        is_mended = stored.by_hand or self.is_between_files
        plain = not match.log and all(entry.key for entry in match.entries)
        if plain and not (self.shared or another):
            self.action, self.conflict = Action.AMEND, is_mended
        else:
            self.action = Action.REPLACE
            self.conflict = is_mended or left_out or stored.has_a_moved_seat

    @property
    def is_between_files(self) -> bool:
        return self.stored.by_a_file and self.stored.is_in_another_source

    @property
    def reverses_the_order(self) -> bool:
        """Says whether the lowest score won it, and nothing says why the highest now would."""
        if not self.now or self.action is Action.NONE or not self.stored.lowest_wins:
            return False
        match = self.now[0]
        same_game = game_key(match.game or UNNAMED_GAME) == game_key(self.stored.game)
        scored = any(entry.score is not None for entry in match.entries)
        return same_game and scored and not (match.lowest_wins or match.says_who_wins)

    @property
    def question(self) -> Problem:
        cause = say(
            "This match was mended by hand or by another file, and this file differs. "
            "Say which stands: --conflicts keep, or --conflicts file.",
            on_a_page=say(
                "This match was mended by hand or by another file, and this file differs. "
                "Choose which stands, under “What will change”."
            ),
        )
        if self.now:
            return self.now[0].problem(cause, "conflicts")
        return Problem(self.stored.where, cause, option="conflicts")

    @property
    def drops_it(self) -> bool:
        return self.action is Action.REPLACE or not (self.now or self.action is Action.RELEASE)


def carry_out(
    transaction: ClubTransaction, league_id: str, differences: Sequence[Difference], people: People
) -> None:
    """Does all but the adding and the dropping, which the import's own event records."""
    for one in differences:
        try:
            _carry_out(transaction, league_id, one, people)
        except (AgainstTheRules, Declined, Malformed) as refusal:
            place = one.now[0].place if one.now else one.stored.where
            why = getattr(refusal, "why", None) or say("{error}", error=str(refusal))
            raise BadFile([Problem(place, why)]) from None
    # Two files that disagree are asked about each time, because the other one may be withdrawn.
    differences = [o for o in differences if not (o.action is Action.KEEP and o.is_between_files)]
    imports.forget(transaction, matches.one_of(_only_ours(differences)))
    kept = (one for one in differences if not one.drops_it)
    imports.add_keys(
        transaction, [(o.stored.known.match_id, o.now[1]) for o in kept if o.now], league_id
    )


def _only_ours(differences: Sequence[Difference]) -> Iterator[str]:
    # A match that stays though its row is gone keeps its key, in case the row comes back.
    return (
        one.stored.known.match_id
        for one in differences
        if not one.shared and (one.now or one.action not in (Action.KEEP, Action.RELEASE))
    )


def _carry_out(
    transaction: ClubTransaction, league_id: str, one: Difference, people: People
) -> None:
    id = one.stored.id
    if one.now and one.action is Action.AMEND:
        wanted = _as_an_edit(transaction, one.stored, one.now[0], people)
        editing.edit(transaction, transaction.open(id), wanted)
    elif one.drops_it and one.action is Action.KEEP:
        transaction.record(Counted(league=league_id, match=id, counts=one.chosen is not False))
    elif one.drops_it and not one.shared:
        results.remove(transaction, transaction.open(id), FROM_THE_FILE)
    elif one.drops_it and one.chosen:
        transaction.record(Counted(league=league_id, match=id, counts=False))


def _as_an_edit(
    transaction: ClubTransaction, stored: ClubMatch, match: FileMatch, people: People
) -> Edit:
    had_sides = any(seat.side for seat in stored.seats)
    alone = count(max(entry.side or 0 for entry in match.entries) + 1)
    finishers = [
        Finisher(
            seat.label if (seat := stored.seat_of(e, people)) else people.links[e.key or ""],
            int(e.place) if e.place else None,
            None if e.score is None else Score(e.score),
            finished=bool(e.place),
            side=e.side or (next(alone) if had_sides else None),
        )
        for e in match.entries
    ]
    played, game = moment_of(transaction.club, match), match.game or UNNAMED_GAME
    lost = match.lost if match.lost or stored.lost else None
    return Edit(FROM_THE_FILE, finishers, played, game, match.lowest_wins, lost)
