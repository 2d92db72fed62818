"""A real dashboard server with a data folder of its own, and Chromium to drive it."""

import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from mldcm_core.home import private_folder
from mldcm_core.store.gradebook import Gradebook
from mldcm_core.store.shelf import Shelf

APP = Path(__file__).parents[2] / "app.py"
PATIENCE_MS = 30_000


class Server:
    def __init__(self, home, flags):
        self.home, self.flags, self.process = home, flags, None
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        try:
            (home / "programs").symlink_to(private_folder("programs"), target_is_directory=True)
        except OSError:  # Windows allows links only in developer mode.
            shutil.copytree(private_folder("programs"), home / "programs")

    def start(self):
        command = [sys.executable, "-m", "streamlit", "run", str(APP), *self.flags]
        with (self.home / "server.log").open("ab") as log:
            self.process = subprocess.Popen(
                [*command, "--server.headless=true", f"--server.port={self.port}"],
                env=os.environ | {"MLDCM_HOME": str(self.home)},
                cwd=self.home,
                stdout=log,
                stderr=log,
            )
        while self.process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            time.sleep(0.1)
        pytest.fail(self.log)

    def stop(self):
        """End the server and its worker with no warning, as a power cut would."""
        if self.process.poll() is None:
            workers = self.workers
            self.process.kill()
            self.process.wait()
            for worker in psutil.wait_procs(workers, timeout=0.2)[1]:
                worker.kill()

    def restart(self):
        self.stop()
        self.start()

    @property
    def workers(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    @property
    def log(self):
        return (self.home / "server.log").read_text(encoding="utf-8", errors="replace")

    @property
    def shelf(self):
        (self.home / "classes").mkdir(exist_ok=True)
        return Shelf(self.home / "classes")

    def keep(self, fit, name="Year 7"):
        """Save the fit's class, with the fit as its current results."""
        file = self.shelf.create(Gradebook.of(fit.classroom, name, settings=fit.settings))
        file.save_fit(fit, file.state())
        return file


@pytest.fixture(scope="session")
def browser():
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    chromium = next(found, None)
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH.")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="session")
def serve(browser, tmp_path_factory):
    """Start a server with these Streamlit flags. Any still running end with the session."""
    servers = []

    def start(*flags):
        servers.append(Server(tmp_path_factory.mktemp("home"), flags))
        return servers[-1].start()

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def server(serve):
    started = serve()
    yield started
    started.stop()
    assert "Traceback" not in started.log, started.log


@pytest.fixture
def visitor(browser):
    """Open a page in a browser profile of its own. It may ask only this machine for anything."""
    contexts, requested = [], []

    def arrive(**options):
        context = browser.new_context(viewport={"width": 1280, "height": 720}, **options)
        context.set_default_timeout(PATIENCE_MS)
        context.on("request", lambda request: requested.append(urlsplit(request.url)))
        contexts.append(context)
        return context.new_page()

    yield arrive
    crashes = sum(p.get_by_test_id("stException").count() for c in contexts for p in c.pages)
    for context in contexts:
        context.close()
    assert not crashes
    assert {url.hostname for url in requested if url.scheme.startswith("http")} <= {"127.0.0.1"}


@pytest.fixture
def page(visitor):
    return visitor()
