"""Cut points: how sure to be before calling a skill mastered, and what that choice costs."""

import streamlit as st

from mldcm_core.charts.cuts import INDICES, distribution_chart, indices_chart, wrong_calls_chart
from mldcm_core.results import accuracy
from mldcm_core.results.changes import changed_by_cuts
from mldcm_core.results.cuts import Cuts
from pages.results.parts import change_list, cut_controls, results_frame
from pages.shared import blocks, text

AXES = {"mastery": "Chance the skill is mastered", "curve": "Height of the student's curve"}
MEANINGS = {
    "accuracy": "The share of labels expected to be right.",
    "consistency": "The chance of the same label on a parallel test. It is Johnson and Sinharay's "
    "(2018) index given each skill alone, which is never above theirs given whole profiles.",
    "sensitivity": "The share of true masters labelled mastered.",
    "specificity": "The share of the others labelled not yet.",
    "kappa": "Agreement between labels and truth, beyond chance.",
}

view = results_frame.open_results(
    "Cut points", "This page will let you choose how sure to be before calling a skill mastered."
)
st.caption(
    "The cut is how sure mldcm must be before it calls a skill mastered. It is a chance, not a "
    "pass mark. The standard 50% suits most classes."
)
view = results_frame.filter_row(view)
cuts, skills = view.cuts, view.fit.classroom.skills

controls, picture = st.columns([5, 8], border=True)
with controls:
    skill = cut_controls.skill_picker(skills)
    cut = cut_controls.slider(cuts, skill)
    cut_controls.exceptions(cuts, skills)
    st.caption("Your cuts are saved, and hold on every page and in every export.")
    if view.status["overridden"].any():
        st.caption("These figures are for mldcm's labels. No cut changes one of your own.")
labels = accuracy.assessed(view.model_status, skill)
if labels.empty:
    picture.markdown("None of these students has been assessed on that yet.")
    st.stop()
with picture:
    bands = accuracy.distribution(labels, cuts.rule)
    blocks.chart(distribution_chart(bands, cut, AXES[cuts.rule]), "chances", "Labels by chance")

quality = accuracy.label_quality(labels)
figures = {
    "Labelled mastered": (
        f"{quality['mastered']:,.0f} of {quality['labels']:,.0f}",
        "One label for each student and skill, from the latest sitting.",
    ),
    "Close calls": (f"{labels['close_call'].sum():,}", "More questions could change these labels."),
    "Moved on too early": (
        text.about(quality["too_early"]),
        "How many labelled mastered are expected not to have the skill.",
    ),
    "Retaught needlessly": (
        text.about(quality["needless"]),
        "How many labelled not yet are expected to have the skill.",
    ),
}
for column, (name, (figure, meaning)) in zip(st.columns(4), figures.items(), strict=True):
    column.metric(name, figure, help=meaning, border=True)

tabs = ["Who changes label", "Help me choose", "For a statistician"]
who, choose, details = st.tabs(tabs, key="cut_tab", on_change="rerun")
if who.open:
    with who:
        baselines = {
            "the standard 50%": Cuts(),
            "before my last change": cut_controls.earlier_cuts(),
        }
        baseline = st.radio(
            "Compared with",
            baselines,
            horizontal=True,
            label_visibility="collapsed",
            format_func="Compared with {}".format,
        )
        changes = changed_by_cuts(view.fit, baselines[baseline], cuts, view.selection)
        change_list.show(view, changes, "No label changes. Move the cut to see whose would.")
if choose.open:
    with choose:
        cut_controls.suggestion(cuts, skill, labels)
        across = accuracy.quality_across_cuts(labels, cuts.rule)
        blocks.chart(wrong_calls_chart(across, cut), "wrong_calls", "Wrong calls at each cut")
if details.open:
    with details:
        for column, index in zip(st.columns(len(INDICES)), INDICES, strict=True):
            column.metric(
                index.capitalize(),
                f"{quality[index]:.2f}".replace("nan", "–"),
                help=MEANINGS[index],
            )
        across = accuracy.quality_across_cuts(labels, cuts.rule)
        blocks.chart(indices_chart(across, cut), "indices", "Agreement indices at each cut")
        cut_controls.rule_switch(cuts)
