"""Tables that people type: wide, long, pasted, and in workbooks."""

import datetime as dt

import pandas as pd
import pytest

from mldcm_core.errors import InputError
from mldcm_core.importers import Options, read, read_file, read_key, read_skill_map, templates
from mldcm_core.reports.csv_file import to_csv
from tests.importers.samples import FORMATS, as_workbook


def reading(text, **options):
    return read_file(text.encode(), "Quiz.csv", Options(**{"date": "2026-10-05"} | options))


def scores(text, **options):
    found = reading(text, **options)
    assert found.ready, (found.problems, found.open_queries)
    table = found.table.fillna({"score": -1})
    return table.groupby("student", sort=False)["score"].agg(list).to_dict()


def asked(text, **options):
    return [query.option for query in reading(text, **options).open_queries]


@pytest.mark.parametrize(
    "text",
    [
        "Name\tQ1\tQ2\nAda\t1\t0\nMax\t1\t1",
        "\tQ1\tQ2\nAda\t✓\t✗\nMax\t✔️\t✓\n",
        "Name,1,2\nAda,Correct,incorrect\nMax,right,RIGHT",
        "Fractions\nName:,Ms Example\n\nNo.,Name,Q1,Q2,Total,%,Comments\n"
        "1,Ada,1,0,1,50%,\n2,Max,1,1,2,100%,Good\n,Average,1,0.5,1.5,,",
        "Name,Q1,Q2,Q3,Time,Parent contacted\nAda,1,0,,12,by phone\nMax,1,1,,9,",
        "```\n| Name | Q1 | Q2 |\n|---|---|---|\n| Ada | 1 | 0 |\n| Max | 1 | 1 |\n```",
        "Name,Q1,Q2\nAda,1,0\n\nName,Q1,Q2\nMax,1,1",
        "Name,Q1,Q2\nSkill,add,take\nAda,1,0\nMax,1,1\n% correct,100%,50%\nStd dev,0,0.5",
        "Name,Group,Q1,Q2\nAda,Average,1,0\nMax,Key,1,1",
        ",Adding,Taking away\nName,Q1,Q2\nAda,1,0\nMax,1,1",
        "id,student,item,score\n1,Ada,a,1\n2,Ada,b,0\n3,Max,a,1\n4,Max,b,1",
        "student,item,points,correct\nAda,a,1,1\nAda,b,1,0\nMax,a,1,1\nMax,b,1,1",
        "Name,Q1,Q2\nKey,B,D\nAda,b,\nMax,B,D",
        "Pupil;Question;Mark\nAda;a;1\nAda;b;0\nMax;a;1,0\nMax;b;1\nTotal;;3",
        "Timestamp,Score,Name,Q1,Q2\n2026-10-05 9:00,1,Ada,1,0\n2026-10-05 9:00,2,Max,1,1",
        "student,item,score\nAda,mean,1\nAda,sum,0\nAda,Total,1\nMax,mean,1\nMax,sum,1",
        "student,item,response\nAda,a,1\nAda,b,0\nMax,a,1\nMax,b,1",
        "student,item,answer,correct answer\nAda,a,B,B\nAda,b,A,C\nMax,a,B,B\nMax,b,C,C",
    ],
)
def test_ways_to_type_one_quiz(text):
    assert scores(text) == {"Ada": [1, 0], "Max": [1, 1]}


@pytest.mark.parametrize(
    "text",
    [
        "Name,Q1 (1 pt),Q2 [3 marks]\nAda,1,2",
        "Name,Q1 /1,Q2 (out of 3)\nAda,1,2",
        "Name,Q1,Q2\nOut of,1,3\nAda,1,2",
        "Name,Q1,Q2\nMax,1,3\nAda,1,2",
        "Points possible,1,3\nName,Q1,Q2\nAda,1,2",
        "Name,Q1,Q2\nAda,1/1,2/3",
        "Name,Q1,Q1 Max,Q2,Q2 out of\nAda,1,1,2,3",
    ],
)
def test_ways_to_state_maxima(text):
    table = reading(text).table
    assert table[["item", "score", "max_score"]].to_numpy().tolist() == [["Q1", 1, 1], ["Q2", 2, 3]]


def test_one_score_above_one_puts_every_maximum_in_doubt():
    text = "Name,Q1,Q2\nAda,1,2\nBen,0,1"
    assert reading(text).open_queries[0].waiting == ("Q1", "Q2")
    assert reading(text, max_score={"Q2": 3, "*": 1}).questions["max_score"].tolist() == [1, 3]
    assert reading(text, max_score="highest").questions["max_score"].tolist() == [1, 2]


