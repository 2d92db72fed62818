"""Close calls, and how many more questions would settle each.

The new questions are taken to be like the skill's usual one, and answered before the student has
learnt or forgotten anything.
"""

from dataclasses import replace
from math import comb

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.results.cuts import close_call_range
from mldcm_core.results.fit import Fit
from mldcm_core.results.memo import per_fit
from mldcm_core.results.questions import chances_at_extremes
from mldcm_core.results.records import DECIMALS, positions
from mldcm_core.results.selection import reading_order
from mldcm_core.results.view import View

SETTLES = 0.8
"""How often a recheck must leave a label that is no longer a close call."""
MOST_QUESTIONS = 12


def rechecks(view: View) -> pd.DataFrame:
    """One row per close call that the teacher has not overridden, by class, skill and name.

    `questions` settle it with chance `p_settled`, and `pass_mark` right answers reach the cut.
    Answers move `p_mastery`, so close calls are taken on that whatever the rule.
    """
    if view.cuts.rule != "mastery":
        view = replace(view, cuts=replace(view.cuts, rule="mastery"))
    close = view.in_focus[view.in_focus["close_call"]]
    usual = usual_question(view.fit).loc[close["skill"]]
    # Chances are rounded, so a large class has far fewer cases than close calls.
    cases, case = np.unique(
        np.column_stack([close["p_mastery"], close["cut"], usual]), axis=0, return_inverse=True
    )
    lengths = _lengths(*cases.T).iloc[case].set_axis(close.index)
    table = close[["student", "name", "class", "skill", "status", "p_mastery", "cut"]].join(lengths)
    order = [
        view.names.index.get_indexer(table["student"]),
        positions(table["skill"], view.fit.classroom.skills),
        table["class"].map(reading_order).to_numpy(str),
    ]
    return table.iloc[np.lexsort(order)].reset_index(drop=True)


@per_fit
def usual_question(fit: Fit) -> pd.DataFrame:
    """By skill: the median chance of a right answer without the skill and with it."""
    tags = fit.classroom.tags.join(chances_at_extremes(fit), on="question")
    return tags.groupby("skill")[["p_without", "p_with"]].median()


def _lengths(chance: NDArray, cut: NDArray, p_without: NDArray, p_with: NDArray) -> pd.DataFrame:
    """The shortest recheck that settles each call often enough, as every longer one does too."""
    asked = np.arange(1, MOST_QUESTIONS + 1)[:, None, None]
    right = np.arange(MOST_QUESTIONS + 1)[:, None]
    # Axes are [asked, right, case]; more right than asked has no chance of happening.
    ways, wrong = np.vectorize(comb)(asked, right), np.maximum(asked - right, 0)
    held = chance * ways * p_with**right * (1 - p_with) ** wrong
    likely = held + (1 - chance) * ways * p_without**right * (1 - p_without) ** wrong
    low, high = close_call_range(cut)
    settled = (likely * ((held < low * likely) | (held > high * likely))).sum(axis=1)
    pass_mark = (held < cut * likely).sum(axis=1)
    enough = (settled >= SETTLES) & (pass_mark >= 1) & (pass_mark <= asked[:, 0])
    too_few = (~np.logical_and.accumulate(enough[::-1])).sum(axis=0)
    best = np.minimum(too_few, MOST_QUESTIONS - 1), np.arange(len(chance))
    return pd.DataFrame(
        {
            "questions": best[0] + 1,
            "pass_mark": pass_mark[best],
            "p_settled": settled[best].round(DECIMALS),
        }
    )
