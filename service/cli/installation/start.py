"""`tablelog start`: Tablelog on a club's own laptop."""

import http.client
import multiprocessing
import signal
import socket
import time
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from multiprocessing.process import BaseProcess
from pathlib import Path

import click
from filelock import FileLock, Timeout
from platformdirs import user_data_path

from service import app
from service.application.access import admission
from service.application.installation import installation, laptop
from service.application.installation.backups import described
from service.auth.access import Caller
from service.cli.database import explaining_errors, ready_settings
from service.cli.database import installation as opened
from service.cli.leagues.website import bring_websites_up_to_date
from service.cli.terminal import printable
from service.laptop.preferences import Preferences
from service.server.process import claim, free_address, serve
from service.settings import Settings

# Closing the window sends SIGHUP. Windows has none, and ends the process at once.
_STOPS = [one for one in signal.Signals if one.name in ("SIGTERM", "SIGHUP")]
_PORTS_TRIED = 50
_SECONDS_TO_START = 120
_RUNNING = """Tablelog is running at {url}
Keep this window open. Close it to stop Tablelog.
이 창을 열어 두세요. 창을 닫으면 Tablelog가 멈춥니다.
Data · 데이터: {data}"""
_DAMAGED = """The database is damaged or missing. Go back to this backup? Nothing is deleted.
  {name}
데이터베이스가 손상되었거나 없습니다. 이 백업으로 되돌릴까요? 아무것도 지워지지 않습니다."""
_GONE_BACK = """Revoke, erase and unpublish again whatever you did since. Any webhooks are paused.
그 뒤에 한 권한 철회, 플레이어 삭제, 비공개 전환은 다시 하세요. 웹훅은 일시 중지되었습니다."""


@click.command("start")
@click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    default=lambda: user_data_path("Tablelog", appauthor=False),
    envvar="TABLELOG_DATA",
    metavar="DIR",
    help="The folder that holds the data. By default, your usual one for programs' data.",
)
@click.option("--no-browser", is_flag=True, help="Print the link that signs you in instead.")
def command(data: Path, no_browser: bool) -> None:
    """Run Tablelog on this computer, and open it in the browser, signed in."""

    def enter(port: int) -> None:
        with opened(data) as tablelog:
            token = admission.invite_the_laptops_owner(Caller.at_the_console(tablelog))
        link = f"http://127.0.0.1:{port}/start/{token}"
        if no_browser or not webbrowser.open(link):
            click.echo(f"Open this link · 이 링크를 여세요:\n  {link}")

    with explaining_errors(data):
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock, deadline = FileLock(data / "running.lock"), time.monotonic() + _SECONDS_TO_START
    # The one that runs may still be starting, or may be about to stop.
    while time.monotonic() < deadline:
        with suppress(Timeout), lock.acquire(timeout=0.3):
            return _run(replace(ready_settings(data), on_a_laptop=True), enter)
        if _answers(port := Preferences.of(data).port):
            click.echo("Tablelog is already running · Tablelog가 이미 실행 중입니다")
            return enter(port)
    raise click.ClickException("Another Tablelog has this data, and does not answer. Close it.")


def _run(settings: Settings, enter: Callable[[int], None]) -> None:
    for stop in _STOPS:
        signal.signal(stop, signal.default_int_handler)
    with _a_port(settings.data) as port, suppress(KeyboardInterrupt):
        _make_ready(settings)
        with suppress(KeyboardInterrupt):
            _keep_serving(settings, port, enter)
        with explaining_errors(settings.backups):
            installation.back_up_at_a_stop(settings)
        bring_websites_up_to_date(settings.data)


def _keep_serving(settings: Settings, port: int, enter: Callable[[int], None]) -> None:
    """Serves anew whenever the organiser lets phones in, or shuts them out."""
    first = True
    while True:
        host = Preferences.of(settings.data).host
        with _serving(settings, host, port) as process:
            if first:
                click.echo(_RUNNING.format(url=f"http://127.0.0.1:{port}", data=settings.data))
                enter(port)
            first = False
            while Preferences.of(settings.data).host == host:
                _pause(process)


def _make_ready(settings: Settings) -> None:
    with explaining_errors(settings.data):
        if (newest := installation.backup_to_fall_back_on(settings)) and _agrees(newest, settings):
            aside = installation.place_for_replaced_data(settings)
            installation.restore_from(settings, newest.file, aside)
            click.echo(_GONE_BACK)
        laptop.note_this_release(settings)
    with opened(settings.data):
        pass  # Migrating here gives a plain message if it fails.


def _agrees(backup: installation.Backup, settings: Settings) -> bool:
    # Whoever deleted the database may want a new club. A damaged one cannot be gone on with.
    holds = ", ".join([f"{backup.made.astimezone():%Y-%m-%d %H:%M}", *map(str, described(backup))])
    return click.confirm(_DAMAGED.format(name=printable(holds)), abort=settings.has_a_sqlite_file)


@contextmanager
def _a_port(data: Path) -> Iterator[int]:
    usual = Preferences.of(data).port
    if not (held := next(filter(None, map(_claimed, range(usual, usual + _PORTS_TRIED))), None)):
        raise click.ClickException(f"No port from {usual} on is free. Close other programs.")
    with held:
        Preferences.change(data, port=(port := held.getsockname()[1]))
        yield port


def _claimed(port: int) -> socket.socket | None:
    with suppress(OSError, OverflowError):
        return claim(*free_address("127.0.0.1", port))
    return None


@contextmanager
def _serving(settings: Settings, host: str, port: int) -> Iterator[BaseProcess]:
    # The server stops when the pipe closes, which it also does if this process is killed.
    context = multiprocessing.get_context("spawn")
    theirs, ours = context.Pipe(duplex=False)
    arguments = (app.serving, settings, host, port, "", theirs)
    (process := context.Process(target=serve, args=arguments)).start()
    try:
        while not _answers(port):
            _pause(process)
        yield process
    finally:
        ours.close()
        process.join()


def _pause(process: BaseProcess) -> None:
    process.join(0.3)
    if not process.is_alive():
        raise click.ClickException("The server has stopped. The lines above say why.")


def _answers(port: int) -> bool:
    with (
        suppress(OSError, http.client.HTTPException),
        closing(http.client.HTTPConnection("127.0.0.1", port, timeout=2)) as connection,
    ):
        connection.request("GET", "/healthz")
        return b'"status"' in connection.getresponse().read(200)
    return False
