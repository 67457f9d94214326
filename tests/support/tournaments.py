"""Running a tournament through the API."""

from events.ledger.verify import read_bundle, verify

NAMES = ["Ana", "Ben", "Cho", "Dee", "Eli", "Fay", "Gus", "Hal"]


class Day:
    def __init__(self, club, names=NAMES, **plan):
        plan = {"name": "Open", "game": "jungle-speed", "seed": 1, "cut": 4} | plan
        made = club.organiser.post("/tournaments", plan | {"scoring": {"points": [5, 3, 2, 1]}})
        assert made.status_code == 201, made.json
        self.club, self.id = club, made.json["id"]
        self.path, self.league = f"/tournaments/{self.id}", f"/leagues/{self.id}"
        self.do("people", change="check_in", players=names)

    def ask(self, command, **given):
        return self.club.organiser.post(f"{self.path}/{command}", given)

    def do(self, command, **given):
        answer = self.ask(command, **given)
        assert answer.status_code == 200, answer.json
        return answer.json

    @property
    def now(self):
        return self.club.viewer.get(self.path).json

    @property
    def tables(self):
        return self.now["rounds"][-1]["tables"]

    def begin(self, command="seating", **given):
        self.do(command, **given)
        return self.do("start")["rounds"][-1]["tables"]

    def finish(self, **given):
        """The earlier in the alphabet wins."""
        for table in (one for one in self.tables if not one["bye"]):
            names = seats(table)
            places = [sorted(names).index(name) + 1 for name in names]
            self.do("result", table=table["table"], places=places, **given)

    def play(self, rounds=1):
        for _ in range(rounds):
            tables = self.begin()
            self.finish()
        return tables

    def column(self, key, part="standings"):
        return {row["player"]: row[key] for row in self.now[part]}

    def bundle(self):
        return verify(read_bundle(self.club.viewer.get(f"{self.league}/bundle").data))


def seats(table):
    return [seat["player"] for seat in table["seats"]]


def match_of(tables, name):
    return next(f"/matches/{table['match']}" for table in tables if name in seats(table))
