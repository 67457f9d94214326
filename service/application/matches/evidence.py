"""A match's videos, photos and statements. Its files are for the club's own people alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, TypedDict

from marshmallow import Schema

from events.club.evidence import Aligned, Attached, Exhibit
from events.club.permissions import require_open
from events.club.roles import Role
from events.club.state import ClubState
from events.commands.matches import evidence
from events.match.moments import Timing, moments
from events.match.play import Play
from events.match.values import Text
from events.messages import about
from events.refusals import NotFound
from service.application.fields import NameField, reason_field, whole
from service.application.use_case import use_case
from service.auth.access import Caller
from service.auth.tokens import TokenKind
from service.evidence.files import EvidenceFiles, hash_of
from service.evidence.uploads import LARGEST_FILE, Upload

__all__ = ["LARGEST_FILE"]


class AlignmentSchema(Schema):
    event = whole(1, required=True)
    ms = whole(about="How far into the video that event happens", required=True)


class StatementSchema(Schema):
    dispute = whole(1, required=True)
    by = NameField(required=True)
    text = reason_field("Whoever can read the match can read this", required=True)
    id = NameField("The sender's own key, which makes a retry harmless")


class FileJson(TypedDict):
    file: Annotated[str, about("Its SHA-256, in hex")]
    size: int
    media: str
    dispute: int | None
    state: Literal["kept", "deleted", "missing"]
    moments: Annotated[dict[int, int], about("By an event's number, its millisecond in the video")]


class StatementJson(TypedDict):
    dispute: int
    by: str
    text: str


@dataclass(frozen=True, slots=True)
class Progress:
    received: Annotated[int, about("The next piece's offset")]
    file: Annotated[str | None, about("Its hash, once it is attached")] = None


@use_case(Role.VIEWER)
def files(caller: Caller, match_id: str) -> list[FileJson]:
    """Lists a match's videos and photos. They stay private when the match is published."""
    if caller.holder.kind is TokenKind.SEAT:
        return []  # Anyone in the room can have a seat's link, and these stay in the club.
    club, kept = _club(caller, match_id), _files(caller)
    exhibits = evidence.exhibits_of(club, match_id).values()
    timings: dict[int, Timing] = {}
    if any(exhibit.anchors for exhibit in exhibits):
        with caller.reading() as repo:
            leaves = repo.match_events(match_id)
        plays = (leaf for leaf in leaves if isinstance(leaf.event, Play))
        timings = {p.number: Timing(0 if p.number == 1 else p.event.at, p.time) for p in plays}
    return [_described(exhibit, kept, timings) for exhibit in exhibits]


def _described(exhibit: Exhibit, kept: EvidenceFiles, timings: Mapping[int, Timing]) -> FileJson:
    attached = exhibit.attached
    is_here = kept.path(attached.file).exists()
    return {
        "file": attached.file,
        "size": attached.size,
        "media": attached.media,
        "dispute": attached.dispute,
        "state": "deleted" if exhibit.deleted else "kept" if is_here else "missing",
        "moments": moments(timings, exhibit.anchors),
    }


@use_case(Caller.readable_match)
def statements(caller: Caller, match_id: str) -> list[StatementJson]:
    """Reads what the players have said about the disputes."""
    with caller.reading_match(match_id) as repo:
        said = evidence.statements_on(repo.club, match_id)
        seated = repo.match(match_id).roster.by_index if said else {}
    return [StatementJson(dispute=s.dispute, by=seated[s.by].label, text=s.text) for s in said]


@use_case(Role.VIEWER)
def content(caller: Caller, match_id: str, file: str) -> tuple[Path, str]:
    """Says where the file is, and its media type."""
    if caller.holder.kind is TokenKind.SEAT:
        caller.require(Role.VIEWER)
    exhibit = evidence.find(_club(caller, match_id), match_id, file)
    if exhibit.deleted or not (path := _files(caller).path(file)).exists():
        raise NotFound("This file is no longer here. Attach it again to bring it back.")
    return path, exhibit.attached.media


@use_case(Role.SCORER)
def progress(caller: Caller, match_id: str, key: str, size: int) -> Progress:
    """Says how much of a file has arrived."""
    upload = _upload(caller, match_id, key, size)
    kept = evidence.kept_files(_club(caller, match_id), [match_id])
    if (file := upload.file) in kept and file and _files(caller).path(file).exists():
        return Progress(size, file)
    return Progress(upload.received)


@use_case(Role.SCORER)
def upload(
    caller: Caller,
    match_id: str,
    key: str,
    size: int,
    offset: int,
    piece: bytes,
    dispute: int | None = None,
) -> Progress:
    """Takes a piece. The last attaches the file, and only that locks the club, for a moment."""
    with (arriving := _upload(caller, match_id, key, size)).held():
        if (so_far := progress(caller, match_id, key, size)).file:
            return so_far
        if not offset or offset + len(piece) == size:
            _require_a_place(caller, match_id, size, dispute)
        arriving.add(offset, piece)
        if arriving.received < size:
            return Progress(arriving.received)
        media, file = arriving.media, hash_of(arriving.part)
        with caller.deciding() as transaction:
            event = Attached(match=match_id, file=file, size=size, media=media, dispute=dispute)
            evidence.attach(transaction, event)
            _files(caller).take(arriving.part, file)
        arriving.finish(file)
    return Progress(size, file)


def _require_a_place(caller: Caller, match_id: str, size: int, dispute: int | None) -> None:
    # Nobody should learn only after gigabytes that the match takes no file.
    club = _club(caller, match_id)
    known = (exhibit.attached.size for exhibit in evidence.exhibits_of(club, match_id).values())
    if size not in known:  # Otherwise it may be a lost file that is being brought back.
        require_open(club, match_id)
        evidence.require_room(club, match_id)
    if dispute:
        with caller.reading() as repo:
            evidence.require_a_dispute(repo.match(match_id), dispute)


@use_case(Role.SCORER, AlignmentSchema)
def align(caller: Caller, match_id: str, file: str, event: int, ms: int) -> FileJson:
    """Notes when one event happens in a video, which places the others too."""
    caller.own_match(match_id)
    with caller.deciding() as transaction:
        match = transaction.match(match_id)
        evidence.align(transaction, match, Aligned(match=match_id, file=file, event=event, ms=ms))
    return next(one for one in files(caller, match_id) if one["file"] == file)


@use_case(Role.REFEREE)
def delete(caller: Caller, match_id: str, file: str) -> None:
    """Deletes a video or a photo. The log keeps its hash."""
    caller.own_match(match_id)
    with caller.deciding() as transaction:
        evidence.find(transaction.club, match_id, file)
        evidence.delete(transaction, [match_id], file)
        _files(caller).remove({file} - evidence.kept_files(transaction.club))


@use_case(Role.SCORER, StatementSchema)
def state(
    caller: Caller, match_id: str, dispute: int, by: str, text: Text, id: str | None = None
) -> None:
    """Adds one player's statement to a dispute."""
    caller.own_match(match_id)
    with caller.deciding() as transaction:
        match = transaction.match(match_id)
        evidence.state(transaction, match_id, match, dispute, by, text, id)


def _club(caller: Caller, match_id: str) -> ClubState:
    return caller.club(caller.own_match(match_id).club_id)


def _files(caller: Caller) -> EvidenceFiles:
    return EvidenceFiles(caller.tablelog.settings, caller.club_id)


def _upload(caller: Caller, match_id: str, key: str, size: int) -> Upload:
    whose = f"{caller.holder.id} {key}"
    return Upload(caller.tablelog.settings, caller.own_match(match_id).id, whose, size)
