"""A running dashboard that already holds a fit, and a browser to look at it with."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from mldcm_core.results.fit import Fit
from tests.browser.conftest import Server
from tests.browser.driving import visit

PAGES = (
    "Class",
    "Plan",
    "Student",
    "Growth",
    "Cut points",
    "Questions",
    "How far can I trust this?",
    "Print and export",
)


@contextmanager
def dashboard(fit: Fit, name: str = "Simulated class") -> Iterator[Page]:
    """The Class page, at 1280 × 720."""
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        server = Server(Path(home), ())
        server.keep(fit, name)
        server.start()
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.set_default_timeout(120_000)
            visit(page, f"{server.url}/overview")
            yield page
        finally:
            server.stop()
