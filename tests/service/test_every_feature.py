"""A seeded walk through the API over every feature. Give each new action a step here.

Every few steps, all the ways to a league's table must agree, and a stranger must read only what
is published. Set WALKS to take more walks.
"""

import os
from contextlib import contextmanager
from itertools import count
from random import Random

import pytest

from events.ledger.verify import read_bundle, verify
from events.store import log
from service.app import create_app
from service.application.installation import installation
from service.pages.leagues.site_keeper import SiteKeeper
from service.settings import Settings
from service.wiring import wire
from tests.support.clients import Client
from tests.support.editing import finishers
from tests.support.laptops import laptop
from tests.support.leagues import circuit, end, found, played
from tests.support.logs import claim, dispute, event, ruling, start
from tests.support.marks import again
from tests.support.members import member
from tests.support.tables import ONE_SHAPE, Dealt
from tests.support.tournaments import NAMES, Day, seats

STEPS, STEPS_BETWEEN_CHECKS = 72, 18
DAYS = [f"2026-0{month}-05" for month in range(1, 7)]
GAMES = ["Azul", "Hive", "Tiles"]
TABLE = "standings?stage=qualifying"
ACTIONS = []


def action(step):
    ACTIONS.append(step)
    return step


class Walk:
    def __init__(self, own, seed):
        self.own, self.api, self.draw, self.keys = own, own.organiser, Random(seed), count()
        self.seasons = [found(own, published=True), found(own, name="Azul", games=["Azul"])]
        self.days, self.circuits, self.disputes, self.sheet = [], [], [], {}
        self.with_bots, self.made_public, self.seasons_compared = set(), set(), 0
        self.history, self.open_disputes, self.unapproved = [], set(), []
        self.tables_then, self.dealt, self.websites = {}, [], {}
        self.record()

    @property
    def leagues(self):
        return [*self.seasons, *(day.league for day in self.days), *self.circuits]

    def matches(self):
        return [one["id"] for one in self.api.get("/matches?limit=200").json["matches"]][::-1]

    def a_match(self):
        return f"/matches/{self.draw.choice(self.matches())}"

    def people(self, size):
        return self.draw.sample(NAMES, size)

    def a_player(self):
        players = self.api.get("/players").json["players"]
        return self.draw.choice(sorted(players, key=lambda one: one["name"]))["id"]

    def head(self):
        with self.own.tablelog.database.reading() as connection:
            return log.head(connection, self.own.id)

    def send(self, method, path, body=None, client=None, **more):
        """A request is carried out, or it is refused and has written nothing."""
        before, answer = self.head(), (client or self.api).call(method, path, body, **more)
        if answer.status_code < 400:
            return answer
        assert answer.status_code in (403, 404, 409, 422), answer.text
        assert self.head() == before
        return None

    @action
    def record(self):
        order = " ".join(self.people(self.draw.randint(2, 4)))
        self.send("POST", "/matches", played(order, *map(self.draw.choice, (DAYS, GAMES))))

    @action
    def record_with_a_mended_date(self):
        log = played(" ".join(self.people(2)), self.draw.choice(DAYS))
        mended = log[0] | {"played": self.draw.choice(DAYS)}
        self.send("POST", "/matches", [*log, ruling(changes=[{"replace": 1, "with": mended}])])

    @action
    def score_live(self):
        one, other, third = self.people(3)
        begun = start(players=[one, other, third], detail="summary", played=self.draw.choice(DAYS))
        log = [begun, claim(one, against=[other]), event("result", places={one: 1})]
        if made := self.send("POST", "/matches", log):
            self.raise_a_dispute(match := f"/matches/{made.json['id']}")
            self.edit(match)

    @action
    def play_in_sides_or_together(self):
        names = self.people(4)
        sides = self.draw.choice([[names], [names[:2], names[2:]], [names[:1], names[1:]]])
        level = {"places": dict.fromkeys(names, 1)}
        for result in self.draw.sample([{"places": {names[1]: 1}}, level, {"lost": True}], 2):
            opening = start(
                self.draw.choice(GAMES), names, sides=sides, played=self.draw.choice(DAYS)
            )
            made = self.send("POST", "/matches", [opening, event("result", **result)])
        if made:
            lines = [
                {"player": n, "side": 1 + at % 2, "place": 1 + at % 2} for at, n in enumerate(names)
            ]
            wanted = self.draw.choice(
                [{"lost": True}, {"results": lines}, {"game": "jungle-speed"}]
            )
            self.mend(f"/matches/{made.json['id']}", wanted)

    @action
    def score_draws_and_absences_otherwise(self):
        scoring = {"draw_points": self.draw.choice([None, 30]), "tiebreak": ["buchholz"]}
        scoring["active_days"] = self.draw.choice([None, 40])
        self.send("PATCH", self.draw.choice(self.seasons), {"scoring": scoring})

    @action
    def hold_a_knockout(self):
        plan = {"name": f"Open {next(self.keys)}", "published": self.draw.random() < 0.5}
        plan |= {"table_size": 2, "cut": self.draw.choice([3, 4]), "knockout": True}
        self.days.append(day := Day(self.own, names := self.people(4), third_place=True, **plan))
        day.do("apart", players=names[:2])
        day.do("sitting-out", player=self.draw.choice(names))
        day.play()
        day.begin("cut")
        day.finish()
        day.play()
        day.do("seal")

    @action
    def mend_who_played(self):
        match, newcomer = self.a_match(), {"player": self.people(1)[0]}
        lines = self.api.get(f"{match}/replay").json["scoreboard"]
        first, *others = ({"player": line["player"]} for line in lines)
        changed = self.draw.choice([[newcomer], [], [first | {"place": 1}, newcomer]])
        self.mend(match, {"results": changed + others})

    @action
    def record_as_a_member(self):
        name = f"Member{next(self.keys)}"
        phone = member(self.own, name).api
        made = self.send("POST", "/matches", played(f"{name} Ghost", self.draw.choice(DAYS)), phone)
        self.unapproved.append(f"/matches/{made.json['id']}")

    def approve(self):
        while self.unapproved:
            events = self.api.get(match := self.unapproved.pop()).json["events"]
            self.send("POST", f"{match}/approval", {"events": events})

    @action
    def correct_a_card(self):
        face = {"kind": "collector", "collector": "kim", "needs": ["sport"], "pays": 10}
        card = self.send("POST", "/catalogue", {"cards": [face]}).json["cards"][-1]
        names = self.people(2)
        log = [start("speedy-pickers", names, detail="summary", played=self.draw.choice(DAYS))]
        log += [
            event("sheet", player=name, tiles={"sport": 1 + at}, cards=[card][at:])
            for at, name in enumerate(names)
        ]
        self.send("POST", "/matches", log)
        address = f"/catalogue/cards/{card['id']}"
        holding = self.send("PUT", address, {"face": face | {"pays": 90}}).json["matches"]
        self.send("POST", address, {"matches": [one["match"] for one in holding]})

    @action
    def deal_to_people(self):
        Dealt(self.own.app, self.api, players=self.people(2), options=ONE_SHAPE).let_ana_win()

    @action
    def close_a_dealt_match_before_its_dealer_looks(self):
        """`check` finds every seed revealed. No step here lets the dealer run first."""
        plan = {"name": f"Dealt {next(self.keys)}", "table_size": 3, "cut": 0, "dealt": True}
        day = Day(self.own, (names := self.people(4))[:3], **plan)
        day.begin()
        day.do("people", change="check_in", players=names[3:])
        self.dealt.append(day.tables[0]["match"])
        day.do("move", player=names[3], table=1)
        self.dealt.append(day.tables[0]["match"])
        day.finish()
        if self.draw.random() < 0.5:
            day.do("seal")
            self.days.append(day)
        else:
            self.send("PUT", f"{day.league}/archive")

    @action
    def stop_a_dealt_match_and_end_the_season(self):
        table = Dealt(self.own.app, self.api, players=self.people(3))
        for seat in table.seats[:2]:
            seat.get(table.path)
        if self.draw.random() < 0.5:
            self.send("POST", f"{table.match}/events", {"type": "stop"})
        else:
            self.send("POST", f"{table.match}/removal", {"reason": "Only a test"})
        is_running = not self.api.get(season := self.seasons[-1]).json["ended"]
        if is_running and end(self.own, season).status_code < 400:
            end(self.own, season, "DELETE")
        table.seats[0].get(table.path)
        self.dealt.append(table.id)

    @action
    def deal_with_a_bot(self):
        table = Dealt(self.own.app, self.api, players=[*self.people(1), {"name": "Z", "bot": True}])
        table.call_time(self.api)
        self.with_bots.add(table.id)
        self.edit(table.match)

    @action
    def edit(self, match=None):
        match = match or self.a_match()
        wanted = self.draw.choice(
            [
                {"played": self.draw.choice(DAYS)},
                {"game": self.draw.choice(GAMES)},
                {"results": finishers(*self.people(self.draw.randint(2, 3)))},
            ]
        )
        self.mend(match, wanted)

    def mend(self, match, wanted):
        answer = self.send("POST", f"{match}/edit", {"reason": "Misheard"} | wanted)
        for kept in (self.with_bots, self.made_public):
            if answer and match.split("/")[-1] in kept:
                kept.add(answer.json["id"])

    @action
    def rule(self):
        name = self.draw.choice(self.api.get(match := self.a_match()).json["players"])["label"]
        remedy = self.draw.choice([{"places": {name: 1}}, {"forfeit": name}, {"annul": True}])
        self.send("POST", f"{match}/events", ruling(remedies=[remedy]))

    @action
    def raise_a_dispute(self, match=None):
        known = self.api.get(f"{(match := match or self.a_match())}/replay").json
        raised = self.send("POST", f"{match}/events", dispute(1, known["scoreboard"][0]["player"]))
        if raised:
            self.disputes.append((match, known["events"] + 1))

    def settle_disputes(self):
        self.approve()
        while self.disputes:
            match, number = self.disputes.pop()
            self.send("POST", f"{match}/events", ruling(dispute=number, decision="rejected"))

    @action
    def undo_as_a_scorer(self):
        self.send("POST", f"{self.a_match()}/events", event("undo", event=2), self.own.scorer)

    @action
    def remove_or_bring_back(self):
        act = self.draw.choice(["removal", "reinstatement"])
        self.send("POST", f"{self.a_match()}/{act}", {"reason": "Entered twice"})

    @action
    def merge(self):
        twin, other = f"Twin{next(self.keys)}", self.people(1)[0]
        self.send("POST", "/matches", played(f"{twin} {other}", self.draw.choice(DAYS)))
        [player] = self.api.get(f"/players?name={twin}").json["players"]
        self.send("PUT", f"/players/{player['id']}/merge", {"into": self.a_player()})

    @action
    def undo_a_merge(self):
        merges = [e for e in self.api.get("/club/events").json["events"] if e["type"] == "merge"]
        if merges:
            self.send("DELETE", f"/players/{self.draw.choice(merges)['player']}/merge")

    @action
    def merge_and_undo_it_after_an_edit(self):
        twin, other = f"Twin{next(self.keys)}", f"Other{next(self.keys)}"
        made = self.send("POST", "/matches", played(f"{twin} {other}", self.draw.choice(DAYS)))
        match, before = f"/matches/{made.json['id']}", self.tables(self.api)
        [player] = [
            p for p in self.api.get(f"/players?name={twin}").json["players"] if p["name"] == twin
        ]
        merged = f"/players/{player['id']}/merge"
        if self.send("PUT", merged, {"into": self.a_player()}):
            there = {"game": "Chess", "results": finishers(twin, other, "Ghost")}
            for wanted in (there, {"game": "Azul", "results": finishers(twin, other)}):
                self.mend(match, wanted)
            if self.send("DELETE", merged):
                assert self.tables(self.api) == before

    @action
    def drop_and_undo_it(self):
        day = Day(self.own, self.people(5), table_size=3, cut=0, name=f"Open {next(self.keys)}")
        day.play()
        day.begin()
        gone = self.draw.choice(seats(self.draw.choice(day.tables)))
        before = day.now["standings"], list(map(seats, day.tables))
        day.do(
            "people", change=(change := self.draw.choice(["withdrawal", "no_show"])), players=[gone]
        )
        day.do("reversal", player=gone, change=change)
        assert (day.now["standings"], list(map(seats, day.tables))) == before
        day.finish()
        day.do("seal")

    @action
    def change_a_winner_and_look_at_it(self):
        one, other = self.people(2)
        log = played(f"{one} {other}", self.draw.choice(DAYS), "Azul")
        self.send(
            "POST", "/matches", [*log, event("undo", event=2), event("result", places={other: 1})]
        )
        address = f"{self.seasons[-1]}/fair-play"
        for signal in self.send("GET", address).json["signals"]:
            self.send("PUT", f"{address}/{signal['id']}", {"note": "A slip"}, self.own.referee)

    @action
    def erase(self):
        self.send("DELETE", f"/players/{self.a_player()}")

    @action
    def sync(self):
        self.sheet[self.draw.choice(DAYS)] = self.draw.sample(range(9, 40), 3)
        rows = [",".join([day, *map(str, scores)]) for day, scores in sorted(self.sheet.items())]
        data = "\n".join(["date,Ana,Ben,Cho", *rows])
        name = self.draw.choice(["league.csv", "league (1).csv", "week 2.csv"])
        query = f"league={self.seasons[0].split('/')[-1]}&name={name}&sync=true&conflicts=file"
        self.send("POST", f"/imports?{query}", data=data)

    @action
    def sync_a_further_file_of_doubles(self):
        results = self.draw.choice(["WWLL", "LLWW", "LLLL", "DDDD"])
        day, game = self.draw.choice(DAYS), self.draw.choice(GAMES[1:])
        lines = zip(("Ana", "Ben", "Cho", "Dee"), "aabb", results, strict=True)
        rows = [f"1,{day},{game},{name},{team},{result}" for name, team, result in lines]
        query = (
            f"league={self.seasons[-1].split('/')[-1]}&name=doubles.csv&sync=true&conflicts=file"
        )
        data = "\n".join(["match,date,game,player,team,result", *rows])
        self.send("POST", f"/imports?{query}", data=data)

    @action
    def give_a_game_another_name(self):
        aliases = self.draw.sample(GAMES[1:], self.draw.randint(0, 2))
        self.send("POST", "/games", {"name": "Azul", "aliases": aliases})

    @action
    def adjust(self):
        penalty = {"player": self.a_player(), "points": -3, "reason": "Late"}
        self.send("POST", f"{self.draw.choice(self.leagues)}/adjustments", penalty)

    @action
    def choose_a_match(self):
        method = self.draw.choice(["PUT", "DELETE"])
        self.send(method, f"{self.draw.choice(self.seasons)}{self.a_match()}")

    @action
    def publish_or_not(self):
        path, wanted = self.draw.choice([self.a_match(), *self.leagues]), self.draw.random() < 0.6
        if self.send("PATCH", path, {"published": wanted}) and path.startswith("/matches"):
            (self.made_public.add if wanted else self.made_public.discard)(path.split("/")[-1])

    @action
    def end_a_season_and_go_on(self):
        self.settle_disputes()
        if self.send("PUT", f"{self.seasons[0]}/end"):
            following = {"name": f"Season {next(self.keys)}", "starts": self.draw.choice(DAYS)}
            made = self.send("POST", f"{self.seasons[0]}/next", following | {"ends": None})
            self.seasons.insert(0, f"/leagues/{made.json['id']}")

    @action
    def reopen_a_season(self):
        if self.api.get(season := self.draw.choice(self.seasons)).json["ended"]:
            before = _counted(self.tables(self.api)[season])
            self.send("DELETE", f"{season}/end")
            assert before <= _counted(self.tables(self.api)[season])

    @action
    def move_a_first_day(self):
        self.send("PATCH", self.draw.choice(self.seasons), {"starts": self.draw.choice(DAYS)})

    @action
    def hold_a_tournament(self):
        plan = {"name": f"Open {next(self.keys)}", "published": self.draw.random() < 0.5}
        self.days.append(day := Day(self.own, self.people(5), table_size=3, cut=0, **plan))
        day.begin()
        day.finish()
        one, other = (self.draw.choice(seats(table)) for table in day.tables)
        day.do("swap", one=one, other=other, slip=self.draw.choice(["keep_places", "take_back"]))
        day.finish(correction=True, reason="Mixed up", signed=True)
        if self.draw.random() < 0.5:
            first = seats(day.tables[0])[0]
            day.do("result", table=1, places=[None, 1, 2], correction=True, reason="Never came")
            day.do("people", change="no_show", players=[first])
        day.do("seal")

    @action
    def reopen_and_seal(self):
        if self.days and self.send("POST", f"{self.days[-1].path}/reopening", {"reason": "Slip"}):
            self.edit(f"/matches/{self.days[-1].tables[0]['match']}")
            self.send("POST", f"{self.days[-1].path}/seal", {})

    @action
    def found_a_circuit(self):
        stages = [*self.seasons[:2], *(day.league for day in self.days)]
        self.circuits.append(circuit(self.own, *stages, name=f"Circuit {next(self.keys)}"))

    @action
    def keep_a_website_or_stop(self):
        league = self.draw.choice(self.leagues)
        folder = self.own.settings.data.with_name(league.split("/")[-1])
        if league in self.websites:
            self.own.page.post(f"{league}/site", {"stop": "yes"})
            assert not any(self.websites.pop(league).iterdir())
        elif self.own.page.post(f"{league}/site", {"folder": str(folder)}).status_code == 303:
            self.websites[league] = folder

    def check_the_pages(self, tables):
        SiteKeeper(self.own.app, self.own.tablelog).look()
        for league, folder in self.websites.items():
            if self.api.get(league).json["published"]:
                result = read_bundle((folder / "bundle.json").read_bytes()).result
                assert _brief(result["provisional"], "player") == _brief(tables[league])
            else:
                assert list(folder.glob("[!.]*")) == []
        for league, rows in tables.items():
            for row in rows[:1] + rows[-1:]:
                assert row["told_apart"] in self.own.page.reads(
                    f"{league}/players/{row['player_id']}"
                )
        assert "Totals" in self.own.page.reads(f"/players/{self.a_player()}")
        for id in self.matches()[-12:]:
            assert self.own.page.get(f"/matches/{id}").status_code == 200

    def tables(self, client):
        answers = {league: client.get(f"{league}/{TABLE}").json for league in self.leagues}
        assert all(answer["current"] for answer in answers.values())
        return {league: answer["standings"] for league, answer in answers.items()}

    def check_that_history_stays(self):
        """No step changes who recorded an event, or closes a dispute without a ruling on it."""
        entries = self.api.get("/club/log").json["entries"]
        stamps = [
            (e["position"], e["type"], e["recorded_by"]["id"], e["recorded_at"]) for e in entries
        ]
        assert stamps[: len(self.history)] == self.history
        new, self.history = entries[len(self.history) :], stamps
        begun = {e["match"] for e in new if e["type"] == "start"}
        replacing = {e["by"] for e in new if e["type"] == "supersession"} & begun
        assert not [e for e in new if e["type"] == "dispute" and e["match"] in replacing]
        self.open_disputes |= {(e["match"], e["number"]) for e in new if e["type"] == "dispute"}
        self.open_disputes -= {(e["match"], e.get("dispute")) for e in new if e["type"] == "ruling"}
        self.own.tablelog.sweep()
        waiting = self.api.get("/matches?needs_referee=true&limit=200").json["matches"]
        assert {match for match, _ in self.open_disputes} <= {one["id"] for one in waiting}

    def check_that_the_past_stays(self):
        for position, tables in self.tables_then.items():
            for league, rows in tables.items():
                then = self.api.get(f"{league}/{TABLE}&at={position}").json["standings"]
                assert _brief(then) == rows
        for league in self.leagues:
            assert self.api.get(f"{league}/timeline").status_code == 200

    def check(self, new_installation):
        tablelog, tables = self.own.tablelog, self.tables(self.api)
        self.tables_then[self.head()] = {league: _brief(rows) for league, rows in tables.items()}
        self.check_that_the_past_stays()
        for league, rows in tables.items():
            bundle = read_bundle(self.api.get(f"{league}/bundle?private=true").data)
            assert _brief(verify(bundle).bundle.result["provisional"], "player") == _brief(rows)
            assert not self.with_bots & _counted(rows)
        for id in self.dealt:
            log = self.api.get(f"/matches/{id}/events").json["events"]
            assert [one["type"] for one in log].count("reveal") == 1
        in_the_series = [id for one in self.seasons[:-1] for id in _counted(tables[one])]
        assert len(in_the_series) == len(set(in_the_series))
        self.check_what_a_stranger_reads(tables)
        self.check_the_pages(tables)
        assert installation.check_club(tablelog, self.own.id, _quietly) == (self.head(), False)
        assert installation.rebuild(tablelog, self.own.id, _quietly) == []
        assert self.tables(self.api) == tables
        with new_installation(tablelog) as restored:
            client = Client(create_app(restored))
            client.headers = self.api.headers
            assert self.tables(client) == tables
            worth_a_look = f"{self.seasons[-1]}/fair-play"
            assert client.get(worth_a_look).json == self.api.get(worth_a_look).json
        self.settle_disputes()
        self.check_that_a_season_ends_with(self.tables(self.api))

    def check_that_a_season_ends_with(self, tables):
        for league in self.seasons:
            is_running = not self.api.get(league).json["ended"]
            for one in self.api.get("/matches?limit=200").json["matches"]:
                if one["status"] == "playing":  # An undone result would keep every season open.
                    self.send("POST", f"/matches/{one['id']}/removal", {"reason": "Abandoned"})
            if is_running and end(self.own, league).status_code == 409:
                continue
            history = self.api.get("/club/events").json["events"]
            own = [e for e in history if "table" in e and league.endswith(e["league"])]
            assert set(own[-1]["matches"]) == _counted(tables[league])
            assert "A card for each" in self.own.page.reads(f"{league}/review")
            if is_running:
                ranks = {row["player"]: row.get("rank") for row in own[-1]["table"]}
                assert ranks == {row["player_id"]: row["rank"] for row in tables[league]}
                assert end(self.own, league, "DELETE").status_code == 204
                assert self.tables(self.api)[league] == tables[league]
                self.seasons_compared += 1
        self.own.tablelog.sweep()

    def check_what_a_stranger_reads(self, tables):
        def can_read(path):
            return self.own.visitor.get(path).status_code == 200

        published = {league for league in self.leagues if self.api.get(league).json["published"]}
        assert {league for league in self.leagues if can_read(f"{league}/standings")} == published
        public = self.made_public.union(*(_counted(tables[league]) for league in published))
        for day in (day for day in self.days if day.league in published):
            public |= {table["match"] for one in day.now["rounds"] for table in one["tables"]}
        every = self.matches()
        assert {id for id in every if can_read(f"/matches/{id}/log")} == public.intersection(every)
        assert not any(map(can_read, ("/players", "/club/log", "/imports")))