def test_date_is_asked_for_unless_the_file_labels_one():
    text = "Name,Q1\nAda,1"
    assert asked(text, date=None) == ["date"]
    assert reading("Date: 5 Oct 2026\n" + text, date=None).ready
    (query,) = read_file(text.encode(), "Quiz 2026-10-05.csv").open_queries
    assert list(query.suggested.values()) == [dt.date(2026, 10, 5)]


def test_day_and_month_are_asked_about_and_left_empty_until_then():
    text = "Name,Date,Q1\nAda,03/04/2026,1"
    assert asked(text) == ["day_first"]
    assert reading(text).table["date"].isna().all()
    assert reading(text, day_first=True).table["date"][0] == pd.Timestamp("2026-04-03")


def test_blanks_are_unobserved_unless_called_skipped():
    text = "Name,Q1,Q2\nAda,1,\nBen,,\nCleo,absent,1\nDev,skipped,1"
    expected = {"Ada": [1, -1], "Ben": [-1, -1], "Cleo": [-1, 1], "Dev": [0, 1]}
    assert scores(text) == expected
    assert scores(text, blanks="wrong") == expected | {"Ada": [1, 0]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_sheet_full_of_ticks_is_not_taken_for_another_encoding(encoding):
    text = "Name,Q1,Q2,Q3\n" + "".join(f"Zoë {n},✓,✗,✓\n" for n in range(28))
    table = read_file(text.encode(encoding), "Quiz.csv").table
    assert table["student"][0] == "Zoë 0" and table["score"].tolist() == [1, 0, 1] * 28


def test_ticks_and_blanks_alone_do_not_make_everyone_perfect():
    text = "Name,Q1,Q2\nAda,✓,\nBen,✓,✓"
    assert asked(text) == ["blanks"]
    assert scores(text, blanks="wrong") == {"Ada": [1, 0], "Ben": [1, 1]}


def test_quizzes_side_by_side_on_one_sheet():
    text = (
        ",Ratio,,,Area,\n,2026-10-05,,,2026-10-12,\nName,Q1,Q2,Total,Q1,Q2\n"
        "Ada,1,,1,0,1\nBen,0,1,1,,"
    )
    found = reading(text, date=None, blanks="wrong")
    assert list(found.questions["question"]) == ["Ratio: Q1", "Ratio: Q2", "Area: Q1", "Area: Q2"]
    assert found.table["date"].dt.day.tolist() == [5, 5, 12, 12] * 2
    assert scores(text, blanks="wrong") == {"Ada": [1, 0, 0, 1], "Ben": [0, 1, -1, -1]}
    undated = reading(",Quiz 1,,Quiz 2\nName,Q1,Q2,Q3\nAda,1,0,1", date=None)
    assert undated.open_queries[0].waiting == ("Quiz 1", "Quiz 2")


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ("Name,Quiz 1,Unit test\nAda,8,9", "question by question"),
        ("item,Fractions,Ratio\nQ1,1,0\nQ2,1,1", "skill map"),
        ("Name,Q1\nQuiz 1\nAda,1\n\nQuiz 2\nAda,0", "rows 2, 5: .* stacked"),
    ],
)
def test_a_table_of_another_shape_says_what_to_do(text, remedy):
    with pytest.raises(InputError, match=remedy):
        reading(text)


@pytest.mark.parametrize(
    "text",
    [
        "item,Skill,Skill 2,Standard\nQ1,7.A,7.B,x\nQ2,7.A,,y",
        "item,Skill 1,Skill 2\nQ1,7.A,7.B\nQ2,7.A,",
        'item,standard\nQ1,"7.A, 7.B"\nQ2,7.A',
        "item,Points,7.A,7.B\nQ1,1,1,1\nQ2,1,1,0",
        '"","item","7.A","7.B"\n"1","Q1",1,1\n"2","Q2",1,0',
        "item,skill,value\nQ1,7.A,1\nQ1,7.B,1\nQ2,7.A,1\nQ2,7.B,0",
    ],
)
def test_ways_to_type_a_skill_map(text):
    rows = read_skill_map(text.encode(), "map.csv").query("skill != ''")
    assert sorted(rows["item"] + " " + rows["skill"]) == ["Q1 7.A", "Q1 7.B", "Q2 7.A"]


def test_a_skill_map_may_name_each_quiz_once():
    text = b"Quiz,Question,Skill\nA,Q1,add\n,Q2,add\nB,Q1,take\n,Q2,take"
    assert read_skill_map(text, "map.csv")["assessment"].tolist() == list("AABB")


