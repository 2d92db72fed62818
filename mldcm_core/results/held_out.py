"""Does the model predict answers that it never saw better than percent correct does?"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, logit, stdtrit

from mldcm_core.data.classroom import Classroom
from mldcm_core.results.checks import FALSE_ALARMS, CannotCheck

HIDDEN_SHARE = 0.15
FEWEST_HIDDEN, FEWEST_STUDENTS = 50, 10
MODEL, PERCENT, ADJUSTED = "mldcm", "Percent correct", "Percent correct, allowing for the question"
BETTER, WORSE, NO_DIFFERENCE = "better", "worse", "no real difference"
SMOOTHINGS = (0.5, 1, 2, 4, 8, 16, 32)
"""How many average answers may be added to a student's own."""


@dataclass(frozen=True, eq=False)
class Comparison:
    table: pd.DataFrame
    """By method: `log_loss` and the share `called_right`. For each rival, also the model's `gain`
    as a share of the rival's loss, its `standard_error`, and the model's `verdict` against it."""
    hidden: int
    converged: bool


def answers_to_hide(classroom: Classroom) -> NDArray[np.bool_]:
    """Chosen by a hash of whose answer to what each is: the same ones in any order of rows."""
    answers = classroom.answers
    keys = answers[["student", "assessment", "time", "question"]]
    lots = pd.util.hash_pandas_object(keys, index=False).to_numpy() / 2.0**64
    hidden = (lots < HIDDEN_SHARE) & answers["correct"].notna().to_numpy()
    if hidden.sum() < FEWEST_HIDDEN or answers["student"][hidden].nunique() < FEWEST_STUDENTS:
        raise CannotCheck(
            f"This check needs about {round(FEWEST_HIDDEN / HIDDEN_SHARE, -1):.0f} answers or "
            f"more, from at least {FEWEST_STUDENTS} students."
        )
    return hidden


def without(classroom: Classroom, hidden: NDArray[np.bool_]) -> Classroom:
    emptied = {name: classroom.answers[name].mask(hidden) for name in ("score", "correct")}
    return replace(classroom, answers=classroom.answers.assign(**emptied))


def compare(
    classroom: Classroom, hidden: NDArray[np.bool_], p_correct: NDArray, converged: bool
) -> Comparison:
    """`p_correct` is from a fit of the class `without` the hidden answers."""
    if not np.isfinite(p_correct[hidden]).all():
        raise ValueError("The refit left some hidden answers without a prediction.")
    rivals = percent_correct(without(classroom, hidden))
    chances = rivals.assign(**{MODEL: p_correct.astype(float)})[[MODEL, PERCENT, ADJUSTED]][hidden]
    answers = classroom.answers[hidden]
    given = (1 - chances.sub(answers["correct"], axis=0).abs()).clip(lower=1e-6)
    losses = -np.log(given)
    saved = losses.drop(columns=MODEL).sub(losses[MODEL], axis=0)
    # One student's answers are not independent, so the error is taken between students.
    by_student = (saved - saved.mean()).groupby(answers["student"]).sum()
    error = by_student.std() * np.sqrt(len(by_student)) / len(saved)
    margin = stdtrit(len(by_student) - 1, 1 - FALSE_ALARMS / 2) * error
    verdict = np.select(
        [saved.mean() > margin, saved.mean() < -margin], [BETTER, WORSE], NO_DIFFERENCE
    )
    table = pd.DataFrame(
        {
            "log_loss": losses.mean(),
            "called_right": (0.5 + 0.5 * np.sign(given - 0.5)).mean(),
            "gain": saved.mean() / losses.mean(),
            "standard_error": error / losses.mean(),
            "verdict": pd.Series(verdict, saved.columns),
        },
        index=chances.columns,
    )
    return Comparison(table, len(answers), converged)


def percent_correct(classroom: Classroom) -> pd.DataFrame:
    """For each row of the answers, both rivals' chances that it is right.

    A student's share right on the question's skills is drawn towards the class's, by whichever
    amount best predicts each visible answer from the others. The second rival then shifts its
    log-odds by how much easier the question was than its skills' questions in general.
    """
    answers = classroom.answers
    rows = answers[["student", "question", "correct"]].reset_index(names="row")
    rows = rows.merge(classroom.tags, on="question")
    own = rows.groupby(["student", "skill"])["correct"]
    everyone = rows.groupby("skill")["correct"]
    counts = {
        "right": own.transform("sum") - rows["correct"].fillna(0),
        "seen": own.transform("count") - rows["correct"].notna(),
        "usual": (everyone.transform("sum") + 1) / (everyone.transform("count") + 2),
    }
    right, seen, usual = pd.DataFrame(counts).groupby(rows["row"]).mean().to_numpy().T

    def loss(weight: float) -> float:
        missed = ((right + weight * usual) / (seen + weight) - answers["correct"]).abs()
        return -np.log1p(-missed).sum()

    weight = min(SMOOTHINGS, key=loss)
    chance = (right + weight * usual) / (seen + weight)
    question = answers.groupby("question")["correct"]
    ease = (question.transform("sum") + 8 * usual) / (question.transform("count") + 8)
    return pd.DataFrame(
        {PERCENT: chance, ADJUSTED: expit(logit(chance) + logit(ease) - logit(usual))}
    )
