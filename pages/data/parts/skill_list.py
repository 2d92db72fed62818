"""The list of skills and the skill map as a file, for the Skills page."""

from functools import partial

import streamlit as st

from mldcm_core import importers
from mldcm_core.reports.csv_file import to_csv
from mldcm_core.store import tagging
from mldcm_core.store.gradebook import Gradebook
from pages.data.parts import controls
from pages.shared import blocks, session


def edit_skills(book: Gradebook) -> None:
    listing, tools = st.columns([3, 2], gap="large")
    with listing:
        if book.skills:
            blocks.table(dict(tagging.coverage(book).rename(columns=str.capitalize).items()))
        else:
            st.write("No skills yet. Paste your standards, or type each as you tag.")
    with tools:
        with st.form("paste_skills", clear_on_submit=True, border=False):
            st.text_area("Paste a list of skills or standards, one a line", key="pasted_skills")
            st.form_submit_button("Add skills", on_click=_add_pasted)
        if book.skills:
            _rename_or_merge(book)


def _add_pasted() -> None:
    if names := tagging.pasted_skills(st.session_state["pasted_skills"]):
        session.edit(partial(tagging.add_skills, names=names), "Skills added.")


def _rename_or_merge(book: Gradebook) -> None:
    key = controls.widget_key("chosen_skills")
    chosen = st.multiselect(
        "Rename, merge or remove",
        book.skills,
        key=key,
        select_all=False,
        placeholder="Choose skills",
    )
    if not chosen:
        return
    name_key = f"{key}/{chosen[0]}"
    st.text_input("New name", chosen[0], key=name_key)

    def merge() -> None:
        name = " ".join(st.session_state[name_key].split())
        change = partial(tagging.merge_skills, skills=chosen, name=name)
        if len(chosen) > 1:
            session.edit(change, "Skills merged.")
        else:
            session.edit(change, "Skill renamed.", renamed_skills={chosen[0]: name})

    with st.container(horizontal=True):
        st.button("Merge" if len(chosen) > 1 else "Rename", on_click=merge)
        remove = controls.saver(partial(tagging.remove_skills, skills=chosen), "Skills removed.")
        st.button("Remove", on_click=remove, icon=":material/delete:")


def map_file(book: Gradebook) -> None:
    key = controls.widget_key("skill_map")

    def use() -> None:
        if file := st.session_state[key]:
            change = partial(tagging.use_map_file, data=file.getvalue(), name=file.name)
            session.edit(change, "Skill map applied.")

    st.write(
        "Tag in a spreadsheet, or share your tags with a colleague who gives the same quizzes."
    )
    st.download_button(
        "Download the skill map",
        partial(to_csv, book.skill_map),
        "skill-map.csv",
        "text/csv",
        icon=":material/download:",
    )
    st.file_uploader(
        "Upload a skill map. It tags the questions that it names, and later quizzes that it names.",
        importers.FILE_TYPES,
        key=key,
        on_change=use,
        width=620,
    )
