"""Student: one student's curve, results and forecast on each skill."""

import streamlit as st

from mldcm_core.data.problems import counted
from mldcm_core.results.accuracy import assessed
from mldcm_core.results.cuts import MASTERED, NOT_ASSESSED
from mldcm_core.results.student import skill_record, weakest_first
from pages.results.parts import judgement, printing, results_frame, skill_card
from pages.shared import blocks, text

view = results_frame.open_results(
    "Student", "This page will show each student's progress on each skill, and why."
)
with st.container(horizontal=True, vertical_alignment="center"):
    picker = st.container(width=240)
    view = results_frame.filters(view)
    until = skill_card.forecast_picker(view)
results_frame.require_students(view)
names = view.names.to_dict()
if st.session_state.get("student") not in names:
    with_labels = set(assessed(view.status)["student"])
    st.session_state["student"] = max(names, key=lambda student: student in with_labels)
student = picker.selectbox(
    "Student",
    names,
    format_func=names.get,
    key="student",
    persist_state="session",
    label_visibility="collapsed",
    on_change=lambda: st.session_state.pop("first_skill", None),
)

status = weakest_first(view.status, student, st.session_state.get("first_skill"))
labels = status["status"][status["status"] != NOT_ASSESSED]
if labels.empty:
    st.info("This student has no answers yet, so mldcm gives no label.")
else:
    tally = f"{(labels == MASTERED).sum()} of {counted(len(labels), 'skill')}"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(f"{text.escape(names[student])} has mastered {tally}", anchor=False)
        printing.student_button(view, student)
judgement.unassessed(view, status[status["status"] == NOT_ASSESSED])
if labels.empty:
    st.stop()

shown = results_frame.some_skills(list(labels.index), "student_skills")
blocks.key_line(
    ("dot", "Mastered that day"),
    ("diamond", "Not yet"),
    ("trend", "Trend and likely range"),
    ("classmates", "Share of their class with the skill"),
)
for skill, place in zip(shown, blocks.cards(len(shown)), strict=True):
    record = skill_record(view.fit, view.cuts, student, skill, until)
    with place:
        skill_card.show(view, record, status.loc[skill], until is not None)
st.caption("Earlier results are judged with hindsight: later answers count as evidence too.")
