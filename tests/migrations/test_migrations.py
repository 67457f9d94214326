from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import text

from events.store.schema import metadata
from migrations import NewerSchema, migrate
from tests.support.servers import run_tablelog


def test_the_migrations_make_the_tables_that_the_code_declares(idle):
    with idle.database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_database_from_a_later_release_is_left_alone(idle):
    with idle.database.writing() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))

    with pytest.raises(NewerSchema), idle.database.writing() as connection:
        migrate(connection)


def test_processes_that_start_at_once_migrate_once_and_share_one_club(new_database, tmp_path):
    url = new_database()

    def run(*command):
        return run_tablelog(*command, "--data", tmp_path, database_url=url)

    with ThreadPoolExecutor(3) as pool:
        runs = list(pool.map(lambda _: run("token", "--role", "viewer"), range(3)))

    assert [(one.returncode, one.stderr) for one in runs] == [(0, "")] * 3
    assert run("rebuild").stdout == "My club: rebuilt from 0 events.\n"
