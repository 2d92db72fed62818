import csv
import io
from dataclasses import replace

import pandas as pd
import pytest

from mldcm_core.errors import InputError
from mldcm_core.reports.downloads import DOWNLOADS, GRID, STATUS
from mldcm_core.results.cuts import Cuts
from mldcm_core.results.outlook import slipping
from mldcm_core.results.overrides import no_overrides, to_review
from mldcm_core.results.overview import needing_help, skill_summary
from mldcm_core.results.plan import Plan
from mldcm_core.results.view import View
from mldcm_core.store import students, tagging
from mldcm_core.store.gradebook import Gradebook
from mldcm_core.store.overriding import for_fit, override, withdraw
from tests.results.known import fit_of, known_fit, small_fit

NOTE = "=Showed Ana how"


@pytest.fixture(scope="module")
def fit():
    return small_fit()


@pytest.fixture
def book(fit):
    """Ben, who failed the last quiz, can add after all."""
    return override(Gradebook.of(fit.classroom, "Year 7"), fit, "ben", "Add", "mastered", NOTE)


def view_of(book, fit, **choices):
    return View(fit, overrides=for_fit(book, fit), **choices)


def own_labels(book, fit):
    status = view_of(book, fit).status.query("overridden")
    return status[["student", "skill", "status"]].to_numpy().tolist()


def test_an_override_counts_under_any_cut_until_it_is_withdrawn(book, fit):
    view = view_of(book, fit, cuts=Cuts(0.95))
    assert view.cell("ben", "Add")[["status", "model_status"]].tolist() == ["mastered", "not yet"]
    assert skill_summary(view.status).set_index("skill").loc["Add", "mastered"] == 2
    assert view.status["overridden"].sum() == 1
    assert view_of(withdraw(book, fit, "ben", "Add"), fit).status.equals(View(fit).status)
    assert not view_of(book, fit, as_of="Q1").status["overridden"].any()


def test_the_plan_follows_overrides_even_of_a_student_with_no_answers(book, fit):
    book = override(override(book, fit, "ana", "Halve", "mastered"), fit, "di", "Add", "not yet")
    view, before = view_of(book, fit), Plan.of(View(fit))
    plan = Plan.of(view)
    assert plan.groups[["student", "shared_gaps", "overridden"]].to_numpy().tolist() == [
        ["di", "Add", True],
        ["ben", "Halve", False],
    ]
    assert plan.ready.query("standing == 'ready'")["student"].tolist() == ["ana"]
    assert before.rechecks["student"].tolist() == ["ana"] and plan.rechecks.empty
    assert before.slipping["student"].tolist() == ["ben"] and slipping(view).empty
    assert needing_help(view.status).set_index("student")["assessed"].to_dict() == {
        "di": 1,
        "ben": 2,
    }


def test_it_is_exported_beside_the_models_label_and_its_note_hides_with_the_names(book, fit):
    view = view_of(book, fit)
    assert GRID.table(view)["Add"][1] == "mastered (overridden; model: not yet)"
    row = list(csv.DictReader(io.StringIO(STATUS.csv(view).decode())))[2]
    assert (row["status"], row["model_status"]) == ("mastered", "not yet")
    assert row["override_note"] == f"'{NOTE}"
    assert not any(b"Ana" in each.csv(replace(view, hide_names=True)) for each in DOWNLOADS)


def test_it_stays_after_newer_answers_and_the_teacher_is_told_once():
    sheets = [("a", "Q1", 1, "Add", "0000"), ("b", "Q1", 1, "Add", "0000")]
    first = fit_of(sheets)
    book = Gradebook.of(first.classroom, "Year 7")
    for student in "ab":
        book = override(book, first, student, "Add", "mastered", NOTE)
    assert not view_of(book, first).status["newer_evidence"].any()

    later = fit_of([*sheets, ("a", "Q2", 2, "Add", "0000"), ("b", "Q2", 2, "Add", "1111")])
    status = view_of(book, later).status
    assert (status["status"] == "mastered").all() and status["newer_evidence"].all()
    assert to_review(status)["student"].tolist() == ["a"]
    upheld = view_of(override(book, later, "a", "Add", "mastered"), later).status
    assert to_review(upheld).empty and (upheld["override_note"] == NOTE).all()


def test_it_is_saved_and_backed_up_and_leaves_the_results_up_to_date(shelf, book, fit):
    plain = withdraw(book, fit, "ben", "Add")
    file = shelf.create(plain)
    state = file.save(book, plain, file.save_fit(fit, file.state()))
    assert state.basis == state.fitted_basis
    file.save_fit(fit, state)
    restored = shelf.restore(file.backup())
    pd.testing.assert_frame_equal(restored.load()[0].overrides, book.overrides)
    assert book.overrides.dtypes.equals(no_overrides().dtypes)


def test_it_is_erased_with_the_student(shelf, book):
    file = shelf.create(book)
    assert b"Showed" in file.backup()
    file.save(students.delete(book, "ben"), book, file.state(), erased={"ben"})
    assert file.load()[0].overrides.empty and b"Showed" not in file.backup()


def test_it_follows_a_renamed_skill_before_and_after_the_refit(book, fit):
    book = tagging.merge_skills(book, ["Add"], "Sum")
    book = override(book, fit, "ana", "Add", "not yet")
    assert own_labels(book, fit) == [["ana", "Add", "not yet"], ["ben", "Add", "mastered"]]
    book = withdraw(book, fit, "ben", "Add")
    assert own_labels(book, known_fit(book.classroom)) == [["ana", "Sum", "not yet"]]


def test_the_newer_override_holds_when_skills_or_students_are_merged(book, fit):
    merged = tagging.merge_skills(
        override(book, fit, "ben", "Halve", "not yet"), book.skills, "All"
    )
    assert own_labels(merged, known_fit(merged.classroom)) == [["ben", "All", "not yet"]]
    merged = students.merge(override(book, fit, "di", "Add", "not yet"), "ben", "di")
    assert ["ben", "Add", "not yet"] in own_labels(merged, fit)
    assert own_labels(merged, known_fit(merged.classroom)) == [["di", "Add", "not yet"]]


def test_what_cannot_be_kept_is_refused(book, fit):
    removed = tagging.remove_skills(book, ["Add"])
    assert removed.overrides.empty
    with pytest.raises(InputError, match="no longer in the class"):
        override(removed, fit, "ana", "Add", "mastered")
    with pytest.raises(InputError, match="no label"):
        override(book, fit, "ana", "Add", "not assessed")
    with pytest.raises(InputError, match="too long"):
        override(book, fit, "ana", "Add", "mastered", "x" * 501)
