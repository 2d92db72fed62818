"""Buttons that download PDFs, and the choice of paper."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from mldcm_core.reports.printing.family import file_name, students_pdf, students_zip
from mldcm_core.reports.printing.groups import groups_pdf
from mldcm_core.reports.printing.material import Material
from mldcm_core.reports.printing.summary import summary_pdf
from mldcm_core.results.view import View
from pages.results.parts import saving
from pages.shared import session

PAPER_NAMES = {"a4": "A4", "letter": "Letter"}
LETTER_COUNTRIES = ("-US", "-CA", "-MX", "-PH")


def paper() -> str:
    """The user's choice, or else what is usual where their browser's language is spoken."""
    usual = "letter" if (st.context.locale or "").upper().endswith(LETTER_COUNTRIES) else "a4"
    return st.session_state.get("paper") or usual


def paper_picker() -> None:
    st.session_state.setdefault("paper", paper())
    st.segmented_control(
        "Paper",
        PAPER_NAMES,
        format_func=lambda size: PAPER_NAMES[size],
        key="paper",
        required=True,
        persist_state="session",
        label_visibility="collapsed",
    )


def student_button(view: View, student: str) -> None:
    def make(material: Material, paper: str) -> bytes:
        return students_pdf(material.only("student", student), paper)

    about = "One page for the family, with nothing about classmates."
    name = file_name(view.names[student])
    _button(view, make, "student.pdf", "Print", saved_as=name, help=about)


def students_button(view: View, label: str, **look: Any) -> None:
    _button(view, students_pdf, "family-reports.pdf", label, **look)


def zip_button(view: View, label: str, **look: Any) -> None:
    _button(view, students_zip, "family-reports.zip", label, **look)


def summary_button(view: View, label: str, **look: Any) -> None:
    _button(view, summary_pdf, "summary.pdf", label, **look)


def groups_button(view: View, label: str, **look: Any) -> None:
    def make(material: Material, paper: str) -> bytes:
        return groups_pdf(material, paper, view.group_size, view.focus)

    _button(view, make, "groups.pdf", label, **look)


def _button(
    view: View, make: Callable[[Material, str], bytes], file: str, label: str, **look: Any
) -> None:
    # The file is made on another thread, which cannot read the session.
    title, size = session.class_name(), paper()
    look = {"icon": ":material/print:"} | look
    saving.button(label, file, lambda: make(Material.of(view, title), size), **look)
