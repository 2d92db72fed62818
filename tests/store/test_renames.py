from dataclasses import replace

import pytest

from mldcm_core.results.changes import changed_since
from mldcm_core.results.cuts import Cuts
from mldcm_core.store import students, tagging
from mldcm_core.store.gradebook import Gradebook
from mldcm_core.store.renames import cuts_for_fit, sittings_for_fit, with_cuts
from tests.results.known import known_fit, small_fit


@pytest.fixture(scope="module")
def fit():
    return small_fit()


@pytest.fixture
def book(fit):
    return replace(Gradebook.of(fit.classroom, "Year 7"), cuts=Cuts(0.5, {"Add": 0.9}))


def test_a_renamed_skill_keeps_its_cut_until_the_results_catch_up(book, fit):
    book = tagging.merge_skills(book, ["Add"], "Sum")
    cuts = cuts_for_fit(book, fit)
    assert cuts == Cuts(0.5, {"Add": 0.9})
    assert with_cuts(book, fit, cuts.moved(0.7, "Add")).cuts == Cuts(0.5, {"Sum": 0.7})
    assert cuts_for_fit(book, known_fit(book.classroom)) == book.cuts


def test_a_merge_into_another_skill_does_not_take_that_skills_cut_away(book, fit):
    book = tagging.merge_skills(
        replace(book, cuts=Cuts(0.5, {"Add": 0.9, "Halve": 0.9})), book.skills, "Add"
    )
    assert cuts_for_fit(book, fit).of("Add") == 0.9


def test_new_names_are_no_change_since_a_snapshot(book, fit):
    def changes(book, fit, snapshot):
        return changed_since(fit, Cuts(), sittings_for_fit(book, fit, snapshot))

    renamed = tagging.merge_skills(book, ["Add"], "Sum")
    assert changes(renamed, fit, fit.sittings.replace({"skill": {"Add": "Sum"}})).empty
    merged = students.merge(book, "ben", "di")
    for results in (fit, known_fit(merged.classroom)):
        assert changes(merged, results, fit.sittings).empty
