"""Skills: which skill each question tests."""

from dataclasses import replace
from functools import partial

import streamlit as st

from mldcm_core import importers
from mldcm_core.data.problems import counted
from mldcm_core.store import tagging
from pages.data.parts import controls, skill_list, skill_tags
from pages.shared.text import escape

controls.heading("Skills", "Say which skill each question tests. Most questions need just one.")
book = controls.need_answers("Add a quiz first, and its questions will be listed here to tag.")

if book.calibration:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.info("This class is scored from a calibration, which sets its skills and tags.")
        stop = controls.saver(
            partial(replace, calibration=None), "The class will be fitted on its own answers."
        )
        st.button("Stop using the calibration", on_click=stop)
    skill_tags.tag_questions(book)
    st.stop()

suggestions = tagging.likely_links(book)
advice = importers.advise(tagging.counted_tags(book))
tag_tab, list_tab, link_tab, map_tab, advice_tab = st.tabs(
    ["Tag questions", "Skill list", "Repeated questions", "Skill map file", "Advice"]
)
with tag_tab, st.container(key="tagging"):
    if suggestions:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(
                f"Likely repeats from another quiz: {counted(len(suggestions), 'question')}. "
                "Linked, they share their tags and measure growth more sharply."
            )
            link_all = controls.saver(partial(tagging.link_all, groups=suggestions), "Linked.")
            st.button("Link them", on_click=link_all)
    skill_tags.tag_questions(book)
    if advice and book.untagged.empty:
        st.caption(f"See the Advice tab for {counted(len(advice), 'way')} to get surer results.")
with list_tab:
    skill_list.edit_skills(book)
with link_tab:
    skill_tags.link_questions(book, suggestions)
with map_tab:
    skill_list.map_file(book)
with advice_tab:
    for each in advice:
        st.markdown(f"- {escape(each.text)}")
    if not advice:
        st.write("Nothing to improve." if len(book.tags) else "Advice comes once there are tags.")
