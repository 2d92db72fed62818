"""Growth in more detail: how students differ, how classes compare, how skills go together."""

from collections.abc import Mapping
from typing import Literal

import numpy as np
import pandas as pd

from mldcm_core.data.limits import SMALLEST_GROUP
from mldcm_core.results.fit import Fit
from mldcm_core.results.intervals import summarise, trend
from mldcm_core.results.memo import per_fit
from mldcm_core.results.questions import askings
from mldcm_core.results.records import ever_tested, occasions_sat, spans
from mldcm_core.results.selection import Selection
from mldcm_core.results.shares import cohort, counted_students, growth, period, periods, share_draws

PERCENTILES = {"p10": 0.1, "p25": 0.25, "p50": 0.5, "p75": 0.75, "p90": 0.9}
ENOUGH_STUDENTS = 1_000
"""Percentiles of a larger class are taken over evenly spaced students."""
Aspect = Literal["start", "growth"]


@per_fit
def rate_spread(fit: Fit, selection: Selection) -> pd.DataFrame:
    """By skill, percentiles over students of the change in their curve per `period`.

    They are taken within each draw and then averaged, because students' own estimates are pulled
    towards the class's and would understate how much students differ.
    """
    counted, length = counted_students(fit, selection), periods(fit)[period(fit)]
    rows = []
    for span in spans(fit, selection).query("grows").itertuples():
        students = np.flatnonzero(counted[:, span.k])
        students = students[:: max(1, len(students) // ENOUGH_STUDENTS)]
        first, last = (fit.curves.draws(span.k, students, at) for at in (span.start, span.end))
        ordered = np.sort(np.ascontiguousarray((last - first).T), axis=-1).mean(axis=0)
        rates = np.quantile(ordered, list(PERCENTILES.values()))
        rows.append((span.Index, *rates * length / (span.end - span.start)))
    return pd.DataFrame(rows, columns=["skill", *PERCENTILES])


def change_between(fit: Fit, first: str, second: str, selection: Selection) -> pd.DataFrame:
    """The change in the share of masters of each skill tested by `first` and again by `second`."""
    order = fit.classroom.assessments.index
    occasions = occasions_sat(fit, selection)
    place = order.get_indexer(occasions["assessment"])
    then, now = (
        occasions[place <= order.get_loc(at)].groupby("skill")["occasion"].max().rename(name)
        for name, at in (("then", first), ("now", second))
    )
    growing = spans(fit, selection).query("grows").index
    pairs = pd.concat([then, now], axis=1).reindex(growing).dropna().astype(int)
    pairs = pairs[pairs["then"] != pairs["now"]]
    shares = share_draws(fit, selection)
    change = summarise(shares[pairs["now"]] - shares[pairs["then"]], "change")
    table = pd.DataFrame({"skill": pairs.index, **change})
    return table.assign(trend=trend(table["change_low"], table["change_high"]))


def large_enough(fit: Fit, skill: str, parts: Mapping[str, Selection]) -> list[str]:
    """The parts of the roster that may be shown in a comparison on this skill."""
    tested = ever_tested(fit)[:, fit.classroom.skills.index(skill)]
    return [name for name, part in parts.items() if tested[part.mask(fit)].sum() >= SMALLEST_GROUP]


def side_by_side(
    fit: Fit, skill: str, parts: Mapping[str, Selection]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One skill's rows of the cohort and growth tables for each named `part` of the roster,
    leaving out any part with too few students tested on the skill."""

    def stacked(tables: list[pd.DataFrame]) -> pd.DataFrame:
        table = pd.concat(tables, keys=list(parts), names=["part"]).reset_index("part")
        return table[(table["skill"] == skill) & (table["n_students"] >= SMALLEST_GROUP)]

    return (
        stacked([cohort(fit, part) for part in parts.values()]),
        stacked([growth(fit, part) for part in parts.values()]),
    )


def skill_links(fit: Fit, down: Aspect, across: Aspect) -> pd.DataFrame:
    """Correlations of one aspect of skill `a` with one of skill `b`; empty when there are none.

    `clear` marks those whose interval leaves out zero. Where the class has no answers on a skill,
    or no growth, the model has only its prior, and that is left out.
    """
    span = spans(fit)
    seen = [f"start:{skill}" for skill in span.index]
    seen += [f"growth:{skill}" for skill in span.index[span["grows"]]]
    pairs = fit.correlations[fit.correlations[["a", "b"]].isin(seen).all(axis=1)]
    if pairs.empty:
        return pairs
    both = pd.concat([pairs, pairs.rename(columns={"a": "b", "b": "a"})], ignore_index=True)
    both = both[both["a"].str.startswith(f"{down}:") & both["b"].str.startswith(f"{across}:")]
    return both.assign(
        a=both["a"].str.removeprefix(f"{down}:"),
        b=both["b"].str.removeprefix(f"{across}:"),
        clear=(both["low"] > 0) | (both["high"] < 0),
    )


@per_fit
def skills_without_repeats(fit: Fit) -> list[str]:
    """Skills tested more than once, but never with the same question.

    There are none in a scored class: its calibration already knows how hard each question is.
    """
    if fit.diagnostics.method == "scored":
        return []
    asked, tags = askings(fit), fit.classroom.tags
    repeated = tags["question"].isin(asked.loc[asked["question"].duplicated(), "question"])
    anchored = set(tags.loc[repeated, "skill"])
    span = spans(fit)
    return [skill for skill in span.index[span["grows"]] if skill not in anchored]
