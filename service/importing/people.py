"""Which of the club's players each name in a file means."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from events.commands.players import players
from events.commands.players.players import ClubPlayer
from events.match.values import fold
from events.messages import Message, say
from events.refusals import Declined
from events.store.repository import Repository
from service.importing.files.model import FileMatch, FileResult, Problem


class People:
    def __init__(self, repo: Repository, meant: Mapping[str, str]) -> None:
        self.names = players.names(repo)
        self.links: dict[str, str] = {}
        """The club's player for each entry's key."""
        self.newcomers: list[ClubPlayer] = []
        self.namesakes: dict[str, Any] = {}
        """The candidates for each name that could be several of the club's players."""
        self.erased: dict[str, str] = {}
        """The erased player whom a folded name in the file turned out to mean."""
        self.repo = repo
        self._meant = {fold(name): player for name, player in meant.items()}
        self._known = cache(self._look_up)
        self._linked: dict[str, str] = {}

    def linked(self, name: str) -> str:
        """Finds the person as `guess` does, and the newcomers too once they are linked."""
        return self._linked.get(fold(name)) or self.guess(name)

    def guess(self, name: str, id: str | None = None) -> str:
        """Gives the person's id. A name that settles on nobody stands for itself."""
        try:
            found = id if id in self.names else self._known(fold(name))
        except Declined:
            found = None
        return self.repo.club.person(found) if found else self.erased.get(fold(name), fold(name))

    def label(self, entry: FileResult) -> str:
        """Says what a new match calls them. An erased name must not be stored again."""
        erased = self.erased.get(fold(entry.name or ""))
        return self.names[erased] if erased else entry.name or "Anonymous"

    def link(self, entries: Iterable[tuple[FileResult, FileMatch]]) -> list[Problem]:
        first: dict[str, tuple[FileResult, FileMatch]] = {}
        for entry, match in entries:
            if entry.key:
                first.setdefault(entry.key, (entry, match))
        namesakes = Counter(fold(entry.name or "") for entry, _ in first.values() if entry.id)
        self._linked, problems = dict(self.erased), []
        spelt = {fold(entry.name or ""): entry.name or "" for entry, _ in first.values()}
        for key, (entry, match) in first.items():
            name = fold(entry.name or "")
            try:
                if entry.id and entry.id in self.names:
                    self.links[key] = entry.id
                elif entry.id and namesakes[name] > 1:
                    self.links[key] = self._newcomer(entry.name or "")
                else:
                    self.links[key] = self._link(name, spelt)
            except Declined as doubt:
                self.namesakes[entry.name or ""] = doubt.details.get("candidates", [])
                problems.append(match.problem(_which(entry, doubt), "player"))
        return problems

    def _link(self, name: str, spelt: Mapping[str, str]) -> str:
        # A name can be said to mean another in the file, whom the club does not know yet.
        other = fold(self._meant.get(name, ""))
        new = other in spelt and other not in self._meant and not self._known(other)
        own = other if new else name
        id = self._linked.get(own) or self._known(own) or self._newcomer(spelt[own])
        self._linked |= {name: id, own: id}
        return id

    def _look_up(self, name: str) -> str | None:
        if meant := self._meant.get(name):
            return players.meant(self.repo, meant).id
        player = players.called(self.repo, name) if self.names else None
        return player.id if player else None

    def _newcomer(self, name: str) -> str:
        self.newcomers.append(players.newcomer(name))
        return self.newcomers[-1].id


def _which(entry: FileResult, doubt: Declined) -> Message:
    candidates = doubt.details.get("candidates")
    if not isinstance(candidates, list):
        return doubt.why
    return say(
        'Several players are called {name}. Say which: --player "{name}=ID", with one of {ids}.',
        name=entry.name,
        ids=[candidate["id"] for candidate in candidates],
        on_a_page=say(
            "Several players are called {name}. Pick the one that you mean from the list."
        ),
    )
