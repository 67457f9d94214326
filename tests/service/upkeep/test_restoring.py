"""A restore goes back in the log, and in nothing else."""

import re
from itertools import islice

import pytest

from service.application.access import members
from service.application.installation import installation
from service.upkeep.backups.folder import Occasion
from tests.support.clients import Client
from tests.support.films import FILM, HASH, photo, send
from tests.support.forms import Browser
from tests.support.laptops import laptop
from tests.support.leagues import found, played, player
from tests.support.logs import dispute, event, start
from tests.support.receivers import receiving
from tests.support.servers import run_tablelog
from tests.support.tournaments import Day, seats
from worker.webhooks.courier import Courier


def deliver(own):
    courier = Courier(own.tablelog.database, own.settings.webhook_networks)
    while due := courier.due():
        courier.serve(due[0])


def decide_about_privacy(own, receiver):
    """Returns the backup from before, and a check of every decision."""
    token = own.organiser.post("/tokens", {"role": "organiser"}).json
    league, match = found(own, published=True), own.scorer.record(played("Zenobia Ben"))
    other = own.scorer.record(played("Cho Dee", game="Go"))
    send(own.scorer, other, FILM)
    receiver.subscribe(own)
    backup = own.back_up(Occasion.ASKED)
    own.organiser.delete(f"/tokens/{token['id']}")
    own.organiser.delete(f"/players/{player(own, 'Zenobia')}")
    own.organiser.patch(league, {"published": False})
    own.organiser.delete(f"{other}/files/{HASH}")
    own.organiser.delete(receiver.path)

    def check(now):
        now.scorer.post("/matches", played("Eli Fay"))
        deliver(now)
        assert Client(now.app, token["token"]).get("/club").status_code == 401
        assert "Zenobia" not in now.names() | {now.viewer.get(f"{match}/replay").text}
        assert now.visitor.get(league).status_code == 401
        assert now.viewer.get(f"{other}/files").json["files"][0]["state"] == "deleted"
        assert (list(now.settings.evidence.rglob(HASH)), receiver.got) == ([], [])

    return backup, check


def test_no_decision_about_privacy_is_undone(own):
    with receiving() as receiver:
        backup, check = decide_about_privacy(own, receiver)

        assert "still hold" in own.restore(backup)

        check(own)
    assert own.organiser.get("/webhooks").json["webhooks"] == []
    assert own.holding("Zenobia") == [backup]


def test_nor_is_one_undone_by_going_further_back_and_then_forward(own):
    own.scorer.post("/matches", played("Ana Ben"))
    earliest = own.back_up()
    with receiving() as receiver:
        backup, check = decide_about_privacy(own, receiver)

        own.restore(earliest)
        own.restore(backup)

        check(own)


def test_after_damage_the_latest_backup_remembers_and_webhooks_are_paused(tmp_path):
    with receiving() as receiver:
        with laptop(tmp_path) as own:
            backup, check = decide_about_privacy(own, receiver)
            own.wait()
        own.settings.sqlite_file.write_bytes(bytes(8192))

        said = run_tablelog("restore", own.settings.backups / backup, "--data", tmp_path).stdout

        assert "Revoke, erase and unpublish" in said
        with laptop(tmp_path) as mended:
            check(mended)
            assert "paused: 1" in mended.page.get("/backups").text


def test_an_erasure_rewrites_tablelogs_own_backups_and_names_the_others(own):
    note = {"reason": "Zed peeked"}
    match = own.scorer.record([*played("Zenobia Ben"), dispute(2, by="Ben") | note])
    automatic, asked = own.back_up(), own.back_up(Occasion.ASKED)
    own.organiser.patch(f"/players/{(id := player(own, 'Zenobia'))}", {"aliases": ["Zed"]})

    after = own.page.post(f"/players/{id}/erase").location
    own.wait()

    assert own.holding("Zenobia") == own.holding("Zed peeked") == [asked]
    assert "hold the name" in own.page.get(after).text
    own.page.post(f"/backups/{asked}/delete")
    assert "hold the name" not in own.page.get(after).text
    own.restore(automatic)
    assert [row["place"] for row in own.viewer.get(f"{match}/scoreboard").json["scoreboard"]] == [
        1,
        2,
    ]
    assert installation.check_club(own.tablelog, own.id, lambda *_: None)[0]


