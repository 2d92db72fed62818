"""Export: what is on the screen, as files."""

import re
from collections.abc import Callable
from functools import partial

import streamlit as st

from mldcm_core.reports.downloads import DOWNLOADS, GRID, SITTINGS, STATUS, Download
from mldcm_core.reports.workbook import workbook
from mldcm_core.results.view import View
from pages.shared import results_frame, session, text

EXCEL = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
EVERYDAY = (GRID, STATUS, SITTINGS)
PREVIEW_ROWS = 100


def offer(title: str, about: str, file: str, make: Callable[[], bytes] | bytes, mime: str) -> None:
    stem = re.sub(r"\W+", "-", session.class_name()).strip("-")
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.html(f'<b>{title}</b><p class="quiet">{about}</p>')
        st.download_button(
            {EXCEL: "Excel", "text/csv": "CSV"}.get(mime, "File"),
            make,
            f"{stem}-{file}".lstrip("-"),
            mime,
            key=f"download_{file}",
            icon=":material/download:",
            type="primary" if mime == EXCEL else "secondary",
            on_click="ignore",
            width=110,
        )


def offer_csv(download: Download, view: View) -> None:
    offer(download.title, download.about, download.file, partial(download.csv, view), "text/csv")


view = results_frame.open_results(
    "Export", "This page will give you the results as an Excel workbook or as CSV files."
)
view = results_frame.filter_row(view, look_back=True)
st.caption(
    f"Files match the screen: {text.count(len(view.names), 'student')}, at your current cuts"
    f"{', with **names and IDs hidden**' if view.hide_names else ''}."
)

with st.container(border=True):
    offer(
        "Everything in one workbook",
        "The grid, the history, growth and questions, with a sheet that explains each column.",
        "results.xlsx",
        partial(workbook, view, session.class_name()),
        EXCEL,
    )
    for download in EVERYDAY:
        offer_csv(download, view)

with st.expander("More files, for analysts"):
    for download in DOWNLOADS:
        if download not in EVERYDAY:
            offer_csv(download, view)
    if view.fit.calibration:
        offer(
            "Calibration",
            "Lets a colleague score other students on these questions. It holds no student's data.",
            "calibration.mldcm",
            view.fit.calibration,
            "application/octet-stream",
        )

st.subheader("Preview of the skills grid", anchor=False)
st.dataframe(GRID.table(view).head(PREVIEW_ROWS), hide_index=True, height=250, placeholder="")
