"""What a user does in the browser, for tests to share."""

from playwright.sync_api import expect

FIT_MS = 240_000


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
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
    settle(page)


def wait_for_results(page, timeout=FIT_MS):
    expect(page.get_by_text("Results are ready")).to_be_visible(timeout=timeout)
    settle(page)


def open_sample(page, url):
    visit(page, f"{url}/classes")
    page.get_by_role("button", name="Open the sample class").click()
    wait_for_results(page)
