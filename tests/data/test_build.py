import io

import numpy as np
import pandas as pd
import pytest

from mldcm_core.data.build import build_classroom
from mldcm_core.errors import InputError

HEADER = "student,assessment,date,item,score"
MAP = "item,skill\nQ1,add\nQ2,take"


def frame(text):
    return pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)


def build(rows, skills=MAP, extra="", roster=None, **options):
    answers = frame("\n".join([HEADER + extra, *rows]))
    return build_classroom(answers, frame(skills), roster and frame(roster), **options)


def problems(*arguments, **options):
    with pytest.raises(InputError) as caught:
        build(*arguments, **options)
    return caught.value.problems


def correct(classroom):
    return classroom.answers["correct"].fillna(-1).tolist()


def test_every_problem_is_reported_at_once_with_its_row():
    rows = [
        "a,quiz,2026-10-05,Q1,1",
        "a,quiz,2026-10-05,Q1,0",
        "b,quiz,2026-10-05,Q1,lots",
        "c,quiz,2026-13-45,Q1,1",
        "d,quiz,2026-10-05,Q9,1",
        "e,quiz,2026-10-05,Q2,1",
        ",quiz,2026-10-05,Q1,1",
        "f,quiz,,Q1,1",
    ]
    found = problems(rows, "item,add,take\nQ1,1,0\nQ2,0,0")
    expected = {
        ("Answers", (2, 3)): "two different scores",
        ("Answers", (4,)): '"lots"',
        ("Answers", (5,)): '"2026-13-45"',
        ("Answers", (6,)): '"Q9"',
        ("Answers", (8,)): "student is empty",
        ("Answers", (9,)): "no date",
        ("Skill map", (3,)): 'no skill for "Q2"',
        ("Skill map", ()): '"take" has no question',
    }
    assert len(found) == len(expected)
    for problem in found:
        assert expected[problem.file, problem.rows] in problem.what
        assert problem.remedy


def test_empty_tables_and_missing_columns_are_named():
    assert "no answers" in problems([])[0].what
    with pytest.raises(InputError, match=r'(?s)"assessment", "score", "date".*skill map is empty'):
        build_classroom(frame("student,item\na,Q1"), pd.DataFrame())


def test_an_easy_question_and_a_student_with_no_answers_are_fine():
    rows = ["007,quiz,2026-10-05,Q1,1", "NA,quiz,2026-10-05,Q1,1", "7,quiz,,Q1,"]
    classroom = build(rows, roster="student,name,class\nzed,Zed,7B\n007,Ada,7B")
    assert correct(classroom) == [1, 1, -1]
    assert classroom.answers["time"].nunique() == 1
    assert classroom.roster.to_numpy().tolist() == [
        ["zed", "Zed", "7B", ""],
        ["007", "Ada", "7B", ""],
        ["NA", "NA", "", ""],
        ["7", "7", "", ""],
    ]
    assert classroom.skills == ["add"]


def test_the_fingerprint_follows_groups_but_not_names():
    rosters = [None, "student,name\na,Ada", "student,group\na,Blue", "student,group\na,Red"]
    prints = [build(["a,quiz,2026-10-05,Q1,1"], roster=roster).fingerprint for roster in rosters]
    assert prints[0] == prints[1] and len(set(prints)) == 3


def test_both_forms_of_the_map_agree_and_a_question_on_two_skills_counts_once():
    rows = ["a,quiz,2026-10-05,Q1,1", "a,quiz,2026-10-05,Q2,0"]
    grid = build(rows, "Question,Text,add,take\nq1,What is it?,x,\nQ2,And this?,1,1.0\nTotal,,2,1")
    listed = build(rows, "item,skill\nq1,add\nQ2,Add.\nQ2,take\nQ2,take\nQ2,add")
    assert grid.fingerprint == listed.fingerprint
    assert grid.tags.to_numpy().tolist() == [["q1", "add"], ["Q2", "add"], ["Q2", "take"]]
    assert len(listed.answers) == 2


def test_typed_and_text_tables_agree():
    text = frame("student,assessment,time,item,score\n1,1,0.5,1,1\n2,1,8,1,\n2,1,8,2,0")
    skills = pd.DataFrame({"item": [1, 2], "add": [True, True]})
    typed = build_classroom(text.replace("", None).astype(float), skills)
    pd.testing.assert_frame_equal(typed.answers, build_classroom(text, skills).answers)
    assert not typed.dated


def test_retake_on_another_day_is_a_new_sitting_and_on_one_day_the_first_counts():
    rows = ["a,q,2026-10-05,Q1,1,2", "a,q,2026-10-05,Q1,0,1", "a,q,2026-10-09,Q1,1,3"]
    assert correct(build(rows, extra=",attempt")) == [-1, 0, 1]
    rows = ["a,q,2026-10-09,Q1,1", "a,q,2026-10-05 1:00 PM,Q1,1", "a,q,2026-10-05 9:00,Q1,0"]
    classroom = build(rows)
    assert classroom.answers["attempt"].tolist() == [3, 2, 1]
    assert correct(classroom) == [1, -1, 0]


