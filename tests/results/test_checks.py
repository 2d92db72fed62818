"""The checks of a fit, on classes whose true chances are known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

from mldcm_core.errors import FitFailed
from mldcm_core.results import held_out, replays
from mldcm_core.results.checks import FALSE_ALARMS, Unavailable, attempt
from mldcm_core.results.cuts import Cuts
from mldcm_core.results.held_out import BETTER, MODEL, NO_DIFFERENCE, PERCENT, WORSE
from mldcm_core.results.labels import current_status
from mldcm_core.results.pairs import question_pairs
from mldcm_core.results.predictive import question_shares, score_counts, score_spreads
from mldcm_core.results.trust import reliability, share_right, verdict
from tests.results.known import WITH, WITHOUT, drawn_marks, fit_of, fit_of_marks, small_fit

CHECKS = (score_spreads, question_shares, question_pairs)


def test_reliability_is_the_mean_chance_of_a_right_label():
    fit = small_fit()
    status = current_status(fit, Cuts())
    table = reliability(status)
    chance = status.dropna(subset="p_mastery").set_index("skill")["p_mastery"]
    expected = np.maximum(chance, 1 - chance).groupby("skill").mean().sort_values()
    assert list(table.index) == list(expected.index)
    assert table["accuracy"].tolist() == pytest.approx(expected.tolist())
    assert share_right(table) == pytest.approx(verdict(fit).accuracy)
    assert set(table.index[table["thin"]]) == set(verdict(fit).thin_skills)


def test_sound_classes_are_rarely_flagged():
    fits = [fit_of_marks(drawn_marks(40, seed)) for seed in range(30)]
    alarms = [
        sum(score_spreads(fit)["off"].any() for fit in fits),
        sum(question_shares(fit)["off"].any() for fit in fits),
        sum(not question_pairs(fit).linked.empty for fit in fits),
    ]
    assert max(alarms) <= binom.ppf(0.99, len(fits), FALSE_ALARMS)


@pytest.mark.parametrize(("skill", "name"), [(0, "Q2 Add 1"), (1, "Q2 Halve 1")])
def test_a_copied_question_is_found_despite_gaps(skill, name):
    marks = drawn_marks(112)
    marks[:, 1, skill, 1] = marks[:, 1, 0, 0]
    marks[:12, 1, 0, 0] = "-"
    (pair,) = question_pairs(fit_of_marks(marks)).linked.itertuples()
    assert (pair.assessment, pair.first, pair.second) == ("Q2", "Q2 Add 0", name)
    assert (pair.n_students, pair.alike) == (100, 1)
    assert pair.alike_expected < 0.85


def test_two_easy_questions_that_one_student_missed_are_not_linked():
    marks = drawn_marks(28)
    marks[:, 0, :, 0] = "1"
    marks[0, 0, :, 0] = "0"
    assert question_pairs(fit_of_marks(marks)).linked.empty


def test_scores_that_spread_too_widely_are_found():
    marks = drawn_marks(200)
    marks[:50, 1], marks[50:100, 1] = "1", "0"
    table = score_spreads(fit_of_marks(marks)).set_index("assessment")
    assert table["off"].to_dict() == {"Q1": False, "Q2": True}
    assert table["observed"]["Q2"] == pytest.approx((marks[:, 1] == "1").sum(axis=(1, 2)).std())


def test_a_question_that_is_too_easy_for_its_chances_is_found():
    marks = drawn_marks(112)
    marks[:, 0, 1, 2] = "1"
    table = question_shares(fit_of_marks(marks))
    assert table["item"][table["off"]].tolist() == ["Q1 Halve 2"]


def test_replays_follow_the_chances_and_are_the_same_each_time():
    marks = drawn_marks(112)
    fit = fit_of_marks(marks)
    masters = fit.sittings.query("assessment == 'Q1' and skill == 'Add'")["p_mastery"].mean()
    shares = question_shares(fit).set_index("item")
    expected = WITHOUT + masters * (WITH - WITHOUT)
    assert shares["expected"]["Q1 Add 0"] == pytest.approx(expected, abs=0.012)
    counts = score_counts(fit, "Q1")
    scores = (marks[:, 0] == "1").sum(axis=(1, 2))
    assert counts["observed"].tolist() == np.bincount(scores, minlength=9).tolist()
    assert counts["expected"].sum() == pytest.approx(112)
    assert counts.equals(score_counts(fit_of_marks(marks), "Q1"))


def test_a_question_of_two_skills_is_replayed_by_its_own_pattern():
    mastered = np.array([[[1]], [[0]], [[1]]], np.uint8)
    tagged = np.array([[1, 1, 0], [0, 1, 1], [1, 0, 1], [0, 0, 1]], bool)
    assert replays._patterns(mastered, tagged).ravel().tolist() == [0b01, 0b10, 0b11, 1]


def test_thinning_keeps_a_small_assessment_whole(monkeypatch):
    monkeypatch.setattr(replays, "MOST_ANSWERS", 0)
    marks = drawn_marks(200)
    marks[15:, 1] = "-"
    table = score_spreads(fit_of_marks(marks))
    assert table["n_students"].tolist() == [replays.STUDENTS_KEPT, 15]
    assert table["thinned"].tolist() == [True, False]


def test_too_little_data_is_not_a_failure():
    fit = small_fit()
    outcomes = [attempt(check, fit) for check in CHECKS]
    for outcome in (*outcomes, attempt(held_out.answers_to_hide, fit.classroom)):
        assert not outcome.failed and "needs" in outcome.reason
    one_question = fit_of_marks(drawn_marks(30)[:, :, :1, :1])
    assert "two questions" in attempt(question_pairs, one_question).reason


def test_a_check_that_breaks_is_reported_and_logged(caplog):
    def stopped():
        raise FitFailed("It stopped.")

    fit = fit_of_marks(drawn_marks(30))
    broken = replace(fit, chances=fit.chances.iloc[:0])
    assert all(attempt(check, broken).failed for check in CHECKS)
    assert len(caplog.records) == len(CHECKS)
    assert attempt(stopped) == Unavailable("It stopped.", failed=True)


def test_the_same_answers_are_hidden_in_any_order_and_the_class_is_untouched():
    classroom = fit_of_marks(drawn_marks(112)).classroom
    hidden = held_out.answers_to_hide(classroom)
    backwards = replace(classroom, answers=classroom.answers[::-1].reset_index(drop=True))
    assert (held_out.answers_to_hide(backwards)[::-1] == hidden).all()
    assert hidden.mean() == pytest.approx(0.15, abs=0.025)
    rest = held_out.without(classroom, hidden).answers
    assert (rest["correct"].isna() == hidden).all() and (rest["score"].isna() == hidden).all()
    assert classroom.answers["correct"].notna().all()


def test_percent_correct_is_smoothed_and_by_skill(monkeypatch):
    monkeypatch.setattr(held_out, "SMOOTHINGS", (2,))
    sheets = [
        ("a", "Q", 1, "Add", "111-"),
        ("b", "Q", 1, "Add", "1000"),
        ("a", "Q", 1, "Cut", "00"),
    ]
    chances = held_out.percent_correct(fit_of(sheets).classroom)[PERCENT]
    assert chances[3] == pytest.approx((3 + 2 * 5 / 9) / (3 + 2))


def test_the_verdict_follows_the_hidden_answers_alone():
    classroom = fit_of_marks(drawn_marks(112)).classroom
    hidden, truth = held_out.answers_to_hide(classroom), classroom.answers["correct"].to_numpy()

    def against(chances, classroom=classroom):
        return held_out.compare(classroom, hidden, chances, True).table

    knowing = against(np.where(hidden, 0.1 + 0.8 * truth, 0.5))
    assert knowing["verdict"][PERCENT] == BETTER
    assert knowing["log_loss"][MODEL] == pytest.approx(-np.log(0.9))
    assert against(0.9 - 0.8 * truth)["verdict"][PERCENT] == WORSE
    rival = held_out.percent_correct(held_out.without(classroom, hidden))[PERCENT].to_numpy()
    assert against(rival)["verdict"][PERCENT] == NO_DIFFERENCE

    # With every student's gain the same in size, the standard error has a closed form.
    student = pd.factorize(classroom.answers["student"])[0]
    gain = 0.01 * (-1) ** student / np.bincount(student, hidden).clip(min=1)[student]
    given = np.where(truth == 1, rival, 1 - rival) * np.exp(gain)
    row = against(np.where(truth == 1, given, 1 - given)).loc[PERCENT]
    error = 0.01 * np.sqrt(len(set(student[hidden]))) / hidden.sum()
    assert row["standard_error"] == pytest.approx(error / row["log_loss"], rel=0.02)


def test_replays_allow_for_earlier_answers_where_the_model_does():
    fit = fit_of_marks(drawn_marks(200))
    answers = fit.classroom.answers
    asked_again = answers.assign(question=answers["question"].str.replace("Q2", "Q1"))
    fit = replace(fit, classroom=replace(fit.classroom, answers=asked_again))
    memory = pd.DataFrame({"name": ["after_wrong", "after_right"], "mean": [-20.0, 20.0]})
    first, second = replays.sheets_of(replace(fit, parameters=memory), 1)
    assert (second.replayed == first.right).all()
    assert (first.replayed != first.right).any()
