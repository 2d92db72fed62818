"""A teacher's term, from the first export to what changed."""

from playwright.sync_api import expect

from tests.browser import exports
from tests.browser.driving import (
    click,
    go_to,
    upload,
    visit,
    wait_for_results,
)
from tests.browser.term import first_three_weeks, tag_quiz


def test_three_tools_then_a_restart_then_a_fourth(server, page):
    first_three_weeks(page, server)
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
