"""A real Chromium, against a real server on loopback."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.chromium import PHONE
from tests.support.servers import Server, program

_QUIET = ["--disable-background-networking", "--disable-component-update", "--no-proxy-server"]

expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def browser():
    # The whole browser also draws its own window for each phone, which nobody sees.
    lighter = shutil.which("chromium-headless-shell")
    chromium = program(os.environ.get("CHROMIUM", lighter or "chromium"))
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=_QUIET)


@pytest.fixture(scope="module")
def server(browser, request, tmp_path_factory):
    """The demo takes seconds to play, so a module that needs it gives that flag as a parameter."""
    flags = getattr(request, "param", ())
    with Server(folder := tmp_path_factory.mktemp("data"), *flags) as running:
        running.folder = folder
        yield running


@pytest.fixture
def new_page(browser):
    """Each page is a separate phone. A script error or a breach of the policy fails the test."""
    contexts, errors = [], []

    def new_page(server, role=None, size=PHONE, locale="en-GB", **options):
        options |= {"base_url": server.url, "viewport": size, "locale": locale}
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", errors.append)
        page.on("console", lambda said: "Security Policy" in said.text and errors.append(said.text))
        page.on(
            "request",
            lambda r: r.url.startswith((server.url, "data:", "blob:")) or errors.append(r.url),
        )
        page.on("dialog", lambda dialog: dialog.accept())
        if role:
            token = server.api("/tokens", {"role": role, "name": role.title()})["token"]
            assert page.request.post("/sign-in", form={"token": token}).ok
        return page

    yield new_page
    for context in contexts:
        context.close()
    assert errors == []
