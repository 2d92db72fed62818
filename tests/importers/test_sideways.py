"""Tables with the students across the top, and upright ones that must not be taken for them."""

import io

import pandas as pd
import pytest

from mldcm_core.cli import main
from mldcm_core.errors import InputError
from mldcm_core.importers import Known, Options, read, read_file
from tests.importers.samples import as_workbook

FIRST_NAMES = ["Ada", "Ben", "Cleo", "Dev", "Eli", "Fay", "Gus", "Hana"]
FULL_NAMES = [f"{name} Example" for name in FIRST_NAMES]
IDS = [str(1001 + n) for n in range(8)]
TOPICS = ["Fractions", "Decimals", "Place Value"]
PLACES = ["Rome", "Egypt", "Greece"]
NUMBERED = ["Q1", "Q2", "Q3"]


def grid(students, questions):
    """Scores that differ from their own transpose."""
    rows = [[int((s + 2 * q) % 3 > 0 or s == q) for q in range(len(questions))] for s in range(8)]
    return pd.DataFrame(rows[: len(students)], students, questions)


def reading(text, known=None, **options):
    return read_file(text.encode(), "Quiz.csv", Options(date="2026-10-05", **options), known)


def scores(found):
    assert found.ready, (found.problems, found.open_queries)
    return found.table.set_index(["student", "item"])["score"].to_dict()


@pytest.mark.parametrize(
    ("corner", "students", "questions"),
    [
        ("", FIRST_NAMES, TOPICS),
        ("", FIRST_NAMES[:2], TOPICS),
        ("Topic", FIRST_NAMES, PLACES),
        ("Fractions check", FIRST_NAMES, TOPICS),
        ("Name", FULL_NAMES, TOPICS),
        ("Student ID", IDS, TOPICS),
        ("Standard", FULL_NAMES, ["7.RP.1", "7.RP.2"]),
        ("Question", FULL_NAMES, ["1", "2", "3"]),
        ("", [f"{name}@example.org" for name in FIRST_NAMES], NUMBERED),
        ("Skill", ["Ada", "Mark", "Cleo"], PLACES),
    ],
)
def test_students_across_the_top_are_read(corner, students, questions):
    truth = grid(students, questions)
    assert scores(reading(truth.T.to_csv(index_label=corner))) == truth.stack().to_dict()


@pytest.mark.parametrize(
    ("corner", "students", "questions"),
    [
        ("Name", FIRST_NAMES, TOPICS),
        ("Name", FIRST_NAMES[:1], TOPICS),
        ("Name", FIRST_NAMES[:4], PLACES),
        ("Name", FULL_NAMES[:2], PLACES),
        ("Name", FIRST_NAMES, ["Civil War", "Gold Rush"]),
        ("Name", FIRST_NAMES, ["770101", "770102"]),
        ("Name", FIRST_NAMES[:2], list("abcde")),
        ("", FIRST_NAMES[:2], TOPICS),
        ("", FIRST_NAMES, PLACES),
        ("", FIRST_NAMES[:2], ["1", "2", "3"]),
        ("ID", ["1", "2"], PLACES),
    ],
)
def test_upright_tables_ask_nothing(corner, students, questions):
    truth = grid(students, questions)
    found = reading(truth.to_csv(index_label=corner))
    assert scores(found) == truth.stack().to_dict()
    assert "students_in" not in [query.option for query in found.queries]


@pytest.mark.parametrize(
    ("corner", "questions"),
    [
        ("", PLACES),
        ("Name", PLACES),
        ("Name", TOPICS),
        ("Name", ["Civil War", "Gold Rush"]),
        ("Name", ["1", "2", "3"]),
        ("Question", NUMBERED),
        ("Student", ["What is a ratio?", "1/2 + 1/4 ="]),
    ],
)
def test_a_doubtful_table_waits_for_a_reply_or_the_roster(corner, questions):
    truth = grid(FIRST_NAMES, questions)
    text, expected = truth.T.to_csv(index_label=corner), truth.stack().to_dict()
    waiting = reading(text)
    assert [query.option for query in waiting.open_queries] == ["students_in"]
    assert waiting.table.empty
    assert scores(reading(text, students_in="columns")) == expected
    roster = pd.DataFrame({"student": IDS, "name": FULL_NAMES, "email": ""})
    assert scores(reading(text, Known(roster))) == expected


