"""How long each result page, a cut change and each export take in a real browser.

python -m benchmarks.pages [--students 150 5000]
"""

import argparse
import statistics
import time

import pandas as pd
from playwright.sync_api import Page

from benchmarks.dashboard import PAGES, dashboard
from mldcm_core.api import fit as fit_class
from mldcm_core.reports.downloads import DOWNLOADS
from mldcm_core.results.fit import Fit
from mldcm_core.study.classroom import simulate_classroom
from tests.browser.driving import download, go_to, settle

REPEATS = 3
# The clock runs in the browser, from the user's click or key to the last change on the page.
STOPWATCH = """() => {
    for (const kind of ['click', 'keydown'])
        document.addEventListener(kind, event => { window.began = event.timeStamp }, true);
    new MutationObserver(() => { window.changed = performance.now() }).observe(
        document.querySelector('[data-testid=stMain]').parentElement,
        {subtree: true, childList: true, characterData: true},
    );
}"""


def page_timings(fit: Fit) -> dict[str, float]:
    """Seconds. A first visit includes fetching the page's scripts and filling its caches."""
    laps: dict[str, list[float]] = {}
    with dashboard(fit) as page:
        page.evaluate(STOPWATCH)
        for visit in range(1 + REPEATS):
            for title in (*PAGES[1:], PAGES[0]):
                go_to(page, title)
                name = f"{title} page" if visit else f"{title} page, first visit"
                laps.setdefault(name, []).append(_lap(page))
        go_to(page, "Cut points")
        for _ in range(REPEATS):
            page.get_by_role("slider").press("PageUp")
            page.wait_for_timeout(400)
            laps.setdefault("Cut change", []).append(_lap(page))
        go_to(page, "Print and export")
        page.get_by_text("More files").click()
        for file in (
            "results.xlsx",
            *(table.file for table in DOWNLOADS if not table.optional),
        ):
            page.wait_for_timeout(300)  # Chromium drops downloads beyond ten a second.
            began = time.perf_counter()
            download(page, file=file)
            laps[f"Download {file}"] = [time.perf_counter() - began]
    del laps[f"{PAGES[0]} page, first visit"]
    return {name: statistics.median(seconds) for name, seconds in laps.items()}


def _lap(page: Page) -> float:
    settle(page)
    page.wait_for_function("performance.now() - window.changed > 600")
    return page.evaluate("window.changed - window.began") / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, nargs="+", default=[150, 5000])
    timings = {
        f"{students:,} students": page_timings(
            fit_class(simulate_classroom(students, 4, 6).classroom)
        )
        for students in parser.parse_args().students
    }
    print(f"4 skills, 6 quizzes; seconds\n{pd.DataFrame(timings).round(2).to_string()}")


if __name__ == "__main__":
    main()
