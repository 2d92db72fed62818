from dataclasses import replace

from playwright.sync_api import expect

from tests.browser.driving import FIT_MS, click, go_to, settle, visit
from tests.results.known import drawn_marks, fit_of_marks


def test_checks_report_run_on_request_and_fail_alone(page, serve):
    marks = drawn_marks(60)
    marks[:, 1, 1, 1] = marks[:, 1, 0, 0]
    fit, server = fit_of_marks(marks, ("![a](b)", "<b>x</b>")), serve()
    file = server.keep(fit)
    before, main = file.state(), page.get_by_test_id("stMain")
    visit(page, f"{server.url}/overview")
    click(page, "Results look sound")
    page.get_by_test_id("stPopoverBody").get_by_text("How far can I trust this?").click()
    expect(main).to_contain_text("Q2 ![a](b) 0 and Q2 <b>x</b> 1 on Q2 go together")
    expect(page.get_by_test_id("stPopoverBody")).to_have_count(0)

    page.get_by_role("button", name="Run the comparison").click()
    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="Run the comparison").click()
    expect(main).to_contain_text("one standard error", timeout=FIT_MS)
    assert file.state() == before
    for tab in main.get_by_role("tab").all():
        tab.click()
        settle(page)
        assert page.locator("[data-testid=stException], img[src='b'], b:text-is('x')").count() == 0
    assert "Traceback" not in server.log, server.log

    file.save_fit(replace(fit, chances=fit.chances.iloc[:0]), before)
    go_to(page, "Class")
    go_to(page, "How far can I trust this?")
    expect(main.get_by_text("Could not check", exact=True)).to_have_count(2)
    expect(main).to_contain_text("of current labels should be right")
    expect(main).to_contain_text("Not run yet")
    go_to(page, "Class")
    expect(page.locator(".grid tbody th").first).to_have_text("s0")
    server.stop()
