"""Small charts as points from 0 to 1 on both axes, which a template scales and draws."""

from typing import Any

import numpy as np
import pandas as pd

from mldcm_core.reports.downloads import CURVES, SITTINGS
from mldcm_core.reports.printing.material import Material
from mldcm_core.reports.printing.typeset import Data
from mldcm_core.results.cuts import MASTERED
from mldcm_core.results.overrides import CELL
from mldcm_core.results.records import with_when
from mldcm_core.results.words import day

PLACES = 3


def student_charts(material: Material) -> dict[tuple[str, str], Data]:
    """By student and skill, from their first sitting to the one that gave the label.

    A curve needs two sittings. It may run past either end, where the template cuts it off.
    """
    labels = with_when(material.status).query("n_questions > 0").rename(columns={"when": "last"})
    sittings = material.table(SITTINGS).query("n_questions > 0").merge(labels[[*CELL, "last"]])
    sittings = sittings.query("when <= last").sort_values("when", kind="stable")
    sittings["first"] = sittings.groupby(CELL)["when"].transform("first")
    spans = sittings.drop_duplicates(CELL)[[*CELL, "first", "last", "cut"]]
    dots = _by_cell(
        sittings,
        _across(sittings),
        sittings["p_mastery"],
        sittings["status"] == MASTERED,
        sittings["n_correct"].astype(str) + "/" + sittings["n_questions"].astype(str),
    )
    curves = material.table(CURVES).merge(spans.query("last > first"), on=CELL)
    curves = curves.sort_values("when", kind="stable")
    lines = _by_cell(curves, _across(curves), curves["p_curve"], curves["low"], curves["high"])
    days = {when: day(when) for when in sittings["when"].drop_duplicates()}
    return {
        (student, skill): {"first": days[first], "last": days[last], "cut": cut}
        | {"dots": dots[student, skill], "curve": lines.get((student, skill), [])}
        for student, skill, first, last, cut in spans.itertuples(index=False)
    }


def share_curve(cohort: pd.DataFrame) -> list[list[float]]:
    """From one skill's rows of the cohort table."""
    x = _across(cohort.assign(first=cohort["when"].min(), last=cohort["when"].max()))
    return np.column_stack([x, cohort[["rate", "rate_low", "rate_high"]]]).tolist()


def _across(table: pd.DataFrame) -> pd.Series:
    """How far each `when` is from `first` to `last`; the middle, if those are one."""
    share = (table["when"] - table["first"]) / (table["last"] - table["first"])
    return share.astype(float).fillna(0.5).round(PLACES)


def _by_cell(table: pd.DataFrame, *columns: pd.Series) -> dict[Any, list[tuple[Any, ...]]]:
    points = list(zip(*(column.tolist() for column in columns), strict=True))
    return {
        cell: [points[row] for row in rows.tolist()]
        for cell, rows in table.groupby(CELL).indices.items()
    }