def test_a_file_downloaded_twice_counts_once(tmp_path):
    paths = [tmp_path / "Quiz.csv", tmp_path / "Quiz (1).csv"]
    for path in paths:
        path.write_text("Name,Date,Q1\nAda,2026-10-05,1\nBen,2026-10-05,0")
    assert len(read(paths, pd.DataFrame({"item": ["Q1"], "skill": ["add"]})).answers) == 2


def test_choices_wait_for_a_key():
    text = 'Name,Q1,Q2,Q3\nAda,A,"B, D",0.5\nBen,C,,2\nCleo,,,'
    assert asked(text) == ["key"]
    expected = {"Ada": [1, 1, 1], "Ben": [1, 0, 0], "Cleo": [-1, -1, -1]}
    assert scores(text, key=["a|c", "DB", ".50"]) == expected
    key = read_key(b"Question,Answer\nQ1,A|C\nQ2,BD\nQ3,0.5", "key.csv")
    assert scores(text, key=key) == expected
    assert asked(text, key=["A"]) == ["key"]


def test_numbers_among_choices_are_not_taken_for_points():
    assert asked("Name,Q1,Q2,Q3\nAda,A,B,21\nBen,C,B,1", key={"Q1": "A", "Q2": "B"}) != []


def test_true_and_false_may_be_marks_or_answers():
    text = "Name,Q1,Q2\nAda,TRUE,FALSE\nBen,FALSE,FALSE"
    assert asked(text) == ["true_false"]
    assert scores(text, true_false="marks") == {"Ada": [1, 0], "Ben": [0, 0]}
    assert scores(text, true_false="answers", key=["T", "F"]) == {"Ada": [1, 1], "Ben": [0, 1]}


def test_scores_out_of_range_are_asked_about():
    text = "Name,Q1 (1 pt)\nAda,11\nBen,-99\nCleo,1"
    assert reading(text).open_queries[0].rows == (2, 3)
    assert scores(text, out_of_range="unobserved") == {"Ada": [-1], "Ben": [-1], "Cleo": [1]}


def test_unrecognised_columns_are_chosen_over_a_preview():
    text = "wer,was,wie\n007,a,1\n007,b,0"
    unknown = reading(text)
    assert asked(text) == ["columns"] and unknown.table.empty and unknown.students.empty
    assert unknown.preview.to_dict("list") == {
        "wer": ["007"] * 2,
        "was": ["a", "b"],
        "wie": ["1", "0"],
    }
    assert scores(text, columns={"student": "wer", "item": "was", "score": "wie"}) == {
        "007": [1, 0]
    }
    wide = {"student": "wer", "questions": ["b"]}
    assert scores("wer,a,b\n007,0,1", columns=wide) == {"007": [1]}


def test_id_column_wins_over_a_student_column_of_names():
    found = reading("Student,ID,Q1\nSam Lee,007,1\nSam Lee,012,0")
    assert found.students[["student", "name"]].to_numpy().tolist() == [
        ["007", "Sam Lee"],
        ["012", "Sam Lee"],
    ]


@pytest.mark.parametrize(
    ("text", "row", "cause"),
    [
        ("Title\n\nName,Q1,Q2\nAda,1,0\nBen,l,1\nCleo,1,1", 5, 'not a number: "l"'),
        ("Name,Q1,Q2\nAda,1,0\nBen,0,5,1", 3, "no header"),
        ("student,item,score\nAda,a,1\nBen,a,0,5", 3, "no header"),
        ("Name,Q1,Q2\nAda,1,0\n,1,1", 3, "student is empty"),
        ("ID,Q1,Q2\n1,1,0\n1,1,1", 2, "two different scores"),
        ("ID,Name,Q1\n1,Ada Lee,1\n1,Ben Roy,1", 3, "share an ID"),
        ('Name,Q1\n"Ada,1\nBen",0\nCleo,1', 2, "run together"),
    ],
)
def test_slips_are_reported_with_their_row(text, row, cause):
    assert any(row in p.rows and cause in p.what for p in reading(text).problems)


