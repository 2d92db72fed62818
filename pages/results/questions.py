"""Questions: which ones do their job, and which deserve a second look."""

import streamlit as st

from mldcm_core.charts.questions import questions_chart
from mldcm_core.data.problems import counted
from mldcm_core.results.cuts import whole_percent
from mldcm_core.results.predictive import FEWEST_STUDENTS
from mldcm_core.results.questions import asked_on, askings, flagged, questions, shown_chances
from pages.results.parts import flag_cards, results_frame
from pages.shared import blocks, session, text

CARDS_A_PAGE = 4

view = results_frame.open_results(
    "Questions", "This page will point out likely wrong answer keys and skill tags."
)
table = session.worded(questions(view.fit))
suspects = flagged(table)
with st.container(horizontal=True, vertical_alignment="center"):
    found = f"{counted(len(suspects), 'question')} worth a second look"
    enough = table["n_answers"].max() >= FEWEST_STUDENTS
    none = "No question looks faulty" if enough else "Too few answers to judge the questions"
    st.subheader(found if len(suspects) else none, anchor=False)
    shown = blocks.page_of(len(suspects), CARDS_A_PAGE, "flag_page")
flag_cards.show(suspects.iloc[shown])
st.caption(
    "This looks for wrong answer keys, wrong skill tags, questions that tell you nothing, and "
    "repeats that got easier or harder. With few students, only glaring faults show."
)

picture, listing = st.tabs(["By quiz", "All questions"], key="question_tab", on_change="rerun")
if picture.open:
    with picture:
        assessment = st.selectbox(
            "Quiz",
            askings(view.fit)["assessment"].unique()[::-1],
            width=300,
            label_visibility="collapsed",
        )
        blocks.key_line(("diamond", "Without the skill"), ("dot", "With the skill"))
        figure = questions_chart(session.worded(asked_on(view.fit, assessment)))
        blocks.chart(figure, "questions", "Chance of a right answer with and without the skill")
        st.caption(
            "The wider the gap, the more a question says about its skill. One with part marks "
            "says more than its gap shows, since these are chances of being wholly right."
        )
if listing.open:
    with listing:
        without, with_skill = shown_chances(table)
        chances = {
            "Right": text.percent(table["share_right"]),
            "Right without the skill": whole_percent(without),
            "Right with it": whole_percent(with_skill),
        }
        names = {
            "Quiz": table["assessment"],
            "Question": table["item"],
            "Skills": table["skills"],
        }
        if len(suspects):
            names["Flag"] = table["flag"].map(flag_cards.FLAGS).fillna("")
        blocks.table({**names, "Answers": table["n_answers"], **chances}, tuple(chances))

with st.container(horizontal=True, vertical_alignment="bottom"):
    titles = (table["assessment"] + " · " + table["item"]).to_dict()
    row = st.selectbox(
        "Leave out a question",
        titles,
        None,
        titles.get,
        placeholder="Choose a question",
        width=380,
    )
    if row is not None:
        flag_cards.leave_out(table["question"][row], "leave_out")
