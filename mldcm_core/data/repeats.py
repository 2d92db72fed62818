"""Questions that a student meets more than once."""

import numpy as np
import pandas as pd


def earlier_answers(answers: pd.DataFrame) -> pd.Series:
    """The student's last answer to the same question: 0 for none, 1 for wrong, 2 for right."""
    rows = answers.sort_values(["time", "assessment", "attempt"])
    own = [rows["student"], rows["question"]]
    last = rows["correct"].groupby(own).ffill().groupby(own).shift()
    return (1 + last).fillna(0).astype(np.int8).reindex(answers.index)
