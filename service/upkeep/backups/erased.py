"""The ids of erased players. They lie beside the database, so no restore or damage loses one."""

from collections.abc import Collection

from service.settings import Settings


def read(settings: Settings) -> set[str]:
    file = settings.data / "erased.txt"
    return set(file.read_text().split()) if file.exists() else set()


def add(settings: Settings, player_ids: Collection[str]) -> None:
    if new := sorted(set(player_ids) - read(settings)):
        with (settings.data / "erased.txt").open("a") as file:
            file.write("".join(f"\n{id}" for id in new))
