"""A few named ways to rank a season, for someone who does not want to choose each setting."""

from typing import NamedTuple

from events.league.scoring import RankBy, Scoring
from events.messages import Json, Message, say


class Preset(NamedTuple):
    title: Message
    about: Message
    rank_by: RankBy
    best: int | None = None
    min_played: int = 0

    @property
    def settings(self) -> Json:
        return {"rank_by": self.rank_by, "best": self.best, "min_played": self.min_played}


PRESETS = {
    "total": Preset(
        say("Total points"),
        say("Every match adds points, so those who come most often tend to lead."),
        RankBy.TOTAL,
    ),
    "best": Preset(
        say("Best ten"),
        say("Only each player's ten best results count, so a missed night costs little."),
        RankBy.TOTAL,
        best=10,
    ),
    "mean": Preset(
        say("Points a match"),
        say("The average decides, however often you come. It takes five matches to be ranked."),
        RankBy.MEAN,
        min_played=5,
    ),
    "rating": Preset(
        say("Skill rating"),
        say("Beating strong players counts for more. It takes five matches to be ranked."),
        RankBy.RATING,
        min_played=5,
    ),
}


def preset_of(scoring: Scoring) -> str | None:
    own = scoring.rank_by, scoring.best, scoring.min_played
    return next((name for name, one in PRESETS.items() if own == (*one.settings.values(),)), None)