def test_an_abandoned_attempt_does_not_hide_the_next():
    assert correct(build(["a,q,,Q1,,1", "a,q,2026-10-05,Q1,1,2"], extra=",attempt")) == [-1, 1]


def test_a_row_given_twice_counts_once():
    assert correct(build(["a,q,2026-10-05,Q1,1"] * 2)) == [1, -1]


def test_partial_credit_needs_full_marks_unless_told_otherwise():
    rows = [f"s{score},q,2026-10-05,Q1,{score},4" for score in (1, 2, 4)]
    classroom = build(rows, extra=",max_score")
    assert correct(classroom) == [0, 0, 1]
    assert any("full marks" in note for note in classroom.notes)
    assert correct(build(rows, extra=",max_score", credit=0.5)) == [0, 1, 1]
    assert classroom.answers["score"].tolist() == [1, 2, 4]


def test_a_maximum_is_never_guessed_and_odd_scores_are_not_taken_on_trust():
    assert problems(["a,q,2026-10-05,Q1,2"])[0].option == "max_score"
    assert problems(["a,q,2026-10-05,Q1,-99"])[0].option == "out_of_range"
    assert problems(["a,q,2026-10-05,Q1,11,1"], extra=",max_score")[0].option == "out_of_range"


TWO_QUIZZES = [f"a,{quiz},2026-10-0{day},{item},1" for quiz, day in ("A1", "B2") for item in "12"]


def test_one_item_is_one_question_unless_the_map_tags_it_differently():
    same = "assessment,item,skill\nA,1,add\nA,2,add\nB,1,add\nB,2,add"
    assert build(TWO_QUIZZES, same).answers["question"].tolist() == ["1", "2", "1", "2"]
    split = build(TWO_QUIZZES, same.replace("B,2,add", "B,2,take"))
    assert split.answers["question"].tolist() == ["1", "A: 2", "1", "B: 2"]


def test_links_survive_in_a_classs_own_tags():
    linked = "assessment,item,skill,link\nA,1,add,x\nA,2,add,\nB,1,take,\nB,2,add,x"
    classroom = build(TWO_QUIZZES, linked)
    assert classroom.answers["question"].tolist() == ["A: 1 ↔ B: 2", "A: 2", "B: 1", "A: 1 ↔ B: 2"]
    tags = classroom.tags.to_csv(index=False)
    assert build(TWO_QUIZZES, tags).fingerprint == classroom.fingerprint
    assert build(TWO_QUIZZES[2:], tags).answers["question"].tolist() == ["B: 1", "A: 1 ↔ B: 2"]
    assert "Linked" in problems(TWO_QUIZZES, linked.replace("B,2,add", "B,2,take"))[0].what


def test_ignored_questions_need_no_skill():
    rows = ["a,q,2026-10-05,Q1,1", "a,q,2026-10-05,essay,7"]
    assert len(build(rows, ignore=["essay"]).answers) == 1
    assert len(build(rows, MAP + "\nessay,(ignore)").answers) == 1


def chain(quiz, links):
    """Answers and tags for questions that each join one skill to the next."""
    rows = [f"a,{quiz},2026-10-05,L{n},1" for n in links]
    return rows, "".join(f"\nL{n},s{n}\nL{n},s{n + 1}" for n in links)


def test_skills_are_connected_only_within_one_assessment():
    (first, early), (second, late) = chain("one", range(11)), chain("two", range(11, 22))
    assert len(build(first + second, MAP + early + late).skills) == 23


@pytest.mark.parametrize(
    ("rows", "tags"),
    [
        chain("final", range(12)),
        (["a,final,2026-10-05,W,1"], "".join(f"\nW,{s}" for s in "abcdef")),
    ],
)
def test_an_assessment_past_the_limits_is_set_aside_only_with_consent(rows, tags):
    rows = [*rows, "a,quiz,2026-10-01,Q1,1"]
    (problem,) = problems(rows, MAP + tags)
    assert '"final"' in problem.what and problem.option == "set_aside"
    classroom = build(rows, MAP + tags, set_aside=True)
    assert list(classroom.assessments.index) == ["quiz"] and classroom.skills == ["add"]
    assert any("set aside" in note for note in classroom.notes)


def test_too_many_skills_or_students_are_refused():
    rows = [f"a,q,2026-10-05,{n},1" for n in range(61)]
    tags = "item,skill" + "".join(f"\n{n},s{n}" for n in range(61))
    assert "61 skills" in problems(rows, tags)[0].what
    assert len(build(rows[:60], tags).skills) == 60
    crowd = pd.DataFrame({"student": np.arange(100_001)})
    with pytest.raises(InputError, match="more than 100,000 students"):
        build_classroom(crowd.assign(assessment="q", time=0, item="Q1", score=1), frame(MAP))


def test_skills_named_like_marks_are_still_skills():
    answers = pd.DataFrame(
        {"student": "1", "assessment": "A", "time": 0, "item": ["q1", "q2"], "score": 1}
    )
    tags = pd.DataFrame({"assessment": "A", "item": ["q1", "q2"], "skill": ["x", "y"]})
    assert build_classroom(answers, tags).skills == ["x", "y"]
