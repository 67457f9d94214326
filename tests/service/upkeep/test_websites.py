import shutil

import pytest

from events.ledger.verify import read_bundle, verify
from service.pages.leagues import site_keeper
from service.pages.leagues.site_keeper import SiteKeeper
from tests.support.forms import Browser
from tests.support.laptops import laptop
from tests.support.leagues import end, found, mentions, played, player
from tests.support.logs import ROOT
from tests.support.servers import Server, eventually, run_tablelog


@pytest.fixture
def own(tmp_path, monkeypatch):
    monkeypatch.setattr(site_keeper, "_REST_FOR_EACH_SECOND_OF_WORK", 0)
    with laptop(tmp_path / "data") as own, own.tablelog.projecting():
        own.league, own.site = found(own, published=True), tmp_path / "site"
        own.keeper = SiteKeeper(own.app, own.tablelog)
        own.scorer.record(played("Ana Zelda"))
        yield own


def keep(own, folder=None, league=None, **options):
    fields = {"folder": str(folder or own.site)}
    return own.page.post(f"{league or own.league}/site", fields, **options)


def everything_in(folder):
    return {file.name: file.read_text() for file in folder.glob("[!.]*")}


def test_the_website_follows_results_and_erasures(own):
    assert keep(own, f'"{own.site}"').status_code == 303
    assert "Zelda" in everything_in(own.site)["index.html"]
    style = (own.site / "site.css").stat().st_ino

    own.scorer.record(played("Cho Ana"))
    own.organiser.delete(f"/players/{player(own, 'Zelda')}")
    own.keeper.look()

    files = everything_in(own.site)
    assert "Cho" in files["ko.html"]
    assert [name for name in files if "Zelda" in files[name]] == []
    assert len(verify(read_bundle(files["bundle.json"].encode())).bundle.events) == 2
    assert (own.site / "site.css").stat().st_ino == style


def test_a_private_league_is_taken_down_and_other_files_are_left(own):
    keep(own)
    (own.site / "CNAME").write_text("club.example")

    own.organiser.patch(own.league, {"published": False})
    own.keeper.look()
    assert everything_in(own.site) == {"CNAME": "club.example"}
    assert "Publish the league first" in keep(own).text

    own.organiser.patch(own.league, {"published": True})
    own.keeper.look()
    assert "index.html" in everything_in(own.site)


def test_a_league_that_a_restore_takes_away_is_taken_down(own):
    backup = own.back_up()
    keep(own, league=found(own, name="Later", published=True))

    own.restore(backup)
    own.keeper.look()

    assert everything_in(own.site) == {}


def test_a_missing_folder_is_told_on_the_front_page_until_it_is_back(own, tmp_path):
    keep(own)
    shutil.move(own.site, tmp_path / "unplugged")
    own.site.mkdir()

    own.keeper.look()
    assert "The website of Spring is not up to date." in own.page.reads("/")
    assert "Connect its drive" in own.page.reads(f"{own.league}/site")
    assert everything_in(own.site) == {}

    (tmp_path / "unplugged").replace(own.site)
    own.keeper.look()
    assert "not up to date" not in own.page.reads("/")


def test_a_stopped_website_is_taken_down_and_frees_its_folder(own):
    keep(own)
    other = found(own, name="Summer", published=True)
    assert "Another league keeps" in keep(own, league=other).text

    own.page.post(f"{own.league}/site", {"stop": "yes"})
    own.scorer.record(played("Cho Ana"))
    own.keeper.look()
    assert list(own.site.iterdir()) == []

    keep(own, league=other)
    assert "Summer" in everything_in(own.site)["index.html"]


def test_a_folder_that_would_lose_or_leak_something_is_refused(own, tmp_path):
    own.site.mkdir()
    (own.site / "index.html").write_text("My own page")

    assert "would replace: index.html" in keep(own).text
    assert "private data" in keep(own, tmp_path).text
    assert "private data" in keep(own, own.settings.data / "site").text
    assert "whole path" in keep(own, "site").text
    assert "folder above it" in keep(own, tmp_path / "no" / "such").text
    assert everything_in(own.site) == {"index.html": "My own page"}


def test_only_the_laptop_itself_chooses_a_folder(own, app, club):
    over_the_wifi = keep(own, environ_base={"REMOTE_ADDR": "203.0.113.7"})
    league, page = found(club, published=True), Browser(app, club.organiser)
    on_a_server = page.post(f"{league}/site", {"folder": str(own.site)})

    assert (over_the_wifi.status_code, on_a_server.status_code) == (403, 409)
    assert not own.site.exists()
    assert "tablelog website" in page.reads(f"{league}/site")


def test_commands_and_a_server_keep_it_up_to_date(tmp_path):
    data, site = ("--data", tmp_path / "data"), tmp_path / "site"
    sheet = ROOT / "examples/spring-league.csv"
    run_tablelog("import", sheet, "--league", "Spring", "--publish", *data)
    assert "is up to date" in run_tablelog("website", "spring", site, *data).stdout
    assert "Ana" in everything_in(site)["index.html"]

    run_tablelog("erase", "Ana", "--yes", *data)
    assert not mentions(everything_in(site)["index.html"], "Ana")

    with Server(data[1]) as server:
        server.api("/matches", played("Zelda Link"))
        eventually(lambda: "Zelda" in everything_in(site)["index.html"])
        server.api("/matches", played("Ganon Link"))
    assert "Ganon" in everything_in(site)["index.html"]


def test_a_website_that_moves_leaves_no_copy_behind(own, tmp_path):
    keep(own)
    own.site.rename(tmp_path / "unplugged")
    assert "stop keeping it there first" in keep(own, tmp_path / "new").text

    (tmp_path / "unplugged").rename(own.site)
    keep(own, tmp_path / "new")

    assert everything_in(own.site) == {}
    assert "Zelda" in everything_in(tmp_path / "new")["index.html"]


def test_a_league_that_is_gone_gives_up_its_folder(own):
    backup = own.back_up()
    keep(own, league=found(own, name="Later", published=True))
    own.restore(backup)

    assert keep(own).status_code == 303
    own.keeper.look()
    assert "Spring" in everything_in(own.site)["index.html"]


def test_a_file_that_was_deleted_is_written_again(own):
    keep(own)
    own.keeper.look()
    (own.site / "index.html").unlink()

    own.keeper.look()

    assert "Zelda" in everything_in(own.site)["index.html"]


def test_the_website_of_an_ended_season_has_its_review(own):
    own.scorer.record(played("Ana Zelda"))
    end(own, own.league)

    keep(own)

    assert "Most wins" in everything_in(own.site)["index.html"]


def test_a_double_tap_keeps_or_stops_a_website_once(own):
    assert [keep(own).status_code for _ in range(2)] == [303, 303]
    assert "Zelda" in everything_in(own.site)["index.html"]

    stops = [own.page.post(f"{own.league}/site", {"stop": "yes"}) for _ in range(2)]

    assert [answer.status_code for answer in stops] == [303, 303]
    assert list(own.site.iterdir()) == []
