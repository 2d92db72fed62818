"""Hours of teaching: typing them in, or uploading them."""

from functools import partial

import streamlit as st

from mldcm_core import importers
from mldcm_core.data.problems import Undecided
from mldcm_core.errors import InputError
from mldcm_core.reports.csv_file import to_csv
from mldcm_core.store import hours
from mldcm_core.store.gradebook import Gradebook
from pages.data.parts import controls
from pages.shared import session, shell

ORDERS = {True: "Day first: 03/04 is 3 April", False: "Month first: 03/04 is 4 March"}


def edit(book: Gradebook) -> None:
    if not book.skills:
        st.info("Tag some questions with skills first.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        if book.lessons.empty:
            st.markdown(
                "Growth now follows **the calendar**. If skills are taught in blocks, give the "
                "hours spent on each, and growth will follow those instead.",
                width="stretch",
            )
        else:
            st.markdown("Growth follows **the hours taught** on each skill.", width="stretch")
            calendar = controls.saver(hours.use_calendar, "Hours removed.")
            st.button("Use the calendar instead", on_click=calendar)
    problems = st.container()
    typed, uploaded = _type_in(book), _upload(book)
    if change := typed or uploaded:
        with problems:
            _save(change)


def _type_in(book: Gradebook) -> partial[Gradebook] | None:
    grid = hours.grid(book)
    skill_of = {f"s{number}": skill for number, skill in enumerate(grid.columns)}
    config = {
        column: st.column_config.NumberColumn(
            skill, min_value=0, default=0.0, step=0.01, format="%g"
        )
        for column, skill in skill_of.items()
    }
    with st.form("hours", border=False):
        edited = st.data_editor(
            grid.set_axis(list(skill_of), axis=1).reset_index(),
            key=controls.widget_key("hours"),
            num_rows="dynamic",
            hide_index=True,
            placeholder="",
            height=min(len(grid) + 2, 10) * 33 + 3,
            row_height=33,
            # The editor would silently drop a new row that lacks a required cell.
            column_config={book.when: controls.when_column(book, required=False), **config},
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            saving = st.form_submit_button("Save hours")
            st.caption(
                "A row can be one lesson, or all the teaching since the row above. Hours on a "
                "quiz's day count as before the quiz."
            )
    typed = edited.set_index(book.when).rename(columns=skill_of)
    return partial(hours.use_grid, hours=typed) if saving else None


def _upload(book: Gradebook) -> partial[Gradebook] | None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        file = st.file_uploader(
            "Or upload them: skill, date and hours, or a column for each skill",
            importers.FILE_TYPES,
            key=controls.widget_key("hours_file"),
            width=480,
        )
        st.download_button(
            "Download this table",
            lambda: to_csv(hours.grid(book).reset_index(allow_duplicates=True)),
            "hours.csv",
            "text/csv",
            icon=":material/download:",
            type="tertiary",
        )
    if file is None:
        return None
    change = partial(hours.use_file, data=file.getvalue(), name=file.name)
    if _needs_order(change, book):
        order = st.radio(
            "Which way round are its dates?", ORDERS, None, ORDERS.get, horizontal=True
        )
        return None if order is None else partial(change, day_first=order)
    return change


def _needs_order(change: partial[Gradebook], book: Gradebook) -> bool:
    try:
        change(book)
    except InputError as error:
        return any(isinstance(problem, Undecided) for problem in error.problems)
    return False


def _save(change: partial[Gradebook]) -> None:
    """What is wrong is said here, beside the table, which keeps what was typed."""
    here = session.desk()
    if session.edit(change, "Hours saved."):
        st.rerun()
    if here.error:
        shell.show_error(here.error)
    here.error = None
