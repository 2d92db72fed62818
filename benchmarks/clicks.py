"""From the click on "Add and get results" to results on the screen, in a real browser."""

import os
import shutil
import statistics
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from playwright.sync_api import sync_playwright

from mldcm_core.study.classroom import simulate_classroom
from tests.browser.conftest import Server
from tests.browser.driving import upload, visit

READING_MS = 4000
"""How long the teacher looks at the page between uploading and clicking."""


def click_timings(seeds):
    """The first class meets an empty compile cache and is clicked on at once."""
    laps = []
    for_cache = tempfile.TemporaryDirectory()
    with (
        for_cache,
        patch.dict(os.environ, MLDCM_HOME=for_cache.name),
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for seed in seeds:
            with tempfile.TemporaryDirectory() as home:
                server = Server(Path(home), ()).start()
                try:
                    laps.append(_lap(browser, server, seed, READING_MS if laps else 0))
                finally:
                    server.stop()
    return {"first ever": laps[0], "seconds": statistics.median(laps[1:]), "slowest": max(laps[1:])}


def _lap(browser, server, seed, reading_ms):
    simulation = simulate_classroom(seed=seed)
    with browser.new_page(viewport={"width": 1280, "height": 720}) as page:
        page.set_default_timeout(120_000)
        visit(page, f"{server.url}/add")
        upload(page, "Quiz results", {"answers.csv": simulation.answers.to_csv(index=False)})
        upload(page, "Skill map", {"skills.csv": simulation.skill_map.to_csv(index=False)})
        page.wait_for_timeout(reading_ms)
        began = time.perf_counter()
        page.get_by_role("button", name="Add and get results").click()
        shown = "document.body.innerText.includes('Results look sound')"
        page.wait_for_function(shown, polling=25)
        return time.perf_counter() - began
