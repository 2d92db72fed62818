"""A list of labels that changed, wherever two sets of labels are compared."""

import pandas as pd
import streamlit as st

from mldcm_core.results.cuts import whole_percent
from mldcm_core.results.overrides import CELL
from mldcm_core.results.view import View
from pages.shared import blocks, text


def show(view: View, changes: pd.DataFrame, if_none: str) -> None:
    if changes.empty:
        st.markdown(if_none)
        return
    tally = changes["change"].value_counts()
    st.markdown(" · ".join(f"**{number:,}** {change}" for change, number in tally.items()))
    columns = {
        "Student": changes["student"].map(view.names),
        "Skill": changes["skill"],
        "Was": changes["status_before"].str.capitalize(),
        "Now": changes["status"].str.capitalize(),
        "Answers": text.scores(changes),
        text.CUT_CHANCE[view.cuts.rule].capitalize(): whole_percent(
            changes[view.cuts.column], changes["cut"]
        ),
    }
    own = view.status.loc[view.status["overridden"], [*CELL, "status"]]
    yours = changes[CELL].join(own.set_index(CELL), on=CELL)["status"]
    if yours.notna().any():
        columns["Your own label"] = (f"{blocks.OWN_MARK} " + yours.str.capitalize()).fillna("")
    if "p_moved" in changes:
        columns["Chance it is real"] = whole_percent(changes["p_moved"])
    if "p_curve_above_cut" in changes:
        columns["Chance the curve is above the cut"] = whole_percent(changes["p_curve_above_cut"])
    blocks.table(columns, percent=tuple(name for name in columns if name.startswith("Chance")))
