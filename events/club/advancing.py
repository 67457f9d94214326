"""Who goes on from each stage of a knockout, by its results as they read now."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from events.club.finals import Qualifier, places_at
from events.club.state import ClubState
from events.league.outcomes import Outcome
from events.tournament.day import Round, Tournament
from events.tournament.knockout import going_on_from


class Verdict(NamedTuple):
    going_on: list[str]
    """In the order in which the next stage seats them."""
    beaten: list[str]
    """The best first."""
    undecided: dict[int, list[str]]
    """By table, those whom its result does not part, though only some of them can go on."""


class Knockout(NamedTuple):
    club: ClubState
    tournament: Tournament
    ranked: Sequence[Qualifier]
    finished: Mapping[str, Outcome]

    def verdict_on(self, stage: Round) -> Verdict:
        """Passes over those who have left, as the cut does."""
        seed = {qualifier.entry.id: number for number, qualifier in enumerate(self.ranked)}
        places = places_at(self.club, self.tournament, stage, self.finished)
        later = self.tournament.rounds[stage.number :]
        played_on = {entry for round in later for entry in round.entries}

        def merit(entry: str) -> tuple[int, int]:
            return places[entry], seed.get(entry, len(seed))

        verdict = Verdict([], [], {})
        for number, table in enumerate(stage.tables, 1):
            here = (id for id in table if self.tournament.entries[id].present or id in played_on)
            in_order, count = sorted(here, key=merit), going_on_from(stage.plan, len(table))
            going_on, beaten = in_order[:count], in_order[count:]
            if beaten and places[beaten[0]] == places[going_on[-1]]:
                verdict.undecided[number] = [e for e in in_order if places[e] == places[beaten[0]]]
            verdict.going_on.extend(going_on)
            verdict.beaten.extend(beaten)
        if stage.plan.table_size > 2:
            verdict.going_on.sort(key=merit)
        verdict.beaten.sort(key=merit)
        return verdict

    def as_decided(self) -> dict[int, list[str]]:
        """Gives who goes on from each stage that has begun, by the number of its round."""
        found = {}
        for stage in (one for one in self.tournament.rounds if one.stages_left > 1):
            verdict = self.verdict_on(stage)
            in_doubt = {entry for tied in verdict.undecided.values() for entry in tied}
            found[stage.number] = [entry for entry in verdict.going_on if entry not in in_doubt]
        return found


def as_seated(tournament: Tournament) -> dict[int, list[str]]:
    """Gives who did go on from each stage, as `Knockout.as_decided` does."""
    later = list(tournament.finals)[1:]
    return {
        one.number - 1: [p.entry for p in one.seated.standings[: one.seated.left]] for one in later
    }


def differences(
    before: Mapping[int, Sequence[str]], after: Mapping[int, Sequence[str]]
) -> tuple[list[str], list[str]]:
    """Finds who goes on only `after`, and who only `before`, in the first stage that differs."""
    for number in sorted(before.keys() & after.keys()):
        if set(before[number]) != set(after[number]):
            gain = [entry for entry in after[number] if entry not in before[number]]
            return gain, [entry for entry in before[number] if entry not in after[number]]
    return [], []
