"""Several quizzes on one sheet that has no quiz column."""

import pytest

from mldcm_core.importers import Options, read_file


def reading(text, **options):
    return read_file(text.replace("|", "\n").encode(), "Term.csv", Options(**options))


def papers(found):
    assert found.ready, (found.problems, found.open_queries)
    return found.table.groupby(["assessment", "student"])["score"].agg(list).to_dict()


@pytest.mark.parametrize(
    "text",
    [
        "ID,Date,Q1,Q2|1,5 Oct 2026,1,|2,2026-10-05,0,|1,2026-10-12,0,1",
        "ID,Date,item,score|1,2026-10-05,Q1,1|2,2026-10-05,Q1,0|1,2026-10-12,Q1,0|1,2026-10-12,Q2,1",
    ],
)
def test_a_students_second_day_is_asked_about(text):
    assert [query.option for query in reading(text).open_queries] == ["several_days"]
    quizzes = reading(text, several_days="quizzes", blanks="wrong")
    assert papers(quizzes) == {
        ("Term 2026-10-05", "1"): [1],
        ("Term 2026-10-05", "2"): [0],
        ("Term 2026-10-12", "1"): [0, 1],
    }
    assert quizzes.table["question"].nunique() == 3
    retakes = reading(text, several_days="retakes")
    assert retakes.ready and set(retakes.table["question"]) == {"Term: Q1", "Term: Q2"}


def test_namesakes_are_not_asked_about_before_the_days_are():
    found = reading("Name,Date,Q1|Ada,2026-10-05,1|Ada,2026-10-12,0")
    assert [query.option for query in found.open_queries] == ["several_days"]


def test_weeks_tell_quizzes_apart_as_dates_do():
    found = reading("ID,Week,Q1|1,1,1|1,2,0", several_days="quizzes")
    assert papers(found) == {("Term 1", "1"): [1], ("Term 2", "1"): [0]}


@pytest.mark.parametrize(
    "text",
    [
        "ID,Date,Q1|1,2026-10-05,1|2,2026-10-06,0",
        "ID,Date,Attempt,Q1|1,2026-10-05,1,0|1,2026-10-06,2,1",
    ],
)
def test_make_up_days_and_numbered_attempts_are_one_quiz(text):
    assert {quiz for quiz, _ in papers(reading(text))} == {"Term"}


@pytest.mark.parametrize(
    "text",
    [
        "Ratio|Date,2026-10-05|Name,Q1,Q2|Ada,1,0|Ben,1,1||Area|Date,2026-10-12|Name,Q1,Q2|Ada,0,1",
        "Maths|Ratio||Name,Date,Q1,Q2|Ada,2026-10-05,1,0|Ben,2026-10-05,1,1|Average,,1,0.5"
        "|Maths|Area||NAME,Date,Q1,Q2|Ada,2026-10-12,0,1",
        "Quiz:,Ratio|Date: 5 Oct 2026|Name,Q1,Q2|Ada,1,0|Ben,1,1|"
        "Quiz:,Area|Date: 12 Oct 2026|Name,Q3,Q4,Total,Notes|Ada,0,1,1,good",
    ],
)
def test_stacked_quizzes_are_read_apart(text):
    found = reading(text)
    expected = {("Ratio", "Ada"): [1, 0], ("Ratio", "Ben"): [1, 1], ("Area", "Ada"): [0, 1]}
    assert papers(found) == expected
    assert found.table["date"].dt.day.tolist() == [5] * 4 + [12] * 2


def test_stacked_classes_are_one_quiz():
    found = reading("7A|Name,Q1|Ada,1||7B|Name,Q1|Ben,0", date="2026-10-05", name="Ratio")
    assert papers(found) == {("Ratio", "Ada"): [1], ("Ratio", "Ben"): [0]}


def test_a_slip_in_a_lower_quiz_has_its_row_in_the_file():
    text = "Quiz 1|Name,Q1|Ada,1|Ben,0||Quiz 2|Name,Q1|Ada,1|Ben,l|Cy,0"
    (problem,) = reading(text, date="2026-10-05").problems
    assert problem.rows == (9,)
