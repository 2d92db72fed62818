"""One student's card for one skill, and the choice of how far to forecast."""

import pandas as pd
import streamlit as st

from mldcm_core.charts.student import skill_chart
from mldcm_core.data.classroom import EPOCH
from mldcm_core.results.forecast import HORIZON_RULE, forecast_range
from mldcm_core.results.student import SkillRecord, disagreement
from mldcm_core.results.view import View
from pages.shared import blocks, text, why


def forecast_picker(view: View) -> float | None:
    """The time to forecast to, if the user asks for a forecast."""
    reach = forecast_range(view.fit)
    about = HORIZON_RULE if reach else "A forecast needs a skill that was assessed twice."
    on = st.toggle(
        "Forecast", key="forecast", persist_state="session", help=about, disabled=not reach
    )
    if not (on and reach):
        return None
    first, last = view.fit.classroom.when(pd.Series(reach))
    if not view.fit.classroom.dated:
        return st.number_input(
            "To", first, last, last, (last - first) / 10, label_visibility="collapsed", width=140
        )
    chosen = st.date_input("To", last, first, last, label_visibility="collapsed", width=140)
    return (pd.Timestamp(chosen) - EPOCH).days if chosen else None


def show(view: View, record: SkillRecord, now: pd.Series, forecasting: bool) -> None:
    """`now` is the student's row of current status."""
    sitting = record.sittings.iloc[-1]
    chance = text.chance(now[view.cuts.column], record.cut)
    chip = blocks.status_chip(now["status"], now["close_call"])
    detail = f"{chance} {text.CUT_CHANCE[view.cuts.rule]} · {why.evidence_line(sitting)}"
    blocks.card_heading(record.skill, chip, detail)
    blocks.chart(skill_chart(record), f"curve_{sitting['k']}", "Chance of mastery over time")
    if reason := disagreement(sitting, view.cuts):
        st.markdown(f":small[:orange[:material/info: {reason}]]")
    if "p_curve_above_cut" in now:
        above = text.chance(now["p_curve_above_cut"])
        st.caption(f"{above} chance that the curve is above the cut.")
    if len(record.forecast):
        end = record.forecast.iloc[-1]
        st.caption(
            f"Forecast for {text.day(end['when'])}: **{text.chance(end['p_curve'])}** if the trend "
            f"holds (likely {text.chance(end['low'])} to {text.chance(end['high'])})."
        )
    elif record.curve.empty:
        st.caption("A trend and a forecast need a second assessment of this skill.")
    elif forecasting:
        st.caption("No forecast: it can only start after the last result shown here.")
    if st.button(":blue[Why this label?]", key=f"why_{sitting['k']}", type="tertiary"):
        why.explain(view, record)
