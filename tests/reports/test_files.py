import codecs
import csv
import io
import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from mldcm_core.inference.calibration import read_calibration
from mldcm_core.reports import workbook as workbooks
from mldcm_core.reports.csv_file import to_csv
from mldcm_core.reports.downloads import (
    DOWNLOADS,
    GRID,
    GROUP_DIFFERENCES,
    GROUPS,
    GROWTH,
    PARAMETERS,
    SETTINGS,
    SITTINGS,
    STATUS,
)
from mldcm_core.reports.folder import write_folder
from mldcm_core.results.cuts import Cuts
from mldcm_core.results.selection import Selection
from mldcm_core.results.trust import OUT_OF_DATE, PROVISIONAL
from mldcm_core.results.view import View
from mldcm_core.store.gradebook import Gradebook
from mldcm_core.store.overriding import override
from tests.results.known import AWKWARD_NAMES, awkward_fit, fit_of, small_fit

NEED_TEN = (GROUPS, GROUP_DIFFERENCES)
"""These have rows only for groups of ten students."""


def rows_of(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))


def book_of(view):
    return openpyxl.load_workbook(io.BytesIO(workbooks.workbook(view, "=Class")))


@pytest.fixture(scope="module")
def awkward():
    """Muñoz has mastered every skill, says the teacher, whose notes are the skills' names."""
    view = View(awkward_fit(converged=False))
    book = Gradebook.of(view.fit.classroom, "Year 7")
    for skill in AWKWARD_NAMES:
        book = override(book, view.fit, "Muñoz", skill, "mastered", skill)
    return replace(view, overrides=book.overrides)


def offered(downloads, view):
    return [each for each in downloads if not each.optional or len(each.table(view))]


def test_csv_guards_formulas_and_leaves_numbers_alone():
    text = ["=1+1", " @x", "+a", "-2+3", "-5", 'a,"b"\nc', "007", None]
    data = to_csv(pd.DataFrame({"=head": text, "n": -0.5}))
    assert data.isascii() and b",-0.5\n" in data
    assert [row[0] for row in rows_of(data)] == [
        *("'=head", "'=1+1", "' @x", "'+a", "'-2+3"),
        *("-5", 'a,"b"\nc', "007", ""),
    ]


@pytest.mark.parametrize(
    "download",
    [each for each in DOWNLOADS if each not in NEED_TEN],
    ids=lambda download: download.file,
)
def test_no_download_holds_a_formula_and_each_carries_its_warnings(download, awkward):
    data = download.csv(replace(awkward, stale=True))
    header, *rows = rows_of(data)
    assert download is SETTINGS or (data.startswith(codecs.BOM_UTF8) and "Muñoz".encode() in data)
    assert not [cell for row in (header, *rows) for cell in row if cell.startswith(("=", "@"))]
    assert {row[header.index("warning")] for row in rows} == {f"{PROVISIONAL} {OUT_OF_DATE}"}


def test_the_grid_has_every_student_even_those_with_no_answers():
    header, *rows = rows_of(GRID.csv(View(small_fit())))
    assert header[:6] == ["student", "name", "class", "group", "Add", "Halve"]
    assert [[row[1], *row[4:6]] for row in rows] == [
        ["Ana", "mastered", "not yet (close call)"],
        ["Ben", "not yet", "not yet"],
        ["Cy", "mastered", "not assessed"],
        ["Di", "not assessed", "not assessed"],
    ]


def test_a_skill_may_share_its_name_with_a_column():
    table = GRID.table(View(fit_of([("a", "Q1", 1, "group", "11")])))
    assert table.columns.is_unique and table["group (skill)"].item() == "mastered"


def test_downloads_follow_the_view():
    view = View(small_fit(), Cuts(0.95), Selection("7A"), as_of="Q1")
    status = STATUS.table(view).query("skill == 'Add'")
    assert status[["student", "status"]].to_numpy().tolist() == [
        ["ana", "not yet"],
        ["cy", "not yet"],
    ]
    assert set(SITTINGS.table(view)["student"]) == {"ana", "cy"}


def test_hidden_names_stay_out_of_every_file():
    fit = small_fit()
    view = View(replace(fit, classroom=replace(fit.classroom, notes=("Ana",))), hide_names=True)
    cells = {cell for each in DOWNLOADS for row in rows_of(each.csv(view)) for cell in row}
    cells |= {cell for sheet in book_of(view) for row in sheet.values for cell in row}
    assert "Student 1" in cells and not cells & {"ana", "Ana", "ben", "Ben", "cy", "Cy", "di", "Di"}