def test_an_erasure_is_made_again_as_it_was_meant(own):
    own.scorer.record(played("Ann Cho"))
    own.scorer.record(played("Bob Cho"))
    match = own.scorer.record(
        [*played("Cho Dee"), dispute(2, by="Dee") | {"reason": "On Ann Street"}]
    )
    ann, bob = player(own, "Ann"), player(own, "Bob")
    own.page.post(f"/players/{ann}", {"into": bob})
    backup = own.back_up(Occasion.ASKED)
    own.page.post(f"/players/{ann}", {"unmerge": "yes"})
    own.page.post(f"/players/{ann}/erase", {"keep": "On Ann Street"})

    own.restore(backup)

    assert own.names() == {"Erased player 1", "Bob", "Cho", "Dee"}
    assert "On Ann Street" in own.viewer.get(f"{match}/events").text


def test_a_video_that_a_restore_left_goes_with_its_player_and_no_other_does(own):
    theirs, others = own.scorer.record(played("Zenobia Ben")), own.scorer.record(played("Cho Dee"))
    backup = own.back_up()
    send(own.scorer, theirs, FILM)
    kept = send(own.scorer, others, photo()).json["file"]
    own.restore(backup)

    own.organiser.delete(f"/players/{player(own, 'Zenobia')}")

    assert [file.name for file in (own.settings.evidence / own.id).iterdir()] == [kept]
    own.restore(own.backups[0].file.name)
    assert own.viewer.get(f"{others}/files/{kept}").status_code == 200
    assert "not on this computer" not in own.page.get("/backups").text


def test_an_erasure_leaves_a_running_backup_alone_and_clears_it_afterwards(own, monkeypatch):
    own.scorer.record(played("Zenobia Ben"))
    id = player(own, "Zenobia")
    with monkeypatch.context() as meanwhile:
        meanwhile.setattr(
            "service.upkeep.backups.making._leave_out_live_tables",
            lambda _: own.organiser.delete(f"/players/{id}"),
        )

        backup = own.back_up()

    assert own.holding("Zenobia") == [backup]
    assert own.tablelog.tasks.scrubber.finish()
    own.wait()
    assert own.holding("Zenobia") == []


def slips_of(own, day):
    return re.findall(r'data-link="http://localhost(.*?)"', own.page.post(f"{day.path}/slips").text)


def test_a_mistake_in_mid_round_is_undone_and_the_printed_slips_go_on(own):
    day = Day(own)
    own.wait()
    tables = day.begin()
    own.wait()
    phones = [Browser(own.app), Browser(own.app)]
    pads = [
        phone.get(slip).location for phone, slip in zip(phones, slips_of(own, day), strict=True)
    ]
    day.do("result", table=1, places=[1, 2, 3, 4])
    own.scorer.post("/matches", played("Some Mistake"))
    day.do("people", change="withdrawal", players=[leaver := seats(tables[0])[3]])
    [backup] = (one.file.name for one in own.backups if one.occasion is Occasion.ROUND)

    warning = own.page.get(f"/backups/{backup}/restore").text
    own.restore(backup)

    for lost in (
        "recorded since: 1.",
        "or a ruling since: 1.",
        "Some, Mistake",
        "Round 1, table 1",
        f"departure of {leaver}.",
    ):
        assert lost in warning
    told = ["was taken back" in one.get(pad).text for one, pad in zip(phones, pads, strict=True)]
    assert told == [True, False]
    assert "no printed slip" not in own.page.get(f"{day.path}/desk").text
    own.scorer.post(f"/matches/{tables[0]['match']}/events", event("stop"))
    assert "was taken back" not in phones[0].get(pads[0]).text


