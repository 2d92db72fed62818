"""Getting data in, fitting it, and looking after a saved class."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from mldcm_core.store.gradebook import Gradebook
from tests.browser.driving import (
    choose,
    click,
    download,
    go_to,
    open_tab,
    settle,
    upload,
    visit,
    wait_for_results,
)


def open_file(server):
    return server.shelf.open(server.shelf.last_opened())


def type_in_cell(page, row, column, text):
    """In the last grid showing, counting from 0."""
    grid = page.locator("[data-testid=stDataFrame]:visible").last
    grid.scroll_into_view_if_needed()
    grid.click(position={"x": 30, "y": 50})
    for key in ["ArrowDown"] * row + ["ArrowRight"] * column + ["Enter"]:
        page.keyboard.press(key, delay=60)
    page.locator("#portal :is(input, textarea)").fill(text)
    page.keyboard.press("Enter")
    settle(page)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["pie", "forget_se", "probability"])
def test_outside_data_fits_and_converges(name, request):
    folder = Path(os.environ.get("MLDCM_DATA", "")) / name
    if not (folder / "responses.csv").exists():
        pytest.skip(f"MLDCM_DATA does not name a folder that holds {name}.")
    server, page = map(request.getfixturevalue, ("server", "page"))
    visit(page, f"{server.url}/add")
    upload(page, "Quiz results", {"responses.csv": (folder / "responses.csv").read_bytes()})
    upload(page, "Skill map", {"skills.csv": (folder / "skills.csv").read_bytes()})
    page.get_by_role("button", name="Add and get results").click()
    wait_for_results(page)
    expect(page.get_by_role("heading", name="Class", exact=True)).to_be_visible()
    fit = open_file(server).fit()
    assert fit.diagnostics.converged, fit.diagnostics
    assert (
        len(fit.classroom.answers) == len((folder / "responses.csv").read_text().splitlines()) - 1
    )


def test_a_cancelled_or_killed_fit_leaves_the_last_results(server, page, sample_fit):
    file = server.keep(sample_fit)
    snapshot = file.state().snapshot
    visit(page, f"{server.url}/quizzes")
    click(page, "Remove this quiz")
    go_to(page, "Class")

    def start_and_hold():
        """Or on a busy machine the fit could end before it is interrupted."""
        page.get_by_role("button", name="Update results").click()
        while not (workers := server.workers):
            page.wait_for_timeout(20)
        for worker in workers:
            worker.suspend()
        expect(page.get_by_role("button", name="Cancel")).to_be_visible()

    start_and_hold()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Cancelled. Your last results are still here.")).to_be_visible()

    start_and_hold()
    for worker in server.workers:
        worker.kill()
    expect(page.get_by_test_id("stAlertContentError")).to_contain_text(
        "last results are still here"
    )
    expect(page.get_by_text(sample_fit.classroom.roster["name"][0]).first).to_be_visible()
    assert file.state().snapshot == snapshot


def test_one_student_is_scored_from_a_downloaded_calibration(server, page, sample, sample_fit):
    server.keep(sample_fit)
    visit(page, f"{server.url}/classes")
    calibration = download(page, "Download the calibration")
    page.get_by_role("textbox", name="Class name").fill("Next door")
    click(page, "Create class")
    one = sample.answers[sample.answers["student"] == sample.answers["student"].iloc[0]]
    upload(page, "Quiz results", {"one.csv": one.to_csv(index=False)})
    open_tab(page, "Use a calibration")
    upload(page, "calibration", {"calibration.mldcm": calibration})
    page.get_by_role("button", name="Add and get results").click()
    wait_for_results(page)
    fit = open_file(server).fit()
    assert (fit.diagnostics.method, len(fit.classroom.roster)) == ("scored", 1)
    assert set(fit.classroom.skills) == set(sample_fit.classroom.skills)


def test_two_tabs_backup_deleting_and_restoring(server, visitor, sample_fit):
    file = server.keep(sample_fit)
    first, second = visitor(), visitor()
    visit(first, f"{server.url}/students")
    visit(second, f"{server.url}/quizzes")
    type_in_cell(first, 0, 4, "Red")
    type_in_cell(first, 1, 4, "Blue")
    click(second, "Remove this quiz")
    expect(second.get_by_text("changed in another tab")).to_be_visible()
    book, _ = file.load()
    assert list(book.roster["group"][:2]) == ["Red", "Blue"]
    assert len(book.answers) == len(sample_fit.classroom.answers)

    go_to(second, "My classes")
    backup = download(second, "Download a backup")
    open_tab(first, "Delete a student")
    choose(first, "Student to delete", book.roster["name"][0])
    click(first, "Delete student")
    click(first, "Delete for good")
    assert list(file.fit().classroom.roster["student"]) == list(book.roster["student"][1:])

    go_to(first, "My classes")
    click(first, "Delete class")
    click(first, "Delete for good")
    assert not list((server.home / "classes").glob("*.sqlite*"))
    upload(first, "Backup file", {"Year 7.mldcm-class": backup})
    expect(first.get_by_role("heading", name="Year 7")).to_be_visible()
    assert open_file(server).fit().classroom.fingerprint == sample_fit.classroom.fingerprint


def test_pasted_choices_are_marked_with_a_typed_key_and_a_bad_file_holds_nothing_up(server, page):
    file = server.shelf.create(Gradebook("Year 7"))
    visit(page, f"{server.url}/add")
    upload(page, "Quiz results", {"empty.csv": "\n"})
    expect(page.get_by_test_id("stAlertContentError")).to_contain_text("empty")
    page.get_by_role("button", name="Remove empty.csv").click()
    open_tab(page, "Paste cells")
    cells = "Name\tDate\tQ1\tQ2\n![a](b)\t2026-10-05\tA\tC\n<b>x</b>\t2026-10-05\tB\tC\n"
    page.get_by_role("textbox", name="Scores copied").fill(cells)
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Add to class")).to_be_disabled()
    settle(page)
    type_in_cell(page, 0, 1, "A")
    type_in_cell(page, 1, 1, "C")
    page.get_by_text("The key is complete").click()
    settle(page)
    click(page, "Add to class")
    book, _ = file.load()
    totals = book.answers.groupby("student")["score"].sum()
    assert totals.to_dict() == {"![a](b)": 2, "<b>x</b>": 1}


def test_a_file_is_asked_about_until_a_reply_or_the_roster_settles_it(server, page):
    days = "Name,Date,Q1,Q2\nDov,2026-10-05,1,0\nDov,2026-10-12,1,1\nEsme,2026-10-05,0,1"
    sideways = ",Ada,Ben,Cleo\nRome,1,0,1\nEgypt,0,1,1"
    visit(page, f"{server.url}/add")
    upload(page, "Quiz results", {"Tickets.csv": days, "Empires.csv": sideways})
    page.get_by_text("A different quiz on each day").click()
    expect(page.get_by_text("4 questions · 2 quizzes")).to_be_visible()
    across = page.get_by_role("radio", name="Across the top")
    expect(across).not_to_be_checked()
    upload(page, "Roster (optional)", {"roster.csv": "ID,Name\n1,Ada\n2,Ben\n3,Cleo"})
    expect(across).to_be_checked()
    expect(page.get_by_text("3 students · 2 questions")).to_be_visible()
