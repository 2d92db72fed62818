"""Whole fits under the other structural models and the options."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mldcm_core import api
from mldcm_core.data.build import build_classroom
from mldcm_core.data.settings import MODELS
from mldcm_core.errors import InputError
from mldcm_core.inference.coding import encode
from mldcm_core.inference.layout import lay_out
from mldcm_core.store.encoding import decode_fit, encode_fit
from mldcm_core.study import extensions
from mldcm_core.study.metrics import against_truth, brier
from mldcm_core.study.models import simulate_model
from tests.inference.comparing import differences

OTHERS = [name for name in MODELS if name != "growth"]


@pytest.mark.parametrize("model", OTHERS)
def test_a_class_is_described_better_than_by_its_scores(model, small, model_fits):
    calls = against_truth(model_fits[model], small)
    assert model_fits[model].diagnostics.converged
    by_score = brier(calls["n_correct"] / calls["n_questions"], calls["mastered"])
    assert brier(calls["p_mastery"], calls["mastered"]) < by_score


@pytest.mark.parametrize("model", OTHERS)
def test_scoring_agrees_with_the_fit_and_keeps_its_settings(model, small, model_fits):
    scored = api.score(small.classroom, model_fits[model].calibration)
    assert scored.settings == api.Settings(model)
    assert differences(scored.sittings, model_fits[model].sittings).mean() <= 0.01


@pytest.mark.parametrize("model", MODELS)
def test_saved_curves_pass_through_p_curve(model, model_fits):
    fit = decode_fit(encode_fit(model_fits[model]))
    own = fit.sittings[fit.sittings["skill"] == fit.classroom.skills[1]]
    rows = pd.Index(fit.classroom.roster["student"]).get_indexer(own["student"])
    heights = fit.curves.draws(1, rows, own["time"].to_numpy()).mean(axis=-1)
    assert abs(heights - own["p_curve"]).mean() <= 0.01


def test_a_transition_forecast_starts_from_the_last_chance_and_nears_one_limit(model_fits):
    fit = model_fits["transition"]
    last = fit.sittings.query("skill == @fit.classroom.skills[0]").groupby("student").last()
    rows = pd.Index(fit.classroom.roster["student"]).get_indexer(last.index)
    soon, later = (fit.curves.draws(0, rows, last["time"].to_numpy() + d) for d in (0.01, 1e5))
    assert abs(soon.mean(axis=1) - last["p_mastery"]).mean() <= 0.01
    np.testing.assert_allclose(later, fit.curves.terms[0, 0, rows], atol=0.01)


def test_the_transition_model_recovers_its_parameters_under_another_rule():
    simulation = simulate_model("transition", 160, 4, seed=1, rule="dina")
    fit = api.fit(simulation.classroom, settings=api.Settings("transition", "dina"))
    found, truth = fit.parameters.set_index("name"), pd.Series(simulation.parameters)
    assert fit.diagnostics.converged
    assert {name for name in found.index if name.startswith("lambda")} <= set(truth.index)
    found = found.loc[truth.index]
    assert (abs(found["mean"] - truth) <= 4 * found["sd"]).all()


def test_every_option_together_is_fitted_and_carried_by_the_calibration():
    simulation = extensions.with_groups(48, seed=1)
    answers = simulation.answers.assign(max_score=2, score=2 * simulation.answers["score"])
    answers.loc[answers.index % 7 == 0, "score"] = 1
    lessons = extensions.with_lessons(1, seed=1).lessons
    classroom = replace(simulation, answers=answers, lessons=lessons).classroom
    settings = api.Settings("higher-order", "additive", groups=True, repeats=True)
    fit = api.fit(classroom, settings=settings)
    found = fit.parameters.set_index("name")["mean"]
    assert fit.diagnostics.converged
    assert found["group[Tutored,growth:A1]"] > 0 > found["group[Usual,growth:A1]"]
    assert {"after_right", "mark_width[item01,2]", "loading[A3]"} <= set(found.index)
    # A1 is taught in week 4 alone, so its curves move then and at no other time.
    heights = fit.curves.draws(0, 0, np.array([0, 3.9, 4, 24]))
    assert list(abs(np.diff(heights, axis=0)).max(axis=1) > 0) == [False, True, False]

    scored = api.score(replace(classroom, lessons=None), fit.calibration)
    assert scored.settings == settings
    assert scored.classroom.lessons["hours"].sum() == lessons["hours"].sum()
    assert differences(scored.sittings, fit.sittings).mean() <= 0.01


def test_limits_and_unknown_choices_are_named(small):
    tags = pd.DataFrame([(n, f"k{n + step}") for n in range(8) for step in (0, 1)])
    answers = pd.DataFrame({"student": "a", "assessment": range(8), "time": range(8)})
    chained = build_classroom(
        answers.assign(item=range(8), score=1), tags.set_axis(["item", "skill"], axis=1)
    )
    with pytest.raises(InputError, match=r"can follow 8 connected skills.* connect 9"):
        api.fit(chained, settings=api.Settings("transition"))
    with pytest.raises(InputError, match="two or more that each have 10"):
        api.fit(small.classroom, settings=api.Settings(groups=True))
    with pytest.raises(InputError, match="growth model cannot rule out forgetting"):
        api.fit(small.classroom, settings=api.Settings(forgetting=False))
    with pytest.raises(InputError, match="growth, higher-order, transition"):
        api.Settings("markov")


def test_a_mark_that_only_unsampled_students_earned_is_still_a_parameter(small):
    answers = small.answers.astype({"score": float})
    answers.loc[0, "score"] = 0.5
    coded = encode(replace(small, answers=answers).classroom)
    (questions,) = lay_out(coded.only(np.arange(5, 28))).design.questions
    assert np.array_equal(questions.marks[:, coded.course.places] > 0, coded.course.earned)


def test_scoring_says_when_its_calibration_cannot_use_part_marks(small, small_fit):
    scored = api.score(
        small.answers.assign(score=small.answers["score"].replace(0, 0.5)), small_fit
    )
    assert not scored.settings.partial_credit
    assert "Part marks count as wrong" in scored.diagnostics.warnings[-1]


def test_a_format_2_calibration_still_scores(small, model_fits):
    """Made from `small` with the transition model, and thinned to 128 draws."""
    fit = api.score(small.classroom, Path(__file__).with_name("format-2.mldcm"))
    assert fit.settings == api.Settings("transition")
    assert differences(fit.sittings, model_fits["transition"].sittings).mean() <= 0.01
