"""Roster: who is in the class, and merging or deleting a student."""

from functools import partial

import streamlit as st

from mldcm_core.data.problems import counted
from mldcm_core.store import students
from mldcm_core.store.gradebook import Gradebook
from pages.data.parts import controls
from pages.shared import screens, session
from pages.shared.text import escape

controls.heading("Roster", "Students come from your quizzes, or from a roster that you add.")
book = session.gradebook()
if book is None or book.roster.empty:
    book = controls.need_answers("There are no students in this class yet.")
names = students.labels(book)
roster = book.roster


def change_details(book: Gradebook, edits: controls.Edits) -> Gradebook:
    return students.describe(book, {roster["student"].iloc[row]: c for row, c in edits.items()})


def pick(label: str) -> str | None:
    key = controls.widget_key(label)
    return st.selectbox(label, names, None, names.__getitem__, key, placeholder="Type a name")


everyone, merging, matches, deleting = st.tabs(
    [counted(len(roster), "student"), "Listed twice?", "Remembered names", "Delete a student"]
)
with everyone:
    st.caption("Type in a cell to change it. Classes and groups can be compared in the results.")
    controls.saving_grid(
        "roster",
        roster,
        change_details,
        "Roster changed.",
        disabled=["student"],
        height=min(len(roster) + 1, 32) * 33 + 3,
        row_height=33,
        column_config={
            "student": "ID",
            "name": "Name",
            "email": "E-mail",
            "class": "Class",
            "group": "Group",
        },
    )
    st.page_link(screens.ADD, label="Add a roster file", icon=":material/upload_file:")
with merging, st.container(width=520):
    st.write("If one student appears under two names, join the two. Later files follow suit.")
    extra, kept = pick("The extra entry"), pick("Is really")
    if st.button("Join them", disabled=not (extra and kept)) and extra and kept:
        done = f"{names[extra]} is now part of {names[kept]}."
        session.edit(partial(students.merge, extra=extra, student=kept), done)
        st.rerun()
with matches, st.container(width=620):
    if book.matches.empty:
        st.write("When you confirm who a name or nickname in a file is, it is remembered here.")
    else:
        st.write("These names are matched without asking. Forget one to be asked again.")
        known = book.matches.assign(student=book.matches["student"].map(names))
        columns = {"alias": "In files", "student": "Student"}
        st.dataframe(known, hide_index=True, column_config=columns)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            alias = st.selectbox("Name to forget", known["alias"], None, placeholder="Choose one")
            if st.button("Forget", disabled=not alias) and alias:
                session.edit(partial(students.forget_match, alias=alias), "Forgotten.")
                st.rerun()
with deleting, st.container(width=520):
    st.write("Their name, scores and results leave this class and every snapshot of it.")
    leaver = pick("Student to delete")
    if st.button("Delete student", icon=":material/delete:", disabled=not leaver) and leaver:
        controls.confirm(
            "Delete this student?",
            f"Everything about **{escape(names[leaver])}** goes for good. Backups and exports "
            "that you have downloaded are not touched.",
            "Delete for good",
            partial(
                session.edit,
                partial(students.delete, student=leaver),
                "Student deleted.",
                erased=students.all_ids(book, leaver),
            ),
        )
