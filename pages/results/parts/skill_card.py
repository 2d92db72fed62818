"""One student's card for one skill, and the choice of how far to forecast."""

import pandas as pd
import streamlit as st

from mldcm_core.charts.student import skill_chart
from mldcm_core.results.forecast import HORIZON_RULE, assumption, forecast_range
from mldcm_core.results.student import SkillRecord, disagreement
from mldcm_core.results.view import View
from mldcm_core.results.words import day
from pages.results.parts import judgement, results_frame, why
from pages.shared import blocks, text


def forecast_picker(view: View) -> float | None:
    """The time to forecast to, if the user asks for a forecast."""
    reach = forecast_range(view.fit)
    about = HORIZON_RULE if reach else "A forecast needs a skill that was assessed twice."
    on = st.toggle(
        "Forecast", key="forecast", persist_state="session", help=about, disabled=not reach
    )
    return results_frame.time_picker(view, "To", reach[1]) if on and reach else None


def show(view: View, record: SkillRecord | None, now: pd.Series, forecasting: bool) -> None:
    """`now` is the student's row of status. With no `record`, its label is the teacher's alone."""
    detail = why.evidence_line(record.sittings.iloc[-1]) if record else ""
    if not now["overridden"]:
        chance = text.chance(now[view.cuts.column], now["cut"])
        detail = f"{chance} {text.CUT_CHANCE[view.cuts.rule]} · {detail}"
    blocks.card_heading(now["skill"], blocks.label_chip(now), detail)
    judgement.remark(view, now)
    if record:
        _story(view, record, now, forecasting)
    with st.container(horizontal=True, gap="medium"):
        if record and st.button(
            ":blue[Why this label?]", key=f"why_{now['skill']}", type="tertiary"
        ):
            why.explain(view, record, now)
        judgement.button(view, now)


def _story(view: View, record: SkillRecord, now: pd.Series, forecasting: bool) -> None:
    sitting = record.sittings.iloc[-1]
    blocks.chart(skill_chart(record), f"curve_{sitting['k']}", "Chance of mastery over time")
    if not now["overridden"] and (reason := disagreement(sitting, view.cuts)):
        st.markdown(f":small[:orange[:material/info: {reason}]]")
    if "p_curve_above_cut" in now:
        above = text.chance(now["p_curve_above_cut"])
        st.caption(f"{above} chance that the curve is above the cut.")
    if len(record.forecast):
        end = record.forecast.iloc[-1]
        st.caption(
            f"Forecast for {day(end['when'])}: **{text.chance(end['p_curve'])}** "
            f"{assumption(view.fit)} "
            f"(likely {text.chance(end['low'])} to {text.chance(end['high'])})."
        )
    elif record.curve.empty:
        st.caption("A trend and a forecast need a second quiz on this skill.")
    elif forecasting:
        st.caption("No forecast: it can only start after the last result shown here.")
