"""Playing at a dealt table through the API."""

import re
from itertools import count

from tests.support.clients import Client
from tests.support.forms import Browser

ONE_SHAPE = {"deck": {"shapes": 1, "colours": 4, "inward": 0, "outward": 0, "colour": 0}}

PLAIN = {"deck": {"inward": 0, "outward": 0, "colour": 0}}

IDS = count()


class Dealt:
    def __init__(self, app, scorer, game="jungle-speed", players=("Ana", "Ben"), **more):
        more = {"options": PLAIN if game == "jungle-speed" else {}} | more
        made = scorer.post("/tables", {"game": game, "players": list(players), **more})
        assert made.status_code == 201, made.json
        self.id, self.tokens = made.json["id"], [seat["token"] for seat in made.json["seats"]]
        self.path, self.match = f"/tables/{self.id}", f"/matches/{self.id}"
        self.seats = [Client(app, token) for token in self.tokens]

    @classmethod
    def of_a_day(cls, app, day):
        """Takes the first table of a tournament's round, by the codes on its slip."""
        table, slips = cls.__new__(cls), Browser(app, day.club.referee).post(f"{day.path}/slips")
        table.id, count = day.tables[0]["match"], len(day.tables[0]["seats"])
        table.tokens = re.findall(r'/seat/([\w-]+)"', slips.text)[:count]
        table.path, table.match = f"/tables/{table.id}", f"/matches/{table.id}"
        table.seats = [Client(app, token) for token in table.tokens]
        return table

    def gather(self, *seats):
        for seat in seats:
            self.make(seat, "ready")

    def offered(self, seat, kind):
        table = self.seats[seat].get(self.path).json
        move = next(move for move in table["moves"] if move["type"] == kind)
        return move | {"id": f"m{next(IDS)}", "seen": table["events"]}

    def send(self, seat, move):
        return self.seats[seat].post(f"{self.path}/moves", move)

    def make(self, seat, kind, **more):
        answer = self.send(seat, self.offered(seat, kind) | more)
        assert answer.status_code == 200, answer.json
        return answer.json

    def let_ana_win(self):
        """With ONE_SHAPE."""
        for seat in (0, 1, 0, 1):
            self.make(seat, "flip")
        grabs = [self.offered(seat, "grab") | {"ms": 1_900 + 40 * seat} for seat in (0, 1)]
        return [self.send(seat, grabs[seat]).json for seat in (1, 0)][-1]

    def call_time(self, scorer):
        """Ends it after the first seat's flip. Looking at the table has the dealer reveal."""
        for seat in self.seats:
            seat.get(self.path)
        self.make(0, "flip")
        assert scorer.post(f"{self.match}/events", {"type": "stop"}).status_code == 201
        self.seats[0].get(self.path)
