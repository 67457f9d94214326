"""What is brought to a dispute: videos, photos and statements. Files stay out of the log."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from events.match.play import Part
from events.match.values import Text


class AboutAMatch(Part):
    match: str


class Attached(AboutAMatch, tag="attachment"):
    """A video or a photo, known by the SHA-256 of its bytes, in hex."""

    file: str
    size: int
    media: str
    dispute: int | None = None


class Aligned(AboutAMatch, tag="alignment"):
    """One event happened so many milliseconds into a video."""

    file: str
    event: int
    ms: int


class FileDeleted(AboutAMatch, tag="file_deletion"):
    file: str


class Stated(AboutAMatch, tag="statement"):
    """What one player says about a dispute. `by` is their index in the match."""

    dispute: int
    by: int
    text: Text
    id: str | None = None


EvidenceEvent = Attached | Aligned | FileDeleted | Stated


@dataclass(slots=True)
class Exhibit:
    """One file of one match."""

    attached: Attached
    deleted: bool = False
    anchors: dict[int, int] = field(default_factory=dict)
    """The moment of each event that it was lined up with."""


def exhibits(events: Iterable[AboutAMatch]) -> dict[str, Exhibit]:
    """Gives the files by hash, in the order attached. Attaching a deleted one brings it back."""
    found: dict[str, Exhibit] = {}
    for event in events:
        match event:
            case Attached():
                found[event.file] = Exhibit(
                    event, anchors=found.pop(event.file, Exhibit(event)).anchors
                )
            case FileDeleted():
                found[event.file].deleted = True
            case Aligned():
                found[event.file].anchors = _with(found[event.file].anchors, event)
    return found


def _with(anchors: dict[int, int], new: Aligned) -> dict[int, int]:
    """Adds an anchor, and drops each earlier one that it contradicts."""
    in_order = {n: ms for n, ms in anchors.items() if (n - new.event) * (ms - new.ms) > 0}
    return in_order | {new.event: new.ms}
