"""Labels for every sitting, and each student's current status."""

import numpy as np
import pandas as pd

from mldcm_core.results.cuts import MASTERED, NOT_ASSESSED, NOT_YET, Cuts, close_call_range
from mldcm_core.results.fit import Fit
from mldcm_core.results.records import DECIMALS, ever_tested, latest, records
from mldcm_core.results.selection import EVERYONE, Selection

STATUSES = pd.array([NOT_ASSESSED, NOT_YET, MASTERED], dtype="str")
STUDENTS_AT_ONCE = 2_000


def classifications(fit: Fit, cuts: Cuts) -> pd.DataFrame:
    """One row per sitting and skill that it tested.

    A student with no answer at all on a skill has no chances on it: they would be other people's.
    """
    table = records(fit)
    tested = ever_tested(fit)[table["row"], table["k"]]
    chances = {name: table[name].where(tested) for name in ("p_mastery", "p_curve")}
    return _present(fit, cuts, table.assign(**chances))


def current_status(
    fit: Fit, cuts: Cuts, as_of: str | None = None, selection: Selection = EVERYONE
) -> pd.DataFrame:
    """One row per student and skill, from the latest sitting with an answer on the skill.

    Students are in roster order, each with every skill in order. `as_of` looks back at an
    assessment.
    """
    rows = np.flatnonzero(selection.mask(fit))
    found = latest(fit, as_of)[rows]
    skills = np.arange(found.shape[1])
    table = records(fit).reindex(found.ravel()).reset_index(drop=True)
    table = table.assign(
        row=rows.repeat(len(skills)),
        k=np.tile(skills, len(rows)),
        attempt=table["attempt"].astype("Int64"),
        **table[["n_correct", "n_questions", "n_part"]].fillna(0).astype(int),
    )
    return _present(fit, cuts, table)


def label(fit: Fit, cuts: Cuts, table: pd.DataFrame) -> pd.DataFrame:
    """Some of `records`, with `cut`, `status` and `close_call`."""
    cut = cuts.array(fit.classroom.skills)[table["k"].to_numpy()]
    chance = table[cuts.column].to_numpy()
    answered = table["n_questions"].to_numpy() > 0
    low, high = np.round(close_call_range(cut), 12)
    return table.assign(
        cut=cut,
        status=STATUSES.take(answered * (1 + (chance >= cut))),
        close_call=answered & (low <= chance) & (chance <= high),
    )


def _present(fit: Fit, cuts: Cuts, table: pd.DataFrame) -> pd.DataFrame:
    table = label(fit, cuts, table)
    who = fit.classroom.roster.iloc[table["row"]].set_axis(table.index)
    skill = pd.array(fit.classroom.skills, dtype="str").take(table["k"].to_numpy())
    columns = [
        who["student"],
        table[["assessment", "attempt"]],
        fit.classroom.when(table["time"]),
        pd.Series(skill, index=table.index, name="skill"),
        table[["n_correct", "n_questions", "p_mastery", "p_curve", "cut", "status", "close_call"]],
        table["n_part"],
        who[["name", "class", "group"]],
    ]
    if cuts.rule == "curve":
        columns.append(_chance_above_cut(fit, table))
    return pd.concat(columns, axis=1)


def _chance_above_cut(fit: Fit, table: pd.DataFrame) -> pd.Series:
    """The posterior chance that the student's curve is at or above the cut."""
    above = pd.Series(np.nan, index=table.index, name="p_curve_above_cut")
    for k, of_skill in table[["k", "row", "time", "cut", "p_curve"]].dropna().groupby("k"):
        for start in range(0, len(of_skill), STUDENTS_AT_ONCE):
            part = of_skill.iloc[start : start + STUDENTS_AT_ONCE]
            draws = fit.curves.draws(k, part["row"], part["time"])
            above[part.index] = (draws >= part["cut"].iloc[0]).mean(axis=-1)
    return above.round(DECIMALS)
