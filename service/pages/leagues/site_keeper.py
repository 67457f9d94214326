"""Writes each website that is kept in a folder again, whenever its league has changed."""

import time
from collections.abc import Hashable, Mapping
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from flask import Flask, g

from events.refusals import Declined
from service.application.leagues import websites
from service.application.leagues.websites import Website
from service.auth.access import Caller
from service.pages.leagues.static_site import files_of
from service.wiring import Tablelog
from worker.repeating import repeating

_SECONDS_BETWEEN_LOOKS = 5
_REST_FOR_EACH_SECOND_OF_WORK = 10
"""A large league takes seconds to write, which the club's phones would feel after every result."""


class SiteKeeper:
    def __init__(self, app: Flask, tablelog: Tablelog) -> None:
        self._app, self._tablelog = app, tablelog
        self._written: dict[Website, tuple[Hashable, list[Path]]] = {}
        self._rests_until = 0.0

    def running(self) -> AbstractContextManager[None]:
        return repeating("websites", self.look, _SECONDS_BETWEEN_LOOKS)

    def look(self) -> None:
        kept, is_resting = websites.every(self._tablelog), time.monotonic() < self._rests_until
        self._written = {one: self._written[one] for one in kept if one in self._written}
        for website in kept:
            # After a refusal, the organiser's pages say why, and the next look tries again.
            with suppress(Declined):
                revision = websites.revision(self._tablelog, website)
                is_current = self._written.get(website) == (revision, website.present)
                # What has been made private is taken down without a wait.
                if not is_current and (revision is None or not is_resting):
                    self.write(website)
                    self._written[website] = revision, website.present

    def write(self, website: Website) -> None:
        began = time.monotonic()
        try:
            websites.write(self._tablelog, website, self._render)
        finally:
            now = time.monotonic()
            self._rests_until = (
                max(self._rests_until, now) + (now - began) * _REST_FOR_EACH_SECOND_OF_WORK
            )

    def _render(self, keeper: Caller, website: Website) -> Mapping[str, bytes]:
        with self._app.test_request_context():
            g.caller, g.language = keeper, website.language
            return files_of(website.league)