def test_the_desk_names_the_tables_whose_slips_a_restore_took_back(own):
    (day := Day(own)).play()
    backup = own.back_up()
    day.begin()
    old = slips_of(own, day)
    assert "Round 2 of Open." in own.page.get(f"/backups/{backup}/restore").text
    own.restore(backup)

    day.begin()

    assert "opens these tables: 1, 2." in own.page.get(f"{day.path}/desk").text
    assert "Ask the desk for a new slip" in Browser(own.app).get(old[0]).text
    slips_of(own, day)
    assert "no printed slip" not in own.page.get(f"{day.path}/desk").text


def test_the_command_says_what_would_be_lost_and_can_stop_there(own):
    own.scorer.post("/matches", played("Ana Ben"))
    file = own.settings.backups / own.back_up()
    own.scorer.post("/matches", played("Cho Dee"))

    said = run_tablelog("restore", file, "--dry-run", "--data", own.settings.data).stdout

    assert "Azul: Cho, Dee" in said
    assert own.names() == {"Ana", "Ben", "Cho", "Dee"}


def test_a_restore_by_mistake_is_undone(own):
    own.back_up()
    own.scorer.post("/matches", played("Ana Ben"))
    for names in (set(), {"Ana", "Ben"}):
        own.restore(own.backups[0].file.name)
        assert own.names() == names


def followed(own, path, count, **options):
    with own.viewer.get(path, **options) as feed:
        ids = (int(id) for chunk in feed.response for id in re.findall(rb"^id: (\d+)", chunk, re.M))
        return list(islice(ids, count))


@pytest.mark.parametrize("since", [0, 1, 6])
def test_a_follower_from_before_a_restore_is_sent_its_epoch_and_all_that_follows(own, since):
    own.scorer.post("/matches", played("Ana Ben"))
    backup = own.back_up()
    for _ in range(4):
        own.scorer.post("/matches", played("Cho Dee"))
    before = own.viewer.get("/club/log").json
    own.restore(backup)
    for _ in range(since):
        own.scorer.post("/matches", played("Eli Fay"))

    polled = own.viewer.get(f"/club/log?after={before['head']}&epoch={before['epoch']}").json
    resumed = {"Last-Event-ID": str(before["head"])}

    positions = [one["position"] for one in polled["entries"]]
    assert positions == list(range(3, 4 + 2 * since))
    assert followed(own, "/club/feed", len(positions), headers=resumed) == positions
    assert (polled["entries"][0]["type"], polled["entries"][0]["kept"]) == ("epoch", 2)
    onward = own.viewer.get(f"/club/log?after={positions[-1]}&epoch={polled['epoch']}").json
    assert onward["entries"] == []


def test_a_matchs_feed_repeats_what_a_restore_may_have_replaced(own):
    own.scorer.record(played("An Earlier"))
    installation.resume_after_a_restore(own.tablelog, in_place=True)
    opening, result = played("Ana Ben")
    match = own.scorer.record([opening])
    backup = own.back_up()
    own.scorer.post(f"{match}/events", result)
    own.restore(backup)
    own.scorer.post(f"{match}/events", [result | {"places": {"Ben": 1}}, dispute(2)])

    assert followed(own, f"{match}/feed", 2, headers={"Last-Event-ID": "2"}) == [2, 3]


def test_a_receiver_learns_of_a_restore_and_misses_nothing(own):
    own.scorer.post("/matches", played("Ana Ben"))
    backup = own.back_up()
    with receiving() as receiver:
        receiver.subscribe(own)
        for names in ("Cho Dee", "Dee Cho"):
            own.scorer.post("/matches", played(names))
        deliver(own)

        own.restore(backup)
        own.scorer.post("/matches", played("Eli Fay"))
        deliver(own)

        *_, restored, result = receiver.told(4)
    assert (restored["type"], restored["data"]["kept"]) == ("club.restored", 2)
    assert result["data"]["scoreboard"][0]["player"] == "Eli"


