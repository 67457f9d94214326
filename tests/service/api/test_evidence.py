import io
from contextvars import Context

import pytest
from click.testing import CliRunner

from events.ledger.verify import read_bundle, verify
from service.cli import main
from service.evidence.files import hash_of
from tests.support.films import FILM, HASH, photo, send
from tests.support.leagues import player
from tests.support.logs import DUEL, claim, dispute, event, flip, start

KOREAN = {"Accept-Language": "ko"}


@pytest.fixture
def match(club):
    timed = [one | {"at": 1000 * n} for n, one in enumerate(DUEL)]
    return club.scorer.record([*timed, event("stop"), dispute(4)])


def test_an_upload_goes_on_from_where_it_stopped(club, match):
    size = len(FILM)
    assert send(club.scorer, match, FILM[:900], size=size).json == {"received": 900, "file": None}
    assert club.viewer.get(f"{match}/files").json == {"files": []}

    assert send(club.scorer, match, FILM[950:], 950, size).status_code == 409
    assert club.scorer.get(f"{match}/uploads/one?size={size}").json["received"] == 900
    for _ in range(2):
        assert send(club.scorer, match, FILM[900:], 900, size, dispute=6).json["file"] == HASH

    [file] = club.viewer.get(f"{match}/files").json["files"]
    assert (file["media"], file["dispute"], file["state"]) == ("video/webm", 6, "kept")


def test_a_file_is_served_as_its_media_by_range_and_stays_private(club, match):
    send(club.scorer, match, FILM)
    club.organiser.patch(match, {"published": True})

    with club.viewer.get(f"{match}/files/{HASH}", headers={"Range": "bytes=10-19"}) as part:
        assert (part.status_code, part.mimetype, part.data) == (206, "video/webm", FILM[10:20])
        assert part.headers["X-Content-Type-Options"] == "nosniff"
    assert club.visitor.get(f"{match}/files/{HASH}").status_code == 401
    assert "<video" not in club.visitor.http.get(match).text


@pytest.mark.parametrize(
    ("data", "size", "status"),
    [(b"<svg onload='alert(1)'/>" * 20, None, 422), (FILM[:900], 17 * 2**30, 413), (FILM, 9, 422)],
    ids=["no media", "too large", "longer than said"],
)
def test_a_refused_file_leaves_nothing(club, match, data, size, status):
    assert send(club.scorer, match, data, size=size).status_code == status
    assert club.viewer.get(f"{match}/files").json == {"files": []}


def test_one_moment_places_the_others(club, match):
    send(club.scorer, match, FILM)

    lined_up = club.scorer.post(f"{match}/files/{HASH}/alignment", {"event": 3, "ms": 1500})

    assert lined_up.json["moments"] == {"2": 500, "3": 1500, "4": 2500}


def test_a_deleted_file_is_gone_and_still_proved(club, match, tmp_path):
    send(club.scorer, match, FILM)
    assert club.referee.delete(f"{match}/files/{HASH}").status_code == 204
    assert club.viewer.get(f"{match}/files/{HASH}").status_code == 404
    (tmp_path / "bundle").write_bytes(club.viewer.get(f"{match}/bundle").data)

    for content, status in ((FILM, 0), (FILM[:-1], 1)):
        (tmp_path / "film").write_bytes(content)
        command = ["verify", str(tmp_path / "bundle"), "--file", str(tmp_path / "film")]
        assert CliRunner().invoke(main, command).exit_code == status


def test_both_sides_add_a_statement_which_the_bundle_holds(club, match):
    for by, text in (("Ana", "Mine was lower"), ("Ben", "<b>No</b>"), ("Ben", "<b>No</b>")):
        said = club.scorer.post(
            f"{match}/statements", {"dispute": 6, "by": by, "text": text, "id": by}
        )

    assert [one["by"] for one in said.json["statements"]] == ["Ana", "Ben"]
    bundle = club.viewer.get(f"{match}/bundle").data
    assert b"Mine was lower" in bundle
    verify(read_bundle(bundle))
    not_a_dispute = {"dispute": 4, "by": "Ana", "text": "?"}
    assert club.scorer.post(f"{match}/statements", not_a_dispute).status_code in (404, 422)


def test_a_result_only_match_takes_a_photo(club):
    match = club.scorer.record([start("Azul"), event("result", places={"Ana": 1})])

    send(club.scorer, match, photo())

    assert "<img" in club.viewer.http.get(match, headers=club.viewer.headers).text


def test_the_audit_page_verifies_a_bundle_or_says_what_was_changed(club, match):
    def audited(bundle, headers=None, **fields):
        fields["file"] = (io.BytesIO(bundle), "match.json")
        return club.visitor.http.post("/audit", data=fields, headers=headers).text

    bundle = club.viewer.get(f"{match}/bundle").data
    changed = bundle.replace(b"cross-yellow", b"cross-purple")

    assert "✓ Verified" in audited(bundle)
    assert "is not in the signed log" in audited(changed)
    assert "서명된 로그에 없습니다" in audited(changed, KOREAN)
    assert "Not verified" in audited(bundle, seal="3:0000-0000-0000-0000-0000-0000")


def test_top_cards_alone_say_whether_a_grab_was_a_duel(club):
    match = club.scorer.record([start(detail="summary"), claim("Ben", against=["Ana"])])

    def verdict(top):
        form = {"piles.0.top": "cross-green", "piles.1.top": top, "preview": "yes"}
        page = f"{match}/stretch?event=2"
        return club.referee.http.post(page, data=form, headers=club.referee.headers).text

    assert "There was a duel" in verdict("cross-red")
    assert "js.call" in verdict("ring-red")
    assert "Did you mean cross-red?" in verdict("cros-red")
    assert "tick Colours duel" in verdict("colour")


def test_a_drafted_choice_survives_further_play_but_not_another_ruling(club):
    match = club.scorer.record([*DUEL, dispute(4)])

    def choose():
        form = {"option": "compensate", "dispute": 5, "expect": 5}
        return club.referee.http.post(f"{match}/rule", data=form, headers=club.referee.headers)

    club.scorer.post(f"{match}/events", flip("Ana", "ring-red"))

    assert (choose().status_code, choose().status_code) == (303, 409)


def test_the_winner_of_a_duel_cannot_plead_that_they_were_first(club):
    page, headers = f"{club.scorer.record(DUEL)}/events/4/dispute", club.scorer.headers

    def plead(by):
        return club.scorer.http.post(page, data={"by": by, "plea": "I was first"}, headers=headers)

    assert (plead("Ben").status_code, plead("Ana").status_code) == (422, 303)


def test_an_upload_that_an_erasure_overtakes_is_refused_plainly(club, match, monkeypatch):
    ana = f"/players/{player(club, 'Ana')}"

    def hash_while_erasing(part):
        digest = hash_of(part)
        assert Context().run(club.organiser.delete, ana).status_code == 204
        return digest

    monkeypatch.setattr("service.application.matches.evidence.hash_of", hash_while_erasing)

    assert send(club.scorer, match, FILM).status_code == 409
    assert club.viewer.get(f"{match}/files").json == {"files": []}
