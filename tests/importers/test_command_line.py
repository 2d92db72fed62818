import argparse
import io

import pandas as pd
import pytest

from mldcm_core.cli.hints import hints
from mldcm_core.cli.importing import add_import_command
from mldcm_core.cli.reading import add_reading_options, read_classroom
from mldcm_core.data.skill_map import calibrated_map
from mldcm_core.errors import InputError
from tests.importers.samples import FORMATS, sample


@pytest.fixture
def run_import(capsysbinary):
    def run(*words):
        parser = argparse.ArgumentParser()
        add_import_command(parser.add_subparsers())
        args = parser.parse_args(["import", *map(str, words)])
        with hints():
            args.run(args)
        out, notes = capsysbinary.readouterr()
        return out, notes.decode()

    return run


def classroom(skills, *words):
    parser = argparse.ArgumentParser()
    add_reading_options(parser)
    with hints():
        return read_classroom(parser.parse_args(list(map(str, words))), skills)


def table(data):
    return pd.read_csv(io.BytesIO(data), dtype=str, keep_default_na=False)


@pytest.mark.parametrize(
    "expected", sorted(FORMATS.glob("*/expected.csv")), ids=lambda p: p.parent.name
)
def test_import_prints_each_sample_as_expected(expected, run_import):
    layout = expected.parent.name
    out, _ = run_import(expected.parent if "oneroster" in layout else sample(layout))
    wanted = table(expected.read_bytes())
    pd.testing.assert_frame_equal(table(out)[wanted.columns], wanted)


def test_import_notes_unknowns_and_refuses_only_a_file_without_scores(run_import):
    assert "--date" in run_import(sample("zipgrade_standard"))[1]
    with pytest.raises(InputError, match=r"Download responses.*--key"):
        run_import(sample("google_forms_sheet"))
    out, _ = run_import(sample("google_forms_sheet"), "--key", "3/4,35%,5,21,18,", "--month-first")
    assert table(out)["score"].tolist()[:10] == list("1111101000")


def test_imported_tables_keep_two_quizzes_questions_apart(run_import, tmp_path):
    paths = [tmp_path / f"{name}.csv" for name in "AB"]
    for path in paths:
        path.write_bytes(run_import(sample("moodle"), "--name", path.stem)[0])
    skills = pd.DataFrame({"item": [f"Q. {n}" for n in range(1, 7)], "skill": "add"})
    assert classroom(skills, *paths).answers["question"].nunique() == 12


def test_fit_insists_and_names_the_options_that_settle_it():
    files = [sample(name) for name in ("zipgrade_standard", "canvas_new_quizzes", "kahoot")]
    items = [*range(1, 7), *range(770101, 770107)]
    skills = pd.DataFrame({"item": items, "skill": "add"})
    words = [*files, "--roster", FORMATS / "oneroster_1_2"]
    with pytest.raises(InputError) as caught:
        classroom(skills, *words)
    assert all(option in str(caught.value) for option in ("--date", "--max", "--same"))
    words += ["--date", f"{files[0].name}=2026-10-01", "--max", "1", "--max", "770104=2"]
    settled = classroom(skills, *words, "--ignore", "770106", "--near-matches", "accept")
    assert len(settled.roster) == 8 and settled.answers["student"].nunique() == 8
    assert len(settled.assessments) == 3 and len(settled.tags) == 17


@pytest.fixture
def quizzes(tmp_path):
    folder = tmp_path / "Term [1]"
    folder.mkdir()
    for day in (1, 2):
        (folder / f"{day}.csv").write_text(f"ID,Date,Q1\n7,2026-10-0{day},1")
    (folder / "~$1.csv").write_bytes(b"\0\1")
    return folder


SKILLS = pd.DataFrame({"item": ["Q1"], "skill": ["add"]})


def test_a_star_that_the_shell_left_is_expanded(quizzes):
    assert list(classroom(SKILLS, quizzes / "*.csv").assessments.index) == ["1", "2"]


def test_any_column_of_the_roster_can_be_the_group(quizzes, tmp_path):
    (tmp_path / "roster.csv").write_text("ID,Group,School\n7,Blue,Hilltop")
    words = [quizzes / "1.csv", "--roster", tmp_path / "roster.csv", "--group-by"]
    assert classroom(SKILLS, *words, "school").roster["group"].tolist() == ["Hilltop"]
    with pytest.raises(InputError, match=r'no column called "Site".*"School"'):
        classroom(SKILLS, *words, "Site")


@pytest.mark.parametrize(
    ("name", "words", "cause"),
    [
        ("*.xlsx", [], "No file has"),
        (".", [], "is a folder"),
        ("1.csv", ["--roster-class", "7B"], "no roster"),
        ("1.csv", ["--zero-students", "away"], 'be "away"'),
        ("1.csv", ["--ignore", "Q9"], 'no question "Q9"'),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(quizzes, name, words, cause):
    with pytest.raises(InputError, match=cause):
        classroom(SKILLS, quizzes / name, *words)


def test_a_quiz_under_another_name_is_pointed_to_the_calibrations_names(quizzes):
    tags = calibrated_map(pd.DataFrame({"question": ["Ratio: Q1"], "skill": ["add"]}))
    with pytest.raises(InputError, match=r'calibration does not have "1: Q1".*one of "Ratio"'):
        classroom(tags, quizzes / "1.csv")