def test_workbook_with_a_sheet_for_each_quiz_and_its_map_and_roster(tmp_path):
    path = tmp_path / "term.xlsx"
    sheets = {
        "Roster": [["ID", "Name", "Year"], ["007", "Ada Lee", 7], ["012", "Ben Roy", 7]],
        "Quiz 1": [["Date", dt.date(2026, 3, 4)], ["ID", "Q1", "Q2"], [7, 1, 0], [12, 1, 1]],
        "Quiz 2": [["Name", "Date", "Q1"], ["Lee, Ada", dt.datetime(2026, 4, 3, 9), "✓"]],
        "Skills": [["Quiz", "Question", "Skill"], *(["Quiz 1", f"Q{n}", "add"] for n in (1, 2))],
        "Empty": [],
    }
    sheets["Skills"].append(["Quiz 2", "Q1", "take"])
    path.write_bytes(as_workbook(sheets))
    classroom = read(path, path, path)
    assert classroom.answers["student"].tolist() == ["007", "007", "012", "012", "007"]
    assert classroom.tags["question"].tolist() == ["Quiz 1: Q1", "Quiz 1: Q2", "Quiz 2: Q1"]
    assert classroom.when(classroom.assessments).dt.month.tolist() == [3, 4]


@pytest.mark.parametrize("name", ["quiz.xls", "quiz.ods"])
def test_older_and_open_workbooks(name):
    path = FORMATS / "workbooks" / name
    table = read_file(path.read_bytes(), name).table
    assert table["student"].tolist() == ["007", "007", "12", "12"]
    assert table["score"].tolist() == [1, 0.5, 0, 1]
    assert set(table["date"]) == {pd.Timestamp("2026-03-04")}


def test_a_quiz_sheet_that_cannot_be_read_is_named():
    good = [["Name", "Date", "Q1"], ["Ada", "2026-10-05", 1]]
    found = read_file(as_workbook({"One": good, "Two": [["wer", "a"], ["Ada", 1]]}), "term.xlsx")
    assert any('"Two"' in note for note in found.notes)
    tags = [["Question", "Ratio"], ["Q1", 1], ["Q2", 0]]
    found = read_file(as_workbook({"One": good, "Two": tags}), "term.xlsx")
    assert any('"Two"' in note and "skill map" in note for note in found.notes)


def test_spreadsheet_error_is_not_an_empty_score():
    rows = [["Name", "Date", "Q1"], ["Ada", "2026-10-05", "#DIV/0!"], ["Ben", "2026-10-05", 1]]
    (problem,) = read_file(as_workbook({"One": rows}), "quiz.xlsx").problems
    assert "#DIV/0!" in problem.what


def test_q1_on_two_quizzes_is_two_questions_even_from_files_of_one_name(tmp_path):
    paths = [tmp_path / week / "grades.csv" for week in ("week1", "week2")]
    for day, path in enumerate(paths, start=1):
        path.parent.mkdir()
        path.write_text(f"Name,Date,Q1\nAda,2026-10-0{day},1")
    skills = pd.DataFrame({"item": ["Q1"], "skill": ["add"]})
    classroom = read([*paths, paths[0]], skills)
    assert classroom.answers["question"].tolist() == ["week1/grades: Q1", "week2/grades: Q1"]
    assert read(paths, skills.assign(link="same")).answers["question"].nunique() == 1


def test_problems_in_every_file_come_together(tmp_path):
    texts = {
        "a.csv": "Name,Q1,Q9\nAda,1,0\nBen,1,1\nCleo,oops,1",
        "b.csv": "",
        "map.csv": "Skills for term 1\n\nitem,add,take\nQ1,1,2",
        "roster.csv": "ID,Name\n1,Ada\n1,Ben",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    a, b, skills, roster = (tmp_path / name for name in texts)
    with pytest.raises(InputError) as caught:
        read([a, b], skills, roster)
    places = sorted((problem.file, problem.rows) for problem in caught.value.problems)
    assert places == [
        ("a.csv", ()),
        ("a.csv", (2,)),
        ("a.csv", (4,)),
        ("b.csv", ()),
        ("map.csv", (4,)),
        ("roster.csv", (2, 3)),
    ]


def test_downloaded_skill_map_comes_back_the_same():
    rows = [["Quiz", "=1+1", "", "-x"], ["Quiz", "Solve, then check", "a", "Ünits"]]
    skill_map = pd.DataFrame(rows, columns=["assessment", "item", "link", "skill"])
    assert read_skill_map(to_csv(skill_map), "map.csv").to_numpy().tolist() == rows


@pytest.mark.parametrize("name", ["quiz-scores.csv", "quiz-choices.csv", "answers.csv"])
def test_templates_make_a_class_as_they_are(name, tmp_path):
    for file, template in templates().items():
        (tmp_path / file).write_bytes(to_csv(template.table))
    classroom = read(tmp_path / name, tmp_path / "skill-map.csv", tmp_path / "roster.csv")
    assert classroom.answers["correct"].tolist()[:3] == [1, 1, 1]
    assert classroom.answers["correct"].count() == 9 and len(classroom.roster) == 3
