from dataclasses import replace

import numpy as np
import pytest

from mldcm_core.data.settings import MODELS, Settings
from mldcm_core.errors import InputError, Problem
from mldcm_core.inference import fitting
from mldcm_core.inference.contest import start_contest
from mldcm_core.results.checks import CannotCheck
from mldcm_core.results.ranking import rank, sittings_to_hide
from tests.results.known import drawn_marks, fit_of_marks, small_fit


@pytest.fixture(scope="module")
def fit():
    return fit_of_marks(drawn_marks(300))


def predicting(fit, right, converged=True):
    """A fit that gives the chance `right` to what each answer turned out to be."""
    chances = np.where(fit.classroom.answers["correct"] == 1, right, 1 - right)
    return replace(
        fit, p_correct=chances, diagnostics=replace(fit.diagnostics, converged=converged)
    )


def test_whole_sittings_are_hidden_whatever_the_order_of_rows(fit):
    classroom = fit.classroom
    answers = classroom.answers.assign(hidden=sittings_to_hide(classroom))
    sittings = answers.groupby(["student", "assessment"])["hidden"].mean()
    assert set(sittings) == {0, 1} and 0.13 < sittings.mean() < 0.23
    assert not sittings.groupby("student").min().any()
    backwards = replace(classroom, answers=classroom.answers[::-1].reset_index(drop=True))
    assert list(sittings_to_hide(backwards)[::-1]) == list(answers["hidden"])


def test_too_little_gets_a_plain_message(fit):
    once = fit.classroom.answers.query("assessment == 'Q1'").reset_index(drop=True)
    with pytest.raises(CannotCheck, match="two assessments"):
        sittings_to_hide(replace(fit.classroom, answers=once))
    with pytest.raises(CannotCheck, match="too little"):
        sittings_to_hide(small_fit().classroom)


def test_errors_are_taken_between_students(fit):
    classroom, hidden = fit.classroom, sittings_to_hide(fit.classroom)
    students = classroom.answers["student"]
    lucky = students.isin(students[hidden].unique()[::2]).to_numpy()
    uneven = predicting(fit, np.where(lucky, 0.75, 0.62))
    found = rank(
        classroom, hidden, {"a": predicting(fit, 0.6), "b": uneven, "c": predicting(fit, 0.69)}
    )
    assert (found.best, found.tied) == ("c", ("c", "b"))
    assert "no real difference between the c and b models" in found.sentence
    table = found.table.set_index("model")
    assert table.loc["a", "behind"] == pytest.approx(np.log(0.6) / np.log(0.69) - 1)
    each = np.resize(np.log([0.75, 0.62]), found.sittings) / np.log(0.69)
    assert table.loc["b", "standard_error"] == pytest.approx(each.std(ddof=1) / np.sqrt(len(each)))


def test_a_model_that_failed_or_did_not_settle_cannot_win(fit):
    hidden = sittings_to_hide(fit.classroom)
    outcomes = {"a": "Too many skills.", "b": predicting(fit, 0.9, converged=False)}
    assert rank(fit.classroom, hidden, outcomes).best is None
    outcomes |= {"c": predicting(fit, 0.6), "d": predicting(fit, 0.7)}
    found = rank(fit.classroom, hidden, outcomes)
    assert found.tied == ("d",) and found.sentence.startswith("The d model predicted")
    assert "The a model is not ranked. Too many skills." in found.sentence
    assert "The b model is not ranked. Its calculation did not settle." in found.sentence


def test_a_contest_keeps_the_other_settings_and_shows_no_model_the_hidden_scores(fit, monkeypatch):
    asked = []

    def fit_class(classroom, settings, *_, **__):
        asked.append((settings, classroom.answers["score"].isna().sum()))
        if settings.model == "transition" or settings.groups:
            raise InputError([Problem("Too many skills.", "Use fewer.")])
        return predicting(fit, 0.6 if settings.model == "growth" else 0.7)

    monkeypatch.setattr(fitting, "fit", fit_class)
    found = start_contest(fit.classroom, settings=Settings(rule="dina")).result(30)
    assert asked == [(Settings(model, "dina"), found.answers) for model in MODELS]
    assert list(found.table["verdict"]) == ["best", "worse", "not ranked"]
    with pytest.raises(InputError):
        start_contest(fit.classroom, settings=Settings(groups=True)).result(30)