def _quietly(done, total):
    pass


def _brief(rows, player="player_id"):
    return {row[player]: (row["rank"], row["points"]) for row in rows}


def _counted(rows):
    return {result["match"] for row in rows for result in row["results"]}


@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", "0"))) or [0, again(1)])
def test_every_way_to_a_table_agrees_after_any_mix_of_features(new_database, tmp_path, seed):
    folders = (tmp_path / str(number) for number in count())

    @contextmanager
    def restored(tablelog):
        """PostgreSQL has no backup of Tablelog's own, so there the club is moved instead."""
        settings, file = Settings(next(folders), new_database(), rate_limit=0), next(folders)
        if tablelog.database.sqlite:
            installation.back_up(tablelog, file)
            installation.restore_from(settings, file, next(folders))
        with wire(settings) as new:
            if not tablelog.database.sqlite:
                installation.send_club(tablelog, file)
                installation.receive_club(new, file)
            new.sweep()
            yield new

    with laptop(next(folders), database_url=new_database()) as own, own.tablelog.projecting():
        walk = Walk(own, seed)
        steps = (ACTIONS * STEPS)[:STEPS]
        walk.draw.shuffle(steps)
        for number, step in enumerate(steps, 1):
            own.tablelog.sweep()
            step(walk)
            walk.check_that_history_stays()
            if number % STEPS_BETWEEN_CHECKS == 0:
                walk.check(restored)

    assert walk.seasons_compared
