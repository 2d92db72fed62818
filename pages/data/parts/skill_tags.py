"""Tagging and linking questions, for the Skills page."""

from functools import partial

import streamlit as st

from mldcm_core.data.problems import counted
from mldcm_core.store import quizzes, tagging
from mldcm_core.store.gradebook import Gradebook
from pages.data.parts import controls
from pages.shared import session
from pages.shared.text import escape


def _choose_quiz(book: Gradebook) -> str:
    """The teacher's choice, until a change sends them on to the next quiz that needs tags."""
    left = quizzes.summary(book)["untagged"]
    waiting = list(left.index[left > 0])
    quiz, had = st.session_state.get("tagging_quiz", (None, 0))
    if quiz not in left.index or (
        waiting and not left[quiz] and (had or "quiz" not in st.session_state)
    ):
        quiz = waiting[0] if waiting else left.index[-1]
    st.session_state["tagging_quiz"] = quiz, left[quiz]
    st.session_state["quiz"] = quiz
    st.selectbox(
        "Quiz",
        left.index,
        key="quiz",
        on_change=lambda: st.session_state.update(tagging_quiz=(st.session_state["quiz"], 0)),
        width=220,
    )
    return quiz


def tag_questions(book: Gradebook) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        quiz = _choose_quiz(book)
        asked = book.questions[book.questions["assessment"] == quiz]
        if not book.calibration:
            _tag_several(book, list(asked["question"]))

    def change(book: Gradebook, edits: controls.Edits) -> Gradebook:
        for row, cells in edits.items():
            question = [asked["question"].iloc[row]]
            if "skills" in cells:
                book = tagging.tag(book, question, cells["skills"] or [])
            if "ignored" in cells:
                book = tagging.ignore(book, question, cells["ignored"])
        return book

    table = asked[["skills", "ignored"]].reset_index(drop=True)
    table.insert(0, "label", list(session.worded(asked)["item"]))
    table.insert(0, "number", range(1, len(table) + 1))
    controls.saving_grid(
        f"tags/{quiz}",
        table,
        change,
        "Tags changed.",
        disabled=["number", "label", *(["skills"] if book.calibration else [])],
        height=min(len(table) + 1, 25) * 30 + 3,
        row_height=30,
        column_config={
            "number": st.column_config.NumberColumn("No.", width=45),
            "label": st.column_config.TextColumn("Question", width=330),
            "skills": st.column_config.MultiselectColumn(
                "Skills", options=book.skills, accept_new_options=True, width=250
            ),
            "ignored": st.column_config.CheckboxColumn("Leave out", width=100),
        },
    )
    if waiting := list(book.untagged["question"].unique()):
        with st.container(horizontal=True, vertical_alignment="center"):
            lack = "unknown to the calibration" if book.calibration else "still to tag"
            st.markdown(f"**{counted(len(waiting), 'question')} {lack}** in this class.")
            leave_out = controls.saver(
                partial(tagging.ignore, questions=waiting), "Questions left out."
            )
            st.button("Leave them out", on_click=leave_out, type="tertiary")


def _tag_several(book: Gradebook, questions: list[str]) -> None:
    numbers, skills = controls.widget_key("numbers"), controls.widget_key("skills")

    def change(book: Gradebook) -> Gradebook:
        chosen = tagging.numbered(st.session_state[numbers], len(questions))
        return tagging.tag(book, [questions[n] for n in chosen], st.session_state[skills])

    st.text_input("Question numbers", key=numbers, placeholder="All, or 1-4, 7", width=150)
    picked = st.multiselect(
        "Skill",
        book.skills,
        key=skills,
        accept_new_options=True,
        select_all=False,
        placeholder="Choose one, or type a new one",
    )
    st.button(
        "Tag",
        type="primary" if len(book.untagged) else "secondary",
        on_click=controls.saver(change, "Questions tagged."),
        disabled=not picked,
    )


def _labels(book: Gradebook) -> dict[str, str]:
    asked = session.worded(book.questions.drop_duplicates("question"))
    return {q.question: f"{q.assessment}: {q.item}" for q in asked.itertuples()}


def offer_links(book: Gradebook, suggestions: list[tuple[str, ...]]) -> None:
    first, others = escape(_labels(book)[suggestions[0][0]]), len(suggestions) - 1
    more = f". Repeated questions lists {others:,} more" if others else ""
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.info(
            f"“{first}” seems to be asked again on another quiz{more}. Linked repeats are tagged "
            "once, and measure growth more sharply."
        )
        link_all = controls.saver(partial(tagging.link_all, groups=suggestions), "Linked.")
        st.button("Link them", on_click=link_all)


def link_questions(book: Gradebook, suggestions: list[tuple[str, ...]]) -> None:
    st.write(
        "Q1 on one quiz is not Q1 on another. When you ask the very same question again, link the "
        "two: they then share their tags, and show growth more sharply."
    )
    labels = _labels(book)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = controls.widget_key("link")
        chosen = st.multiselect(
            "The same question",
            labels,
            None,
            labels.__getitem__,
            key,
            select_all=False,
            placeholder="Choose it on each quiz",
        )
        link = controls.saver(partial(tagging.link, questions=chosen), "Linked.")
        st.button("Link", on_click=link, disabled=len(chosen) < 2)
    linked = [tuple(group) for _, group in book.links.groupby("link")["question"]]
    for title, groups, action, change in (
        ("These look the same", suggestions, "Link", tagging.link),
        ("Linked", linked, "Unlink", tagging.unlink),
    ):
        if groups:
            st.subheader(title, anchor=False)
        for group in groups:
            with st.container(horizontal=True, vertical_alignment="center", border=True):
                st.markdown("  \n".join(escape(labels[q]) for q in group), width="stretch")
                save = controls.saver(partial(change, questions=group), f"{action}ed.")
                st.button(action, f"{action}/{group}", on_click=save)
