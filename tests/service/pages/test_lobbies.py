import re

import pytest

from events.ledger.verify import read_bundle, verify
from events.stamps import now
from service.auth import tokens
from tests.support.clients import Client
from tests.support.films import photo
from tests.support.forms import Browser
from tests.support.leagues import found, player, points
from tests.support.members import member
from tests.support.servers import eventually
from tests.support.tables import ONE_SHAPE, Dealt
from tests.support.tournaments import Day


class Phone:
    """It has no account."""

    def __init__(self, app, path):
        self.app, self.http, self.path = app, app.test_client(), path

    def post(self, action, **form):
        answer = self.http.post(f"{self.path}/{action}", data=form, headers={"X-CSRF-Token": ""})
        self.path = (
            answer.location if answer.location and "/seat/" in answer.location else self.path
        )
        return answer

    @property
    def page(self):
        return self.http.get(self.path).text

    @property
    def table(self):
        id = re.search(r'data-table="(\w+)"', self.page)[1]
        return Client(self.app, self.path.split("/")[-1]).get(f"/tables/{id}").json


@pytest.fixture
def invitation(app, club, monkeypatch):
    monkeypatch.setattr("events.dealing.table.COUNTDOWN", 0)
    return Browser(app, club.scorer).post("/tables", {"game": "jungle-speed"}).location


def seated(app, invitation, name):
    (phone := Phone(app, invitation)).post("sit", name=name)
    return phone


def names(phone):
    return [one["name"] for one in phone.table["view"]["players"]]


def test_people_and_bots_sit_down_and_each_phone_moves_its_own(app, invitation):
    ana, ben, screen = (
        seated(app, invitation, "Ana"),
        seated(app, invitation, "<b>Ben"),
        Phone(app, invitation),
    )
    ben.post("sit", name="Cho")
    for change in ({"speed": "slow"}, {"speed": "slow"}, {"remove": "Slow bot"}):
        screen.post("lobby", **change)
    assert "<b>Ben" not in ana.page

    for phone in (ana, ben):
        assert phone.post("lobby", begin="yes").status_code == 204

    assert names(screen) == ["Ana", "<b>Ben", "Cho", "Slow bot (2)"]
    movers = [{move["player"] for move in phone.table["moves"]} for phone in (ana, ben, screen)]
    assert movers == [{"Ana"}, {"<b>Ben", "Cho"}, set()]


def test_a_lobby_says_why_someone_cannot_sit_or_play_cannot_begin(app, club):
    invitation = Browser(app, club.scorer).post("/tables", {"game": "speedy-pickers"}).location
    ana = seated(app, invitation, "Ana")

    said = [
        ana.post("lobby", begin="yes"),
        ana.post("sit", name="Ben"),
        Phone(app, invitation).post("sit", name=" ana"),
    ]
    for _ in range(6):
        full = ana.post("lobby", speed="quick")
    ana.post("lobby", begin="yes")
    said += [full, Phone(app, invitation).post("sit", name="Late")]

    reasons = ["2 to 6 players", "one device", "already has a seat", "Every seat", "has begun"]
    assert [
        why for why, answer in zip(reasons, said, strict=True) if why not in answer.json["detail"]
    ] == []


def test_another_round_seats_only_those_who_ask_for_it(app, club):
    (table := Dealt(app, club.scorer, options=ONE_SHAPE)).let_ana_win()
    ana, ben = (Phone(app, f"/seat/{token}") for token in table.tokens)

    for _ in range(2):
        ben.post("again", table=table.id)
    assert (names(ben), ana.table["view"]["next_round"]) == (["Ben"], True)
    ana.post("again", table=table.id)
    ana.post("lobby", begin="yes")

    assert (names(ana), ben.table["moves"][0]["type"]) == (["Ben", "Ana"], "flip")
    assert len(club.viewer.get("/players").json["players"]) == 2


def test_a_guest_reaches_the_replay_of_their_match_in_one_tap(app, club):
    (table := Dealt(app, club.scorer, options=ONE_SHAPE)).let_ana_win()
    ben = Phone(app, f"/seat/{table.tokens[1]}")

    replay = ben.http.get(ben.post("replay", table=table.id).location).text

    assert "came out just as they were shuffled" in replay
    assert ben.http.get("/matches").status_code == 403


def test_someone_of_another_club_stays_signed_in_and_sees_the_audit(app, club, other_club):
    (table := Dealt(app, club.scorer, options=ONE_SHAPE)).let_ana_win()
    guest = Browser(app, other_club.organiser)

    led_to = guest.post(f"/seat/{table.tokens[1]}/replay", {"table": table.id}).location

    assert "came out just as they were shuffled" in guest.get(led_to).text
    assert guest.get("/matches").status_code == 200


def test_a_dealt_tournaments_slips_lead_to_the_seats_and_results_enter_themselves(app, club):
    day = Day(
        club,
        ["Ana", "Ben"],
        game="jungle-speed",
        options=ONE_SHAPE,
        table_size=2,
        cut=0,
        dealt=True,
    )
    day.begin()
    table = Dealt.of_a_day(app, day)

    table.gather(0, 1)
    table.seats[0].get(table.path)
    eventually(lambda: not table.seats[0].get(table.path).json["clock"]["waits"])
    table.let_ana_win()

    assert day.now["rounds"][0]["tables"][0]["state"] == "confirmed"


