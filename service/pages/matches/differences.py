"""What a ruling changes, or a dispute would: the record before it, and after."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from events.formats import wire
from events.match.effective import EffectiveLog
from events.match.match import Match
from events.match.play import Event, Play, Result
from events.match.review import Amendment, Change, Remedy, Ruling
from events.messages import Message, say
from events.refusals import Malformed
from service.pages.game_pages import GamePages
from service.pages.games import pages_of
from service.pages.matches.event_forms import SHARED
from service.pages.matches.narration import told
from service.web.language import translate, word


def acts(match: Match, number: int) -> Iterator[str]:
    """Says what one ruling does."""
    ruling = match.events[number - 1]
    assert isinstance(ruling, Ruling)
    if ruling.amends:
        yield from map(translate, _amended(ruling.amends))
    yield from changed(match, ruling.changes, number)
    for remedy in ruling.remedies:
        yield _placed(match, number, remedy) if remedy.places else told(remedy)


def changed(match: Match, changes: Sequence[Change[Play]], at: int | None = None) -> Iterator[str]:
    """Holds changes against the record as it was before event `at`, or as it is."""
    log = EffectiveLog(match.events[: at - 1]) if at and changes else match.log
    pages = pages_of(match.game)
    for change in changes:
        if change.event:
            yield "; ".join([told(change, match), *pages.in_full(change.event)])
        elif change.with_ and change.replace in log.void:
            yield _beside(
                [told(change, match), *pages.in_full(change.with_)], [translate(say("Void"))]
            )
        elif change.with_ and change.replace:
            was, now = log.plays[change.replace], change.with_
            old, new = _particulars(pages, was, now), _particulars(pages, now, was)
            yield _beside([told(change, match), *new], [told(was, match), *old])
        else:
            span = range(change.void or 0, (change.through or change.void or 0) + 1)
            gone = [log.plays[n] for n in span if n in log.plays and n not in log.void]
            ends = [told(one, match) for one in (gone if len(gone) < 3 else (gone[0], gone[-1]))]
            yield _beside([told(change, match)], [" … ".join(ends) or translate(say("Void"))])


def _beside(now: Sequence[str], before: Sequence[str]) -> str:
    words = say("{now} (it was: {before})", now="; ".join(now), before="; ".join(before))
    return translate(words)


def _particulars(pages: GamePages, play: Play, other: Play) -> list[str]:
    """Lists what the other event does not have, as far as narration leaves that out."""
    theirs = pages.in_full(other)
    found = [part for part in pages.in_full(play) if part not in theirs]
    if type(play) is not type(other):
        return found
    fields = {**pages.summary, **pages.moves, **SHARED}.get(play.type, ())
    labels = {option.name: translate(option.label) for option in pages.options}
    labels |= {field.name: translate(field.label) for field in fields}
    own, others = _values(play), _values(other)
    for name in own | others:
        # Where the words differ already, a field that one side leaves out is implied by the rest.
        is_implied = told(play) != told(other) and not (name in own and name in others)
        if (
            own.get(name) != others.get(name)
            and not is_implied
            and not _is_narrated(pages, play, other, name)
        ):
            found.append(f"{labels.get(name) or word(name)}: {_in_words(own.get(name))}")
    return found


def _values(play: Play) -> dict[str, Any]:
    own = {k: v for k, v in wire.write(play).items() if k not in Event.__struct_fields__}
    options: dict[str, Any] = own.pop("options", {})
    return own | options


def _is_narrated(pages: GamePages, play: Play, other: Play, name: str) -> bool:
    """Says whether the words for an event change with this one field."""
    attributes = dict(zip(play.__struct_encode_fields__, play.__struct_fields__, strict=True))
    with suppress(KeyError, Malformed):
        mixed = replace(play, **{attributes[name]: getattr(other, attributes[name])})
        return (told(mixed), pages.in_full(mixed)) != (told(play), pages.in_full(play))
    return False


def _in_words(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{word(key)} {_in_words(own)}" for key, own in value.items())
    if isinstance(value, list):
        return ", ".join(map(_in_words, value)) or "-"
    return "✓" if value is True else "-" if value is None else word(value)


def _placed(match: Match, number: int, remedy: Remedy) -> str:
    log = EffectiveLog(match.events[: number - 1])
    lines = match.replay_of(log.in_order()).scoreboard(log.remedies)
    if places := {line.player: line.place for line in lines if line.place}:
        return _beside([told(remedy)], [told(Result(places=places))])
    return told(remedy)


def _amended(amendment: Amendment) -> Iterator[Message]:
    if amendment.game:
        now, before = word(amendment.game), word(amendment.was)
        yield say("The game is {now}, and not {before}", now=now, before=before)
    for change in amendment.players:
        if change.in_ and change.out:
            yield say(
                "{player} played, and not {other}", player=change.in_.player, other=change.out
            )
        elif change.in_:
            yield say("{player} played too", player=change.in_.player)
        else:
            yield say("{player} did not play", player=change.out)
