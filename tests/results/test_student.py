from dataclasses import replace

import pandas as pd
import pytest

from mldcm_core.data.settings import Settings
from mldcm_core.results.cuts import Cuts
from mldcm_core.results.student import answers_behind, disagreement, score_words, skill_record
from mldcm_core.results.view import View
from tests.results.known import small_fit, with_part_marks


@pytest.fixture(scope="module")
def fit():
    return small_fit()


def test_a_forecast_stops_at_the_chosen_date_or_at_the_horizon(fit):
    def end(days):
        record = skill_record(fit, Cuts(), "ana", "Add", fit.occasions["time"].max() + days)
        return record.forecast["when"].max()

    assert end(10) == pd.Timestamp("2026-11-10")
    assert end(400) == pd.Timestamp("2026-11-30")
    assert pd.isna(end(-5))


def test_a_skill_tested_once_has_no_curve_and_one_never_tested_no_record(fit):
    record = skill_record(fit, Cuts(), "ana", "Halve", 1e6)
    assert record.curve.empty and record.forecast.empty and len(record.sittings) == 1
    assert skill_record(fit, Cuts(), "cy", "Halve") is None


def test_a_student_alone_in_their_class_is_not_compared_with_themselves(fit):
    assert len(skill_record(fit, Cuts(), "ana", "Add").classmates) == 2
    assert skill_record(fit, Cuts(), "ben", "Add").classmates.empty


def test_one_slip_does_not_undo_a_strong_record(sample_fit):
    slips = sample_fit.sittings.query("p_before >= 0.8 and n_questions - n_correct == 1")
    assert len(slips) and (slips["p_mastery"] > 0.5).all()


def test_the_answers_behind_a_label_are_those_it_counted(fit):
    sitting = skill_record(fit, Cuts(), "ben", "Add").sittings.iloc[-1]
    answers = answers_behind(fit, sitting)
    assert answers["item"].tolist() == [f"Q2 Add {n}" for n in range(4)]
    assert answers["correct"].tolist() == [1, 0, 0, 0]
    assert set(zip(answers["p_without"], answers["p_with"], strict=True)) == {(0.2, 0.85)}


@pytest.mark.parametrize(
    ("right", "before", "after", "cut", "reason"),
    [
        (1, 0.97, 0.6, 0.5, "rest of this student's record is strong"),
        (1, 1.0, 1.0, 0.5, "rest of this student's record is strong"),
        (3, 0.0, 0.0, 0.5, "helped, but not enough"),
        (1, 0.4, 0.6, 0.5, "hard even for"),
        (1, 0.5, 0.3, 0.2, "your cut asks for little"),
        (3, 0.02, 0.3, 0.5, "helped, but not enough"),
        (3, 0.4, 0.3, 0.5, "often score as well"),
        (3, 0.4, 0.8, 0.9, "your cut asks for more"),
        (3, 0.4, 0.9, 0.5, None),
        (2, 0.4, 0.3, 0.5, None),
    ],
)
def test_a_label_that_disagrees_with_the_score_says_why(right, before, after, cut, reason):
    status = "mastered" if after >= cut else "not yet"
    facts = {"n_correct": right, "n_questions": 4, "p_before": before, "p_mastery": after}
    said = disagreement(
        pd.Series({**facts, "part_credit": 0, "cut": cut, "status": status}), Cuts(cut)
    )
    assert said is None if reason is None else reason in said


@pytest.mark.parametrize("counted", [True, False])
def test_part_marks_are_told_from_wrong_answers_only_where_the_fit_counted_them(fit, counted):
    fit = replace(with_part_marks(fit), settings=Settings(partial_credit=counted))
    sitting = skill_record(fit, Cuts(0.01), "ben", "Add").sittings.iloc[-1]
    assert score_words(sitting) == "1 of 4 right" + " and 3 partly right" * counted
    assert View(fit).status["n_part"].tolist() == [n * counted for n in (0, 1, 3, 2, 1, 0, 0, 0)]
    assert answers_behind(fit, sitting)["partly_right"].tolist() == [False, *[counted] * 3]
    assert (disagreement(sitting, Cuts(0.01)) is None) == counted
