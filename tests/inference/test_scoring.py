import json
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mldcm_core import api
from mldcm_core.errors import InputError
from tests.inference.comparing import differences, rebuilt


@pytest.fixture(scope="module")
def scored(small, small_fit):
    return api.score(small.classroom, small_fit)


def later(answers, days, assessment=None):
    shift = pd.to_timedelta(
        days * (answers["assessment"] == (assessment or answers["assessment"])), "D"
    )
    return answers.assign(date=(pd.to_datetime(answers["date"]) + shift).dt.strftime("%Y-%m-%d"))


def test_scoring_the_calibrations_own_students_agrees_with_the_fit(small_fit, scored):
    assert scored.diagnostics.converged
    assert differences(scored.sittings, small_fit.sittings).mean() <= 0.01


def test_a_student_alone_gets_the_result_they_get_in_company(small, small_fit, scored):
    answers = small.answers[small.answers["student"] == "S0007"]
    alone = api.score(answers.assign(student="someone else"), small_fit)
    assert set(alone.sittings["student"]) == {"someone else"}
    in_company = scored.sittings[scored.sittings["student"] == "S0007"]
    np.testing.assert_allclose(alone.sittings["p_mastery"], in_company["p_mastery"], atol=1e-3)


@pytest.mark.parametrize("course_start", [None, "2027-09-10"])
def test_next_years_class_gets_the_same_results(small, small_fit, scored, course_start):
    fit = api.score(
        later(small.answers, 364), small_fit, course_start=course_start, roster=small.roster
    )
    assert differences(fit.sittings, scored.sittings).max() == 0
    assert set(fit.sittings["time"] - scored.sittings["time"]) == {364}
    np.testing.assert_array_equal(api.curves(fit)["p_curve"], api.curves(scored)["p_curve"])


def test_some_of_the_skills_can_be_scored(small, small_fit):
    skill = small.classroom.skills[1]
    items = small.skill_map.loc[small.skill_map["skill"] == skill, "item"]
    fit = api.score(small.answers[small.answers["item"].isin(items)], small_fit)
    assert list(api.growth(fit)["skill"]) == fit.classroom.skills == [skill]
    first = fit.sittings.iloc[0]
    student = list(fit.classroom.roster["student"]).index(first["student"])
    assert fit.curves.draws(0, student, first["time"]).mean() == pytest.approx(
        first["p_curve"], abs=0.06
    )


def test_unknown_questions_and_stray_dates_are_named(small, small_fit):
    with pytest.raises(InputError, match="brand new"):
        api.score(small.answers.replace({"item": {"Q1.1": "brand new"}}), small_fit)
    with pytest.raises(InputError, match="Quiz 4 at 2027-10-02"):
        api.score(later(small.answers, 365, "Quiz 4"), small_fit)
    numbered = small.answers.drop(columns="date").assign(time=small.answers["assessment"].str[-1])
    with pytest.raises(InputError, match="date column"):
        api.score(rebuilt(small, numbered), small_fit)


def test_damaged_and_newer_files_are_refused(small, small_fit):
    for damaged in (b"", b"student,item\n", small_fit.calibration[:-100]):
        with pytest.raises(InputError, match="not a calibration file"):
            api.score(small.classroom, damaged)
    arrays = dict(np.load(BytesIO(small_fit.calibration)))
    header = json.loads(arrays["header"].tobytes()) | {"format": 99}
    arrays["header"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
    np.savez(newer := BytesIO(), **arrays)
    with pytest.raises(InputError, match="newer mldcm"):
        api.score(small.classroom, newer.getvalue())


def test_a_large_class_is_calibrated_on_a_sample_and_says_so(small, small_fit):
    fit = api.fit(small.classroom, calibrate_on=20)
    assert fit.diagnostics.method == "sample"
    assert "random 20 of the 28" in fit.diagnostics.warnings[-1]
    assert len(differences(fit.sittings, small_fit.sittings)) == len(small_fit.sittings)


def test_batches_are_put_back_in_their_places(small, small_fit, scored, monkeypatch):
    monkeypatch.setattr("mldcm_core.inference.scoring._SCORED_AT_ONCE", 15)
    fit = api.score(small.classroom, small_fit)
    assert differences(fit.sittings, scored.sittings).max() <= 1e-3
    np.testing.assert_allclose(fit.p_correct, scored.p_correct, atol=1e-3)
    np.testing.assert_allclose(api.curves(fit)["p_curve"], api.curves(scored)["p_curve"], atol=1e-3)


def test_a_format_1_calibration_still_scores(small, scored):
    """Made from `small`, and thinned to 128 draws to keep the file light."""
    fit = api.score(small.classroom, Path(__file__).with_name("format-1.mldcm"))
    assert differences(fit.sittings, scored.sittings).mean() <= 0.01


def test_students_with_the_same_answers_do_not_move_in_step(small, small_fit, scored):
    unsure = scored.sittings.iloc[(scored.sittings["p_mastery"] - 0.5).abs().argmin()]
    answers = small.answers[small.answers["student"] == unsure["student"]]
    fit = api.score(pd.concat(answers.assign(student=f"twin {n}") for n in range(28)), small_fit)
    assert fit.sittings.groupby(["assessment", "skill"])["p_mastery"].std().max() < 1e-3
    where = (fit.occasions[["skill", "assessment"]] == unsure[["skill", "assessment"]]).all(axis=1)
    together = np.corrcoef(fit.mastery_draws(where.argmax()))[np.triu_indices(28, 1)].mean()
    # In step, their mastery would correlate by the share of its variance that the line explains.
    curve = fit.curves.draws(fit.classroom.skills.index(unsure["skill"]), 0, unsure["time"])
    assert together < curve.var() / (curve.mean() * (1 - curve.mean())) / 2
