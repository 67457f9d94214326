"""Auditing one stretch of a match that was scored live: a count, a few moves, and the verdict."""

from dataclasses import dataclass, field
from typing import Any

from flask import abort, render_template, request
from werkzeug import Response

from events.formats import wire
from events.formats.lines import MalformedLog
from events.formats.logs import read_events
from events.match.match import Match
from events.match.play import Detail, Play
from events.match.report import Report
from events.match.rules import Finding, Impossible
from events.messages import Json, Message, say
from events.refusals import Conflict, Malformed, PastLimit
from service.application.matches import match_queries, matches
from service.application.matches.matches import as_lines
from service.auth.visitors import caller
from service.pages.forms import Form, Pages, given, go_to, submitted, whole
from service.pages.game_pages import Counting
from service.pages.matches import exhibits
from service.pages.matches.event_forms import EventForms
from service.pages.matches.match_view import MatchView
from service.pages.matches.scoring import forms_for
from service.pages.matches.shorthand import read_shorthand

routes = Pages("stretches", __name__)

_MOST_MOVES = 200


@dataclass
class Stretch:
    """Moves that are played on a copy of the match as it stood after event `after`."""

    forms: EventForms
    after: int
    judged: int | None
    """The recorded move that it leads up to."""
    counted: bool = True
    """False where only the top cards were given, and the rest of the count is made up."""
    steps: list[tuple[Play, list[Finding]]] = field(default_factory=list)
    reading: Message | None = None
    doubts: list[Message] = field(default_factory=list)

    def play(self, event: Json | Play) -> None:
        match, pages = self.forms.match, self.forms.pages
        if isinstance(event, dict):
            self.doubts += filter(None, [pages.near_miss(event, match, self.forms.catalogue)])
            reader = wire.Reader(match.game, match.roster)
            event = read_events(reader, as_lines([event]))[0]  # type: ignore[assignment]
        assert isinstance(event, Play) and pages.counting  # noqa: PT018
        if event.needs_a_witness and match.replay.detail is Detail.MOVES:
            self.reading = pages.counting.reading(match.replay.table)
        self.steps.append((event, list(match.accept(event))))

    @property
    def changes(self) -> list[Json]:
        """Closes the stretch with a gap, because the rest of the match was not transcribed."""
        own = self.steps[:-1] if self.judged else self.steps
        changes = [{"insert_after": self.after, "event": wire.write(play)} for play, _ in own]
        closing = {"insert_after": self.judged or self.after, "event": {"type": "gap"}}
        return changes if self.forms.match.replay.table.ended else [*changes, closing]


def _before(forms: EventForms, event: int | None) -> Stretch:
    """Places a stretch before an event, else before the result, or else after all that there is."""
    log = forms.match.log
    standing = log.standing
    judged = (
        event
        if event in standing[1:] and type(log.plays[event]) in forms.match.game.moves
        else None
    )
    following = judged or log.ending or log.latest + 1
    after = max(number for number in log.plays if number < following)
    so_far = [play for _, play in log.in_order(after)]
    copy = Match(forms.match.game, forms.match.roster, so_far)
    return Stretch(EventForms(copy, forms.catalogue), after, judged)


@routes.app_template_global()
def takes_a_stretch(view: MatchView, event: int) -> bool:
    """Says whether the game has a count, and the moves that led to this event are missing."""
    counts = EventForms(view.match, {}).pages.counting is not None
    return counts and view.timeline.at(max(event - 1, 1))[0].detail is Detail.SUMMARY


def _open(match_id: str) -> tuple[Stretch, Counting, dict[str, Any]]:
    forms = forms_for(match_id)
    stretch = _before(forms, request.args.get("event", type=int))
    if not (counting := forms.pages.counting):
        abort(404)
    if stretch.forms.match.replay.detail is Detail.MOVES:
        raise Conflict(
            "These moves are already on the record. To mend a count, overturn its ruling."
        )
    view = MatchView(Report(forms.match))
    return (
        stretch,
        counting,
        {"record": caller().own_match(match_id), "view": view, "stretch": stretch},
    )


@routes.get("/matches/<match_id>/stretch", offers=match_queries.preview)
def stretch_form(match_id: str) -> str:
    stretch, _, context = _open(match_id)
    shown = exhibits.shown(match_id, request.args.get("dispute", type=int))
    return render_template("matches/stretch.html", forms=stretch.forms, shown=shown, **context)


@routes.post("/matches/<match_id>/stretch", offers=match_queries.preview)
def judge(match_id: str) -> str | Response:
    form, (stretch, counting, context) = submitted(), _open(match_id)
    _transcribe(stretch, counting, form, context["view"].match)
    if "preview" in form:
        return render_template("matches/stretch_verdict.html", **context)
    if not stretch.counted:
        raise Malformed("Only a count of every pile can go on the record. Fill in the counts.")
    ruling: Json = {"type": "ruling", "reason": "A stretch of play was transcribed"}
    ruling |= given(form, "id")
    ruling |= {"changes": stretch.changes, "note": exhibits.citation(form)}
    matches.append(caller(), match_id, as_lines([ruling]), expect=whole(form.get("expect")))
    if dispute := request.args.get("dispute", type=int):
        return go_to("disputes.ruling_form", match_id=match_id, dispute=dispute)
    return go_to("replay.match", match_id=match_id, at=stretch.judged or stretch.after)


def _transcribe(stretch: Stretch, counting: Counting, form: Form, match: Match) -> None:
    forms, count = stretch.forms, form.copy()
    count["type"] = counting.event
    made_up = counting.made_up(count, forms.match)
    stretch.counted = made_up is None
    lines = [line for line in form.get("moves", "").splitlines() if line.strip()]
    if len(lines) > _MOST_MOVES:
        raise PastLimit("A stretch has at most {most} moves.", most=_MOST_MOVES)
    place = say("The count")
    try:
        stretch.play(forms.read(made_up or count))
        for line in lines:
            place = say("The move “{line}”", line=line.strip())
            if (move := forms.read(read_shorthand(line, forms)))["type"] not in forms.pages.moves:
                raise Malformed("A stretch holds only the game's own moves.")
            stretch.play(move)
        if stretch.judged:
            place = say("Event {number}", number=stretch.judged)
            stretch.play(match.log.plays[stretch.judged])
    except (Impossible, Malformed, MalformedLog) as error:
        raise Malformed("{place}: {why}", place=place, why=_why(error)) from None
    stretch.reading = stretch.reading or counting.reading(forms.match.replay.table)


def _why(error: Impossible | Malformed | MalformedLog) -> Message:
    if isinstance(error, Impossible):
        return say("{what}. {law}", what=error.what, law=error.rule.law)
    return (error.errors[0].error if isinstance(error, MalformedLog) else error).cause
