"""The Growth page's section on how far groups differ."""

import pandas as pd
import streamlit as st

from mldcm_core.charts.growth import gaps_chart
from mldcm_core.data.limits import SMALLEST_GROUP
from mldcm_core.results.between_groups import (
    THE_OTHERS,
    comparable,
    direction,
    group_differences,
    group_names,
    in_model,
)
from mldcm_core.results.selection import Selection
from mldcm_core.results.view import View
from pages.shared import blocks, fitting, session, text

WAYS = {
    "start_difference": ("began ahead", "began behind"),
    "end_difference": ("ended ahead", "ended behind"),
    "change_difference": ("gained more", "gained less"),
}
ONE_GROUP, ONE_SKILL = "One group, every skill", "One skill, every group"


def show(view: View) -> None:
    within = Selection(view.selection.class_name)
    if not comparable(view.fit, within):
        st.info(
            f"This needs two groups with at least {SMALLEST_GROUP} students each"
            f"{' in this class' if within.class_name else ''}, assessed on the same skill. "
            "Groups are set on the Roster page."
        )
    elif not in_model(view.fit):
        _offer(view)
    elif (table := group_differences(view.fit, within)).empty:
        st.info("These groups have sat no quiz in common.")
    else:
        _differences(view, table)


def _offer(view: View) -> None:
    opened = session.desk().open
    with st.container(border=True):
        st.subheader("See how far the groups differ", anchor=False)
        st.markdown(
            "So far the model treats all students as one crowd, which makes groups look more alike "
            "than they are. To measure the gaps, it has to let each group start and grow in its "
            "own way. A student's group then has some say in their labels."
        )
        if view.fit.diagnostics.method == "scored":
            st.caption("These results come from a calibration made without these groups.")
        else:
            st.button(
                "Allow for groups and update",
                type="primary",
                on_click=fitting.choose_and_update,
                kwargs={"groups": True},
                disabled=bool(opened and opened.run),
            )


def _differences(view: View, table: pd.DataFrame) -> None:
    names = [name for name in group_names(view.fit) if name in set(table["group"])]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        layout = ONE_GROUP
        if len(names) > 2:
            layout = st.selectbox("Show", [ONE_GROUP, ONE_SKILL], width=220)
        if layout == ONE_GROUP:
            chosen = names.index(view.selection.group) if view.selection.group in names else 0
            group = st.selectbox("Group to look at", names, chosen, width=260)
            rows, label = table[table["group"] == group], "skill"
        else:
            skill = st.selectbox("Skill", table["skill"].unique(), width=300)
            rows, label = table[table["skill"] == skill], "group"
    if layout == ONE_GROUP:
        against = rows["against"].iloc[0] if rows["against"].nunique() == 1 else THE_OTHERS
        st.subheader(f"{text.escape(group)} against {text.escape(against)}", anchor=False)
    else:
        st.subheader("Each group against the others", anchor=False)
    st.markdown(_story(rows, label))
    blocks.chart(gaps_chart(rows, label), "gaps", "Differences between groups")
    small = [name for name in group_names(view.fit) if name not in names]
    st.caption(
        "Differences in the share of masters, in points, with their likely range (90%). They "
        "describe these very students, and do not say why they differ: small groups often do by "
        f"the luck of who is in them. A group needs {SMALLEST_GROUP} students assessed on a skill"
        + (f", so this leaves out {text.escape(text.listed(small))}." if small else ".")
    )


def _story(rows: pd.DataFrame, label: str) -> str:
    """Only what the intervals support."""
    found = []
    for measure, ways in WAYS.items():
        for side, way in zip((1, -1), ways, strict=True):
            if names := list(rows.loc[direction(rows, measure) == side, label]):
                listed = text.escape(text.listed(names))
                found.append(
                    f"They **{way}** on {listed}." if label == "skill" else f"{listed} **{way}**."
                )
    return " ".join(found) or "**No clear difference** at the start, at the end or in growth."
