import numpy as np
import pandas as pd
import pytest

from mldcm_core.data.build import build_classroom
from mldcm_core.results.drift import DRIFTS, question_drift
from mldcm_core.results.questions import questions
from tests.results.known import PRIOR, WITH, WITHOUT, known_fit


def repeated(students, shares=(PRIOR, PRIOR), harder=0.0, items=8):
    """The same questions twice. On the second quiz, q0 is `harder` for masters alone."""
    rng = np.random.default_rng(0)
    mastered = rng.random((students, 2, 1)) < np.array(shares)[:, None]
    chance = np.where(mastered, WITH, WITHOUT).repeat(items, axis=2)
    chance[:, 1, 0] -= harder * mastered[:, 1, 0]
    student, quiz, item = np.indices(chance.shape).reshape(3, -1)
    answers = pd.DataFrame(
        {"student": student, "assessment": np.array(["One", "Two"])[quiz], "time": quiz}
        | {
            "item": [f"q{n}" for n in item],
            "score": (rng.random(chance.shape) < chance).ravel() * 1,
        }
    )
    return known_fit(
        build_classroom(answers, answers[["item"]].drop_duplicates().assign(skill="A"))
    )


def test_a_question_that_gets_harder_is_flagged_with_its_size():
    table = questions(repeated(1000, harder=0.45)).set_index("item")
    assert list(table.index[table["flag"] == DRIFTS]) == ["q0"]
    assert list(table.loc["q0", ["drift_from", "drift_to"]]) == ["One", "Two"]
    standard_error = np.sqrt(2 * 0.2 / 1000)
    assert table.loc["q0", "drift"] == pytest.approx(-0.45 * PRIOR, abs=3 * standard_error)


def test_real_growth_is_not_drift():
    fit = repeated(1000, shares=(0.2, 0.7))
    by_quiz = fit.classroom.answers.groupby("assessment")["correct"].mean()
    assert by_quiz["Two"] - by_quiz["One"] > 0.3
    drift = question_drift(fit)
    assert len(drift) == 8 and not drift["drifts"].any()


@pytest.mark.parametrize("size", [{"students": 9}, {"students": 100, "items": 2}])
def test_too_little_to_tell_drift_from_growth_is_not_judged(size):
    assert questions(repeated(harder=0.8, **size))["drift"].isna().all()
