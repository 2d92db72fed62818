"""The result pages, as a teacher meets them."""

import io
from dataclasses import replace

import pandas as pd
import pytest
from playwright.sync_api import expect

from mldcm_core.results.cuts import Cuts
from mldcm_core.store.overriding import override
from tests.browser.driving import (
    choose,
    click,
    download,
    go_to,
    open_sample,
    settle,
    visit,
    wait_for_results,
)
from tests.results.known import AWKWARD_NAMES, awkward_fit, fit_of, small_fit

PAGES = {
    "Class": "overview",
    "Plan": "plan",
    "Student": "student",
    "Growth": "growth",
    "Cut points": "cut_points",
    "Questions": "questions",
    "How far can I trust this?": "trust",
    "Print and export": "export",
}


@pytest.fixture(scope="module")
def shared_server(serve):
    server = serve()
    yield server
    server.stop()
    assert "Traceback" not in server.log, server.log


@pytest.fixture
def school(shared_server):
    """A server with no classes, which saves starting one for each test."""
    for listing in shared_server.shelf.classes():
        shared_server.shelf.delete(listing.id)
    return shared_server


def main(page):
    return page.get_by_test_id("stMain")


def each_tab(page):
    yield
    for tab in main(page).get_by_role("tab").all()[1:]:
        tab.click()
        settle(page)
        yield


def grid_on_screen(page):
    """`name, skill, status, close_call, percent`, read from the words in the grid."""
    skills = page.locator(".grid thead .skill").all_text_contents()
    rows = page.locator(".grid tbody tr").evaluate_all(
        """rows => rows.map(row => [row.cells[0].textContent, [...row.querySelectorAll('.chip')]
            .map(chip => [...chip.children].map(part => part.textContent))])"""
    )
    cells = [
        (name, skill, words.lower(), "?" in mark, float(percent[0][:-1]) if percent else None)
        for name, chips in rows
        for skill, (mark, words, *percent) in zip(skills, chips, strict=True)
    ]
    table = pd.DataFrame(cells, columns=["name", "skill", "status", "close_call", "percent"])
    return table.set_index(["name", "skill"]).sort_index()


def csv_file(page, file):
    return pd.read_csv(io.BytesIO(download(page, file=file)))


def test_from_the_sample_to_files_that_equal_the_screen(page, server):
    open_sample(page, server.url)
    standard = grid_on_screen(page)
    for title in ("Student", "Growth", "Questions", "Cut points"):
        go_to(page, title)
        expect(main(page).locator(".js-plotly-plot").first).to_be_visible()
        for _ in each_tab(page):
            expect(page.get_by_test_id("stException")).to_have_count(0)

    page.get_by_role("tab", name="Who changes label").click()
    page.get_by_role("slider").press("End")
    expect(main(page)).to_contain_text("cut 95%")
    settle(page)
    explorer = main(page).inner_text()
    go_to(page, "Class")
    screen = grid_on_screen(page)
    changed = (screen["status"] != standard["status"]).sum()
    assert changed > 0 and f"{changed} no longer mastered" in explorer
    assert f"{(screen['status'] == 'mastered').sum()} of {len(screen)}" in explorer

    go_to(page, "Print and export")
    long = csv_file(page, "current_status.csv")
    sheet = pd.read_excel(
        io.BytesIO(download(page, file="results.xlsx")), "Current status", engine="openpyxl"
    )
    for table in (long, sheet):
        table = table.set_index(["name", "skill"]).sort_index()
        assert table[["status", "close_call"]].equals(screen[["status", "close_call"]])
        assert (100 * table["p_mastery"] - screen["percent"]).abs().max() <= 1
        assert set(table["cut"]) == {0.95}
    grid = csv_file(page, "grid.csv").set_index("name").stack()
    words = screen["status"].mask(screen["close_call"], screen["status"] + " (close call)")
    assert grid[screen.index].tolist() == words.tolist()

    server.restart()
    for title, path in reversed(PAGES.items()):
        visit(page, f"{server.url}/{path}")
        expect(main(page).get_by_role("heading", level=1)).to_have_text(title)
        expect(page.get_by_text("Hide names")).to_be_visible()
        expect(page.get_by_role("dialog")).to_have_count(0)
    assert grid_on_screen(page).equals(screen)

    go_to(page, "Questions")
    choose(page, "Leave out a question", "Quiz 1 · Q1.1")
    page.locator(".st-key-leave_out button").first.click()
    wait_for_results(page)
    go_to(page, "Print and export")
    page.get_by_text("More files").click()
    items = set(csv_file(page, "questions.csv")["item"])
    assert "Q1.2" in items and "Q1.1" not in items


