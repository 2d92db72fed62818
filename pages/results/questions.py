"""Questions: which ones do their job, and which deserve a second look."""

from functools import partial

import pandas as pd
import streamlit as st

from mldcm_core.charts.questions import questions_chart
from mldcm_core.results.cuts import whole_percent
from mldcm_core.results.drift import DRIFTS
from mldcm_core.results.flags import TELLS_NOTHING, WRONG_KEY, WRONG_TAG
from mldcm_core.results.predictive import FEWEST_STUDENTS
from mldcm_core.results.questions import asked_on, askings, flagged, questions, shown_chances
from mldcm_core.store import tagging
from pages.shared import blocks, fitting, results_frame, session, text

FLAGS = {
    WRONG_KEY: "Likely wrong key",
    WRONG_TAG: "Likely wrong skill",
    TELLS_NOTHING: "Tells nothing",
    DRIFTS: "Difficulty drifts",
}
CARDS_A_PAGE = 4


def advice(question: pd.Series) -> str:
    with_skill, without = text.chance(question["free_with"]), text.chance(question["free_without"])
    if question["flag"] == WRONG_KEY:
        return (
            f"Students with the skill were marked right **less** often ({with_skill}) than those "
            f"without it ({without}). Check the answer key."
        )
    if question["flag"] == DRIFTS:
        then, now = text.escape(question["drift_from"]), text.escape(question["drift_to"])
        change = f"{100 * abs(question['drift']):.0f} points"
        way, cause = ("easier", "remembered") if question["drift"] > 0 else ("harder", "reworded")
        return (
            f"For students with the same skill, it was about **{change} {way}** on {now} than on "
            f"{then}, which distorts growth. Was it {cause}, or marked differently?"
        )
    if question["flag"] == WRONG_TAG:
        better = text.escape(question["better_skill"])
        return f"Its answers follow **{better}** more closely. Check its tag."
    return (
        f"Students do much the same with the skill ({with_skill} right) and without it "
        f"({without}). It may be too easy, too hard or about something else."
    )


def leave_out(question: str, key: str) -> None:
    st.button("Leave out and refit", key=key, on_click=session.leave_out_and_refit, args=[question])


def unlink(question: str, key: str) -> None:
    book = session.gradebook()
    if book and len(book.linked([question])) > 1:
        change = partial(tagging.unlink, questions=[question])
        about = "Count it as a new question each time that it was asked."
        args = (change, "Unlinked.")
        st.button("Unlink and refit", key, about, on_click=fitting.change_and_update, args=args)


view = results_frame.open_results(
    "Questions", "This page will point out likely wrong answer keys and skill tags."
)
table = questions(view.fit)
suspects = flagged(table)
with st.container(horizontal=True, vertical_alignment="center"):
    found = f"{text.count(len(suspects), 'question')} worth a second look"
    enough = table["n_answers"].max() >= FEWEST_STUDENTS
    none = "No question looks faulty" if enough else "Too few answers to judge the questions"
    st.subheader(found if len(suspects) else none, anchor=False)
    pages = -(-len(suspects) // CARDS_A_PAGE)
    page = st.pagination(pages, key="flag_page", width=260) if pages > 1 else 1
shown = suspects.iloc[(page - 1) * CARDS_A_PAGE : page * CARDS_A_PAGE]
for (row, question), card in zip(shown.iterrows(), results_frame.cards(len(shown)), strict=True):
    with card:
        chip = blocks.chip(f"⚑ {FLAGS[question['flag']]}", "not-yet")
        blocks.card_heading(
            question["item"], chip, f"{question['assessment']} · {question['skills']}"
        )
        st.markdown(advice(question))
        with st.container(horizontal=True, vertical_alignment="center"):
            leave_out(question["question"], f"leave_out_{row}")
            if question["flag"] == DRIFTS:
                unlink(question["question"], f"unlink_{row}")
            if question["flag"] == WRONG_TAG:
                st.page_link(session.SKILLS_PAGE, label="Change its skill", icon=":material/sell:")
st.caption(
    "Each question is checked for a wrong key, a wrong skill tag and telling nothing, and a "
    "repeated one for getting easier or harder. With few students, only glaring faults show."
)

picture, listing = st.tabs(
    ["By assessment", "All questions"], key="question_tab", on_change="rerun"
)
if picture.open:
    with picture:
        assessment = st.selectbox(
            "Assessment",
            askings(view.fit)["assessment"].unique()[::-1],
            width=300,
            label_visibility="collapsed",
        )
        blocks.key_line(("diamond", "Without the skill"), ("dot", "With the skill"))
        figure = questions_chart(asked_on(view.fit, assessment))
        blocks.chart(figure, "questions", "Chance of a right answer with and without the skill")
        st.caption("The wider the gap, the more a question says about its skill.")
if listing.open:
    with listing:
        without, with_skill = shown_chances(table)
        chances = {
            "Right": (100 * table["share_right"]).round(),
            "Right without the skill": whole_percent(without),
            "Right with it": whole_percent(with_skill),
        }
        names = {
            "Assessment": table["assessment"],
            "Question": table["item"],
            "Skills": table["skills"],
        }
        flags = table["flag"].map(FLAGS).fillna("")
        blocks.table(
            {**names, "Answers": table["n_answers"], **chances, "Flag": flags}, tuple(chances)
        )

with st.container(horizontal=True, vertical_alignment="bottom"):
    titles = (table["assessment"] + " · " + table["item"]).to_dict()
    row = st.selectbox(
        "Leave out another question",
        titles,
        None,
        titles.get,
        placeholder="Choose a question",
        width=380,
    )
    if row is not None:
        leave_out(table["question"][row], "leave_out")
