"""The page in Chromium, in both its forms. WINWARD names the command, and WINWARD_SITE the folder of static files."""

import functools
import http.server
import json
import os
import shutil
import subprocess
import threading
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright
from visitor import Visitor

expect.set_options(timeout=60_000)
SITE_PATH = "/class/games/"


class StaticHost(http.server.SimpleHTTPRequestHandler):
    """Serves the site under a path of its own, and nothing but files."""

    def translate_path(self, path):
        return super().translate_path(path.removeprefix(SITE_PATH) if path.startswith(SITE_PATH) else "missing")

    def log_message(self, *_):
        pass


@contextmanager
def hosted_site():
    handler = functools.partial(StaticHost, directory=os.environ["WINWARD_SITE"])
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as host:
        host.url = f"http://127.0.0.1:{host.server_port}{SITE_PATH}"
        threading.Thread(target=host.serve_forever, daemon=True).start()
        yield host
        host.shutdown()


@pytest.fixture(scope="session")
def server():
    with subprocess.Popen([os.environ["WINWARD"], "serve", "--port", "0", "--json"], stdout=subprocess.PIPE) as process:
        process.url = json.loads(process.stdout.readline())["url"]
        yield process
        process.kill()


@pytest.fixture(scope="session")
def site():
    with hosted_site() as host:
        yield host


@pytest.fixture
def own_site():
    """A host that the test may shut down."""
    with hosted_site() as host:
        yield host


@pytest.fixture(scope="session", params=["server", "site"])
def url(request):
    return request.getfixturevalue(request.param).url


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser):
    """Opens an address in a browser that has seen nothing yet. Any error in a script fails the test."""
    contexts, faults = [], []

    def visit(address, **manner):
        contexts.append(browser.new_context(**manner))
        contexts[-1].on("weberror", lambda fault: faults.append(fault.error))
        return Visitor(contexts[-1].new_page(), address)

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def user(visit, url):
    return visit(url)