def test_an_erasure_reaches_a_player_who_was_entered_again_and_spares_other_newcomers(own):
    own.scorer.record(played("Ana Ben"))
    earlier = own.back_up()
    send(own.scorer, own.scorer.record(played("Zenobia Ben")), FILM)
    others = own.scorer.record(played("Cho Dee"))
    kept = send(own.scorer, others, photo()).json["file"]
    later = own.back_up()
    own.restore(earlier)
    own.scorer.record(played("Zenobia Ben"))

    own.organiser.delete(f"/players/{player(own, 'Zenobia')}")
    own.wait()

    assert own.holding("Zenobia") == list(own.settings.evidence.rglob(HASH)) == []
    own.restore(later)
    assert own.viewer.get(f"{others}/files/{kept}").status_code == 200


def test_an_erasure_outlives_every_backup_that_knew_of_it(own):
    own.scorer.record(played("Ana Ben"))
    earlier = own.back_up()
    own.scorer.record(played("Zenobia Ben"))
    asked = own.back_up(Occasion.ASKED)
    own.organiser.delete(f"/players/{(id := player(own, 'Zenobia'))}")
    assert own.organiser.patch(f"/players/{id}", {"name": "Zenobia"}).status_code == 409
    own.restore(earlier)
    own.backups[0].file.unlink()

    own.restore(asked)

    assert own.names() == {"Ana", "Ben", "Erased player 1"}


def test_a_player_who_is_only_called_erased_is_left_alone(own):
    match = own.scorer.record([start("Go", ["Erased player 1", "Ben"])])
    send(own.scorer, match, FILM)

    own.restore(own.back_up())

    assert own.viewer.get(f"{match}/files/{HASH}").status_code == 200


def test_a_download_that_was_copied_in_keeps_its_videos_through_an_erasure(own):
    own.scorer.record(played("Zenobia Ben"))
    send(own.scorer, own.scorer.record(played("Cho Dee")), FILM)
    name = own.back_up()
    (copied := own.settings.backups / f"tablelog-{name}").write_bytes(
        whole := own.page.get(f"/backups/{name}").data
    )

    after = own.page.post(f"/players/{player(own, 'Zenobia')}/erase").location
    own.wait()

    assert (copied.read_bytes() == whole, "hold the name" in own.page.get(after).text) == (
        True,
        True,
    )


def test_after_damage_a_follower_goes_back_to_where_an_abandoned_branch_parted(tmp_path):
    with laptop(tmp_path) as own:
        own.scorer.record(played("Ana Ben"))
        first = own.back_up()
        for _ in range(3):
            own.scorer.record(played("Cho Dee"))
        abandoned = own.back_up()
        own.restore(first)
        own.wait()
    own.settings.sqlite_file.write_bytes(bytes(8192))

    run_tablelog("restore", own.settings.backups / abandoned, "--data", tmp_path)

    with laptop(tmp_path) as own:
        assert followed(own, "/club/feed", 1, headers={"Last-Event-ID": "3"}) == [3]


def test_a_dealt_table_that_has_not_moved_and_a_phone_linked_since_outlive_a_restore(own):
    own.scorer.record(played("Ana Ben"))
    match = Day(own, ["Cho", "Dee"], cut=0, dealt=True).begin()[0]["match"]
    backup, phone = own.back_up(), Browser(own.app)
    seat = re.search(r"/seat/tl_[\w-]+", own.page.post(f"/tables/{match}/links").text)[0]
    phone.post(f"/clubs/{own.id}/me", {"name": "Ana"})
    [request] = members.requests(own.console)
    members.approve(own.console, request["id"], "Ana")

    own.restore(backup)

    assert f'data-table="{match}"' in Browser(own.app).get(seat).text
    assert [one["player"] for one in members.phones(own.console)] == ["Ana"]
