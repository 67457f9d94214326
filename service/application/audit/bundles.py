"""Audit bundles, each with no more than its reader may read."""

from functools import partial

from events.club.roles import Role
from events.commands.leagues import counting
from events.commands.ledger import bundling
from events.commands.ledger.bundling import Wanted
from events.commands.ledger.trees import Signed
from events.ledger.notes import Mark
from events.store.repository import Repository
from service.application.audit import checkpoints
from service.application.audit.checkpoints import Seal
from service.application.use_case import use_case
from service.auth.access import Caller
from service.bundle_cache import BundleFile
from service.wiring import Tablelog

__all__ = ["BundleFile"]


def seal_of(file: BundleFile) -> Seal:
    checkpoint = file.signed.checkpoint
    return Seal(Mark(checkpoint.size, checkpoint.root), file.signed.verifier.fingerprint, None)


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
    club_id = (league := caller.readable_league(league_id)).club_id
    if private:
        caller.require(Role.REFEREE)
    reader = caller if private else caller.as_its_audience(league_id)
    stages = caller.club(club_id).circuits.get(league_id, ())
    hidden = tuple(stage.league for stage in stages if not reader.may_read_league(stage.league))
    since = since or checkpoints.size_for_a_league(caller.tablelog, club_id, league_id)
    is_official = reader.is_an_official(club_id)
    names_only = not reader.reads_the_matches_of(league)
    wanted = Wanted(club_id, "league", league_id, since, hidden, is_official, names_only)
    signed = checkpoints.covering(caller.tablelog, club_id)
    make = partial(_make, caller.tablelog, wanted, signed)
    return caller.tablelog.bundles.kept_or_made(wanted, signed, make, caller.visitor is None)


def _make(tablelog: Tablelog, wanted: Wanted, signed: Signed) -> BundleFile:
    kind, id, hidden = wanted.kind, wanted.id, wanted.private_stages
    with tablelog.database.snapshot() as connection:
        repo, size = Repository(connection, wanted.club_id), signed.checkpoint.size
        ids = [id] if kind == "match" else counting.matches_of(repo, id, size, hidden)
        bundle = bundling.gather(repo, tablelog.signer.signer(repo), signed, wanted, ids)
    return BundleFile(f"{kind}-{id}.json", bundle.write(), list(bundle.events), signed)
