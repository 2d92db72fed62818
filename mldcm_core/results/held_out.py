"""Does the model predict answers that it never saw better than percent correct does?"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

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
    answers = classroom.answers
    drawn = lots(answers[["student", "assessment", "time", "question"]]) < HIDDEN_SHARE
    hidden = (drawn & answers["correct"].notna()).to_numpy()
    if not enough(answers[hidden]):
        raise CannotCheck(
            f"This check needs about {round(FEWEST_HIDDEN / HIDDEN_SHARE, -1):.0f} answers or "
            f"more, from at least {FEWEST_STUDENTS} students."
        )
    return hidden


def lots(keys: pd.DataFrame) -> pd.Series:
    """A number from 0 to 1 for each row, from a hash: the same in any order of rows."""
    return pd.util.hash_pandas_object(keys, index=False) / 2.0**64


def enough(hidden: pd.DataFrame) -> bool:
    return len(hidden) >= FEWEST_HIDDEN and hidden["student"].nunique() >= FEWEST_STUDENTS


def log_losses(chances: pd.DataFrame, correct: pd.Series) -> pd.DataFrame:
    """For each answer, and each column of chances that it is right."""
    return -np.log((1 - chances.sub(correct, axis=0).abs()).clip(lower=1e-6))


def error_and_margin(differences: pd.DataFrame, students: pd.Series) -> tuple[pd.Series, pd.Series]:
    """The standard error of each column's mean, and half the width of its 95% interval.

    One student's answers are not independent, so the error is taken between students.
    """
    from scipy.special import stdtrit  # Slow to import, and no fit needs it.

    by_student = (differences - differences.mean()).groupby(students).sum()
    error = by_student.std() * np.sqrt(len(by_student)) / len(differences)
    return error, stdtrit(len(by_student) - 1, 1 - FALSE_ALARMS / 2) * error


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
    losses = log_losses(chances, answers["correct"])
    saved = losses.drop(columns=MODEL).sub(losses[MODEL], axis=0)
    error, margin = error_and_margin(saved, answers["student"])
    verdict = np.select(
        [saved.mean() > margin, saved.mean() < -margin], [BETTER, WORSE], NO_DIFFERENCE
    )
    table = pd.DataFrame(
        {
            "log_loss": losses.mean(),
            "called_right": (0.5 + 0.5 * np.sign(-np.log(0.5) - losses)).mean(),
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
    odds = chance / (1 - chance) * ease / (1 - ease) * (1 - usual) / usual
    return pd.DataFrame({PERCENT: chance, ADJUSTED: odds / (1 + odds)})
