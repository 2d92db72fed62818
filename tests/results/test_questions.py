from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binom

from mldcm_core.results.cavity import without_own_answer
from mldcm_core.results.questions import asked_on, flagged, questions
from tests.results.known import WITH, WITHOUT, drawn_marks, fit_of, fit_of_marks, small_fit


@pytest.mark.parametrize("correct", [0, 1])
@pytest.mark.parametrize("p_right", [[0.2, 0.85], [0.1, 0.3, 0.4, 0.9]], ids=["one", "two"])
def test_taking_out_an_answer_undoes_bayes_rule_for_correlated_skills(p_right, correct):
    profiles = np.arange(8)
    prior = np.array([30, 5, 8, 7, 5, 10, 5, 30]) / 100
    has, chance = profiles[:, None] >> np.arange(3) & 1, np.resize(p_right, 8)
    posterior = prior * (chance if correct else 1 - chance)
    drawn = np.searchsorted(posterior.cumsum() / posterior.sum(), np.arange(0.5, 64_000) / 64_000)
    draws = np.ascontiguousarray(np.packbits(has[drawn].T, axis=-1)).view(np.uint64)
    tagged = np.arange(3) < len(p_right) // 2
    right = np.array([p_right])
    own, skills = without_own_answer(draws[None], tagged[None], right, abs(1 - correct - right))
    assert skills[0] == pytest.approx(prior @ has, abs=1e-3)
    assert own[0] == pytest.approx((prior @ chance - p_right[0]) / np.ptp(p_right), abs=1e-3)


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


def test_a_question_with_part_marks_is_not_judged_by_full_marks_alone():
    """Mastery is known. Hardly anybody gets all five parts, and one question follows its skill."""
    fit = fit_of_marks(drawn_marks(300)[:, :1, :1, :2])
    mastered = np.arange(300) % 2
    part = np.array([[0.1, 0.35], [0.6, 0.35]])
    score = np.random.default_rng(0).binomial(5, part[mastered]).ravel()
    answers = fit.classroom.answers.assign(score=1.0 * score, max_score=5.0, correct=score // 5)
    of = {f"p_mark{lost}": binom.pmf(5 - lost, 5, part.T.ravel()) for lost in range(1, 5)}
    held = fit.classroom.roster["student"].str[1:].astype(int).to_numpy() % 2
    fit = replace(
        fit,
        classroom=replace(fit.classroom, answers=answers),
        chances=fit.chances.assign(p_right=part.T.ravel() ** 5, **of),
        mastery_bits=0 * fit.mastery_bits + (255 * held[:, None]).astype(np.uint8),
    )
    table = questions(fit)
    assert table["flag"].tolist() == ["", "tells nothing"]
    assert (table["free_with"] < 0.2).all()


def test_a_handful_of_answers_raises_no_flag():
    fit = small_fit()
    assert flagged(questions(fit)).empty
    assert asked_on(fit, "Q1")["share_right"].tolist() == [0.6667, 0.6667, 0.6667, 0.3333]
