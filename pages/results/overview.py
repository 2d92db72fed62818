"""Class: what to reteach, whom to help, and everyone's status on every skill."""

import streamlit as st

from mldcm_core.results.cuts import MASTERED, NOT_ASSESSED, NOT_YET
from pages.shared import blocks, class_cards, grid, results_frame, session, text


def open_student(student: str, skill: str | None = None) -> None:
    st.session_state["student"] = student
    st.session_state["first_skill"] = skill
    st.switch_page("pages/results/student.py")


view = results_frame.open_results(
    "Class", "This page will show which skills need reteaching and who needs help."
)
view = results_frame.filter_row(view, look_back=True)
if view.as_of:
    st.caption(
        f"Where students stood at {text.escape(view.as_of)}, judged with hindsight: "
        "their later answers count as evidence too."
    )

skills, students = st.columns([8, 5], border=True)
with skills:
    class_cards.skills_card(view)
with students:
    if student := class_cards.help_card(view):
        open_student(student)

if (snapshots := session.previous_snapshots()) and not view.as_of:
    class_cards.changes_card(view, snapshots)

st.html(
    f'<div class="key">{blocks.status_chip(MASTERED)}{blocks.status_chip(NOT_YET)}'
    f"{blocks.chip('? Close call', 'neutral close')}{blocks.status_chip(NOT_ASSESSED)}"
    '<span class="quiet">Percentages are chances of mastery, not scores. '
    "Hover for more; click to see why.</span></div>"
)
if clicked := grid.status_grid(view):
    open_student(*clicked)