def test_names_stay_text_and_a_fit_that_did_not_converge_is_marked(page, school):
    def check():
        live = "a[href='b'], a[href*='a.example'], img[src='b'], .katex, b:text-is('x')"
        assert page.locator(live).count() == 0
        expect(main(page)).to_contain_text("These results are provisional")

    school.keep(awkward_fit(converged=False))
    visit(page, f"{school.url}/overview")
    assert sorted(page.locator(".grid tbody th").all_text_contents()) == sorted(AWKWARD_NAMES)
    assert page.locator(".grid thead .skill").all_text_contents() == AWKWARD_NAMES
    buttons = page.locator(".st-key-needing_help button:visible").all_inner_texts()
    assert len(buttons) == 5 and {name.replace("\u200b", "") for name in buttons} < {*AWKWARD_NAMES}
    for title in PAGES:
        go_to(page, title)
        for _ in each_tab(page):
            check()
    go_to(page, "Student")
    assert set(page.locator(".card-heading h3").all_text_contents()) == set(AWKWARD_NAMES)
    click(page, "Why this label?")
    expect(page.get_by_role("dialog")).to_contain_text("From the rest of their record")
    check()


def test_the_grid_sorts_filters_looks_back_and_opens_a_student(page, school):
    school.keep(small_fit())
    visit(page, f"{school.url}/overview")
    names = page.locator(".grid tbody th")
    page.locator(".grid thead").get_by_role("button", name="Add").click()
    expect(names).to_have_text(["Ben", "Cy", "Ana", "Di"])
    page.locator(".grid thead").get_by_role("button", name="Add").click()
    expect(names).to_have_text(["Ana", "Cy", "Ben", "Di"])

    choose(page, "Class", "7B")
    expect(names).to_have_text(["Ben", "Di"])
    choose(page, "Look back", "As of Q1")
    ben = grid_on_screen(page).loc["Ben", "status"]
    assert ben.to_dict() == {"Add": "mastered", "Halve": "not assessed"}

    page.locator(".grid tbody").get_by_role("button", name="Ben").click()
    expect(main(page)).to_contain_text("1 of 4 right on Q2, 31 Oct 2026")
    settle(page)
    main(page).get_by_text("Forecast", exact=True).click()
    expect(main(page)).to_contain_text("Forecast for 30 Nov 2026")
    choose(page, "Student", "Di")
    expect(main(page)).to_contain_text("no answers yet")


def test_a_skills_own_cut_the_suggested_cut_and_the_papers_rule(page, school):
    def ana():
        go_to(page, "Class")
        return grid_on_screen(page).loc["Ana", "status"].tolist()

    file = school.keep(small_fit())
    visit(page, f"{school.url}/cut_points")
    choose(page, "Cut for", "Halve")
    page.get_by_role("slider").press("Home")
    expect(main(page)).to_contain_text("With a cut of their own: Halve (5%)")
    assert ana() == ["mastered", "mastered"]

    go_to(page, "Cut points")
    choose(page, "Cut for", "All skills")
    page.get_by_role("tab", name="Help me choose").click()
    click(page, "Use 67%")
    page.get_by_role("tab", name="For a statistician").click()
    page.get_by_text("Label from the curve alone").click()
    expect(main(page)).to_contain_text("follow each student's curve alone")
    assert file.load()[0].cuts == Cuts(0.67, {"Halve": 0.05}, "curve")
    assert ana() == ["not yet", "mastered"]
    go_to(page, "Student")
    expect(main(page)).to_contain_text("chance that the curve is above the cut")


