"""Forged bundles, and clubs that lie, for `verify` and for the script that checks in a browser."""

from base64 import b64decode

import msgspec

from events.commands.leagues import seasons
from events.commands.tournaments import rounds, sittings
from events.formats.leaf import canonical, leaf_hash, text_hash
from events.ledger.bundles import Bundle, Replayed
from events.ledger.merkle import Frontier, Tree
from events.ledger.notes import Checkpoint, Signer, Verifier, encode
from tests.support.leagues import end, found, played
from tests.support.logs import DUEL, claim, dispute, event, ruling
from tests.support.tournaments import Day

CORRECTED = ruling(dispute=6, decision="upheld", changes=[{"replace": 4, "with": claim("Ana")}])
MATCH = [*DUEL, event("stop"), dispute(4, reason="민준이 봤어요"), CORRECTED]
"""The match whose bundle the forgeries below expect. They change the bundle in place."""


def alter(bundle):
    bundle["leaves"][3]["leaf"]["event"]["player"] = 2


def remove(bundle):
    del bundle["leaves"][2]


def insert(bundle):
    bundle["leaves"].insert(2, bundle["leaves"][1])


def reorder(bundle):
    bundle["leaves"][1:3] = bundle["leaves"][2:0:-1]


def drop_the_ruling(bundle):
    bundle["leaves"].pop()


def swap_two_names(bundle):
    ana, ben = (
        [one for one in bundle["texts"] if one["text"] == name].pop() for name in ("Ana", "Ben")
    )
    ana["text"], ben["text"] = "Ben", "Ana"


def reword(bundle):
    bundle["events"][bundle["id"]][5]["reason"] = "No objection"


def claim_another_winner(bundle):
    bundle["result"]["scoreboard"].reverse()


TAMPERING = [
    alter,
    remove,
    insert,
    reorder,
    drop_the_ruling,
    swap_two_names,
    reword,
    claim_another_winner,
]


def resigned(bundle, key):
    signer = Signer(Verifier.parse(bundle["key"]).name, key)
    return msgspec.convert(bundle | {"key": str(signer.verifier)}, Bundle).signed(signer).write()


def with_claims_to_match(bundle):
    texts = {}
    for one in bundle["texts"]:
        texts[leaf_text_hash(one)] = one["text"]
    replayed = Replayed([one["leaf"] for one in bundle["leaves"]], texts)
    return bundle | {"events": replayed.events, "result": replayed.result("match", bundle["id"])}


def leaf_text_hash(revealed):
    return text_hash(b64decode(revealed["salt"]), revealed["text"])


def rewritten(bundle, key):
    """With fresh hashes, proofs and signatures, as a club's only match."""
    alter(bundle)
    return resigned(with_claims_to_match(with_fresh_proofs(bundle, key)), key)


def with_fresh_proofs(bundle, key):
    frontier = Frontier()
    rows = [frontier.add(leaf_hash(canonical(one["leaf"]))) for one in bundle["leaves"]]
    tree, name = Tree(lambda level, n: rows[n - 1][level]), Verifier.parse(bundle["key"]).name
    for position, one in enumerate(bundle["leaves"], 1):
        one["proof"] = list(map(encode, tree.prove_inclusion(position, frontier.size)))
    bundle["checkpoint"] = Signer(name, key).sign(
        Checkpoint(name, frontier.size, frontier.root()).text
    )
    return bundle


def cut_short(bundle, key):
    drop_the_ruling(bundle)
    return resigned(with_claims_to_match(bundle), key)


def with_a_number_for_a_card(bundle, key):
    bundle["leaves"][1]["leaf"]["event"]["card"] = 1.5
    return resigned(with_fresh_proofs(bundle, key), key)


def blamed_on_other_rules(bundle, key):
    claim_another_winner(bundle)
    return resigned(bundle | {"rules_version": 0}, key)


def with_more_points(league_bundle, key):
    league_bundle["result"]["provisional"][0]["points"] = 8
    return resigned(league_bundle, key)


def season_ended_on_another_table(club, monkeypatch):
    league, honest = found(club), seasons.standings
    club.scorer.record(played("Ana Ben"))
    monkeypatch.setattr(
        seasons,
        "standings",
        lambda played, *more: honest(
            [o._replace(finishes=o.finishes[:1] * 2) for o in played], *more
        ),
    )
    end(club, league)
    return club.viewer.get(f"{league}/bundle").data


def seated_against_the_seed(club, monkeypatch):
    day, honest = Day(club), rounds.draw
    monkeypatch.setattr(rounds, "draw", lambda *given: honest(*given)[::-1])
    day.play()
    return club.viewer.get(f"{day.league}/bundle").data


def sealed_over_another_table(club, monkeypatch):
    day, honest = Day(club, name="Sealed"), sittings.final_table
    day.play()
    monkeypatch.setattr(sittings, "final_table", lambda *given: honest(*given)[::-1])
    day.do("seal")
    return club.viewer.get(f"{day.league}/bundle").data
