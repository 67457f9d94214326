"""Audit bundles. A large league's takes seconds, so each is made once for each checkpoint."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass

from cachetools import LRUCache

from events.club.roles import Role
from events.commands.leagues import counting
from events.commands.ledger import bundling
from events.commands.ledger.bundling import Wanted
from events.commands.ledger.trees import Signed
from events.ledger.notes import Mark
from events.refusals import Unavailable
from events.store.locks import KeyedLock
from events.store.repository import Repository
from service.application.audit import checkpoints
from service.application.audit.checkpoints import Seal
from service.application.use_case import use_case
from service.auth.access import Caller
from service.wiring import Tablelog

_MOST_BYTES = 64 * 2**20


@dataclass(frozen=True, slots=True)
class BundleFile:
    name: str
    content: bytes
    matches: Sequence[str]
    signed: Signed

    @property
    def seal(self) -> Seal:
        checkpoint = self.signed.checkpoint
        return Seal(Mark(checkpoint.size, checkpoint.root), self.signed.verifier.fingerprint, None)


_kept: LRUCache[Wanted, BundleFile] = LRUCache(_MOST_BYTES, lambda file: len(file.content))
_keeping, _making = threading.Lock(), KeyedLock()
_strangers = threading.Semaphore(6)
"""Each who waits for a bundle holds a thread that other strangers need."""


@use_case(Caller.readable_match)
def of_a_match(caller: Caller, match_id: str, since: int | None = None) -> BundleFile:
    wanted = Wanted(caller.readable_match(match_id).club_id, "match", match_id, since)
    return _make(caller.tablelog, wanted, checkpoints.covering(caller.tablelog, wanted.club_id))


@use_case(Caller.readable_league)
def of_a_league(
    caller: Caller, league_id: str, since: int | None = None, private: bool = False
) -> BundleFile:
    """Gives a bundle with no more than the league's audience may read, because it is passed on.

    An official may ask for a `private` one, which holds all that they may read.
    """
    club_id = caller.readable_league(league_id).club_id
    if private:
        caller.require(Role.REFEREE)
    reader = caller if private else caller.as_its_audience(league_id)
    stages = caller.club(club_id).circuits.get(league_id, ())
    hidden = tuple(stage.league for stage in stages if not reader.may_read_league(stage.league))
    since = since or checkpoints.size_for_a_league(caller.tablelog, club_id, league_id)
    wanted = Wanted(club_id, "league", league_id, since, hidden, reader.is_an_official(club_id))
    signed = checkpoints.covering(caller.tablelog, club_id)
    if file := _find(wanted, signed):
        return file
    with _in_turn(wanted, caller.visitor is None):
        file = _find(wanted, signed) or _make(caller.tablelog, wanted, signed)
        with _keeping, suppress(ValueError):  # It is larger than the whole cache.
            _kept[wanted] = file
    return file


@contextmanager
def _in_turn(wanted: Wanted, is_a_stranger: bool) -> Iterator[None]:
    # A member does not wait for a stranger, whose work may be held back.
    with ExitStack() as held:
        if is_a_stranger:
            if not _strangers.acquire(blocking=False):
                raise Unavailable(
                    "The server is busy with other long requests. Try again in a moment."
                )
            held.callback(_strangers.release)
        with _making.take(f"{wanted} {is_a_stranger}"):
            yield


def _find(wanted: Wanted, signed: Signed) -> BundleFile | None:
    with _keeping:
        file = _kept.get(wanted)
    if not file:
        return None
    has, needs = file.signed.checkpoint, signed.checkpoint
    is_later = has.origin == needs.origin and has.size > needs.size
    return file if is_later or has == needs else None


def _make(tablelog: Tablelog, wanted: Wanted, signed: Signed) -> BundleFile:
    kind, id, hidden = wanted.kind, wanted.id, wanted.private_stages
    with tablelog.database.snapshot() as connection:
        repo, size = Repository(connection, wanted.club_id), signed.checkpoint.size
        ids = [id] if kind == "match" else counting.matches_of(repo, id, size, hidden)
        bundle = bundling.gather(repo, tablelog.signer.signer(repo), signed, wanted, ids)
    return BundleFile(f"{kind}-{id}.json", bundle.write(), list(bundle.events), signed)
