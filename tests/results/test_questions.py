import numpy as np
import pytest

from mldcm_core.results.cavity import without_own_answer
from mldcm_core.results.questions import asked_on, flagged, questions
from tests.results.known import WITH, WITHOUT, fit_of, small_fit


def test_taking_out_an_answer_undoes_bayes_rule():
    prior, correct = np.array([0.3, 0.3, 0.9]), np.array([1, 0, 0])
    p_right = np.tile([0.2, 0.85], (3, 1))
    joint = np.where(correct[:, None], p_right, 1 - p_right) * np.column_stack([1 - prior, prior])
    after = joint[:, 1:] / joint.sum(axis=1, keepdims=True)
    assert without_own_answer(after, p_right, correct) == pytest.approx(prior)


@pytest.mark.parametrize("correct", [0, 1])
def test_taking_out_an_answer_on_two_independent_skills(correct):
    p_right = np.array([0.1, 0.3, 0.4, 0.9])
    prior = np.outer([0.4, 0.6], [0.7, 0.3]).ravel()
    joint = prior * (p_right if correct else 1 - p_right)
    after = np.array([[joint[[1, 3]].sum(), joint[[2, 3]].sum()]]) / joint.sum()
    found = without_own_answer(after, p_right[None], np.array([correct]))
    assert found.item() == pytest.approx((prior @ p_right - 0.1) / 0.8, abs=0.01)


def test_each_fault_is_named_and_sound_questions_are_left_alone():
    rng = np.random.default_rng(0)
    sheets = []
    for student in range(400):
        p_right = np.where(rng.random(3) < 0.4, WITH, WITHOUT)
        a, b, c = p_right
        chances = {"A": [a] * 6 + [1 - a], "B": [b] * 6 + [c], "C": [c] * 6 + [0.5]}
        for skill, each in chances.items():
            marks = "".join(str(int(mark)) for mark in rng.random(7) < each)
            sheets.append((f"s{student}", "Quiz", 1, skill, marks))
    found = flagged(questions(fit_of(sheets))).set_index("item")
    assert found["flag"].to_dict() == {
        "Quiz A 6": "wrong key",
        "Quiz B 6": "wrong tag",
        "Quiz C 6": "tells nothing",
    }
    assert found["better_skill"]["Quiz B 6"] == "C"
    assert found["free_with"]["Quiz A 6"] < 0.3 < 0.7 < found["free_without"]["Quiz A 6"]


def test_a_handful_of_answers_raises_no_flag():
    fit = small_fit()
    assert flagged(questions(fit)).empty
    assert asked_on(fit, "Q1")["share_right"].tolist() == [0.6667, 0.6667, 0.6667, 0.3333]
