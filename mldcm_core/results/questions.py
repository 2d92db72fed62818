"""How well each question tells students with its skills from students without."""

import pandas as pd

from mldcm_core.results.drift import DRIFTS, question_drift
from mldcm_core.results.fit import Fit
from mldcm_core.results.flags import TELLS_NOTHING, question_flags
from mldcm_core.results.memo import per_fit
from mldcm_core.results.records import DECIMALS


@per_fit
def chances_at_extremes(fit: Fit) -> pd.DataFrame:
    """By question: the chance of a right answer `without` any of its skills and `with` them all."""
    by_question = fit.chances.sort_values("pattern").groupby("question")[["p_right", "low", "high"]]
    sides = {"p_without": by_question.first(), "p_with": by_question.last()}
    named = [side.set_axis([p, f"{p}_low", f"{p}_high"], axis=1) for p, side in sides.items()]
    return pd.concat(named, axis=1).astype(float)


@per_fit
def questions(fit: Fit) -> pd.DataFrame:
    """One row per question with an answer, in the order in which they were first asked."""
    table = (
        askings(fit)
        .groupby("question", sort=False)
        .agg(
            assessment=("assessment", "first"),
            item=("item", "first"),
            n_assessments=("assessment", "size"),
            n_answers=("n_answers", "sum"),
            share_right=("right", "sum"),
        )
    )
    table["share_right"] /= table["n_answers"]
    table.insert(2, "skills", fit.classroom.tags.groupby("question")["skill"].agg(" + ".join))
    table = table.join(chances_at_extremes(fit)).join(question_flags(fit))
    drift = question_drift(fit)
    drifts = table.index.isin(drift.index[drift.pop("drifts")])
    # A change of difficulty can be why a question seems to tell nothing.
    table["flag"] = table["flag"].mask(drifts & table["flag"].isin(["", TELLS_NOTHING]), DRIFTS)
    table = table.join(drift).fillna({"drift_from": "", "drift_to": ""})
    return table.round(DECIMALS).reset_index()


def flagged(table: pd.DataFrame) -> pd.DataFrame:
    """Those of `questions` with a flag. Faults that mislead come before those that only waste."""
    table = table[table["flag"] != ""].sort_values("p_fault", ascending=False, kind="stable")
    return table.sort_values("flag", key=lambda flag: flag == TELLS_NOTHING, kind="stable")


def shown_chances(table: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """Without and with the skill. The model's view of a flagged question hides the fault, so that
    of its own answers is shown."""
    sound = table["flag"].isin(["", DRIFTS])
    return (
        table["p_without"].where(sound, table["free_without"]),
        table["p_with"].where(sound, table["free_with"]),
    )


def asked_on(fit: Fit, assessment: str) -> pd.DataFrame:
    """The rows of `questions` for one assessment."""
    table, asked = questions(fit), askings(fit)
    return table[table["question"].isin(asked["question"][asked["assessment"] == assessment])]


@per_fit
def askings(fit: Fit) -> pd.DataFrame:
    """Counts of answers for each question and assessment, earliest assessment first."""
    answers = fit.classroom.answers
    asked = answers.groupby(["question", "assessment"], sort=False).agg(
        item=("item", "first"), n_answers=("correct", "count"), right=("correct", "sum")
    )
    return (
        asked[asked["n_answers"] > 0]
        .reset_index()
        .sort_values(
            "assessment", key=lambda names: names.map(fit.classroom.assessments), kind="stable"
        )
    )