def test_a_reply_meant_for_another_file_does_not_overrule_the_skill_map():
    truth, tags = grid(FIRST_NAMES[:3], PLACES), pd.DataFrame({"item": PLACES, "skill": "History"})
    found = reading(truth.to_csv(), Known(skill_map=tags), students_in="columns")
    assert scores(found) == truth.stack().to_dict()


def test_columns_about_the_questions_are_not_students():
    text = (
        "Term 1\nQuiz,Date,Topic,Out of,Ada Lee,Ben Roy,Average,Notes\n"
        "A,2026-10-05,Ratio,2,2,1,1.5,hard\nA,2026-10-05,Area,1,0,1,0.5,\n"
        "B,2026-10-12,Ratio,3,3,1,2,\n,,Total,6,5,3,4,"
    )
    found = read_file(text.encode(), "Term.csv")
    assert found.ready and found.students["student"].tolist() == ["Ada Lee", "Ben Roy"]
    assert found.table["question"].tolist() == ["A: Ratio", "A: Area", "B: Ratio"] * 2
    assert found.table["score"].tolist() == [2, 0, 3, 1, 1, 1]
    assert found.table["max_score"].tolist() == [2, 1, 3] * 2
    assert found.table["date"].dt.day.tolist() == [5, 5, 12] * 2


def test_rows_about_the_students_are_not_questions():
    found = reading("ID,1001,1002\nName,Ada,Ben\nQ1,1,0\nQ2,1,1\nTotal,2,1")
    assert found.students["name"].tolist() == ["Ada", "Ben"]
    assert list(scores(found).values()) == [1, 1, 0, 1]


def test_a_slip_is_placed_by_its_column():
    (problem,) = reading("Topic,Ada,Ben,Cleo\nRatio,1,l,1\nArea,1,1,0").problems
    assert str(problem).startswith("Quiz.csv (columns counted as rows), row 3:")


def test_a_doubtful_sheet_is_not_skipped():
    good = [["Name", "Date", "Q1"], ["Ada", "2026-10-05", 1]]
    book = as_workbook({"One": good, "Two": [["Name", "Ada"], ["Q1", 1], ["Q2", 0]]})
    assert [query.option for query in read_file(book, "a.xlsx").open_queries] == ["students_in"]
    found = read_file(book, "a.xlsx", Options(students_in="columns", date="2026-10-12"))
    assert found.table["question"].tolist() == ["One: Q1", "Two: Q1", "Two: Q2"]


@pytest.mark.parametrize("as_file", [True, False])
def test_the_skill_map_shows_which_way_up_the_answers_are(as_file, tmp_path):
    truth = grid(FIRST_NAMES, PLACES)
    truth.T.to_csv(path := tmp_path / "Quiz.csv", index_label="Name")
    tags = pd.DataFrame({"item": PLACES, "skill": "History"})
    answers = path if as_file else truth.T.rename_axis("Name")
    classroom = read(answers, tags, date={"Quiz.csv": "2026-10-05", "Answers": "2026-10-05"})
    assert classroom.answers.set_index(["student", "item"])["score"].to_dict() == (
        truth.stack().to_dict()
    )
    with pytest.raises(InputError, match="across the top"):
        read(answers, tags.assign(item=NUMBERED), date="2026-10-05")


def test_the_command_line_names_the_option(tmp_path, capsys):
    grid(FIRST_NAMES, PLACES).T.to_csv(path := tmp_path / "Quiz.csv")
    assert main(["import", str(path)]) == 2
    assert "--students-in columns" in capsys.readouterr().err
    assert main(["import", str(path), "--students-in", "columns"]) == 0
    table = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert table["student"].unique().tolist() == FIRST_NAMES
