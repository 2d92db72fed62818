"""Growth: how fast the class is mastering each skill."""

from functools import partial

import streamlit as st

from mldcm_core.results.growth import skills_without_repeats
from pages.results.parts import group_gaps, growth_tabs, results_frame
from pages.shared import blocks, text

SECTIONS = {
    "Over time": growth_tabs.over_time,
    "Growth rates": growth_tabs.rates,
    "Who moved": growth_tabs.movers,
    "Classes and groups": growth_tabs.side_by_side,
    "Group differences": group_gaps.show,
    "How skills go together": growth_tabs.together,
}

view = results_frame.open_results(
    "Growth", "This page will show how fast the class is mastering each skill."
)
view = results_frame.filter_row(view)
blocks.tabs({title: partial(draw, view) for title, draw in SECTIONS.items()}, "growth_tab")

if skills := skills_without_repeats(view.fit):
    st.info(
        f"No question has been repeated on {text.escape(text.listed(skills))}. Repeating two or "
        "three on your next quiz would sharpen growth, by telling learning from an easier quiz.",
        icon=":material/lightbulb:",
    )
