"""What a view's status says about the class: what to reteach, and whom to help."""

import numpy as np
import pandas as pd

from mldcm_core.data.problems import counted
from mldcm_core.results.cuts import MASTERED, NOT_ASSESSED, NOT_YET

RETEACH, SMALL_GROUP, ON_TRACK = "reteach", "small group", "on track"
RETEACH_BELOW, ON_TRACK_FROM = 0.5, 0.8


def skill_summary(status: pd.DataFrame) -> pd.DataFrame:
    """Counts of labels by skill, the lowest `share` of mastered first, with what to do about it."""
    counts = {
        "mastered": status["status"] == MASTERED,
        "assessed": status["status"] != NOT_ASSESSED,
        "overridden": status["overridden"],
    }
    table = pd.DataFrame(counts).groupby(status["skill"], sort=False).sum()
    table["share"] = share = table["mastered"] / table["assessed"]
    table["action"] = np.select(
        [share.isna(), share < RETEACH_BELOW, share < ON_TRACK_FROM],
        [NOT_ASSESSED, RETEACH, SMALL_GROUP],
        ON_TRACK,
    )
    return table.sort_values("share", kind="stable").reset_index()


def headline(summary: pd.DataFrame) -> str:
    """The most pressing thing in a `skill_summary`."""
    actions = summary["action"].value_counts()
    if RETEACH in actions:
        return f"{counted(actions[RETEACH], 'skill')} to reteach"
    if SMALL_GROUP in actions:
        return f"{counted(actions[SMALL_GROUP], 'skill')} to revisit in small groups"
    return "On track so far" if ON_TRACK in actions else "Nothing assessed yet"


def needing_help(status: pd.DataFrame) -> pd.DataFrame:
    """Students with a skill not yet mastered: most `gaps` first, then the furthest from mastery."""
    gap = status["status"] == NOT_YET
    doubt = (1 - status["p_mastery"]).mask(status["overridden"], gap.astype(float))
    rows = status.assign(gap=gap, doubt=doubt)
    table = rows.groupby("student", sort=False).agg(
        gaps=("gap", "sum"),
        assessed=("doubt", "count"),
        overridden=("overridden", "any"),
        doubt=("doubt", "sum"),
    )
    return table[table["gaps"] > 0].sort_values(["gaps", "doubt"], ascending=False).reset_index()


def status_grid(status: pd.DataFrame) -> pd.DataFrame:
    """One row a student: each skill's label, then each skill's chances."""
    skills = status["skill"].unique()
    who = status[["student", "name", "class", "group"]].iloc[:: max(len(skills), 1)]
    words = status["status"].mask(status["close_call"], status["status"] + " (close call)")
    own = status["status"] + " (overridden; model: " + status["model_status"] + ")"
    words = words.mask(status["overridden"], own)
    blocks = {"": words, " (p_mastery)": status["p_mastery"]}
    if "p_curve_above_cut" in status:
        blocks[" (p_curve)"] = status["p_curve"]
    headers = [f"{skill} (skill)" if skill in (*who, "warning") else skill for skill in skills]
    columns = {
        header + suffix: values.array[k :: len(skills)]
        for suffix, values in blocks.items()
        for k, header in enumerate(headers)
    }
    return pd.concat([who.reset_index(drop=True), pd.DataFrame(columns)], axis=1)
