"""What a user does in the browser, for tests to share."""

import re

from playwright.sync_api import expect

FIT_MS = 600_000


def settle(page):
    """Wait until the page has been drawn and has stayed so for a moment."""
    page.wait_for_function(
        """() => {
            const app = document.querySelector('[data-testid=stApp]');
            const idle = app?.dataset.testScriptState === 'notRunning'
                && document.querySelector('[data-testid=stMain] h1')
                && !document.querySelector('[data-stale=true], [data-testid=stSkeleton]');
            window.idleTicks = idle ? (window.idleTicks ?? 0) + 1 : 0;
            return window.idleTicks > 4 && !(window.idleTicks = 0);
        }""",
        polling=50,
    )


def visit(page, url):
    page.goto(url)
    settle(page)


def click(page, name):
    page.get_by_role("button", name=name).first.click()
    settle(page)


def go_to(page, title):
    name = re.compile(f"{re.escape(title)}$")
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click()
    settle(page)


def wait_for_results(page, timeout=FIT_MS):
    expect(page.get_by_text("Results are ready")).to_be_visible(timeout=timeout)
    settle(page)


def open_sample(page, url):
    visit(page, f"{url}/classes")
    page.get_by_role("button", name="Open the sample class").click()
    wait_for_results(page)


def upload(page, label, files):
    """Drop `{name: text or bytes}` on the uploader whose label has this text."""
    payloads = [
        {
            "name": name,
            "mimeType": "application/octet-stream",
            "buffer": data.encode() if isinstance(data, str) else data,
        }
        for name, data in files.items()
    ]
    uploader = page.get_by_test_id("stFileUploader").filter(has_text=label)
    with page.expect_response(lambda response: "upload_file" in response.url):
        uploader.locator("input[type=file]").set_input_files(payloads)
    settle(page)


def choose(page, label, option):
    """Pick from a list, or add to one that takes new entries."""
    box = page.get_by_test_id("stMain").get_by_role("combobox", name=label)
    box.click()
    # A list closes when the page scrolls to it; typing opens it again.
    settle(page)
    box.fill("")
    box.press_sequentially(option)
    page.get_by_role("option", name=option).first.click()
    settle(page)


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)


def download(page, name=None, *, file=None):
    """The bytes behind the button with this name, or the one for this file."""
    if file:
        button = page.locator(f".st-key-download_{file.replace('.', '-')} button").first
    else:
        button = page.get_by_role("button", name=name)
    with page.expect_download() as started:
        button.click()
    return started.value.path().read_bytes()


def type_date(page, date):
    page.get_by_test_id("stDateInput").get_by_role("spinbutton").first.click()
    page.keyboard.type(date.replace("-", ""))
    page.keyboard.press("Tab")
    page.get_by_role("heading").first.click()
    settle(page)
