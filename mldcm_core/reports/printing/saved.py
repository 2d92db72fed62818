"""The material in a folder that `mldcm fit` or `mldcm score` wrote."""

import json
from pathlib import Path

import pandas as pd

from mldcm_core.errors import InputError, Problem
from mldcm_core.reports.csv_file import from_csv
from mldcm_core.reports.downloads import COHORT, CURVES, GROWTH, SITTINGS, STATUS, Download
from mldcm_core.reports.printing.material import Material
from mldcm_core.results.cuts import NOT_ASSESSED
from mldcm_core.results.names import distinct_names
from mldcm_core.results.readiness import taught_in
from mldcm_core.results.records import positions

LABELS = "student skill n_correct n_questions p_mastery cut status close_call"
COLUMNS = {
    STATUS: f"{LABELS} n_part name class group",
    SITTINGS: LABELS,
    CURVES: "student skill p_curve low high",
    COHORT: "skill rate rate_low rate_high",
    GROWTH: "skill change change_low change_high trend",
}
KINDS = {
    **dict.fromkeys(["student", "skill", "name", "class", "group", "status", "trend"], "string"),
    **dict.fromkeys(["n_correct", "n_questions", "n_part"], "int64"),
    "close_call": "bool",
    "date": "timestamp[s]",
}
"""Other columns are numbers."""


def read_folder(folder: Path, title: str = "") -> Material:
    path = _existing(folder / "fit.json")
    try:
        about = json.loads(path.read_bytes())
        model, converged = about["model_summary"], about["converged"]
    except (ValueError, KeyError, TypeError):
        raise _changed(path) from None
    status = _read(folder, STATUS)
    students, skills = status["student"].unique(), status["skill"].unique()
    cells = pd.MultiIndex.from_frame(status[["student", "skill"]])
    if status.empty or not cells.equals(pd.MultiIndex.from_product([students, skills])):
        raise _changed(folder / STATUS.file)
    labelled = status.loc[status["status"] != NOT_ASSESSED, "student"]

    def fetch(download: Download, _: pd.Index) -> pd.DataFrame:
        table = _read(folder, download)
        if "student" in table and (positions(labelled, table["student"].unique()) < 0).any():
            raise _changed(folder / download.file)
        return table

    names = distinct_names(status.drop_duplicates("student"))
    status = status.assign(overridden=False)
    return Material(names, status, taught_in(status), fetch, title, model, converged)


def _read(folder: Path, download: Download) -> pd.DataFrame:
    path, columns = _existing(folder / download.file), COLUMNS[download].split()
    kinds = {column: KINDS.get(column, "float64") for column in [*columns, "date", "time"]}
    try:
        table = from_csv(path.read_bytes(), kinds)
        when = [] if download is GROWTH else ["date" if "date" in table else "time"]
        return table[columns + when]
    except (ValueError, KeyError):
        raise _changed(path) from None


def _existing(path: Path) -> Path:
    if not path.is_file():
        remedy = "Give the folder that `mldcm fit` or `mldcm score` wrote."
        raise InputError([Problem(f"There is no {path.name} here.", remedy, str(path.parent))])
    return path


def _changed(path: Path) -> InputError:
    what = "This file is not as mldcm wrote it; it may have been saved from a spreadsheet."
    return InputError([Problem(what, "Run `mldcm fit` or `mldcm score` again.", str(path))])