def test_a_watcher_gets_no_further_than_watching(app, club, invitation):
    ana, _ = (seated(app, invitation, name) for name in ("Ana", "Ben"))
    ana.post("lobby", begin="yes")
    id = re.search(r'data-table="(\w+)"', ana.page)[1]
    match, watcher = f"/matches/{id}", Client(app, invitation.split("/")[-1])
    club.organiser.patch(match, {"published": True})
    file = club.scorer.call("PUT", f"{match}/uploads/1?size={len(photo())}", data=photo()).json

    assert invitation not in Browser(app).get(f"/tables/{id}").text
    assert invitation in Browser(app, club.scorer).get(f"/tables/{id}").text
    assert watcher.get(f"{match}/files/{file['file']}").status_code == 403
    club.scorer.post(f"{match}/events", {"type": "stop"})
    club.viewer.get(f"/tables/{id}")
    assert "Only one of the players" in Phone(app, invitation).post("again", table=id).text
    again = {"type": "reveal", "seed": "0" * 64}
    assert club.scorer.post(f"{match}/events?irregular=accept", again).status_code == 409


def test_an_erasure_takes_only_that_player_out_of_a_lobby(app, club, invitation):
    club.organiser.post("/players", {"name": "Zenobia"})
    ben, _ = (seated(app, invitation, name) for name in ("Benedict", "Zenobia"))

    club.organiser.delete(f"/players/{player(club, 'Zenobia')}")

    assert ("Benedict" in ben.page, "Zenobia" in ben.page) == (True, False)


def test_no_link_that_a_seat_makes_outlives_it(app, club, invitation, monkeypatch):
    def days_later(days):
        monkeypatch.setattr(tokens, "now", lambda: now() + int(days * 86_400_000))

    days_later(1.5)
    ana = seated(app, invitation, "Ana")
    ana.post("lobby", speed="slow")
    ana.post("lobby", begin="yes")
    table_id = re.search(r'data-table="(\w+)"', ana.page)[1]
    Browser(app, club.organiser).post(f"/tables/{table_id}/stop")
    eventually(lambda: ana.post("again", table=table_id).status_code < 400)
    [onward] = set(re.findall(r"/seat/tl_[\w-]+", ana.page)) - {ana.path}
    ben = seated(app, onward, "Ben")
    assert "Ben" in ben.page

    days_later(2.1)

    assert {ben.http.get(path).status_code for path in (ana.path, onward, ben.path)} == {404}


def begun(*phones):
    phones[0].post("lobby", begin="yes")
    table = Dealt.__new__(Dealt)
    table.id = re.search(r'data-table="(\w+)"', phones[0].page)[1]
    table.path, table.match = f"/tables/{table.id}", f"/matches/{table.id}"
    table.seats = [Client(phone.app, phone.path.split("/")[-1]) for phone in phones]
    table.gather(*range(len(phones)))
    return table


@pytest.mark.parametrize("on_her_own_phone", [True, False])
def test_a_member_sits_from_her_own_phone_or_confirms_afterwards(
    app, club, invitation, on_her_own_phone
):
    league, own = found(club), member(club, "Ana")
    ana = Phone(app, invitation)
    if on_her_own_phone:
        assert 'value="Ana"' in own.get(invitation).text
        ana.path = own.post(f"{invitation}/sit", {"name": "ana"}).location
    else:
        ana.post("sit", name="Ana")
    table = begun(ana, seated(app, invitation, "Ben"))
    table.call_time(club.scorer)
    seen = {"player": "Ana", "events": 4}

    table.seats[0].post(f"{table.match}/confirmations", seen)
    assert bool(points(club, league)) == on_her_own_phone
    assert own.api.post(f"{table.match}/confirmations", seen).status_code < 300
    assert points(club, league).keys() == {"Ana", "Ben"}
    proved = verify(read_bundle(club.viewer.get(f"{league}/bundle").data))
    assert len(proved.bundle.result["provisional"]) == 2


def test_a_namesake_picks_which_they_are(app, club, invitation):
    ids = [club.organiser.post("/players", {"name": "Kim"}).json["id"] for _ in range(2)]
    phone = Phone(app, invitation)

    assert all(id in phone.post("sit", name="Kim").text for id in ids)
    phone.post("sit", name="Kim", namesake=ids[1])

    table = begun(phone, seated(app, invitation, "Ben"))
    start = club.viewer.get(f"{table.match}/events").json["events"][0]
    assert start["players"][0]["id"] == ids[1]


def test_a_rematch_says_who_is_still_to_come(app, club, invitation):
    table = begun(ana := seated(app, invitation, "Ana"), seated(app, invitation, "Ben"))
    table.call_time(club.scorer)

    ana.post("again", table=table.id)

    assert "Still to come from the last game: Ben" in ana.page
