"""`tablelog serve`."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click

from service.app import serving
from service.application.access import admission
from service.application.installation.demo import add_demo
from service.application.installation.installation import back_up_at_a_stop
from service.auth.access import Caller
from service.cli.database import data_option, explaining_errors, installation
from service.cli.leagues.website import bring_websites_up_to_date
from service.server import process
from service.settings import DEFAULT_DATA


@click.command("serve")
@data_option
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8000, type=click.IntRange(0, 65535), show_default=True)
@click.option("--demo", is_flag=True, help="Add a public club of simulated matches.")
def command(data: Path, host: str, port: int, demo: bool) -> None:
    """Serve the API. Without a broker, a Celery worker runs inside."""
    try:
        address, port = process.free_address(host, port)
        click.get_current_context().with_resource(process.claim(address, port))
    except (OSError, UnicodeError) as error:
        raise click.ClickException(
            f"Cannot listen on {host}, port {port} ({getattr(error, 'strerror', error)}). "
            "Choose another with --port or --host."
        ) from None
    with installation(data) as tablelog:
        if demo:
            add_demo(tablelog)
        invitation = admission.invite_the_first_organiser(Caller.at_the_console(tablelog))
    here = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    url = f"http://{f'[{here}]' if ':' in here else here}:{port}"
    lines = [f"Tablelog is serving at {url}"]
    url = (tablelog.settings.public_url or url).rstrip("/")
    if here != address:
        lines.append(f"  For phones, sign in and open {url}/connect")
    if tablelog.settings.is_sqlite:
        lines.append(f"  Its data is in {tablelog.settings.data}")
    if demo:
        lines.append("  The demo club is open to all at that address.")
    if invitation:
        lines.append(
            f"  Open this link once, to become your club's organiser:\n    {url}/join/{invitation}"
        )
    lines.append(f"  For the API, make a token:  {_command_line(data)}")
    if tablelog.settings.broker_url:
        lines.append("  A broker is set, so scoreboards need `tablelog worker` running too.")
    process.serve(
        serving, tablelog.settings, address, port, "\n".join([*lines, "  Stop with Ctrl-C."])
    )
    with explaining_errors(tablelog.settings.backups):
        back_up_at_a_stop(tablelog.settings)
    bring_websites_up_to_date(data)


def _command_line(data: Path) -> str:
    program = "tablelog" if shutil.which("tablelog") == sys.argv[0] else sys.argv[0]
    folder = [] if data == DEFAULT_DATA else ["--data", str(data)]
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return join([program, "token", *folder, "--role", "organiser"])
