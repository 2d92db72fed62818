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
        skill_tags.offer_links(book, suggestions)
    skill_tags.tag_questions(book)
    if book.is_ready:
        ways = f" The Advice tab has {counted(len(advice), 'way')} to get surer results."
        st.markdown(f":blue[✓] **Nothing is left to tag.**{ways if advice else ''}")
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
