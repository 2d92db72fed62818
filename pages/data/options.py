"""Advanced options: the model, what it allows for, and which model suits the class."""

import streamlit as st

from mldcm_core.data.setting_words import described
from pages.data.parts import contest_card, controls, hours, model_choices
from pages.shared import screens, session

controls.heading(
    "Advanced options", "The standard settings suit most classes. Changes apply at the next update."
)
book = controls.need_answers("Add a quiz first, and you can choose here how it is modelled.")

if book.calibration:
    st.info("This class is scored from a calibration, which brings its own settings.")
    if (fit := session.current_fit()) and not session.is_stale():
        choices = described(fit.settings, fit.classroom)
        st.markdown("\n".join(f"- {about}: **{choice}**" for about, choice in choices.items()))
    st.page_link(screens.SKILLS, label="Stop using it, under Skills", icon=":material/sell:")
    st.stop()

model_tab, more_tab, hours_tab = st.tabs(["Model", "Questions and groups", "Hours of teaching"])
with model_tab:
    choice, comparison = st.columns([2, 3])
    with choice.container(border=True, height="stretch"):
        model_choices.model(book)
    with comparison.container(border=True, height="stretch"):
        contest_card.show(book)
with more_tab:
    rule, allowances = st.columns(2)
    with rule.container(border=True, height="stretch"):
        model_choices.rule(book)
    with allowances.container(border=True, height="stretch"):
        model_choices.allowances(book)
with hours_tab:
    hours.edit(book)
model_choices.reset(book)
