"""Quizzes: what is in the class, and correcting or removing it."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from mldcm_core.store import quizzes
from mldcm_core.store.gradebook import Gradebook
from pages.data.parts import controls
from pages.shared import session
from pages.shared.text import escape

controls.heading("Quizzes", "To replace a quiz, or add late papers, add its newer export.")
book = controls.need_answers("There is no quiz in this class yet.")
dated = book.when == "date"
when_column = controls.when_column(book)
summary = quizzes.summary(book)


def typed_time(value: str | float) -> pd.Timestamp | float:
    return pd.Timestamp(value) if dated else float(value)


def change_quizzes(book: Gradebook, edits: controls.Edits) -> Gradebook:
    for row, cells in edits.items():
        quiz = summary.index[row]
        if cells.get("when") is not None:
            book = quizzes.move(book, quiz, typed_time(cells["when"]))
        if "set_aside" in cells:
            book = quizzes.set_aside(book, quiz, cells["set_aside"])
        if cells.get("assessment", quiz) != quiz:
            book = quizzes.rename(book, quiz, cells["assessment"] or "")
    return book


controls.saving_grid(
    f"quizzes/{list(summary.index)}",
    summary.drop(columns="untagged").reset_index(),
    change_quizzes,
    "Quiz changed.",
    disabled=["students", "questions", "average"],
    height=min(len(summary) + 1, 8) * 33 + 3,
    row_height=33,
    column_config={
        "assessment": st.column_config.TextColumn("Quiz", required=True, width=210),
        "when": when_column,
        "students": "Students",
        "questions": "Questions",
        "average": st.column_config.ProgressColumn(
            "Average score", format="percent", min_value=0, max_value=1, step=0.01, color="gray"
        ),
        "set_aside": st.column_config.CheckboxColumn(
            "Set aside", help="Keep the quiz, but leave it out of the results."
        ),
    },
)
st.caption("Double-click a name or a date to change it.")

with st.container(horizontal=True, vertical_alignment="bottom"):
    quiz = st.selectbox("Look at or correct", summary.index, index=len(summary) - 1, width=250)
    st.button(
        "Remove this quiz",
        icon=":material/delete:",
        on_click=controls.saver(partial(quizzes.remove, quiz=quiz), f"{quiz} removed."),
    )
    st.space("stretch")
    st.selectbox(
        "On every quiz, an answer is right with",
        controls.CREDIT_RULES,
        list(controls.CREDIT_RULES).index(book.credit),
        controls.CREDIT_RULES.__getitem__,
        help=f"{controls.credit_rule(book)} Advanced options has the switch for part marks.",
        width=290,
        **controls.saving_choice(
            "credit", book.credit, lambda b, credit: replace(b, credit=credit), "Rule changed."
        ),
    )

grid, maxima = quizzes.score_grid(book, quiz), quizzes.maxima(book, quiz)
item_of = {f"q{number}": item for number, item in enumerate(grid.columns)}
points = session.worded(maxima.reset_index().assign(assessment=quiz))
title_of = dict(zip(maxima.index, points["item"], strict=True))


def change_scores(book: Gradebook, edits: controls.Edits) -> Gradebook:
    for row, cells in edits.items():
        moved_to = None if cells.get("when") is None else typed_time(cells["when"])
        scores = {item_of[column]: score for column, score in cells.items() if column in item_of}
        book = quizzes.correct_paper(book, quiz, grid.index[row], scores, moved_to)
    return book


def change_maxima(book: Gradebook, edits: controls.Edits) -> Gradebook:
    typed = {maxima.index[row]: cells["max_score"] for row, cells in edits.items()}
    return quizzes.set_maxima(book, quiz, typed)


scores_tab, points_tab = st.tabs(["Scores", "Points for each question"])
with scores_tab:
    st.caption(
        "Type in a cell to correct it. An empty cell is no score, and never counts as wrong."
    )
    controls.saving_grid(
        f"scores/{quiz}",
        grid.set_axis(list(item_of), axis=1).reset_index().drop(columns="student"),
        change_scores,
        "Score corrected.",
        disabled=["name", "attempt"],
        column_config={
            "name": st.column_config.TextColumn("Student", pinned=True),
            "when": when_column,
            "attempt": st.column_config.NumberColumn("Attempt", width=70),
            **{
                c: st.column_config.NumberColumn(item, width=75, help=escape(title_of[item]))
                for c, item in item_of.items()
            },
        },
    )
with points_tab:
    controls.saving_grid(
        f"points/{quiz}",
        points[["item", "max_score"]],
        change_maxima,
        "Points changed.",
        disabled=["item"],
        width="content",
        column_config={
            "item": st.column_config.TextColumn("Question", width="large"),
            "max_score": st.column_config.NumberColumn("Out of", required=True),
        },
    )
