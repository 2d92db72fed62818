"""Small pieces that several of the data pages use."""

from collections.abc import Callable
from typing import Any
from uuid import uuid4

import pandas as pd
import streamlit as st

from mldcm_core.store.gradebook import Gradebook
from pages.shared import fitting, screens, session
from pages.shared.text import escape

Edits = dict[int, dict[str, Any]]
"""New values by row position and column."""

CREDIT_RULES = {
    1.0: "full marks",
    0.75: "at least three quarters of its points",
    0.5: "at least half its points",
    0.001: "any points at all",
}


def heading(title: str, caption: str) -> None:
    """The page's title, with the way on to results beside it."""
    opened = session.desk().open
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(title, anchor=False)
        if opened and opened.undo:
            last = f"Takes back your last change: “{escape(opened.undo[1])}”"
            st.button(
                "Undo", help=last, icon=":material/undo:", on_click=session.undo, type="tertiary"
            )
        if opened and opened.book.is_ready and not opened.run:
            if opened.fit is None or session.is_stale():
                label = "Update results" if opened.fit else "Get results"
                st.button(label, type="primary", on_click=fitting.start)
            elif st.button("See results"):
                st.switch_page(screens.CLASS)
    st.caption(caption)


def need_answers(why: str) -> Gradebook:
    """The open class. With no quiz in it yet, the page ends here and says where to go."""
    book = session.gradebook()
    if book is None or book.answers.empty:
        with st.container(border=True):
            st.write(why)
            st.page_link(screens.ADD, label="Add a quiz", icon=":material/upload_file:")
        st.stop()
    return book


def when_column(book: Gradebook, required: bool = True) -> Any:
    """A grid's column for the class's dates or times."""
    if book.when == "date":
        return st.column_config.DateColumn(
            "Date", format="D MMM YYYY", required=required, width=110
        )
    return st.column_config.NumberColumn("Time", required=required, width=80)


def credit_rule(book: Gradebook) -> str:
    fewer = "part marks, and count as evidence" if book.settings.partial_credit else "wrong"
    return f"An answer is right with {CREDIT_RULES[book.credit]}. Fewer points are {fewer}."


def widget_key(name: str) -> str:
    """A key that changes with the class, so that a widget never shows what is no longer so."""
    opened = session.desk().open
    return f"{name}/{opened.file.id}/{opened.state.revision}" if opened else name


def saver(change: Callable[[Gradebook], Gradebook], done: str) -> Callable[[], None]:
    """A widget's callback that makes this change."""

    def save() -> None:
        session.edit(change, done)

    return save


def saving_choice(
    name: str, shown: object, change: Callable[[Gradebook, Any], Gradebook], done: str
) -> dict[str, Any]:
    """The key and callback of a widget that is drawn with `shown`, and saves any other value."""
    key = widget_key(name)

    def save() -> None:
        # Streamlit can call back a widget that nobody touched, on the way to another page.
        if (value := st.session_state[key]) != shown:
            session.edit(lambda book: change(book, value), done)

    return {"key": key, "on_change": save}


def saving_grid(
    name: str,
    table: pd.DataFrame,
    change: Callable[[Gradebook, Edits], Gradebook],
    done: str,
    **options: Any,
) -> None:
    """A table whose cells are saved as they are edited."""
    # The grid keeps its key, and so its place, through its own edits but no others.
    grid = st.session_state.setdefault(f"grid/{name}", {})
    if grid.get("shows") != widget_key(name):
        grid.update(shows=widget_key(name), key=f"grid/{widget_key(name)}/{uuid4()}", saved={})
    key = grid["key"]

    def save() -> None:
        edited = st.session_state[key]["edited_rows"]
        cells = {(int(row), c): value for row in edited for c, value in edited[row].items()}
        edits: Edits = {}
        for (row, column), value in cells.items():
            if grid["saved"].get((row, column), ...) != value:
                edits.setdefault(row, {})[column] = value
        saved = not edits or session.edit(lambda book: change(book, edits), done)
        grid.update(shows=widget_key(name) if saved else None, saved=cells)

    st.data_editor(table, key=key, on_change=save, hide_index=True, placeholder="", **options)


def confirm(title: str, warning: str, button: str, action: Callable[[], object]) -> None:
    """Ask before doing what cannot be undone. `warning` is Markdown."""

    @st.dialog(title)
    def ask() -> None:
        st.write(warning)
        with st.container(horizontal=True, horizontal_alignment="right"):
            if st.button("Keep"):
                st.rerun()
            if st.button(button, type="primary"):
                action()
                st.rerun()

    ask()
