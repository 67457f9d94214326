"""A season's review: its awards and records, each with how it was worked out."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from datetime import date
from fractions import Fraction
from itertools import combinations, groupby
from typing import NamedTuple, TypeVar

from events.league.outcomes import Outcome, meetings_of
from events.league.scoring import Scoring
from events.league.seasons import Earned, add_up, seasons
from events.messages import Message, say

T = TypeVar("T")
Results = Mapping[str, Sequence[Earned]]

_FEWEST_OF_A_GAME, _FEWEST_TO_IMPROVE = 3, 6


class Award(NamedTuple):
    title: Message
    players: Sequence[str]
    figure: Message
    how: Message
    game: str | None = None


class Rivalry(NamedTuple):
    rival: str
    met: int
    ahead: int


class MembersYear(NamedTuple):
    days: int
    longest_run: int
    best_game: str | None
    rivalry: Rivalry | None


class Review:
    def __init__(
        self,
        by_game: Mapping[str, Sequence[Outcome]],
        played: Sequence[Outcome],
        scoring: Scoring,
        day_of: Callable[[Outcome], date],
        erased: Collection[str],
    ) -> None:
        # `played` is in the order played. A bye shows that someone came, and nothing more.
        self._day_of, self._came = day_of, _results(played, scoring)
        self._results = _contested(self._came)
        self._by_game = {
            game: _contested(_results(by_game[game], scoring))
            for game in sorted(by_game, key=lambda game: -len(by_game[game]))
        }
        self._met = Counter(pair for outcome in played for pair in _opposed(outcome))
        self.members = self._came.keys() - erased
        self.days, self.matches = len(set(map(day_of, played))), len(played)

    @property
    def awards(self) -> list[Award]:
        every = [*self._best_at_each_game(), self._most_improved(), self._attendance()]
        every += [self._most_wins(), self._longest_run(), *self._top_scores(), self._rivals()]
        return [award for award in every if award.players]

    def of(self, player: str) -> MembersYear:
        results = self._results.get(player, ())
        means = {
            game: _mean(own)
            for game, everyone in self._by_game.items()
            if len(own := everyone.get(player, ())) >= _FEWEST_OF_A_GAME
        }
        best = max(means, key=means.__getitem__) if len(means) > 1 else None
        return MembersYear(
            self._days_of(player), _longest_run(results), best, _rivalry(player, results)
        )

    def _days_of(self, player: str) -> int:
        return len({self._day_of(earned.outcome) for earned in self._came.get(player, ())})

    def _best_at_each_game(self) -> Iterator[Award]:
        for game, results in self._by_game.items():
            # Three lucky matches must not outweigh a whole season of them.
            fewest = max(_FEWEST_OF_A_GAME, max(map(len, results.values()), default=0) // 3)
            players, mean = _top(
                {p: _mean(own) for p, own in results.items() if len(own) >= fewest}
            )
            yield Award(
                say("Best at this game"),
                players,
                say("{points} points a match", points=_tenths(mean)),
                say("The most points a match, from at least {count} matches.", count=fewest),
                game,
            )

    def _most_improved(self) -> Award:
        halves = {
            player: (_mean(own[: len(own) // 2]), _mean(own[len(own) // 2 :]))
            for player, own in self._results.items()
            if len(own) >= _FEWEST_TO_IMPROVE
        }
        players, gain = _top({player: late - early for player, (early, late) in halves.items()})
        how = say(
            "The later half of a player's matches against the earlier, from at least {count}.",
            count=_FEWEST_TO_IMPROVE,
        )
        figure = say("Up by {points} points a match", points=_tenths(gain))
        return Award(say("Most improved"), players, figure, how)

    def _attendance(self) -> Award:
        players, days = _top({player: self._days_of(player) for player in self._came}, above=1)
        figure = say("Came on {days} of {every} days", days=days, every=self.days)
        how = say("The days on which they played a match that counts.")
        return Award(say("Best attendance"), players, figure, how)

    def _most_wins(self) -> Award:
        players, wins = _top(
            {p: sum(one.is_a_win for one in own) for p, own in self._results.items()}, above=1
        )
        how = say("First places, without draws or byes.")
        return Award(say("Most wins"), players, say("{count} wins", count=wins), how)

    def _longest_run(self) -> Award:
        players, run = _top({p: _longest_run(own) for p, own in self._results.items()}, above=1)
        how = say("Wins with no other result between them, in any games.")
        return Award(say("Longest run"), players, say("{count} wins in a row", count=run), how)

    def _top_scores(self) -> Iterator[Award]:
        how = say("The highest score, of at least {count} matches.", count=_FEWEST_OF_A_GAME)
        for game, results in self._by_game.items():
            every = [e for own in results.values() for e in own if not e.outcome.lowest_wins]
            scored = [earned for earned in every if earned.finish.score is not None]
            if len({earned.outcome.match for earned in scored}) >= _FEWEST_OF_A_GAME:
                ascending = sorted((Fraction(e.finish.score or 0), e.finish.player) for e in scored)
                players, score = _top({player: best for best, player in ascending if player})
                figure = say("A score of {score}", score=f"{float(score):.12g}")
                yield Award(say("Record score"), players, figure, how, game)

    def _rivals(self) -> Award:
        pairs, met = _top(self._met, above=2)
        how = say("The two who sat against each other most often.")
        # Where several pairs share the record, a list of names would not say who met whom.
        only = pairs[0] if len(pairs) == 1 else ()
        return Award(say("Old rivals"), only, say("Met {count} times", count=met), how)


def _results(played: Sequence[Outcome], scoring: Scoring) -> Results:
    return {player: season.results for player, season in seasons(played, scoring, ()).items()}


def _contested(results: Results) -> Results:
    kept = {p: [one for one in own if not one.outcome.unopposed] for p, own in results.items()}
    return {player: own for player, own in kept.items() if own}


def _top(values: Mapping[T, Fraction | int], above: int = 0) -> tuple[list[T], Fraction | int]:
    """Gives all who share the highest value, or nobody unless it is above that."""
    best = max(values.values(), default=above)
    return [key for key, value in values.items() if value == best > above], best


def _mean(results: Sequence[Earned]) -> Fraction:
    return add_up(earned.points for earned in results) / len(results)


def _tenths(value: Fraction | int) -> str:
    return f"{float(value):.1f}".removesuffix(".0")


def _longest_run(results: Sequence[Earned]) -> int:
    return max(
        (len(list(run)) for won, run in groupby(one.is_a_win for one in results) if won), default=0
    )


def _opposed(outcome: Outcome) -> Iterator[tuple[str, str]]:
    for one, other in combinations(outcome.finishes, 2):
        if one.player and other.player and one.opposes(other):
            yield min(one.player, other.player), max(one.player, other.player)


def _rivalry(player: str, results: Sequence[Earned]) -> Rivalry | None:
    meetings = meetings_of(player, (earned.outcome for earned in results))
    every = (Rivalry(rival, met["played"], met["ahead"]) for rival, met in meetings.items())
    return max((one for one in every if one.met > 1), key=lambda one: one.met, default=None)
