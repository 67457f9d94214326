import json
import re
from base64 import b64decode

import pytest
from click.testing import CliRunner
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from hypothesis import given, settings

from events.games.simulation import simulate
from events.ledger.merkle import check_consistency, check_inclusion
from events.ledger.notes import Checkpoint, Verifier
from service.cli import main
from tests.support.forgeries import (
    CORRECTED,
    MATCH,
    TAMPERING,
    blamed_on_other_rules,
    cut_short,
    resigned,
    rewritten,
    with_a_number_for_a_card,
    with_claims_to_match,
    with_more_points,
)
from tests.support.leagues import found, played, player
from tests.support.logs import DUEL, event
from tests.support.results import CLEAN
from tests.support.strategies import damaged


@pytest.fixture
def verify(tmp_path):
    def verify(bundle, *flags):
        (tmp_path / "bundle").write_bytes(
            bundle if isinstance(bundle, bytes) else json.dumps(bundle).encode()
        )
        words = ["verify", str(tmp_path / "bundle"), *map(str, flags)]
        outcome = CliRunner().invoke(main, words, catch_exceptions=False)
        return outcome.exit_code, outcome.stdout

    return verify


@pytest.fixture
def path(club):
    club.scorer.record(DUEL)
    return club.referee.record(MATCH)


@pytest.fixture
def bundle(club, path):
    return club.viewer.get(f"{path}/bundle").json


def test_a_bundle_verifies_and_says_what_is_not_proved(club, path, verify):
    data, key = (
        club.viewer.get(f"{path}/bundle").data,
        club.viewer.get(f"/clubs/{club.id}/key").json,
    )

    status, output = verify(data)

    assert '{"type":"dispute","event":4,"by":"Ana","reason":"민준이 봤어요"}' in data.decode()
    assert (status, output.splitlines()[1].split()) == (0, ["1", "Ana", "19"])
    assert "was not pinned" in output
    assert key["fingerprint"] in output
    for pinned in key.values():
        status, output = verify(data, "--key", pinned)
        assert (status, "not pinned" in output) == (0, False)


@pytest.mark.parametrize("tamper", TAMPERING)
def test_tampering_is_caught_even_if_the_club_signs_it(running, club, bundle, verify, tamper):
    tamper(bundle)

    assert verify(bundle)[0] == 1
    assert verify(resigned(bundle, running.signer.keys.find(club.id)))[0] == 1


def test_only_a_receipt_exposes_a_server_that_leaves_out_the_last_events(
    running, club, verify, tmp_path
):
    path = club.scorer.record(MATCH[:-1])
    (tmp_path / "receipt").write_bytes(club.referee.post(f"{path}/events", CORRECTED).data)
    bundle = club.viewer.get(f"{path}/bundle").json
    assert verify(bundle, "--receipt", tmp_path / "receipt")[0] == 0

    lie = cut_short(bundle, running.signer.keys.find(club.id))

    assert verify(with_claims_to_match(bundle))[0] == 1
    assert verify(lie)[0] == 0
    assert "left out" in verify(lie, "--receipt", tmp_path / "receipt")[1]


def test_a_signed_leaf_of_any_shape_is_refused_in_words(running, club, verify):
    bundle = club.viewer.get(f"{club.referee.record(MATCH[:2])}/bundle").json
    key = running.signer.keys.find(club.id)

    assert "cannot be read" in verify(with_a_number_for_a_card(bundle, key))[1]


def test_rewritten_history_is_caught_by_the_pinned_key_or_an_earlier_checkpoint(
    running, club, verify, tmp_path
):
    path = club.scorer.record(MATCH[:5])
    (tmp_path / "kept").write_bytes(club.viewer.get(f"/clubs/{club.id}/checkpoint").data)
    club.referee.post(f"{path}/events", MATCH[5:])
    bundle = club.viewer.get(f"{path}/bundle").json
    assert "only grew" in verify(bundle, "--since", tmp_path / "kept")[1]

    by_a_stranger = rewritten(bundle, Ed25519PrivateKey.generate())
    by_the_club = rewritten(bundle, running.signer.keys.find(club.id))

    assert verify(by_a_stranger)[0] == verify(by_the_club, "--key", bundle["key"])[0] == 0
    assert "is signed by the key" in verify(by_a_stranger, "--key", bundle["key"])[1]
    assert "history was rewritten" in verify(by_the_club, "--since", tmp_path / "kept")[1]


def test_other_rules_are_told_from_tampering(running, club, bundle, verify):
    status, output = verify(blamed_on_other_rules(bundle, running.signer.keys.find(club.id)))

    assert (status, "intact, but today's rules differ" in output) == (1, True)


def test_no_damaged_bundle_gives_a_traceback_or_passes(running, club, bundle, verify):
    @given(damaged(bundle))
    @settings(max_examples=150)
    def check(spoiled):
        assert verify(spoiled)[0] == (spoiled != bundle)

    check()


def test_the_seal_on_the_page_holds_a_later_bundle_to_account(app, club, path, verify):
    club.organiser.patch(path, {"published": True})
    page = app.test_client().get(f"{path}/proof").text
    seal, receipt, key = re.findall(r"<code>(.*?)</code>", page)
    club.scorer.record(simulate("speedy-pickers", 1))

    later = club.visitor.get(f"{path}/bundle?since={seal.split(':')[0]}").data

    assert verify(later, "--since", seal, "--receipt", receipt, "--key", key)[0] == 0


def test_receipts_and_proofs_check_against_the_checkpoint(club, other_club, path):
    ledger, last = f"/clubs/{club.id}", event("undo", event=5, id="u")
    old = Checkpoint.parse(club.viewer.get(f"{ledger}/checkpoint").text)
    receipt, again = (club.referee.post(f"{path}/events", last).json for _ in range(2))
    key = Verifier.parse(club.viewer.get(f"{ledger}/key").json["key"])
    new = Checkpoint.open(club.viewer.get(f"{ledger}/checkpoint").text, key.public_key)

    def proof(query):
        return list(map(b64decode, club.viewer.get(f"{ledger}/{query}").json["proof"]))

    assert (receipt, receipt["position"]) == (again, 12)
    assert check_inclusion(
        b64decode(receipt["leaf_hash"]), 12, 12, proof("inclusion?position=12"), new.root
    )
    assert check_consistency(
        old.size, old.root, 12, proof(f"consistency?since={old.size}"), new.root
    )
    assert club.viewer.get(f"{ledger}/inclusion?position=13").status_code == 422
    assert other_club.viewer.get(f"{ledger}/checkpoint").status_code == 404


def test_a_leagues_bundle_recomputes_its_standings(running, club, verify):
    league = found(club, scoring={"points": "3,2,1"})
    found(club, name="A secret league", games=["Go"])
    club.organiser.post("/imports?league=Spring", data=CLEAN)
    club.scorer.record(played("Anna Zed"))
    club.organiser.call(
        "PUT", f"/players/{player(club, 'Anna')}/merge", {"into": player(club, "Ana")}
    )
    club.referee.post(f"{league}/adjustments", {"player": "Ana", "points": -1.5, "reason": "Late"})

    answer = club.viewer.get(f"{league}/bundle")

    status, output = verify(answer.data)
    assert (status, output.splitlines()[1].split()) == (0, ["1", "Ana", "6.5"])
    assert b"secret" not in answer.data
    lie = with_more_points(answer.json, running.signer.keys.find(club.id))
    assert "do not give the result" in verify(lie)[1]
