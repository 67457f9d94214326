"""A match's story: what its game makes of the play, and the rulings that stand over that."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from events.match.ranking import Line
from events.match.report import Report
from events.match.roster import Player
from events.match.timeline import Timeline, scoreboard_under, study
from events.messages import say
from service.pages.games import pages_of
from service.pages.matches.narration import reason
from service.pages.stories import Remark, Story

_MOST_MOMENTS = 3


def story_of(report: Report) -> Story:
    if not report.has_a_result:
        return Story()
    match, story = report.match, Story()
    # The play explains the result only while no remedy has put someone else first.
    by_play = match.replay.scoreboard()
    if _winners(by_play) == _winners(report.scoreboard) and (studied := study(match)):
        story = pages_of(match.game).story(studied, by_play)
        places = {line.player.index: line.place for line in report.scoreboard}
        moved = {line.player.index for line in by_play if line.place != places[line.player.index]}
        moved |= {player.index for player in report.forfeited}
        story = story._replace(
            margin=story.margin if report.scoreboard == by_play else None,
            reasons={index: why for index, why in story.reasons.items() if index not in moved},
        )
    return story._replace(
        moments=[*story.moments, *_rulings_on_the_winner(report)][-_MOST_MOMENTS:]
    )


def _winners(scoreboard: Sequence[Line]) -> set[Player]:
    return {line.player for line in scoreboard if line.place == 1}


def _rulings_on_the_winner(report: Report) -> Iterator[Remark]:
    match, winners = report.match, _winners(report.scoreboard)
    rulings = [(n, one) for n, one in match.log.rulings.items() if one.changes or one.remedies]

    def is_decided_by(count: int) -> bool:
        return _winners(scoreboard_under(match, dict(rulings[:count]))) == winners

    # Each try is a whole replay, and a match can have hundreds of rulings.
    if not rulings or is_decided_by(0):
        return
    number, ruling = rulings[bisect_left(range(1, len(rulings)), True, key=is_decided_by)]
    what = say("A ruling decided the match: {reason}", reason=reason(ruling))
    replay, recorded = Timeline(match, ruled=False).at(len(match.events))
    names = sorted(player.label for player in _winners(recorded))
    was = say("As first recorded, {players} had won.", players=names)
    yield Remark(what, number, was if names and replay.table.ended else None)
