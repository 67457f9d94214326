import gc
import os
from contextlib import ExitStack

import pytest
from flask import Flask
from hypothesis import HealthCheck, settings
from jinja2 import FileSystemBytecodeCache

from events.club.roles import Recorder, Role
from service.app import create_app
from service.settings import Settings
from service.wiring import wire
from tests.support import servers
from tests.support.clients import Club

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
gc.set_threshold(50_000, 20, 20)  # As the `tablelog` command does.


def pytest_collection_modifyitems(config, items):
    """CI repeats tests on PostgreSQL, and with the further inputs that are marked `again`.

    Elsewhere only the store's and the migrations' tests are repeated on PostgreSQL. Pages reach the
    data only through the use cases, which the API's tests try on both.
    """

    def is_left_out(item):
        given = item.callspec.params if hasattr(item, "callspec") else {}
        folder, is_ci = item.path.parent.name, os.environ.get("CI")
        if given.get("new_database") != "postgresql":
            return item.get_closest_marker("again") and not is_ci
        adds_nothing = folder == "pages" or item.path.stem == "test_one_home" or given.get("seed")
        return adds_nothing if is_ci else folder not in ("store", "migrations")

    config.hook.pytest_deselected(items=list(filter(is_left_out, items)))
    items[:] = [item for item in items if not is_left_out(item)]


@pytest.fixture(scope="session", autouse=True)
def _templates_are_compiled_once(tmp_path_factory):
    """Most tests make an application of their own, which would compile each page again."""
    own = tmp_path_factory.getbasetemp()
    shared = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "templates"
    shared.mkdir(exist_ok=True)
    cache = FileSystemBytecodeCache(str(shared))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Flask, "jinja_options", {"bytecode_cache": cache})
        yield


@pytest.fixture(scope="session")
def postgresql():
    with servers.postgresql() as server:
        yield server


@pytest.fixture
def redis_server():
    with servers.Redis() as server:
        yield server


@pytest.fixture(scope="session", params=["sqlite", "postgresql"])
def new_database(request):
    """Makes the URL of an empty database. A test that stores anything is offered both kinds."""
    if request.param == "sqlite":
        return lambda: None
    return request.getfixturevalue("postgresql").new_database


@pytest.fixture
def idle(new_database, tmp_path):
    """An installation of its own, with no worker running."""
    with wire(Settings(tmp_path / "data", new_database())) as tablelog:
        yield tablelog


@pytest.fixture
def referee(idle):
    return Recorder("tester", idle.first_club.id, Role.REFEREE)


@pytest.fixture(scope="session")
def running(new_database, tmp_path_factory):
    """An installation with its Celery worker. Tests share it, each in a club of its own."""
    with ExitStack() as stack:
        folder = tmp_path_factory.mktemp("data")
        tablelog = stack.enter_context(wire(Settings(folder, new_database(), rate_limit=0)))
        stack.enter_context(tablelog.projecting())
        yield tablelog


@pytest.fixture(scope="session")
def app(running):
    return create_app(running)


@pytest.fixture
def club(app, running):
    return Club(app, running)


@pytest.fixture
def other_club(app, running):
    return Club(app, running)
