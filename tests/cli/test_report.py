import io
import os
import subprocess
import sys
import zipfile

import pandas as pd
import pytest

from mldcm_core import api
from mldcm_core.cli import main
from mldcm_core.reports.printing.documents import write_report
from mldcm_core.results.cuts import Cuts
from mldcm_core.results.view import View
from tests.reports.classes import class_of
from tests.reports.pdf import page_texts
from tests.results.known import awkward_fit, fit_of, small_fit


def report(folder, *options, out="out.pdf"):
    return main(["report", str(folder), "--out", str(folder / out), *options])


def printed(folder, *options):
    assert report(folder, *options) == 0
    return page_texts((folder / "out.pdf").read_bytes())


def lookalike_fit():
    """IDs and names that a careless reader takes for numbers, for missing, or for two rows."""
    students = ["007", "7", "NA", "-1"]
    sheets = [(who, f"{n}", n / 2, "1.10", "1100"[n:]) for who in students for n in (0, 1)]
    names = ["null", "Ana\nLee", "-x", "null"]
    return fit_of(sheets, pd.DataFrame({"student": students, "name": names, "class": "01"}))


@pytest.fixture
def folder(tmp_path):
    api.write(small_fit(), tmp_path)
    return tmp_path


@pytest.mark.parametrize("make", [small_fit, lookalike_fit, lambda: awkward_fit(converged=False)])
def test_a_folder_prints_the_very_files_that_the_dashboard_does(tmp_path, make):
    view = View(make(), Cuts(0.7))
    api.write(view.fit, tmp_path, view.cuts)
    for kind, options in {"students": [], "summary": ["--summary"], "groups": ["--groups"]}.items():
        assert report(tmp_path, *options, "--paper", "Letter", "--title", "Maths") == 0
        write_report(view, tmp_path / "view.pdf", kind, title="Maths", paper="letter")
        assert (tmp_path / "out.pdf").read_bytes() == (tmp_path / "view.pdf").read_bytes()


def test_a_student_a_class_a_skill_and_a_zip_can_be_chosen(folder):
    (ben,) = printed(folder, "--student", "ben")
    assert "Ben Class 7B" in ben and printed(folder, "--student", "BEN") == [ben]
    assert printed(folder, "--class", "7B")[0] == ben
    first, _ = printed(folder, "--groups", "--skill", "Add", "--group-size", "2")
    assert "Planned for Add" in first and "Ready to move on Ana Cy" in first
    assert report(folder, "--class", "7A", out="new/home.zip") == 0
    archive = zipfile.ZipFile(io.BytesIO((folder / "new" / "home.zip").read_bytes()))
    assert archive.namelist() == ["Ana progress report.pdf", "Cy progress report.pdf"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--class", "7C"], 'no class "7C". Choose from "7A", "7B"'),
        (["--roster-group", "EAL"], "The roster names none"),
        (["--class", "7A", "--student", "ben"], 'no student "ben"'),
        (["--summary", "--student", "ben"], "One student has no summary"),
        (["--groups", "--skill", "Sing"], 'no skill called "Sing"'),
        (["--group-size", "3"], "Add --groups"),
    ],
)
def test_a_bad_choice_is_named_and_writes_nothing(folder, capsys, options, message):
    assert report(folder, *options) == 2
    assert message in capsys.readouterr().err
    assert not (folder / "out.pdf").exists()


def test_a_shared_name_is_not_guessed_at(tmp_path, capsys):
    api.write(class_of(["Sam", "Sam"], ["Add"]), tmp_path)
    assert report(tmp_path, "--student", "Sam") == 2
    assert '"s0", "s1"' in capsys.readouterr().err


def test_the_results_cannot_be_overwritten_by_a_report(folder, capsys):
    before = (folder / "curves.csv").read_bytes()
    assert report(folder, out="curves.csv") == 2
    assert "ends in .pdf or .zip" in capsys.readouterr().err
    assert (folder / "curves.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("file", "change"),
    [
        ("fit.json", None),
        ("curves.csv", None),
        ("fit.json", lambda data: b"[]"),
        ("current_status.csv", lambda data: b""),
        ("current_status.csv", lambda data: data.replace(b",", b";")),
        ("current_status.csv", lambda data: data[: data.rindex(b'"di"', 0, -40)]),
        ("classifications.csv", lambda data: data.replace(b"2026-10-31", b"31/10/2026")),
        ("classifications.csv", lambda data: data.replace(b'"ben"', b'"bob"')),
    ],
)
def test_a_missing_or_changed_file_is_named(folder, capsys, file, change):
    path = folder / file
    path.write_bytes(change(path.read_bytes())) if change else path.unlink()
    assert report(folder) == 2
    assert file in capsys.readouterr().err


def test_output_in_a_local_encoding_survives_any_name(folder):
    done = subprocess.run(
        [sys.executable, "-m", "mldcm_core", "report", folder, "--out", folder / "王.pdf"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
    )
    assert done.returncode == 0, done.stderr
    assert len(page_texts((folder / "王.pdf").read_bytes())) == 4
