"""The teacher's own labels, laid over the model's.

An override holds until the teacher removes it. It never feeds back into the model.
"""

import numpy as np
import pandas as pd

from mldcm_core.results.fit import Fit
from mldcm_core.results.memo import per_fit
from mldcm_core.results.records import records

CELL = ["student", "skill"]


def no_overrides() -> pd.DataFrame:
    """The table of overrides: at most one row a student and skill, the oldest first.

    `seen_time` and `seen_answers` are the student's `evidence` on the day that it was `made`.
    """
    kinds = dict.fromkeys([*CELL, "status", "note"], "str")
    kinds |= {"made": "datetime64[ms]", "seen_time": "float64", "seen_answers": "int64"}
    return pd.DataFrame({column: pd.Series(dtype=kind) for column, kind in kinds.items()})


@per_fit
def _evidence(fit: Fit) -> pd.DataFrame:
    answered = records(fit).query("n_questions > 0")
    return answered.groupby(CELL).agg(time=("time", "max"), answers=("n_questions", "sum"))


def evidence(fit: Fit, cells: pd.DataFrame) -> pd.DataFrame:
    """For each student and skill: the `time` of the latest answer, and the count of `answers`."""
    found = cells[CELL].join(_evidence(fit), on=CELL).drop(columns=CELL)
    return found.fillna({"time": -np.inf, "answers": 0}).astype({"answers": int})


def with_overrides(fit: Fit, status: pd.DataFrame, overrides: pd.DataFrame) -> pd.DataFrame:
    """A table of current status in which `status` is the teacher's wherever they gave one."""
    table = status.assign(
        overridden=False,
        model_status=status["status"],
        override_note="",
        override_date=pd.Series(index=status.index, dtype=overrides["made"].dtype),
        newer_evidence=False,
    )
    if overrides.empty:
        return table
    cells = status.loc[status["student"].isin(overrides["student"]), CELL]
    own = cells.join(overrides.set_index(CELL), on=CELL, how="inner")
    now = evidence(fit, own)
    changes = {
        "status": own["status"],
        "close_call": False,
        "overridden": True,
        "override_note": own["note"],
        "override_date": own["made"],
        "newer_evidence": (now["time"] > own["seen_time"]) | (now["answers"] > own["seen_answers"]),
    }
    for column, values in changes.items():
        table.loc[own.index, column] = values
    return table


def to_review(status: pd.DataFrame) -> pd.DataFrame:
    """Overrides that the model disagrees with after answers which the teacher had not seen."""
    return status[status["newer_evidence"] & (status["status"] != status["model_status"])]
