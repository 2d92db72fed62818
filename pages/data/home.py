"""Classes: start one, open one, back it up, restore it or delete it."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from mldcm_core.data.problems import counted
from mldcm_core.errors import MldcmError
from mldcm_core.results.words import day
from mldcm_core.store.gradebook import Gradebook
from pages.data.parts import controls
from pages.shared import access, fitting, screens, session
from pages.shared.text import escape

KEPT = {
    access.Mode.OWN_COMPUTER: "Classes are saved on this computer as you go. Nothing is sent out.",
    access.Mode.SIGN_IN: "Classes are saved on this server as you go, for your account alone.",
    access.Mode.VISIT: "On this server, classes last for this visit only.",
}


def create() -> None:
    session.create_class(Gradebook(st.session_state["new_class"].strip() or "My class"))
    session.desk().destination = screens.ADD


def restore(key: str) -> None:
    here = session.desk()
    st.session_state["restores"] = st.session_state.get("restores", 0) + 1
    try:
        session.open_class(here.shelf.restore(st.session_state[key].getvalue()).id)
        here.notice = f"Restored as {session.class_name()}."
    except MldcmError as error:
        here.error = error


def rename(key: str) -> None:
    if (name := st.session_state[key].strip()) and name != session.class_name():
        name = session.desk().shelf.unused_name(name)
        session.edit(lambda book: replace(book, name=name), "Class renamed.")


def ways_to_start() -> None:
    own, sample, backup = st.columns(3, border=True)
    with own, st.form("new", border=False):
        st.subheader("Start a class", anchor=False)
        st.write("Name it, then add the file that your quiz tool exports.")
        st.text_input(
            "Class name", key="new_class", placeholder="Year 7 maths", label_visibility="collapsed"
        )
        st.form_submit_button(
            "Create class", type="secondary" if session.gradebook() else "primary", on_click=create
        )
    with sample:
        st.subheader("Look around first", anchor=False)
        st.write(
            "A simulated class of 28 invented students learning fractions. Its results are worked "
            "out on the spot, just as yours will be."
        )
        st.button("Open the sample class", on_click=fitting.open_sample)
    with backup:
        st.subheader("Restore a backup", anchor=False)
        st.write("It comes back as a class of its own. Nothing is overwritten.")
        key = f"backup/{st.session_state.get('restores', 0)}"
        st.file_uploader(
            "Backup file",
            key=key,
            on_change=partial(restore, key),
            max_upload_size=2000,
            label_visibility="collapsed",
        )


def open_class(opened: session.OpenClass) -> None:
    book, fit = opened.book, opened.fit
    st.subheader(escape(book.name), anchor=False)
    quizzes = book.questions["assessment"].nunique()
    sizes = [counted(len(book.roster), "student"), counted(len(book.skills), "skill")]
    sizes += [counted(quizzes, "quiz")]
    if opened.earlier:
        since = opened.earlier[-1].taken
        sizes += [f"results kept since {day(pd.Timestamp(since))}"]
    st.caption(" · ".join(sizes))
    with st.container(horizontal=True):
        st.download_button(
            "Download a backup",
            opened.file.backup,
            f"{book.name}.mldcm-class",
            "application/octet-stream",
            icon=":material/download:",
            help="One file with this class's names, scores, tags, cuts and results. Keep it safe.",
        )
        if calibration := (fit and fit.calibration):
            st.download_button(
                "Download the calibration",
                lambda: calibration,
                "calibration.mldcm",
                "application/octet-stream",
                icon=":material/straighten:",
                help="What these results found about the questions, with no student's name or "
                "answers. Another class that takes the same quizzes can be scored from it.",
            )
        with st.popover("Rename", icon=":material/edit:"):
            key = controls.widget_key("class_name")
            st.text_input("New name", book.name, key=key, on_change=partial(rename, key))
        if st.button("Delete class", icon=":material/delete:"):
            controls.confirm(
                "Delete this class?",
                f"**{escape(book.name)}** goes for good, with its scores, results and snapshots. "
                "Backups that you have downloaded are not touched.",
                "Delete for good",
                partial(session.delete_class, opened.file.id),
            )


here = session.desk()
listings = here.shelf.classes()
if listings:
    controls.heading("My classes", KEPT[here.mode])
else:
    with st.container(key="welcome"):
        st.title("See which skills your class has mastered", anchor=False)
        st.write(
            "Add the quizzes you already give and say which skill each question tests. You get "
            "each student's mastery of each skill, how sure that is, and how fast the class grows."
        )
        st.caption(KEPT[here.mode])
if here.open:
    with st.container(border=True):
        open_class(here.open)
for listing in listings:
    if listing.problem:
        st.warning(f"**{escape(listing.name)}** {escape(listing.problem)}")
    elif not (here.open and listing.id == here.open.file.id):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{escape(listing.name)}**", width="stretch")
            st.button("Open", key=listing.id, on_click=session.open_class, args=[listing.id])
ways_to_start()
if not listings:
    fitting.warm_up_for_sample()
