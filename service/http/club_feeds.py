"""Sends each new entry of a club's log to the programs that follow it."""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from events.club.roles import Role
from events.messages import Json
from events.store.database import OUTAGES
from service.application import admission, following
from service.auth.access import Caller
from service.auth.tokens import Holder
from service.http.outlets import Outlet
from service.wiring import Tablelog
from worker.changes import Watch

logger = logging.getLogger(__name__)

_STRETCH = 500
_MOST_UNSENT = 2**20
_POLL_SECONDS, _LEAST_PAUSE = 1.0, 0.02


@dataclass(slots=True, eq=False)
class Follower:
    outlet: Outlet
    holder: Holder
    position: int
    epoch: str


class ClubFeeds:
    """One thread runs while any club is followed. It rests at least as long as it has worked."""

    def __init__(self, tablelog: Tablelog) -> None:
        self._tablelog = tablelog
        self._clubs: dict[str, set[Follower]] = {}
        self._watch = Watch()
        self._lock = threading.Lock()
        self._running = False

    def add(self, follower: Follower) -> None:
        with self._lock:
            if (club_id := follower.holder.club_id) not in self._clubs:
                self._tablelog.changes.add(club_id, self._watch)
            self._clubs.setdefault(club_id, set()).add(follower)
            if not self._running:
                self._running = True
                threading.Thread(target=self._run, name="club feeds", daemon=True).start()
        follower.outlet.closing.callback(self._remove, follower)
        self._watch.ring(club_id)

    def _remove(self, follower: Follower) -> None:
        with self._lock:
            self._clubs[club_id := follower.holder.club_id].remove(follower)
            if not self._clubs[club_id]:
                del self._clubs[club_id]
                self._tablelog.changes.remove(club_id, self._watch)

    def _run(self) -> None:
        while True:
            self._watch.wait(_POLL_SECONDS)
            began = time.monotonic()
            with self._lock:
                if not (clubs := [list(followers) for followers in self._clubs.values()]):
                    self._running = False
                    return
            for followers in clubs:
                self._serve(followers)
            time.sleep(max(time.monotonic() - began, _LEAST_PAUSE))

    def _serve(self, followers: Sequence[Follower]) -> None:
        """Whoever is let go connects again, and is then told why."""
        staying: Sequence[Follower] = ()
        try:
            if not self._tablelog.changes.closed:
                live = admission.still_signed_in(self._tablelog, [f.holder for f in followers])
                staying = self._send([one for one in followers if one.holder in live])
        except Exception as error:
            if not isinstance(error, OUTAGES):
                logger.exception("A club's feeds had to end")
        for follower in set(followers).difference(staying):
            follower.outlet.end()

    def _send(self, followers: Sequence[Follower]) -> Sequence[Follower]:
        """Returns those whose positions no restore has unsettled."""
        if not followers:
            return ()
        reader = Caller(self._tablelog, followers[0].holder)
        head, epoch = following.reach(reader)
        staying = [one for one in followers if one.epoch == epoch]
        behind: defaultdict[tuple[int, Role], list[Follower]] = defaultdict(list)
        for one in (one for one in staying if one.position < head):
            self._watch.ring(reader.club_id)  # One stretch may not be all.
            if one.outlet.unsent < _MOST_UNSENT:
                behind[one.position, one.holder.role].append(one)
        for (position, _), level in behind.items():
            entries = following.entries(Caller(self._tablelog, level[0].holder), position, _STRETCH)
            messages = b"".join(
                b"id: %d\ndata: %s\n\n" % (one["position"], msgspec.json.encode(_plain(one)))
                for one in entries
            )
            for follower in level:
                follower.outlet.put(messages)
                follower.position += len(entries)
        return staying


def _plain(entry: Json) -> Json:
    """With its time spelt as the log's route spells it."""
    return entry | {"recorded_at": entry["recorded_at"].isoformat()}
