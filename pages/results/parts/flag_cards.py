"""The questions that deserve a second look, and what can be done about each."""

from functools import partial

import pandas as pd
import streamlit as st

from mldcm_core.results.drift import DRIFTS
from mldcm_core.results.flags import TELLS_NOTHING, WRONG_KEY, WRONG_TAG
from mldcm_core.store import tagging
from pages.shared import blocks, fitting, screens, session, text

FLAGS = {
    WRONG_KEY: "Likely wrong key",
    WRONG_TAG: "Likely wrong skill",
    TELLS_NOTHING: "Tells nothing",
    DRIFTS: "Difficulty drifts",
}


def show(suspects: pd.DataFrame) -> None:
    for (row, question), card in zip(suspects.iterrows(), blocks.cards(len(suspects)), strict=True):
        with card:
            chip = blocks.chip(f"⚑ {FLAGS[question['flag']]}", "not-yet")
            blocks.card_heading(
                question["item"], chip, f"{question['assessment']} · {question['skills']}"
            )
            st.markdown(_advice(question))
            with st.container(horizontal=True, vertical_alignment="center"):
                leave_out(question["question"], f"leave_out_{row}")
                if question["flag"] == DRIFTS:
                    _unlink(question["question"], f"unlink_{row}")
                if question["flag"] == WRONG_TAG:
                    st.page_link(screens.SKILLS, label="Change its skill", icon=":material/sell:")


def leave_out(question: str, key: str) -> None:
    args = (partial(tagging.ignore, questions=[question]), "Question left out.")
    st.button("Leave out and update", key, on_click=fitting.change_and_update, args=args)


def _unlink(question: str, key: str) -> None:
    book = session.gradebook()
    if book and len(book.linked([question])) > 1:
        change = partial(tagging.unlink, questions=[question])
        about = "Count it as a new question each time that it was asked."
        args = (change, "Unlinked.")
        st.button("Unlink and update", key, about, on_click=fitting.change_and_update, args=args)


def _advice(question: pd.Series) -> str:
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
