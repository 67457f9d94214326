"""A simulated year: how far each way to rank follows skill, and how far it follows turning up."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from statistics import correlation, fmean

from events.league.outcomes import Finish, Outcome
from events.league.presets import PRESETS
from events.league.scoring import Scoring
from events.league.standings import standings

PLAYERS, MATCHES, YEARS = 60, 800, 20


def a_year(random: Random) -> tuple[dict[str, float], list[Outcome]]:
    """How often someone comes has nothing to do with their skill. Luck weighs as much as skill."""
    skill = {str(number): random.gauss() for number in range(PLAYERS)}
    keenness = [random.lognormvariate(0, 0.7) for _ in skill]
    first, played = datetime(2026, 1, 1, tzinfo=UTC), []
    for number in range(MATCHES):
        table: dict[str, float] = {}
        while len(table) < 4:
            [player] = random.choices(list(skill), keenness)
            table[player] = skill[player] + random.gauss()
        order = sorted(table, key=table.__getitem__, reverse=True)
        finishes = [Finish(player, place) for place, player in enumerate(order, 1)]
        played.append(Outcome(str(number), "Azul", first + timedelta(hours=number), finishes))
    return skill, played


def measure(folder: Path) -> Iterator[str]:
    years = [a_year(Random(seed)) for seed in range(YEARS)]
    for preset in PRESETS.values():
        with_skill, with_matches = [], []
        for skill, played in years:
            rows = [row for row in standings(played, Scoring(**preset.settings)) if row.place]
            height = [-row.rank for row in rows]
            with_skill.append(correlation(height, [skill[row.season.player] for row in rows]))
            with_matches.append(correlation(height, [len(row.season.results) for row in rows]))
        skilful, keen = fmean(with_skill), fmean(with_matches)
        yield f"{preset.title}: {skilful:.2f} with skill, {keen:.2f} with matches played"
