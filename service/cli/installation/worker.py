"""`tablelog worker`."""

import signal
from contextlib import suppress
from pathlib import Path

import click

from service.cli.database import data_option, installation
from service.server import logs
from worker.running import Worker


@click.command("worker")
@data_option
def command(data: Path) -> None:
    """Run a Celery worker on the broker in TABLELOG_BROKER_URL."""
    with installation(data) as tablelog:
        if not tablelog.relay:
            raise click.ClickException(
                "No broker is set, so `tablelog serve` runs its own worker. For separate workers, "
                "set TABLELOG_BROKER_URL, such as redis://127.0.0.1:6379/0, for both commands."
            )
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        click.echo("The worker is running. Stop with Ctrl-C.")
        logs.set_up(tablelog.settings.log_level)
        tablelog.signer.makes_the_first_key = False
        tablelog.relay.start()
        with suppress(KeyboardInterrupt):
            Worker(tablelog.tasks, tablelog.settings.broker_url).run()
