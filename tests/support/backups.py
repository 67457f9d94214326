"""Filling an installation, and backing it up."""

from events.club.roles import console_of
from service.settings import Settings
from service.wiring import wire
from tests.support.logs import DUEL, as_lines


def save(server, path, file):
    file.write_bytes(server.open(f"/api/v1{path}/bundle").read())
    return file


def play(data):
    with wire(Settings(data)) as tablelog:
        tablelog.match_writer.start(console_of(tablelog.first_club.id), as_lines(DUEL))
        tablelog.signer.sign(tablelog.first_club.id)
