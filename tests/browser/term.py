"""The start of a teacher's term, for tests to share."""

from playwright.sync_api import expect

from tests.browser import exports
from tests.browser.driving import (
    choose,
    click,
    type_date,
    upload,
    visit,
    wait_for_results,
)


def tag_quiz(page, quiz):
    expect(page.get_by_role("combobox", name="Quiz")).to_have_value(quiz)
    for numbers, skill in (("1-3", "Fractions"), ("4-6", "Ratio")):
        page.get_by_role("textbox", name="Questions").fill(numbers)
        choose(page, "Skill", skill)
        page.keyboard.press("Escape")
        click(page, "Tag")


def first_three_weeks(page, server):
    visit(page, server.url)
    page.get_by_role("textbox", name="Class name").fill("Year 7")
    click(page, "Create class")
    upload(page, "Quiz results", exports.canvas() | exports.google_forms() | exports.zipgrade())

    add = page.get_by_role("button", name="Add to class")
    choose(page, "Ada Quilan", "Ada Quillan")
    expect(add).to_be_disabled()
    type_date(page, "2026-10-16")
    expect(add).to_be_enabled()
    click(page, "Add to class")
    for week in (1, 2, 3):
        tag_quiz(page, f"Week {week}")
    page.get_by_role("button", name="Get results").click()
    wait_for_results(page)
