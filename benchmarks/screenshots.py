"""Make the pictures in the README and the guide, from the sample class.

python -m benchmarks.screenshots
"""

import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from benchmarks.dashboard import dashboard
from mldcm_core.api import fit as fit_class
from mldcm_core.study.classroom import sample_class
from tests.browser.driving import click, go_to, settle

IMAGES = Path(__file__).parents[1] / "docs" / "images"


def save(page: Page, name: str) -> None:
    page.mouse.move(640, 0)
    settle(page)
    page.wait_for_timeout(500)
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.save(IMAGES / f"{name}.webp", lossless=True)


def main() -> None:
    IMAGES.mkdir(parents=True, exist_ok=True)
    with dashboard(fit_class(sample_class().classroom), "Sample class (simulated)") as page:
        save(page, "class")
        page.locator(".grid tbody th button").nth(2).click()
        page.get_by_text("Forecast", exact=True).click()
        save(page, "student")
        click(page, "Why this label?")
        save(page, "why")
        page.keyboard.press("Escape")
        go_to(page, "Plan")
        save(page, "plan")
        go_to(page, "Growth")
        save(page, "growth")
        go_to(page, "Cut points")
        page.get_by_role("tab", name="Help me choose").click()
        click(page, "Use 67%")
        page.get_by_role("tab", name="Who changes label").click()
        page.get_by_role("heading", level=1).scroll_into_view_if_needed()
        save(page, "cut-points")


if __name__ == "__main__":
    main()
