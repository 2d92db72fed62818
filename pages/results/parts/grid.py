"""The student × skill grid. assets/grid.js draws and sorts it in the browser."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from mldcm_core.results.cuts import MASTERED, NOT_YET, whole_percent
from mldcm_core.results.view import View
from mldcm_core.results.words import day
from pages.results.parts import judgement
from pages.shared import text

ASSETS = Path(__file__).parents[3] / "assets"


def status_grid(view: View) -> tuple[str, str | None] | None:
    """Returns the student, and the skill if any, that the user just clicked."""
    component = st.components.v2.component(
        "status_grid",
        js=(ASSETS / "grid.js").read_text(encoding="utf-8"),
        isolate_styles=False,
    )
    clicked = component(data=_data(view), key="grid", on_clicked_change=lambda: None).clicked
    if not clicked:
        return None
    skill = None if clicked["skill"] is None else view.fit.classroom.skills[clicked["skill"]]
    return view.names.index[clicked["student"]], skill


def _data(view: View) -> dict[str, Any]:
    """Each cell's facts as flat lists, student by student in the order of `view.names`."""
    skills, status = view.fit.classroom.skills, view.status
    first = pd.Index(status["student"].iloc[:: len(skills)]).get_indexer(view.names.index)
    status = status.iloc[(first[:, None] * len(skills) + np.arange(len(skills))).ravel()]
    when = status["date" if view.fit.classroom.dated else "time"]
    sitting, sittings = pd.MultiIndex.from_arrays([status["assessment"], when]).factorize()
    kind = (status["status"] == NOT_YET) + 2 * (status["status"] == MASTERED)
    percent = whole_percent(status[view.cuts.column].fillna(0), status["cut"])
    return {
        "students": view.names.tolist(),
        "skills": skills,
        "kind": kind.tolist(),
        "close": status["close_call"].astype(int).tolist(),
        "own": {
            str(place): judgement.description(view, status.iloc[place])
            for place in np.flatnonzero(status["overridden"])
        },
        "percent": percent.astype(int).tolist(),
        "meaning": text.CUT_CHANCE[view.cuts.rule],
        "right": status["n_correct"].tolist(),
        "partly": status["n_part"].tolist(),
        "asked": status["n_questions"].tolist(),
        "sitting": sitting.tolist(),
        "sittings": [f"{name}, {day(at)}" if pd.notna(at) else "" for name, at in sittings],
    }
