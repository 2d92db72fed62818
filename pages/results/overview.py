"""Class: what to reteach, whom to help, and everyone's status on every skill."""

import streamlit as st

from mldcm_core.results.cuts import MASTERED, NOT_ASSESSED, NOT_YET
from pages.results.parts import class_cards, grid, judgement, printing, results_frame
from pages.shared import blocks, screens, session, text

view = results_frame.open_results(
    "Class", "This page will show which skills need reteaching and who needs help."
)
with st.container(horizontal=True):
    view = results_frame.filters(view, look_back=True)
    results_frame.require_students(view)
    st.space("stretch")
    printing.summary_button(view, "Print summary")
    if st.button("Plan reteaching", icon=":material/checklist:"):
        st.switch_page(screens.PLAN)
if view.as_of:
    st.caption(
        f"Where students stood at {text.escape(view.as_of)}, judged with hindsight: "
        "their later answers count as evidence too."
        + (" Your own labels are left out." if len(view.overrides) else "")
    )
judgement.notice(view)

skills, students = st.columns([8, 5], border=True)
with skills:
    class_cards.skills_card(view)
with students:
    if student := class_cards.help_card(view):
        session.open_student(student)

if (snapshots := session.previous_snapshots()) and not view.as_of:
    class_cards.changes_card(view, snapshots)

own = blocks.chip(f"{blocks.OWN_MARK} Your own label", "neutral own")
st.html(
    f'<div class="key">{blocks.status_chip(MASTERED)}{blocks.status_chip(NOT_YET)}'
    f"{blocks.chip('? Close call', 'neutral close')}{blocks.status_chip(NOT_ASSESSED)}"
    f"{own if view.status['overridden'].any() else ''}"
    '<span class="quiet">Percentages are chances of mastery, not scores. '
    "Hover for more; click to see why.</span></div>"
)
if clicked := grid.status_grid(view):
    session.open_student(*clicked)
