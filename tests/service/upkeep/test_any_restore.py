"""A seeded walk over play, decisions about privacy, backups, and restores to any of them."""

import random

import pytest

from events.ledger.verify import read_bundle, verify
from service.application.installation import installation
from service.upkeep.backups.folder import Occasion
from tests.support.clients import Client
from tests.support.films import photo, send
from tests.support.leagues import found, played
from tests.support.marks import again


class Walk:
    def __init__(self, own, seed):
        self.own, self.draw, self.step = own, random.Random(seed), 0
        self.league = found(own, published=True)
        self.is_published, self.tokens, self.hooks, self.erased = True, {}, set(), set()
        self.entries, self.epoch = [], own.viewer.get("/club/log").json["epoch"]
        self.play()

    def play(self):
        names = [f"Name{self.step}x{seat}" for seat in range(2)]
        names[1] = self.draw.choice([names[1], *self.named()])
        match = self.own.scorer.record(played(" ".join(names)))
        if self.draw.random() < 0.5:
            send(self.own.scorer, match, photo() + names[0].encode())

    def named(self):
        players = self.own.organiser.get("/players").json["players"]
        return {one["name"]: one["id"] for one in players if one["name"].startswith("Name")}

    def erase(self):
        if named := self.named():
            self.erased.add(name := self.draw.choice(sorted(named)))
            assert self.own.organiser.delete(f"/players/{named[name]}").status_code == 204

    def let_in(self):
        made = self.own.organiser.post("/tokens", {"role": "organiser"}).json
        self.tokens[made["id"]] = made["token"], 200

    def revoke(self):
        for id in list(self.tokens)[-1:]:
            self.own.organiser.delete(f"/tokens/{id}")
            self.tokens[id] = self.tokens[id][0], 401

    def publish_or_not(self):
        self.is_published = not self.own.organiser.get(self.league).json["published"]
        self.own.organiser.patch(self.league, {"published": self.is_published})

    def add_or_remove_a_webhook(self):
        if self.hooks:
            self.own.organiser.delete(f"/webhooks/{self.hooks.pop()}")
        else:
            made = self.own.organiser.post("/webhooks", {"url": "http://127.0.0.1:9/unused"})
            self.hooks.add(made.json["id"])

    def back_up(self):
        self.own.back_up(self.draw.choice([Occasion.PLAY, Occasion.ASKED]))

    def restore(self):
        if backups := self.own.backups:
            name = self.draw.choice(backups).file.name
            assert self.own.page.get(f"/backups/{name}/restore").status_code == 200
            self.own.restore(name)

    def follow(self):
        after = self.entries[-1][0] if self.entries else 0
        read = self.own.viewer.get(f"/club/log?after={after}&epoch={self.epoch}").json
        if new := _told_apart(read):
            self.entries = self.entries[: new[0][0] - 1] + new
        self.epoch = read["epoch"]
        assert self.entries == _told_apart(self.own.viewer.get("/club/log").json)

    def check(self):
        own = self.own
        log = own.organiser.get("/club/log").text + own.organiser.get("/players").text
        files = [file.read_bytes() for file in (own.settings.evidence / own.id).glob("*")]
        for name in self.erased:
            assert name not in log
            assert not any(file.endswith(name.encode()) for file in files)
        for token, status in self.tokens.values():
            assert Client(own.app, token).get("/club").status_code == status
        assert self.is_published or own.visitor.get(self.league).status_code == 401
        hooks = own.organiser.get("/webhooks").json["webhooks"]
        assert {one["id"] for one in hooks if not one["paused"]} == self.hooks


def _told_apart(read):
    return [(one["position"], one["type"], one["recorded_at"]) for one in read["entries"]]


ACTIONS = "play play erase let_in revoke publish_or_not add_or_remove_a_webhook follow"
ACTIONS += " back_up back_up restore restore"


@pytest.mark.parametrize("seed", [0, 1, again(2), again(3)])
def test_no_order_of_backups_and_restores_breaks_a_promise(own, seed):
    walk = Walk(own, seed)
    for walk.step in range(1, 40):
        getattr(walk, walk.draw.choice(ACTIONS.split()))()
        walk.check()

    walk.follow()
    own.wait(5)
    own.tablelog.sweep()
    installation.check_club(own.tablelog, own.id, lambda *_: None)
    verify(read_bundle(own.viewer.get(f"{walk.league}/bundle").data))
    by_tablelog = {one.file.name for one in own.backups if one.is_tablelogs_own}
    assert not any(by_tablelog.intersection(own.holding(name)) for name in walk.erased)
