"""Student: one student's curve, results and forecast on each skill."""

import pandas as pd
import streamlit as st

from mldcm_core.charts.student import skill_chart
from mldcm_core.data.classroom import EPOCH
from mldcm_core.results.cuts import MASTERED, NOT_YET
from mldcm_core.results.forecast import HORIZON_RULE, forecast_range
from mldcm_core.results.student import SkillRecord, disagreement, skill_record, weakest_first
from mldcm_core.results.view import View
from pages.shared import blocks, results_frame, text, why


def forecast_picker(view: View) -> float | None:
    reach = forecast_range(view.fit)
    about = HORIZON_RULE if reach else "A forecast needs a skill that was tested on two dates."
    if (
        not st.toggle(
            "Forecast", key="forecast", persist_state="session", help=about, disabled=not reach
        )
        or not reach
    ):
        return None
    first, last = view.fit.classroom.when(pd.Series(reach))
    if not view.fit.classroom.dated:
        return st.number_input(
            "Forecast to", first, last, last, label_visibility="collapsed", width=140
        )
    chosen = st.date_input(
        "Forecast to", last, first, last, label_visibility="collapsed", width=140
    )
    return (pd.Timestamp(chosen) - EPOCH).days


def card(view: View, record: SkillRecord, now: pd.Series, forecasting: bool) -> None:
    sitting = record.sittings.iloc[-1]
    chance = text.chance(now[view.cuts.column], record.cut)
    chip = blocks.status_chip(now["status"], now["close_call"])
    blocks.card_heading(
        record.skill, chip, f"{chance} chance of mastery · {why.evidence_line(sitting)}"
    )
    blocks.chart(skill_chart(record), f"curve_{sitting['k']}", "Chance of mastery over time")
    if reason := disagreement(sitting, view.cuts):
        st.caption(f":material/info: {reason}")
    if "p_curve_above_cut" in now:
        st.caption(
            f"{text.chance(now['p_curve_above_cut'])} chance that the curve is above the cut."
        )
    if len(record.forecast):
        end = record.forecast.iloc[-1]
        st.caption(
            f"Forecast for {text.day(end['when'])}: **{text.chance(end['p_curve'])}** if the trend "
            f"holds (likely {text.chance(end['low'])} to {text.chance(end['high'])})."
        )
    elif record.curve.empty:
        st.caption("Tested once, so there is no curve or forecast yet.")
    elif forecasting:
        st.caption("That date is not after this skill's last assessment.")
    if st.button(":blue[Why this label?]", key=f"why_{sitting['k']}", type="tertiary"):
        why.explain(view, record)


view = results_frame.open_results(
    "Student", "This page will show each student's progress on each skill, and why."
)
with st.container(horizontal=True, vertical_alignment="center"):
    picker = st.container(width=260)
    view = results_frame.filters(view)
    until = forecast_picker(view)
results_frame.require_students(view)
names = view.names.to_dict()
if st.session_state.get("student") not in names:
    st.session_state["student"] = next(iter(names))
student = picker.selectbox(
    "Student",
    names,
    format_func=names.get,
    key="student",
    persist_state="session",
    label_visibility="collapsed",
)

status = weakest_first(view.status, student, st.session_state.get("first_skill"))
labelled = status[status["status"].isin([MASTERED, NOT_YET])]
summary = (
    f"**{(status['status'] == MASTERED).sum()} of {text.count(len(labelled), 'skill')} mastered.**"
)
if missing := list(status.index.difference(labelled.index, sort=False)):
    summary += f" Not assessed on {text.escape(text.listed(missing))}."
if labelled.empty:
    st.info("This student has no answers yet, so there is nothing to label.")
    st.stop()
with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    st.markdown(summary, width="content")
    blocks.key_line(
        ("dot", "Mastered that day"),
        ("diamond", "Not yet"),
        ("trend", "Trend and likely range"),
        ("classmates", "Their class"),
    )
shown = results_frame.some_skills(
    list(labelled.index),
    "student_skills",
    lambda skill: f"{blocks.MARKS[status['status'][skill]]} {skill}",
)
for skill, place in zip(shown, results_frame.cards(len(shown)), strict=True):
    if record := skill_record(view.fit, view.cuts, student, skill, until):
        with place:
            card(view, record, status.loc[skill], until is not None)
st.caption("Earlier results are judged with hindsight: later answers count as evidence too.")
