"""Whole fits of the kinds of class that a teacher has."""

import numpy as np
import pandas as pd
import pytest

from mldcm_core import api
from mldcm_core.study.anchoring import anchoring_classes, retest_of_the_weak
from mldcm_core.study.classroom import simulate_classroom
from mldcm_core.study.metrics import against_truth, brier, kappa, wrong_share
from mldcm_core.study.paper import simulate_paper
from tests.inference.comparing import rebuilt


def test_the_paper_design_is_classified_well():
    simulation = simulate_paper(300, 5, seed=1)
    fit = api.fit(simulation.classroom)
    calls = against_truth(fit, simulation)
    assert fit.diagnostics.converged
    assert kappa(calls["p_mastery"], calls["mastered"]) >= 0.82
    assert brier(calls["p_mastery"], calls["mastered"]) <= 0.062
    assert (calls.query("assessment == 'T1' and mastered == 1")["p_mastery"] >= 0.5).mean() >= 0.75
    estimates = fit.parameters.set_index("name").loc[list(simulation.parameters)]
    truth = pd.Series(simulation.parameters)
    assert (abs(estimates["mean"] - truth) <= 4 * estimates["sd"]).all()


@pytest.mark.parametrize("kind", ["untaught pretest", "nobody has mastered", "all have mastered"])
def test_mastered_keeps_its_meaning(kind):
    simulation = anchoring_classes(28, seed=0)[kind]
    calls = against_truth(api.fit(simulation.classroom), simulation)
    if kind == "untaught pretest":
        calls = calls[calls["assessment"] == "Quiz 1"]
    assert wrong_share(calls["p_mastery"], calls["mastered"]) <= 0.05


def test_retesting_only_the_weak_shows_no_growth():
    growth = api.growth(api.fit(retest_of_the_weak(112, seed=0).classroom))
    assert (growth["change_low"] <= 0).all()
    assert (growth["change_high"] >= 0).all()


def test_one_quiz_gives_labels_and_no_growth_whatever_the_make_up_dates():
    simulation = simulate_classroom(28, 3, 1)
    late = simulation.answers["student"] < "S0005"
    answers = simulation.answers.assign(date=np.where(late, "2026-09-25", "2026-09-11"))
    fit = api.fit(rebuilt(simulation, answers))
    calls = against_truth(fit, simulation)
    assert fit.diagnostics.converged
    assert wrong_share(calls["p_mastery"], calls["mastered"]) < wrong_share(0, calls["mastered"])
    assert api.growth(fit)["change"].isna().all()
    assert not fit.parameters["name"].str.contains("gamma1|growth:").any()
    assert not fit.curves.terms[1].any()


def test_late_joiners_retakes_blank_students_and_easy_questions(small):
    answers = small.answers.astype({"score": float})
    answers = answers[(answers["student"] != "S0001") | (answers["assessment"] > "Quiz 2")].copy()
    answers.loc[answers["student"] == "S0002", "score"] = np.nan
    answers.loc[(answers["item"] == "Q1.1") & answers["score"].notna(), "score"] = 1
    retake = answers.query("student == 'S0003' and assessment == 'Quiz 4'")
    answers = pd.concat([answers, retake.assign(date="2026-10-05", score=1.0)])
    fit = api.fit(rebuilt(small, answers))
    status = api.current_status(fit).groupby("student")
    assert fit.diagnostics.converged
    assert set(status.get_group("S0002")["status"]) == {"not assessed"}
    assert set(status.get_group("S0003")["n_correct"]) == {4}
    assert set(status.get_group("S0001")["assessment"]) <= {"Quiz 3", "Quiz 4"}
    assert np.isfinite(fit.p_correct).all()


def test_answers_move_the_chance_their_own_way(small_fit):
    sittings = small_fit.sittings
    moved = sittings["p_mastery"] - sittings["p_before"]
    assert (moved[sittings["n_correct"] == 0] < 0).all()
    assert (moved[sittings["n_correct"] == sittings["n_questions"]] > 0).all()


@pytest.mark.slow
def test_a_year_of_many_skills_converges():
    simulation = simulate_classroom(112, 24, 18, seed=5)
    fit = api.fit(simulation.classroom)
    calls = against_truth(fit, simulation)
    assert fit.diagnostics.converged
    by_score = wrong_share(calls["n_correct"] >= 3, calls["mastered"])
    assert wrong_share(calls["p_mastery"], calls["mastered"]) < by_score


def test_a_whole_schools_roster_changes_nothing(small, small_fit):
    others = pd.DataFrame({"student": [f"other {number}" for number in range(2000)]})
    roster = pd.concat([others, small.roster])
    fit = api.fit(api.read(small.answers, small.skill_map, roster))
    pd.testing.assert_frame_equal(fit.sittings, small_fit.sittings, check_exact=True)
    pd.testing.assert_frame_equal(api.growth(fit), api.growth(small_fit))
    assert set(api.curves(fit)["student"]) == set(small.roster["student"])
    assert (api.current_status(fit)["status"] == "not assessed").sum() == 2000 * 3


def test_one_student_and_a_skill_with_no_scores_yet(small):
    answers = small.answers[small.answers["student"] == "S0001"].merge(small.skill_map)
    unmarked = answers.pop("skill") == small.classroom.skills[0]
    fit = api.fit(rebuilt(small, answers.assign(score=answers["score"].mask(unmarked))))
    assert fit.diagnostics.converged
    assert list(api.current_status(fit)["status"] == "not assessed") == [True, False, False]
    assert list(api.growth(fit)["change"].isna()) == [True, False, False]


def test_a_late_retake_does_not_raise_the_share_on_the_day(small):
    retake = small.answers.query("assessment == 'Quiz 1' and student <= 'S0012'")
    answers = pd.concat([small.answers, retake.assign(date="2026-10-03", score=1)])
    fit = api.fit(rebuilt(small, answers))
    on_the_day = fit.sittings.query("assessment == 'Quiz 1' and attempt == 1")
    rows = pd.Index(fit.classroom.roster["student"]).get_indexer(on_the_day["student"].unique())
    expected = on_the_day.loc[on_the_day["skill"] == fit.classroom.skills[0], "p_mastery"].mean()
    assert fit.mastery_draws(0)[rows].mean() == pytest.approx(expected, abs=0.02)
