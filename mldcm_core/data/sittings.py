"""When each answer was given, on which attempt, and whether it counts."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.data.problems import Findings, counted
from mldcm_core.data.text import combine


def times(table: pd.DataFrame, findings: Findings) -> NDArray[np.float64]:
    """Whole days since 1970, or the user's own time. Unscored rows may borrow the usual one."""
    dated = "date" in table
    time = whole_days(table["date"]) if dated else table["time"].to_numpy()
    missing = np.isnan(time)
    if not missing.any():
        return time
    usual = pd.Series(time).groupby(table["assessment"].array.codes).transform("median").to_numpy()
    findings.flag(
        table,
        findings.unreported(table, missing & (table["score"].notna().to_numpy() | np.isnan(usual))),
        f"There is no {'date' if dated else 'time'} for {{}}.",
        "Fill in when it was taken.",
        "assessment",
        option="date" if dated else None,
    )
    return np.where(missing, np.nan_to_num(np.floor(usual) if dated else usual), time)


def whole_days(dates: pd.Series) -> NDArray[np.float64]:
    day = dates.to_numpy().astype("datetime64[D]")
    return np.where(np.isnat(day), np.nan, day.view(np.int64))


def attempts(table: pd.DataFrame) -> NDArray[np.int64]:
    """As given. Else a later day, or a question met again later that day, is the next attempt."""
    given = table["attempt"].to_numpy()
    if not np.isnan(given).any():
        return given.astype(np.int64)
    paper, first = combine(table["student"], table["assessment"])
    clock = table["date"].to_numpy().view(np.int64) if "date" in table else table["time"].to_numpy()
    varies = np.bincount(paper[clock != clock[first][paper]], minlength=len(first)) > 0
    attempt = np.ones(len(table), np.int64)
    if (rows := varies[paper] & table["score"].notna().to_numpy()).any():
        part = table.loc[rows, ["time", "item"]].assign(paper=paper[rows], clock=clock[rows])
        part["repeat"] = part.groupby(["paper", "time", "item"])["clock"].rank("dense")
        order = part.groupby(["paper", "time", "repeat"]).ngroup()
        attempt[rows] = order - order.groupby(part["paper"]).transform("min") + 1
        # An unscored row belongs to the first attempt made on its day.
        day, _ = combine(pd.Series(paper), table["time"])
        earliest = pd.Series(attempt).where(rows).groupby(day).transform("min")
        attempt = np.where(rows, attempt, earliest.fillna(1))
    return np.where(np.isnan(given), attempt, given).astype(np.int64)


def counting(table: pd.DataFrame, findings: Findings) -> NDArray[np.bool_]:
    """The scored rows that count: one a question, from the first attempt of each sitting."""
    counts = table["score"].notna().to_numpy().copy()
    counts &= (table["student"] != "").to_numpy() & (table["item"] != "").to_numpy()
    paper, _ = combine(table["student"], table["assessment"])
    if not (rows := np.flatnonzero(counts & _met_twice(paper, table["question"]))).size:
        if table["attempt"].max() == 1:
            return counts
    else:
        part = table.iloc[rows].sort_values("time", kind="stable")
        key = ["student", "assessment", "attempt", "item"]
        findings.flag(
            part,
            findings.unreported(part, part.groupby(key)["score"].transform("nunique") > 1),
            "One student has two different scores for the same question and attempt: {}.",
            "Delete the wrong row, or tell the rows apart with an attempt or a quiz column.",
            "student",
        )
        copies = part.duplicated(key) | part.duplicated([*key[:3], "time", "question"])
        counts[part.index[copies]] = False
        if copies.any():
            findings.notes.append(f"{counted(copies.sum(), 'repeated answer')} counted once.")
    sitting, _ = combine(pd.Series(paper), table["time"])
    attempt = table["attempt"].where(counts)
    later = (attempt > attempt.groupby(sitting).transform("min")).to_numpy()
    if later.any():
        findings.notes.append(
            f"In {counted(len(np.unique(sitting[later])), 'case')} a student took an assessment "
            "more than once on one day. The first attempt counts."
        )
    return counts & ~later


def score_hashes(answers: pd.DataFrame) -> NDArray[np.uint64]:
    """A hash of each scored row, in sorted order, whatever its assessment is called."""
    when = "date" if "date" in answers else "time"
    scored = answers.loc[answers["score"].notna(), ["student", "item", "score", "max_score", when]]
    if when == "date":
        scored["date"] = scored["date"].dt.as_unit("s")
    return np.sort(pd.util.hash_pandas_object(scored, index=False).to_numpy())


def _met_twice(paper: NDArray, question: pd.Series) -> NDArray[np.bool_]:
    """The rows of papers that hold some question twice. Sorting is leaner here than hashing."""
    width = len(question.cat.categories)
    key = np.sort(paper * width + question.array.codes)
    twice = np.zeros(len(paper), bool)
    twice[key[1:][key[1:] == key[:-1]] // width] = True
    return twice[paper]
