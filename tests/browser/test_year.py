"""A teacher's term, from the first export to Monday's lesson and what changed."""

import io
import re

import pandas as pd
from playwright.sync_api import expect

from tests.browser import exports
from tests.browser.driving import (
    choose,
    click,
    download,
    go_to,
    settle,
    type_date,
    upload,
    visit,
    wait_for_results,
)
from tests.reports.pdf import page_texts

NOTE = "Explained it <b>well</b> at the board"


def groups_on_screen(page):
    """`(skills, names)` for each card."""
    return [
        tuple(card.locator(part).all_text_contents() for part in (".chip", "li .clipped"))
        for card in page.locator(".group").all()
    ]


def make_groups(page):
    go_to(page, "Plan")
    size = page.get_by_role("spinbutton", name="Largest group")
    size.fill("3")
    size.press("Enter")
    expect(page.locator(".group li:nth-child(4)")).to_have_count(0)
    settle(page)
    groups = groups_on_screen(page)
    saved = pd.read_csv(io.BytesIO(download(page, "CSV")))
    in_file = saved.groupby(["class", "reteaching_group", "shared_gaps"], dropna=False)["name"]
    assert [(key[-1].split(" + "), list(names)) for key, names in in_file] == groups
    return groups


def override(page, name, skill):
    go_to(page, "Class")
    row = page.locator(".grid tbody tr").filter(has_text=name)
    row.locator(f"td[title^={skill}]").click()
    expect(page.locator(".card-heading h3").first).to_have_text(skill)
    settle(page)
    click(page, "Override")
    page.get_by_role("textbox", name="Note").fill(NOTE)
    page.get_by_role("dialog").get_by_text("Mastered", exact=True).click()
    click(page, "Save my label")
    expect(page.locator(".remark q")).to_have_text(NOTE)

    go_to(page, "Class")
    expect(row.locator(".chip.own")).to_contain_text("Mastered")
    expect(page.get_by_text("out of date")).to_have_count(0)
    go_to(page, "Plan")
    regrouped = groups_on_screen(page)
    assert max(len(names) for _, names in regrouped) == 3
    assert not any(name in names and skill in skills for skills, names in regrouped)
    sheet = " ".join(page_texts(download(page, "Print groups")))
    assert all(each in sheet for _, names in regrouped for each in names)


def print_class_set(page, name):
    go_to(page, "Print and export")
    pages = page_texts(download(page, file="family-reports.pdf"))
    (own,) = [text for text in pages if name in text]
    assert len(pages) == 28 and [text for text in pages if "judgement" in text] == [own]
    assert "at the board" not in own


def tag_quiz(page, quiz):
    expect(page.get_by_role("combobox", name="Quiz")).to_have_value(quiz)
    for numbers, skill in (("1-3", "Fractions"), ("4-6", "Ratio")):
        page.get_by_role("textbox", name="Question numbers").fill(numbers)
        choose(page, "Skill", skill)
        page.keyboard.press("Escape")
        click(page, "Tag")


def test_from_three_tools_to_groups_an_override_a_class_set_and_a_fourth_quiz(server, page):
    visit(page, server.url)
    page.get_by_role("textbox", name="Class name").fill("Year 7")
    click(page, "Create class")
    upload(page, "Quiz results", exports.canvas() | exports.google_forms() | exports.zipgrade())

    add = page.get_by_role("button", name="Add to class")
    page.get_by_text("The suggested names are right").click()
    expect(page.get_by_role("combobox", name="Ada Quilan")).to_have_value(re.compile("Ada Quillan"))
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

    (skill, *_), (name, *_) = make_groups(page)[0]
    override(page, name, skill)
    print_class_set(page, name)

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
    own = page.locator(".grid tbody tr").filter(has_text=name).locator("td:has(.own)")
    assert "before the latest answers" in own.get_attribute("title")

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
