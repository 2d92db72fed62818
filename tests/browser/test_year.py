"""A teacher's term, from the first export to what changed."""

from playwright.sync_api import expect

from tests.browser import exports
from tests.browser.driving import (
    choose,
    click,
    go_to,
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


def test_three_tools_then_a_restart_then_a_fourth(server, page):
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
    expect(page.get_by_role("heading", name="Class", exact=True)).to_be_visible()
    expect(page.get_by_text("What changed since")).to_have_count(0)

    server.restart()
    visit(page, f"{server.url}/overview")
    expect(page.get_by_text("Gita Fenwold").first).to_be_visible()
    go_to(page, "Add a quiz")
    upload(page, "Quiz results", exports.gradescope())
    click(page, "Add to class")
    tag_quiz(page, "Week 4")
    go_to(page, "Class")
    expect(page.get_by_text("out of date")).to_be_visible()
    page.get_by_role("button", name="Update results").click()
    wait_for_results(page)
    page.get_by_text("What changed since").click()
    expect(page.get_by_text("now mastered").first).to_be_visible()

    file = server.shelf.open(server.shelf.last_opened())
    classroom = file.fit().classroom
    assert list(classroom.assessments.index) == ["Week 1", "Week 2", "Week 3", "Week 4"]
    assert list(classroom.assessments.diff().dropna()) == [7, 7, 7]
    answered = classroom.answers.groupby("student")["correct"].count()
    assert answered.to_dict() == {student: 24 for student, _, _ in exports.STUDENTS}
    assert len(file.snapshots()) == 2

    go_to(page, "Add a quiz")
    upload(page, "Quiz results", exports.google_forms())
    expect(page.get_by_text("They count once")).to_be_visible()
    expect(page.get_by_text("Who are these students?")).to_have_count(0)
