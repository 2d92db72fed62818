"""Rosters, and who is who across files."""

import pandas as pd
import pytest

from mldcm_core.errors import InputError
from mldcm_core.importers import (
    Options,
    apply_matches,
    match_students,
    read,
    read_file,
    read_roster,
)

ROSTER = read_roster(
    {
        "roster.csv": "ID,First name,Last name,E-mail,Class,Phone\n"
        "007,Zoé,Muñoz,zoe@example.org,7B,555-0100\n"
        "012,Sam,Lee,sam1@example.org,7B,\n"
        "105,Sam,Lee,sam2@example.org,7C,\n"
        "230,Jonathan,Adler,jon@example.org,7B,\n".encode()
    }
)
SKILLS = pd.DataFrame({"item": ["Q1"], "skill": ["add"]})


def quiz(header, *rows, **options):
    text = "\n".join([f"{header},Q1", *(f"{row},1" for row in rows)])
    return read_file(text.encode(), "Quiz.csv", Options(date="2026-10-05", **options))


def outcome(header, *rows, remembered=None, **options):
    matches = match_students(quiz(header, *rows, **options).students, ROSTER, remembered)
    return [match.student or match.candidates for match in matches]


@pytest.mark.parametrize(
    ("header", "row", "expected"),
    [
        ("ID", "007", "007"),
        ("ID", "7", "007"),
        ("Email", "ZOE@example.org", "007"),
        ("ID,Email", "5201,zoe@example.org", "007"),
        ("Name", '"MUNOZ, zoe"', "007"),
        ("Student", "Zoe Munoz", "007"),
        ("Name,Class", "Sam Lee,7c", "105"),
        ("Name", "Priya Nair", "Priya Nair"),
        ("ID,Name", "999,Jonathon Adler", "999"),
        ("Name", "Sam Lee", ("012", "105")),
        ("Name", "Jonathon Adler", ("230",)),
        ("Name", "Jon Adler", ("230",)),
        ("Name", "Zoé", ("007",)),
        ("ID,Name", "999,Jonathan Adler", ("230",)),
        ("ID,Name", "007,Jonathan Adler", ("230", "007")),
    ],
)
def test_only_certain_matches_are_made_unasked(header, row, expected):
    assert outcome(header, row) == [expected]


def test_confirmed_matches_are_remembered():
    remembered = {"Jon Adler": "230", "Zoé": "Zoé"}
    assert outcome("Name", "Jon Adler", "Zoé", remembered=remembered) == ["230", "Zoé"]


def test_someone_already_on_the_quiz_is_no_near_match():
    assert outcome("Name", "Jonathon Adler", "Jonathan Adler") == ["Jonathon Adler", "230"]
    assert outcome("ID", "7", "007") == ["7", "007"]


def test_one_name_twice_is_asked_about_and_can_stay_two():
    rows = ("Name", "Sam Lee", "sam lee")
    assert [query.option for query in quiz(*rows).open_queries] == ["same_name"]
    assert quiz(*rows, same_name="retake").table["attempt"].tolist() == [1, 2]
    assert outcome(*rows, same_name="different") == [("012", "105")] * 2
    assert outcome("Name,Class", "Sam Lee,7C", "Sam Lee,7B") == ["105", "012"]


def test_new_students_join_the_roster_and_known_ones_keep_their_details():
    reading = quiz("Name,Group", "zoe munoz,red", "Priya Nair,")
    table, roster = apply_matches(reading, match_students(reading.students, ROSTER), ROSTER)
    assert table["student"].tolist() == ["007", "Priya Nair"]
    assert roster.iloc[0].tolist() == ["007", "Zoé Muñoz", "zoe@example.org", "7B", "red"]
    assert len(roster) == 5


def frame(day, **columns):
    return pd.DataFrame(columns).assign(Date=f"2026-10-0{day}", Q1=1)


def test_near_matches_stop_a_fit_until_decided():
    quizzes = [frame(1, Name=["Jon Adler"]), frame(2, ID=["230"], Name=["Jonathan Adler"])]
    with pytest.raises(InputError, match='Is "Jon Adler" the same student as "230"'):
        read(quizzes, SKILLS)
    for reply in ({"same": {"Jon Adler": "230"}}, {"near_matches": "accept"}):
        assert read(quizzes, SKILLS, **reply).roster["student"].tolist() == ["230"]
    assert len(read(quizzes, SKILLS, near_matches="separate").roster) == 2
    with pytest.raises(InputError, match='"320"'):
        read(quizzes, SKILLS, same={"Jon Adler": "320"})


def test_one_student_under_two_labels_has_made_two_attempts():
    answers = frame(1, Name=["Jonny", "Jon"]).assign(Q1=[0, 1])
    classroom = read(answers, SKILLS, ROSTER, same={"Jon": "230", "Jonny": "230"})
    assert classroom.answers["attempt"].tolist() == [1, 2]
    assert classroom.answers["correct"].dropna().tolist() == [0]


def test_namesakes_in_different_classes_are_not_merged_unasked():
    first = frame(1, Name=["Sam Lee", "Ada Roy", "Ben Oak"]).assign(Class="7B")
    second = frame(2, Name=["Sam Lee", "Cleo Park", "Dev Shah"]).assign(Class="7C")
    with pytest.raises(InputError, match="Sam Lee"):
        read([first, second], SKILLS)
    assert len(read([first, second], SKILLS, near_matches="separate").roster) == 6


@pytest.mark.parametrize(
    ("text", "students"),
    [
        ("Ada Roy\nSam Lee\n\nSam Lee\n", ["Ada Roy", "Sam Lee (1)", "Sam Lee (2)"]),
        ("Maths 7B\n\nAda Roy\nSam Lee", ["Ada Roy", "Sam Lee"]),
        ("Roy, Ada\nLee, Sam", ["Roy, Ada", "Lee, Sam"]),
        ("007\tAda Roy\n012\tSam Lee", ["007", "012"]),
        ("Year 7\nName;Class\nSam Lee;7B\nSam Lee;7C", ["Sam Lee (7B)", "Sam Lee (7C)"]),
    ],
)
def test_pasted_rosters(text, students):
    assert read_roster({"Pasted": text.encode()})["student"].tolist() == students


def test_a_second_column_is_not_made_part_of_a_whole_name():
    with pytest.raises(InputError, match="Put a header"):
        read_roster({"Pasted": b"Ada Roy,Blue\nSam Lee,Red"})


def test_roster_keeps_nothing_else():
    assert list(ROSTER.columns) == ["student", "name", "email", "class", "group"]
