import json
import subprocess
import sys

import pandas as pd
import pytest

from mldcm_core import api
from mldcm_core.cli import main
from mldcm_core.errors import InputError

COLUMNS = {
    "classifications": "student assessment attempt date skill n_correct n_questions p_mastery "
    "p_curve cut status close_call",
    "curves": "student skill date p_curve low high",
    "cohort": "skill assessment rate rate_low rate_high",
    "growth": "skill change change_low change_high change_per_month gamma1",
    "parameters": "name mean sd low high r_hat ess_bulk",
    "predictions": "student assessment attempt item p_correct",
}


def run(*arguments):
    return main([str(argument) for argument in arguments])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    assert run("simulate", "class", "--seed", 11, "--out", folder) == 0
    inputs = [folder / "answers.csv", "--skills", folder / "skills.csv"]
    assert run("fit", *inputs, "--cut", 0.7, "--predictions", "--out", folder / "out") == 0
    return folder


def test_fit_writes_the_promised_files_and_agrees_with_python(folder, small_fit):
    for name, columns in COLUMNS.items():
        assert set(columns.split()) <= set(pd.read_csv(folder / "out" / f"{name}.csv"))
    summary = json.loads((folder / "out" / "fit.json").read_text())
    assert summary["converged"]
    assert summary["input_hash"] == small_fit.classroom.fingerprint
    written, expected = (
        pd.read_csv(folder / "out" / "classifications.csv"),
        api.classify(small_fit, 0.7),
    )
    assert list(written["p_mastery"]) == list(expected["p_mastery"])
    assert list(written["status"]) == list(expected["status"])


def test_score_uses_the_calibration_that_fit_wrote(folder):
    calibration = folder / "out" / "calibration.mldcm"
    assert (
        run("score", folder / "answers.csv", "--calibration", calibration, "--out", folder / "s")
        == 0
    )
    fitted, scored = (pd.read_csv(folder / name / "classifications.csv") for name in ("out", "s"))
    assert (fitted["p_mastery"] - scored["p_mastery"]).abs().mean() <= 0.01


def test_bad_input_is_reported_all_at_once_without_a_traceback(tmp_path):
    (tmp_path / "a.csv").write_text(
        "student,assessment,date,item,score\n"
        "1,A,2026-09-11,q1,1\n1,A,2026-09-11,q1,0\n2,A,someday,q1,1\n"
        "3,A,2026-09-11,q1,lots\n1,A,2026-09-11,q9,1\n"
    )
    (tmp_path / "s.csv").write_text("item,Adding\nq1,1\n")
    arguments = ["fit", tmp_path / "a.csv", "--skills", tmp_path / "s.csv", "--out", tmp_path / "o"]
    done = subprocess.run(
        [sys.executable, "-m", "mldcm_core", *arguments], capture_output=True, text=True
    )
    assert done.returncode == 2
    for cause in ("a.csv", "someday", "lots", "q9", "rows 2, 3"):
        assert cause in done.stderr
    assert "Traceback" not in done.stderr
    assert not (tmp_path / "o").exists()


def test_a_bad_cut_or_folder_is_refused(folder, capsys):
    inputs = ["fit", folder / "answers.csv", "--skills", folder / "skills.csv"]
    assert run(*inputs, "--out", folder / "o", "--cut", 80) == 2
    assert run(*inputs, "--out", folder / "skills.csv") == 2
    assert "skills.csv" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--seed", "x"], "whole number"),
        (["--day-first", "--month-first"], "not allowed with"),
    ],
)
def test_bad_options_get_one_line(words, cause, capsys):
    assert run("fit", "a.csv", "--skills", "s.csv", "--out", "o", *words) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_simulate_writes_the_paper_design(tmp_path):
    assert run("simulate", "paper", "--students", 10, "--occasions", 3, "--out", tmp_path) == 0
    classroom = api.read(tmp_path / "answers.csv", tmp_path / "skills.csv")
    assert (len(classroom.answers), classroom.skills) == (10 * 3 * 30, ["A1", "A2", "A3"])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["pie", "forget_se", "probability"])
def test_real_classes_converge(outside_data, tmp_path, name):
    source = outside_data / name
    assert (
        run("fit", source / "responses.csv", "--skills", source / "skills.csv", "--out", tmp_path)
        == 0
    )
    assert json.loads((tmp_path / "fit.json").read_text())["converged"]


def test_a_cut_for_a_misspelt_skill_is_refused(small_fit):
    with pytest.raises(InputError, match=f'"Ratoi".*{small_fit.classroom.skills[0]}'):
        api.classify(small_fit, api.Cuts(by_skill={"Ratoi": 0.7}))