def test_the_workbook_keeps_text_as_text_and_warns_on_every_sheet_of_results(awkward):
    book = book_of(awkward)
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f" or cell.hyperlink]
    assert set(AWKWARD_NAMES) <= {cell.value for cell in cells}
    assert (book.active.title, book.active["B2"].value) == ("About", PROVISIONAL)
    sheets = offered(workbooks.SHEETS, awkward)
    assert {book[sheet.title][2][-1].value for sheet in sheets} == {PROVISIONAL}


@pytest.mark.parametrize("rule", ["mastery", "curve"])
def test_the_workbook_equals_the_tables_and_explains_every_column(rule):
    view = View(small_fit(), Cuts(rule=rule))
    sheets = pd.read_excel(io.BytesIO(workbooks.workbook(view, "Year 7")), None, engine="openpyxl")
    for download in offered(workbooks.SHEETS, view):
        sheet, table = sheets[download.title], download.table(view)
        places = dict.fromkeys(table.select_dtypes(float), 9)
        assert rows_of(to_csv(sheet.round(places))) == rows_of(to_csv(table.round(places)))
        if download is not GRID:
            explained = sheets["Columns"].query("sheet == @download.title")["column"]
            assert explained.tolist() == table.columns.tolist()


def test_a_table_too_long_for_a_workbook_says_where_to_find_it(monkeypatch):
    monkeypatch.setattr(workbooks, "MOST_ROWS", 5)
    book = book_of(View(small_fit()))
    assert "8 rows are in classifications.csv" in book["Every sitting"]["A2"].value
    assert book["Skills grid"].max_row == 5


def test_the_folder(tmp_path):
    fit = replace(small_fit(converged=False), calibration=b"calibrated")
    paths = write_folder(fit, Cuts(0.8), tmp_path / "out", predictions=True)
    assert set(paths) == set((tmp_path / "out").iterdir())
    tables = {path.stem: pd.read_csv(path) for path in paths if path.suffix == ".csv"}
    assert all(set(table["warning"]) == {PROVISIONAL} for table in tables.values())
    assert len(tables["predictions"]) == len(fit.classroom.answers)
    assert tables["classifications"].loc[0, ["date", "cut"]].tolist() == ["2026-09-01", 0.8]
    summary = json.loads((tmp_path / "out/fit.json").read_text())
    assert summary["students"] == 3
    assert summary["converged"] is False and summary["input_hash"] == fit.classroom.fingerprint
    assert (tmp_path / "out/calibration.mldcm").read_bytes() == b"calibrated"

    write_folder(small_fit(), Cuts(), tmp_path / "out")
    assert not (tmp_path / "out/predictions.csv").exists()
    assert "warning" not in pd.read_csv(tmp_path / "out/growth.csv")


def test_a_scored_run_keeps_its_own_calibration_and_sets_another_aside(tmp_path):
    file = (Path(__file__).parents[1] / "inference" / "format-1.mldcm").read_bytes()
    (tmp_path / "calibration.mldcm").write_bytes(file)
    scored_from_it = replace(small_fit(), parameters=read_calibration(file).parameters)
    write_folder(scored_from_it, Cuts(), tmp_path)
    assert [path.name for path in tmp_path.glob("*.mldcm")] == ["calibration.mldcm"]
    write_folder(small_fit(), Cuts(), tmp_path)
    (kept,) = tmp_path.glob("*.mldcm")
    assert kept.name.startswith("earlier-calibration") and kept.read_bytes() == file


def test_small_and_large_parameters_keep_four_figures():
    fit, slope = small_fit(), ["gamma1[Add]", 1e-4 / 3, 100 / 3, -1 / 3, 2 / 3, 1.012345, 461.41]
    view = View(replace(fit, parameters=pd.DataFrame([slope], columns=fit.parameters.columns)))
    written = [float(cell) for cell in rows_of(PARAMETERS.csv(view))[1][1:]]
    assert written == [3.333e-05, 33.33, -0.3333, 0.6667, 1.0123, 461]
    assert GROWTH.table(view)["gamma1"][0] == 3.333e-05


def test_a_class_with_no_answers_yet_can_be_exported():
    roster = pd.DataFrame({"student": ["a", "b"], "class": ["A", "B"]})
    view = View(fit_of([("a", "Q1", 1, "Add", "11")], roster), selection=Selection("B"))
    rows = {download.file: len(rows_of(download.csv(view))) - 1 for download in DOWNLOADS}
    assert (rows["grid.csv"], rows["cohort.csv"], rows["curves.csv"]) == (1, 0, 0)
    assert book_of(view)["Skills grid"]["E2"].value == "not assessed"


def test_a_fit_waits_for_no_library_that_only_checks_and_reports_need():
    listing = "import sys, mldcm_core.api; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", listing], text=True).split()
    assert "pandas" in loaded
    assert not {"scipy", "plotly", "typst", "pypdf", "xlsxwriter"} & set(loaded)
