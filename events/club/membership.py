"""Which matches count in a league. Standings, bundles, seasons and access all ask here."""

from collections.abc import Collection, Iterable

from events.club.sources import Sources
from events.club.state import ClubState, League
from events.league.outcomes import UNNAMED_GAME, Outcome
from events.match.rules import RULES_VERSION


class Membership:
    """A match counts if no bot played, and it fits the league's dates and games or was added.

    One that was imported into a league belongs to no other, unless it is imported there too, or
    that one counts all imports. A tournament has the matches of its rounds before the final, an
    ended season those that it ended with, and a circuit none of its own. A member's match
    that no opponent could dispute waits for a scorer's approval.
    """

    def __init__(self, club: ClubState, league: League, rules: int = RULES_VERSION) -> None:
        # What is sealed or ended keeps the table of the rules that it closed under.
        tournament = club.tournaments.get(league.id)
        closing = tournament.seal if tournament else club.ended.get(league.id)
        self._rules = min(rules, closing.rules if closing else rules)
        self._league = league
        self._heirs = club.heirs_in(league)
        self._exactly: Collection[str] | None = club.fixed.get(league.id)
        if tournament:
            self._exactly = tournament.qualifying_matches
        elif league.id in club.circuits:
            self._exactly = ()
        self._club, self._sources = club, Sources(club)

    def counted(self, logged: Iterable[tuple[Outcome, int]]) -> list[Outcome]:
        """Picks those that count, of outcomes that come with their positions in the log."""
        own = [
            outcome for outcome, at in logged if outcome.ranks_anyone and self._belongs(outcome, at)
        ]
        if self._rules >= 3:
            own = [outcome.without_no_shows() for outcome in own]
        if self._rules < 4:
            own = [outcome._replace(has_draws=False) for outcome in own]
        return list(map(self._inherited, own)) if self._heirs else own

    def won_or_lost_by_all(self, logged: Iterable[tuple[Outcome, int]]) -> list[Outcome]:
        """Picks those that are the league's by their day and game, though they earn no points."""
        own = (one for one in logged if one[0].is_won_or_lost_by_all)
        return [outcome for outcome, position in own if self._belongs(outcome, position)]

    def _inherited(self, outcome: Outcome) -> Outcome:
        finishes = [f._replace(player=self._heirs.get(f.player or "")) for f in outcome.finishes]
        return outcome._replace(finishes=finishes)

    def _belongs(self, outcome: Outcome, position: int) -> bool:
        # An ended season lists only the matches that gave it points.
        is_listed = outcome.ranks_anyone or self._league.id not in self._club.ended
        if self._exactly is not None and is_listed:
            return outcome.match in self._exactly
        if outcome.against_bots:
            return False
        source = self._sources.of(outcome.match, position)
        offered = not source or self._is_offered(outcome.match, position)
        if source and source.id in self._club.withdrawn and not offered:
            return False
        for match in self._club.lineage(outcome.match, position)[0]:
            if match in self._league.chosen:
                return self._league.chosen[match]
        if outcome.match in self._club.unapproved:
            return False
        games = self._league.settings.games
        unnamed = games and source and source.league and outcome.game == UNNAMED_GAME
        if unnamed and self._sources.offers(self._league.id, outcome.match, position):
            outcome = outcome._replace(game=games[0])  # The league that it is for says which.
        return offered and self._league.covers(outcome, self._club.games)

    def _is_offered(self, match: str, position: int) -> bool:
        if not self._sources.of(match, position):
            return True
        own = self._league
        return self._sources.offers(own.id, match, position, own.settings.all_imports)
