"""What makes a match in one file the same as a match in another."""

from collections import Counter
from collections.abc import Iterable, Iterator
from hashlib import sha256

import msgspec

from events.commands.matches.imports import Identity
from events.formats import wire
from events.games import game_key
from events.match.values import fold
from service.importing.files.model import FileMatch


def identities(matches: Iterable[FileMatch]) -> Iterator[Identity]:
    """Identifies matches by their own ids, else by content. Identical rematches are numbered."""
    seen: Counter[str] = Counter()
    for match in matches:
        content = _content(match)
        key = _by_id(match) or content
        seen[key] += 1
        # An app's id names one play however often it comes.
        occurrence = 1 if match.source and match.source_id else seen[key]
        yield Identity(_digest(key, occurrence), f"{content} {(match.played or '')[11:]}".strip())


def _by_id(match: FileMatch) -> str | None:
    if not match.source_id:
        return None
    if match.source:
        return _digest(match.source, match.source_id)
    # Every season's spreadsheet has a match 1. The day tells them apart, or else the players.
    when = match.played[:10] if match.played else sorted(fold(e.name or "") for e in match.entries)
    return _digest(match.source_id, when, game_key(match.game or ""))


def _content(match: FileMatch) -> str:
    if match.log:
        return _digest(wire.write_lines(match.log.events))
    lines = sorted(
        f"{e.place} {e.score and e.score.normalize()} {fold(e.name or '')}"
        + f" {e.side}" * bool(e.side)
        for e in match.entries
    )
    return _digest(match.played and match.played[:10], game_key(match.game or ""), lines)


def _digest(*parts: object) -> str:
    """Hashes the parts. The hashes are stored, so what goes into them must never change."""
    return sha256(msgspec.json.encode(parts)).hexdigest()[:32]


def is_distinctive(match: FileMatch) -> bool:
    """Says whether another file's equal match is this one. "Ana beat Ben" can happen each week."""
    return bool(
        match.played or match.source or any(e.score is not None or e.id for e in match.entries)
    )
