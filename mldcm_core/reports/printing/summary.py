"""The class on paper: each skill's standing and growth, who needs help, and every label."""

from typing import Any

import pandas as pd

from mldcm_core.reports.downloads import COHORT, GROWTH
from mldcm_core.reports.printing.material import Material
from mldcm_core.reports.printing.plots import share_curve
from mldcm_core.reports.printing.typeset import Data, one_line, typeset_as_one
from mldcm_core.results import overview
from mldcm_core.results.cuts import NOT_ASSESSED

MOST_NEEDING_HELP = 6
MOST_LISTED = 500
"""A summary of more students leaves out the list of everyone's labels."""


def summary_pdf(material: Material, paper: str) -> bytes:
    status = material.status
    skills = overview.skill_summary(status)
    skills = skills.join(
        material.table(GROWTH).set_index("skill").filter(regex="change|trend"), "skill"
    )
    shares = dict(list(material.table(COHORT).groupby("skill")))
    cuts = status.groupby("skill")["cut"].first()
    assessed = skills["skill"][skills["action"] != NOT_ASSESSED]
    document = material.class_heading() | {
        "model": material.model,
        "headline": overview.headline(skills),
        "narrowed": material.narrowed,
        "bounds": [overview.RETEACH_BELOW, overview.ON_TRACK_FROM],
        "skills": [
            _skill(row, cuts[row.skill], shares.get(row.skill)) for row in skills.itertuples()
        ],
        "help": [
            {
                "name": one_line(material.names[row.student]),
                "gaps": row.gaps,
                "of": row.assessed,
                "teacher": row.overridden,
            }
            for row in overview.needing_help(status).head(MOST_NEEDING_HELP).itertuples()
        ],
        "students": len(material.names),
        "classes": [one_line(name) for name in material.classes()],
        "grids": _grids(material, assessed) if len(material.names) <= MOST_LISTED else None,
    }
    return typeset_as_one("summary", [document], paper)


def _skill(row: Any, cut: float, shares: pd.DataFrame | None) -> Data:
    skill = {
        "name": one_line(row.skill),
        "cut": cut,
        "mastered": row.mastered,
        "assessed": row.assessed,
        "teacher": row.overridden,
        "action": row.action,
        "trend": row.trend,
        "growth": None,
    }
    if shares is not None and pd.notna(row.change):
        skill["growth"] = {
            "curve": share_curve(shares),
            "change": [row.change, row.change_low, row.change_high],
        }
    return skill


def _grids(material: Material, skills: pd.Series) -> list[Data]:
    """By class, each student's `[status, close call, teacher's]` on each of `skills`."""
    labels = material.status.set_index(["student", "skill"])[["status", "close_call", "overridden"]]
    grids = []
    for class_name, students in material.classes().items():
        cells = labels.reindex(pd.MultiIndex.from_product([students, skills])).to_numpy()
        rows = cells.reshape(len(students), len(skills), 3).tolist()
        names = map(one_line, material.names[students])
        grids.append(
            {"name": one_line(class_name), "students": list(zip(names, rows, strict=True))}
        )
    return grids
