"""Slips, moves, sheets, edits, rulings, drops and reversals, in any order.

After each step, either it was refused and nothing changed, or everything shows it.
"""

import csv
import io
import os
from itertools import count

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from events.ledger.verify import read_bundle, verify
from events.match.ranking import share_places
from events.store import log
from tests.support.clients import Club
from tests.support.forms import Browser
from tests.support.leagues import found
from tests.support.logs import event, ruling, start
from tests.support.tournaments import NAMES, Day, seats

PLANS = {
    "moves": {"game": "jungle-speed", "detail": "moves"},
    "slips": {"game": "jungle-speed"},
    "sheets": {"game": "speedy-pickers", "options": {"mode": "intern"}},
}
EXAMPLES = int(os.environ.get("EVENINGS", "4"))
FIELD = NAMES[:5]
PICK = st.integers(0, 5)
RANKS = st.lists(st.integers(1, 4), min_size=5, max_size=5)


def ranking(names, ranks):
    return share_places(dict(zip(names, ranks, strict=False)))


class Evening(RuleBasedStateMachine):
    app = tablelog = kind = None

    @initialize()
    def begin(self):
        self.club, self.keys = Club(self.app, self.tablelog), count()
        self.api, self.phone = self.club.organiser, Browser(self.app, self.club.organiser)
        self.league = found(self.club)
        self.day = Day(self.club, FIELD, table_size=3, cut=2, **PLANS[self.kind])
        self.day.begin()
        self.casual = self.api.record([start("Go", FIELD[:3]), event("result", places={"Ana": 1})])

    def table(self, pick):
        every = [(r["round"], t) for r in self.day.now["rounds"] if r["begun"] for t in r["tables"]]
        round, table = every[-1 - pick % len(every)]
        return round, table, f"/matches/{table['match']}"

    def head(self):
        with self.tablelog.database.reading() as connection:
            return log.head(connection, self.club.id)

    def step(self, send, path=None, places=None):
        """`places` is what the request says of the match at `path`."""
        before, answer = self.head(), send()
        if answer.status_code >= 400:
            assert answer.status_code in (404, 409, 422), answer.text
            assert self.head() == before
            return None
        if places:
            report = self.api.get(f"{path}/replay").json
            gone = {
                r["forfeit"]
                for x in report["rulings"]
                if x["in_force"]
                for r in x.get("remedies", ())
                if "forfeit" in r
            }
            shown = {row["player"]: row["place"] for row in report["scoreboard"]}
            assert all(shown[name] == place for name, place in places.items() if name not in gone)
            assert all(
                places.get(name, 9) > places.get(other, 0)
                for name in gone
                for other in shown.keys() - gone
            )
        self.require_agreement()
        return answer

    def require_agreement(self):
        now = self.day.now
        tables = [table for round in now["rounds"] if round["begun"] for table in round["tables"]]
        for league in (self.day.league, self.league):
            rows = self.api.get(f"{league}/standings?stage=qualifying").json["standings"]
            points = {row["player_id"]: row["points"] for row in rows}
            proved = verify(read_bundle(self.api.get(f"{league}/bundle").data)).bundle.result
            assert {row["player"]: row["points"] for row in proved["provisional"]} == points
            exported = self.api.get(f"{league}/standings?format=csv&stage=qualifying").data.decode(
                "utf-8-sig"
            )
            listed = {
                row["player"]: float(row["points"]) for row in csv.DictReader(io.StringIO(exported))
            }
            assert listed == {row["player"]: row["points"] for row in rows}
            if league == self.day.league:
                assert {
                    r["player_id"]: r["points"] for r in now["standings"] if r["played"]
                } == points
        counted = {(r["match"], row["player"]): r["place"] for row in rows for r in row["results"]}
        for table in tables:
            report = self.api.get(f"/matches/{table['match']}/replay").json
            shown = {row["player"]: row["place"] for row in report["scoreboard"]}
            for seat in table["seats"]:
                assert counted.get((table["match"], seat["player"])) == seat["place"]
                assert seat["place"] is None or seat["place"] == shown[seat["player"]]
                assert not (seat["no_show"] and seat["place"])

    def enter(self, path, **fields):
        fields |= {"id": f"k{next(self.keys)}", "expect": self.api.get(path).json["events"]}
        return self.phone.post(f"{path}/entries", fields)

    @rule(pick=PICK, ranks=RANKS, correction=st.booleans())
    def slip(self, pick, ranks, correction):
        round, table, path = self.table(pick)
        places = ranking(seats(table), ranks)
        slip = {"round": round, "table": table["table"], "places": list(places.values())}
        self.step(lambda: self.day.ask("result", correction=correction, **slip), path, places)

    @rule(pick=PICK, seat=PICK, tiles=PICK)
    def score_on_a_phone(self, pick, seat, tiles):
        _, table, path = self.table(pick)
        name = seats(table)[seat % len(table["seats"])]
        fields, places = {
            "moves": ({"line": "?"}, None),
            "slips": ({"type": "winner", "player": name}, {name: 1}),
            "sheets": ({"type": "sheet", "player": name, "tiles.sport": tiles}, None),
        }[self.kind]
        self.step(lambda: self.enter(path, **fields), path, places)

    @rule(pick=PICK, what=st.sampled_from(["undo", "stop"]))
    def undo_or_stop(self, pick, what):
        self.step(lambda: self.enter(self.table(pick)[2], type=what))

    @rule(pick=PICK, ranks=RANKS, scored=st.booleans())
    def edit_a_table(self, pick, ranks, scored):
        _, table, path = self.table(pick)
        places = ranking(seats(table), ranks)
        results = [
            {"player": n, "place": p, "score": p if scored else None} for n, p in places.items()
        ]
        self.step(
            lambda: self.api.post(f"{path}/edit", {"reason": "x", "results": results}), path, places
        )

    @rule(names=st.permutations(FIELD), size=st.integers(2, 5), ranks=RANKS)
    def edit_the_leagues_own_match(self, names, size, ranks):
        places = ranking(names[:size], ranks)
        body = {"reason": "x", "results": [{"player": n, "place": p} for n, p in places.items()]}
        if answer := self.step(lambda: self.api.post(f"{self.casual}/edit", body)):
            self.casual = f"/matches/{answer.json['id']}"
            scoreboard = self.api.get(f"{self.casual}/replay").json["scoreboard"]
            assert {row["player"]: row["place"] for row in scoreboard} == places

    @rule(pick=PICK, act=st.sampled_from(["removal", "reinstatement"]))
    def remove_or_bring_back(self, pick, act):
        self.step(lambda: self.api.post(f"{self.table(pick)[2]}/{act}", {"reason": "x"}))

    @rule(pick=PICK, seat=PICK, kind=st.sampled_from(["places", "forfeit", "overturn"]))
    def make_a_ruling(self, pick, seat, kind):
        _, table, path = self.table(pick)
        name = seats(table)[seat % len(table["seats"])]
        earlier = [one["number"] for one in self.api.get(f"{path}/replay").json["rulings"]]
        acts = {
            "places": {"remedies": [{"places": {name: 1}}]},
            "forfeit": {"remedies": [{"forfeit": name}]},
            "overturn": {"overturns": earlier[-1] if earlier else 1},
        }
        self.step(lambda: self.api.post(f"{path}/events", ruling(**acts[kind])))

    @rule(
        name=st.sampled_from(FIELD),
        change=st.sampled_from(["no_show", "withdrawal", "disqualification", "check_in"]),
    )
    def come_or_go(self, name, change):
        self.step(lambda: self.day.ask("people", change=change, players=[name]))

    @rule(name=st.sampled_from(FIELD))
    def reverse(self, name):
        status = self.day.column("status", "entries").get(name, "entry")
        self.step(lambda: self.day.ask("reversal", player=name, change=status))

    @rule(names=st.permutations(FIELD), table=st.integers(0, 2))
    def mend_the_seats(self, names, table):
        given = (
            {"player": names[0], "table": table} if table else {"one": names[0], "other": names[1]}
        )
        self.step(lambda: self.day.ask("move" if table else "swap", **given))

    @rule(command=st.sampled_from(["seating", "cut"]))
    def go_on(self, command):
        if self.step(lambda: self.day.ask(command, override="x")):
            self.step(lambda: self.day.ask("start"))

    @rule()
    def seal_and_reopen(self):
        if self.step(lambda: self.day.ask("seal")):
            rows = self.api.get(f"{self.day.league}/standings").json["standings"]
            final = self.day.column("rank", "final")
            assert (
                not self.day.now["rounds"][-1]["final"]
                or {r["player"]: r["rank"] for r in rows} == final
            )
            self.day.do("reopening", reason="x")


@pytest.mark.parametrize("kind", PLANS)
def test_each_step_is_refused_or_shows_everywhere(app, running, kind):
    evening = type("Evening", (Evening,), {"app": app, "tablelog": running, "kind": kind})

    run_state_machine_as_test(
        evening, settings=settings(max_examples=EXAMPLES, stateful_step_count=20)
    )
