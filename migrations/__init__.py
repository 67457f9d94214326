"""The database's schema, as Alembic revisions. They import no application code."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, text

_SCHEMA_LOCK = 0x7AB1E106


class NewerSchema(Exception):
    """A later release has migrated this database."""


def migrate(connection: Connection, revision: str = "head") -> None:
    """Runs in the caller's write transaction, so a failed upgrade leaves nothing half done."""
    if connection.dialect.name == "postgresql":
        connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _SCHEMA_LOCK})
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    current = MigrationContext.configure(connection).get_current_revision()
    if current is not None and current not in known:
        raise NewerSchema(current)
    command.upgrade(config, revision)


def is_outdated(connection: Connection) -> bool:
    """Whether it has a schema, which `migrate` would change."""
    scripts = ScriptDirectory(str(Path(__file__).parent))
    earlier = {script.down_revision for script in scripts.walk_revisions()} - {None}
    return MigrationContext.configure(connection).get_current_revision() in earlier
