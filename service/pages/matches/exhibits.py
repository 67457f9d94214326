"""A match's videos, photos and statements, as its pages show and take them."""

import re
from dataclasses import dataclass
from typing import Any

from flask import request
from werkzeug import Response

from events.club.roles import Role
from service.application.matches import evidence
from service.application.matches.evidence import FileJson, StatementJson
from service.auth.visitors import caller
from service.pages.forms import Form, Pages, given, perform, submitted, whole

routes = Pages("evidence_pages", __name__)

_CITATION = re.compile(r"Video ([0-9a-f]{12}) at (\d{1,6}):([0-5]\d)\.(\d{3})")


@dataclass(frozen=True, slots=True)
class Shown:
    files: list[FileJson]
    statements: list[StatementJson]
    video: FileJson | None
    """The one that the page plays."""


def shown(match_id: str, dispute: int | None = None) -> Shown:
    own = caller().has_role_in(caller().readable_match(match_id).club_id, Role.VIEWER, match_id)
    files = evidence.files(caller(), match_id) if own else []
    videos = [one for one in files if one["state"] == "kept" and one["media"].startswith("video/")]
    asked_for = request.args.get("file", "-")

    def preference(video: FileJson) -> tuple[bool, ...]:
        about_it = dispute is not None and video["dispute"] == dispute
        return video["file"].startswith(asked_for), about_it, bool(video["moments"])

    video = max(reversed(videos), key=preference, default=None)
    return Shown(files, evidence.statements(caller(), match_id), video)


@routes.app_template_filter()
def clock(ms: int) -> str:
    return f"{ms // 60_000}:{ms % 60_000 / 1000:06.3f}"


def citation(form: Form) -> str | None:
    """Cites a video in the ruling's note, so that both are stored together and any log shows it."""
    file, _, ms = form.get("cites", "").partition(" ")
    return f"Video {file[:12]} at {clock(whole(ms))}" if file else None


@routes.app_template_filter()
def cited(note: str | None) -> dict[str, Any] | None:
    if not (found := _CITATION.fullmatch(note or "")):
        return None
    return {"file": found[1], "t": (int(found[2]) * 60 + int(found[3])) * 1000 + int(found[4])}


@routes.post("/matches/<match_id>/disputes/<int:dispute>/statements", offers=evidence.state)
def state(match_id: str, dispute: int) -> Response:
    perform(evidence.state, match_id, dispute=dispute, **given(submitted(), "by", "text", "id"))
    return Response(status=204)


@routes.post("/matches/<match_id>/files/<file>/alignment", offers=evidence.align)
def align(match_id: str, file: str) -> Response:
    perform(evidence.align, match_id, file, **given(submitted(), "event", "ms"))
    return Response(status=204)


@routes.post("/matches/<match_id>/files/<file>/delete", offers=evidence.delete)
def delete(match_id: str, file: str) -> Response:
    evidence.delete(caller(), match_id, file)
    return Response(status=204)
