"""`tablelog worker`."""

import logging
import signal
from pathlib import Path

import click

from service.cli.installation import data_option, installation
from worker.running import Worker


@click.command("worker")
@data_option
def command(data: Path) -> None:
    """Run a Celery worker on the broker in TABLELOG_BROKER_URL."""
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    with installation(data) as tablelog:
        if not tablelog.settings.broker_url:
            raise click.ClickException(
                "No broker is set, so `tablelog serve` runs its own worker. For separate workers, "
                "set TABLELOG_BROKER_URL, such as redis://127.0.0.1:6379/0, for both commands."
            )
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        click.echo("The worker is running. Stop with Ctrl-C.")
        Worker(tablelog.celery).run()
