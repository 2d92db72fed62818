"""Every result in one Excel workbook, with a dictionary of its columns."""

import io
from collections.abc import Callable
from typing import Any

import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from mldcm_core.data.setting_words import described
from mldcm_core.reports.dictionary import GRID_MEANINGS, meaning
from mldcm_core.reports.downloads import (
    COHORT,
    GRID,
    GROUP_DIFFERENCES,
    GROUPS,
    GROWTH,
    OVERRIDES,
    QUESTIONS,
    RECHECKS,
    RETEACHING,
    SITTINGS,
    STATUS,
)
from mldcm_core.results.cuts import MASTERED, NOT_YET
from mldcm_core.results.trust import export_warning, verdict
from mldcm_core.results.view import View

SHEETS = (
    *(GRID, STATUS, OVERRIDES, RETEACHING, RECHECKS),
    *(SITTINGS, COHORT, GROWTH, GROUPS, GROUP_DIFFERENCES, QUESTIONS),
)
MOST_ROWS = 50_000
"""A longer table is slow to write into a workbook, and instant as CSV."""
EXCEL_EPOCH = pd.Timestamp("1899-12-30")
STATUS_COLOURS = {MASTERED: "#cfe2fa", NOT_YET: "#fbdfc2"}


def workbook(view: View, title: str) -> bytes:
    out = io.BytesIO()
    # Rows are kept in memory: the library's temporary files would put results on disk.
    with Workbook(out, {"in_memory": True}) as book:
        columns = [(GRID.title, *entry) for entry in GRID_MEANINGS.items()]
        for download in SHEETS:
            table = download.table(view)
            if download.optional and table.empty:
                continue
            if len(table) > MOST_ROWS:
                advice = (
                    f"These {len(table):,} rows are in {download.file}, under Print and export."
                )
                _add_table(book, download.title, pd.DataFrame({"too long": [advice]}), widest=120)
            else:
                _add_table(book, download.title, table)
            if download is not GRID:
                columns += [(download.title, column, meaning(column)) for column in table]
        dictionary = pd.DataFrame(columns, columns=["sheet", "column", "meaning"])
        _add_table(book, "Columns", dictionary, widest=120)
        about = _add_table(book, "About", _about(view, title), widest=120)
        if export_warning(view.fit, view.stale):
            about.set_row(1, None, book.add_format({"bold": True, "font_color": "#b42318"}))
            about.activate()
    return out.getvalue()


def _about(view: View, title: str) -> pd.DataFrame:
    fit, cuts = view.fit, view.cuts
    # Notes from reading the files can name students.
    notes = (*fit.diagnostics.warnings, *(() if view.hide_names else fit.classroom.notes))
    facts = [
        ("Warning", export_warning(fit, view.stale) or None),
        ("Class", title),
        ("Students", f"{len(view.names):,} of {len(fit.classroom.roster):,}"),
        ("Only the class", view.selection.class_name),
        ("Only the group", view.selection.group),
        ("Grid, status and plan as of", view.as_of or "each student's latest sitting"),
        ("Largest reteaching group", str(view.group_size)),
        ("Plan only for", ", ".join(view.focus) or None),
        ("Verdict", verdict(fit).headline),
        *described(fit.settings, fit.classroom).items(),
        ("Labels cut", cuts.column),
        *((f"Cut for {skill}", f"{cuts.of(skill):.0%}") for skill in fit.classroom.skills),
        *(("Note", note) for note in notes),
    ]
    return pd.DataFrame(facts, columns=["about", "value"]).dropna()


def _add_table(book: Workbook, name: str, table: pd.DataFrame, widest: int = 32) -> Worksheet:
    sheet = book.add_worksheet(name)
    header = book.add_format({"bold": True, "bg_color": "#eef1f5", "text_wrap": True, "bottom": 1})
    for place, (title, column) in enumerate(table.items()):
        write, values, number_format = _writer(sheet, column.reset_index(drop=True).dropna())
        longest = values.str.len().max() if len(values) and write == sheet.write_string else 0
        width = min(max(longest, len(str(title)), 9) + 3, widest)
        sheet.set_column(place, place, width, book.add_format({"num_format": number_format}))
        sheet.write_string(0, place, str(title), header)
        for row, value in zip((values.index + 1).tolist(), values.tolist(), strict=True):
            write(row, place, value)
    cells = (0, 0, len(table), table.shape[1] - 1)
    sheet.freeze_panes(1, 2 if name == GRID.title else 0)
    sheet.autofilter(*cells)
    if name == GRID.title:
        for status, colour in STATUS_COLOURS.items():
            rule = {"type": "text", "criteria": "begins with", "value": status}
            sheet.conditional_format(
                *cells, {**rule, "format": book.add_format({"bg_color": colour})}
            )
    return sheet


def _writer(sheet: Worksheet, values: pd.Series) -> tuple[Callable[..., Any], pd.Series, str]:
    """Text goes through `write_string`, which never makes a formula or a link of it."""
    if pd.api.types.is_bool_dtype(values):
        return sheet.write_boolean, values, "General"
    if pd.api.types.is_datetime64_any_dtype(values):
        return sheet.write_number, (values - EXCEL_EPOCH).dt.days, "yyyy-mm-dd"
    if pd.api.types.is_numeric_dtype(values):
        return sheet.write_number, values, "General"
    return sheet.write_string, values[values != ""], "General"
