"""An installation as `tablelog start` runs it, with a clock that the test moves."""

import io
import re
from contextlib import contextmanager
from ipaddress import ip_network
from zipfile import ZipFile

from events.club.roles import Role
from service.app import create_app
from service.application.access import admission
from service.auth.access import Caller
from service.settings import Settings
from service.upkeep.backups import folder, making
from service.upkeep.backups.folder import Occasion
from service.upkeep.backups.schedule import Schedule
from service.wiring import wire
from tests.support.clients import Client
from tests.support.forms import Browser


class WithoutAWorker(Client):
    def record(self, events):
        return f"/matches/{self.post('/matches', events).json['id']}"


class Laptop:
    def __init__(self, tablelog):
        self.tablelog, self.settings, self.app = tablelog, tablelog.settings, create_app(tablelog)
        self.console, self.id = Caller.at_the_console(tablelog), tablelog.first_club.id
        for role in Role:
            token = admission.issue_token(self.console, role)["token"]
            setattr(self, role, WithoutAWorker(self.app, token))
        self.visitor, self.page = Client(self.app), Browser(self.app, self.organiser)
        self.seconds = 0
        self.schedule = Schedule(
            self.settings, tablelog.database, tablelog.backup_failed, lambda: self.seconds
        )

    def names(self):
        return {one["name"] for one in self.organiser.get("/players").json["players"]}

    def wait(self, minutes=0):
        self.schedule.look()
        self.seconds += 60 * minutes
        self.schedule.look()

    @property
    def backups(self):
        return folder.listing(self.settings)

    def back_up(self, occasion=Occasion.PLAY):
        return making.make(self.settings, occasion).name

    def restore(self, name):
        answer = self.page.post(f"/backups/{name}/restore")
        assert answer.status_code == 303, answer.text
        self.tablelog.sweep()
        return self.page.get(answer.location).text

    def upload(self, data):
        answer = self.page.post("/backups/restore", {"file": (io.BytesIO(data), "backup.zip")})
        return answer.location.split("/")[2] if answer.location else answer.text

    def holding(self, text):
        """The files of the data folder that hold it, also within a ZIP."""

        def content(file):
            if file.suffix != ".zip":
                return file.read_bytes()
            with ZipFile(file) as archive:
                return b"".join(map(archive.read, archive.namelist()))

        files = (file for file in self.settings.data.rglob("*") if file.is_file())
        # Closing one of SQLite's files would drop this process's locks on it.
        others = (file for file in files if not file.name.startswith("tablelog."))
        return [file.name for file in others if text.encode() in content(file)]


@contextmanager
def laptop(data, **settings):
    usual = {"on_a_laptop": True, "rate_limit": 0, "webhook_networks": (ip_network("127.0.0.1"),)}
    with wire(Settings(data, **usual | settings)) as tablelog:
        yield Laptop(tablelog)


def link_in(lines):
    return next(found[0] for line in lines if (found := re.search(r"http\S+/start/\S+", line)))