def test_hidden_names_stay_hidden_on_every_page_and_after_a_refresh(page, school):
    school.keep(small_fit())
    visit(page, f"{school.url}/overview")
    page.get_by_text("Hide names").click()
    expect(page.locator(".grid tbody th").first).to_have_text("Student 1")
    page.locator(".grid tbody th button").first.click()
    expect(main(page).get_by_role("heading", level=1)).to_have_text("Student")
    settle(page)
    page.reload()
    settle(page)
    for title in ("Student", "Print and export", "Class"):
        go_to(page, title)
        expect(main(page)).not_to_contain_text("Ana")
        assert 'value="Ana"' not in main(page).inner_html()
    expect(page.locator(".grid tbody th").first).to_have_text("Student 1")


def test_every_page_has_an_empty_state_and_an_out_of_date_mark(page, school):
    visit(page, f"{school.url}/export")
    for title in PAGES:
        go_to(page, title)
        expect(main(page)).to_contain_text("No results yet")
        expect(page.get_by_role("button", name="Add your first quiz")).to_be_visible()

    file = school.keep(small_fit())
    book, state = file.load()
    file.save(replace(book, answers=book.answers.iloc[1:]), book, state)
    visit(page, f"{school.url}/export")
    for title in PAGES:
        go_to(page, title)
        expect(main(page)).to_contain_text("out of date")
    assert csv_file(page, "grid.csv")["warning"].str.startswith("Out of date").all()


def test_nothing_is_made_of_an_absent_student_an_unmarked_quiz_or_a_lone_answer(page, school):
    sheets = [("bo", f"Q{n}", n, "Add", marks) for n, marks in enumerate(["00", "11", "--"], 1)]
    school.keep(fit_of(sheets, pd.DataFrame({"student": ["al", "bo"]})))
    visit(page, f"{school.url}/overview")
    expect(page.locator(".grid tbody .total")).to_have_text(["–", "0"])
    go_to(page, "Student")
    expect(main(page)).to_contain_text("bo has mastered 1 of 1 skill")
    go_to(page, "Questions")
    expect(main(page)).to_contain_text("Too few answers to judge")
    go_to(page, "Growth")
    for _ in each_tab(page):
        expect(main(page)).not_to_contain_text("How much students differ")
    page.get_by_role("tab", name="Who moved").click()
    expect(page.get_by_role("combobox", name="To")).to_have_value("Q2")

    go_to(page, "Student")
    choose(page, "Student", "al")
    click(page, "Give my own label")
    page.get_by_role("menuitem", name="Add").click()
    click(page, "Save my label")
    expect(page.get_by_role("dialog")).to_contain_text("Choose Mastered or Not yet first")


def test_an_override_that_newer_answers_speak_against_is_kept_or_given_up(page, school):
    earlier = fit_of([("ben", "Q1", "2026-09-01", "Add", "00")])
    file = school.keep(small_fit())
    book, state = file.load()
    file.save(override(book, earlier, "ben", "Add", "mastered", "Showed Ana"), book, state)
    visit(page, f"{school.url}/plan?hide_names=true")
    click(page, "Review")
    expect(page.get_by_role("dialog")).to_contain_text("mldcm says not yet")
    expect(page.get_by_role("dialog")).not_to_contain_text("Ana")
    click(page, "Keep mine")
    expect(page.get_by_text("mldcm disagrees")).to_have_count(0)
    assert file.load()[0].overrides["note"].tolist() == ["Showed Ana"]

    go_to(page, "Class")
    page.locator(".grid .own").click()
    click(page, "Change my label")
    click(page, "Go back to mldcm's label")
    expect(page.locator(".remark")).to_have_count(0)
    assert file.load()[0].overrides.empty
