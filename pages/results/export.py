"""Export: what is on the screen, as printed pages and as files."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mldcm_core.data.problems import counted
from mldcm_core.reports.downloads import DOWNLOADS, GRID, OVERRIDES, SITTINGS, STATUS, Download
from mldcm_core.reports.workbook import workbook
from mldcm_core.results.view import View
from pages.results.parts import printing, results_frame, saving
from pages.shared import session

EVERYDAY = (GRID, STATUS, SITTINGS, OVERRIDES)
PREVIEW_ROWS = 100
BUTTON_WIDTH = 110


def row(title: str, about: str) -> DeltaGenerator:
    """A line that says what a file is, with room for its button."""
    line = st.container(horizontal=True, vertical_alignment="center", wrap=False)
    line.html(f'<b>{title}</b><p class="quiet">{about}</p>')
    return line


def offer_csv(download: Download, view: View) -> None:
    if not (download.optional and download.table(view).empty):
        with row(download.title, download.about):
            saving.csv_button(download, view, width=BUTTON_WIDTH)


view = results_frame.open_results(
    "Print and export", "This page will give you reports to print, an Excel workbook and CSV files."
)
view = results_frame.filter_row(view, look_back=True)
st.caption(
    f"Files match the screen: {counted(len(view.names), 'student')}, at your current cuts"
    f"{', with **names and IDs hidden**' if view.hide_names else ''}."
)

pages, tables = (column.container(border=True, height="stretch") for column in st.columns(2))
with pages:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("To print", anchor=False)
        printing.paper_picker()
    with row("Family reports", "A page for each student, with nothing about classmates."):
        printing.students_button(view, "PDF", type="primary", width=BUTTON_WIDTH)
    with row("Family reports to send", "The same pages, each in a file of its own."):
        printing.zip_button(view, "Zip", icon=":material/download:", width=BUTTON_WIDTH)
    with row("Class summary", "What to reteach, growth, and every student's labels."):
        printing.summary_button(view, "PDF", width=BUTTON_WIDTH)
    with row("Reteaching groups", f"Groups of up to {view.group_size}, as on the Plan page."):
        printing.groups_button(view, "PDF", width=BUTTON_WIDTH)

with tables:
    st.subheader("For a spreadsheet", anchor=False)
    with row(
        "Everything in one workbook",
        "The grid, the plan, the history and growth, with a sheet that explains each column.",
    ):
        make = partial(workbook, view, session.class_name())
        saving.button("Excel", "results.xlsx", make, type="primary", width=BUTTON_WIDTH)
    for download in EVERYDAY:
        offer_csv(download, view)

with st.expander("More files: the plan's lists, and tables for analysts"):
    for download in DOWNLOADS:
        if download not in EVERYDAY:
            offer_csv(download, view)
    if view.fit.calibration:
        with row(
            "Calibration",
            "Lets a colleague score other students on these questions. It holds no student's data.",
        ):
            saving.button("File", "calibration.mldcm", view.fit.calibration, width=BUTTON_WIDTH)

preview = st.expander("Preview of the skills grid", key="preview", on_change="rerun")
if preview.open:
    preview.dataframe(
        GRID.table(view).head(PREVIEW_ROWS), hide_index=True, height=250, placeholder=""
    )
