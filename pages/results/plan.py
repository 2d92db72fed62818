"""Plan: whom to teach what next, and whom to look at again."""

import streamlit as st

from mldcm_core.results.groups import reteaching_groups
from mldcm_core.results.outlook import slipping
from mldcm_core.results.readiness import READY, without_gaps
from mldcm_core.results.rechecks import rechecks
from pages.results.parts import group_cards, judgement, plan_lists, results_frame
from pages.shared import blocks

view = results_frame.open_results(
    "Plan", "This page will suggest reteaching groups, who can move on and whom to recheck."
)
with st.container(horizontal=True, vertical_alignment="center"):
    view = results_frame.filters(view)
    results_frame.focus_picker(view)
results_frame.require_students(view)
judgement.notice(view)

groups, free = reteaching_groups(view), without_gaps(view)
close, slipped = rechecks(view), slipping(view)
blocks.figures(
    (len(view.names) - len(free), "need reteaching"),
    ((free["standing"] == READY).sum(), "ready to move on"),
    (close["student"].nunique(), "to recheck"),
    (slipped["student"].nunique(), "slipping"),
)

sections = {
    "Reteaching groups": lambda: group_cards.show(view, groups),
    "Ready to move on": lambda: plan_lists.ready(view, free),
    "Recheck": lambda: plan_lists.to_recheck(view, close),
    "Slipping": lambda: plan_lists.slipped(view, slipped),
    "Unlikely by a date": lambda: plan_lists.unlikely(view),
    "Your own labels": lambda: plan_lists.own_labels(view),
}
blocks.tabs(sections, "plan_tab")
