"""Looking after the club's own laptop. That is for the first club's organisers, under `start`."""

from importlib.metadata import version

from events.club.roles import Role
from events.commands.club import clubs
from events.refusals import Conflict
from service.application.use_case import use_case
from service.auth.access import Caller
from service.laptop.preferences import Preferences
from service.settings import Settings
from service.upkeep.backups import making
from service.upkeep.backups.folder import Occasion


def looks_after_it(caller: Caller) -> bool:
    if not (caller.tablelog.settings.on_a_laptop and caller.may(Role.ORGANISER)):
        return False
    with caller.reading() as repo:
        first = clubs.first(repo.connection)
    return first is not None and first.id == caller.club_id


@use_case(Role.ORGANISER)
def let_phones_in(caller: Caller, wanted: bool, address: str | None = None) -> None:
    # `tablelog start` notices, and serves anew.
    if not looks_after_it(caller):
        raise Conflict("Whoever runs this server looks after its network.")
    Preferences.change(caller.tablelog.settings.data, lets_phones_in=wanted, address=address)


def note_this_release(settings: Settings) -> None:
    # Another release gets a backup first, even one that leaves the schema alone.
    earlier, release = Preferences.of(settings.data).release, version("tablelog")
    if earlier not in ("", release) and settings.has_a_sqlite_file:
        making.make(settings, Occasion.UPGRADE)
    Preferences.change(settings.data, release=release)
