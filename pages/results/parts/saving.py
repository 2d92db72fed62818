"""Buttons that download a file named after the class. Nothing is made until one is clicked."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from mldcm_core.reports.downloads import Download
from mldcm_core.results.view import View
from pages.shared import session

_MEDIA_TYPES = {
    "csv": "text/csv",
    "pdf": "application/pdf",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "zip": "application/zip",
}


def button(
    label: str, file: str, make: Callable[[], bytes] | bytes, saved_as: str = "", **look: Any
) -> None:
    stem = re.sub(r"\W+", "-", session.class_name()).strip("-")
    look = {"key": f"download_{file}", "icon": ":material/download:"} | look
    st.download_button(
        label,
        make,
        saved_as or f"{stem}-{file}".lstrip("-"),
        _MEDIA_TYPES.get(file.rpartition(".")[-1], "application/octet-stream"),
        on_click="ignore",
        **look,
    )


def csv_button(download: Download, view: View, **look: Any) -> None:
    button("CSV", download.file, partial(download.csv, view), **look)
