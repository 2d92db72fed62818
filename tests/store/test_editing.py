import datetime
from dataclasses import replace

import pytest

from mldcm_core import importers
from mldcm_core.errors import InputError
from mldcm_core.reports.csv_file import to_csv
from mldcm_core.results.cuts import Cuts
from mldcm_core.store import adding, quizzes, students, tagging
from mldcm_core.store.gradebook import Gradebook

FIRST = ("007,Ada Quill,1,0,1", "008,Bo Rook,0,1,1")


def arrive(book, name, rows=FIRST, day=5, confirmed=None):
    data = "\n".join(["ID,Name,Date,Q1,Q2,Q3", *rows]).split("\n")
    dated = [data[0]] + [
        ",".join([*cells[:2], f"2026-10-{day:02}", *cells[2:]])
        for cells in (row.split(",") for row in data[1:])
    ]
    reading = importers.read_file("\n".join(dated).encode(), f"{name}.csv")
    assert reading.ready, reading.queries
    return adding.arrive(book, reading, confirmed or {})


def scores(book, quiz="Quiz 1"):
    grid = quizzes.score_grid(book, quiz).dropna(how="all")
    return {
        (key[0], key[3]): list(row) for key, row in zip(grid.index, grid.to_numpy(), strict=True)
    }


def skills(book):
    return dict(zip(book.questions["question"], book.questions["skills"], strict=True))


@pytest.fixture
def two():
    book = adding.add(arrive(Gradebook("Year 7"), "Quiz 1"), {})
    book = adding.add(arrive(book, "Quiz 2", ("007,Ada Quill,1,1,0", "008,Bo Rook,0,0,1"), 12), {})
    return tagging.tag(book, book.questions["question"], ["Ratio"])


def test_wording_stands_for_an_item_and_beside_it_where_used_twice(two):
    asked = two.questions
    wording = asked[["question"]].assign(text=["Halve 8", "Part a", "Part a", "Part a", "", ""])
    titles = quizzes.worded(replace(two, wording=wording), asked, ["item"])["item"]
    assert list(titles) == ["Halve 8", "Q2: Part a", "Q3: Part a", "Part a", "Q2", "Q3"]


@pytest.mark.parametrize("name", ["Quiz 1", "quiz 1", "Download"])
def test_one_file_added_twice_counts_once(two, name):
    arrival = arrive(two, name)
    assert [overlap.identical for overlap in arrival.overlaps] == [True]
    assert adding.add(arrival, {}).answers is two.answers


@pytest.mark.parametrize(
    ("how", "expected"),
    [
        ("update", {("007", 1): [0, 1, 1], ("008", 1): [0, 1, 1], ("009", 1): [1, 0, 0]}),
        ("replace", {("007", 1): [0, 1, 1], ("009", 1): [1, 0, 0]}),
        (
            "retake",
            {
                ("007", 1): [1, 0, 1],
                ("007", 2): [0, 1, 1],
                ("008", 1): [0, 1, 1],
                ("009", 1): [1, 0, 0],
            },
        ),
    ],
)
def test_a_newer_export_of_a_quiz(two, how, expected):
    arrival = arrive(
        two, "Quiz 1", ("007,Ada Quill,0,1,1", "008,Bo Rook,,,", "009,Cy Vane,1,0,0"), 7
    )
    assert arrival.overlaps[0].unclear
    book = adding.add(arrival, {"Quiz 1": how})
    assert scores(book) == expected
    assert scores(book, "Quiz 2") == scores(two, "Quiz 2")
    assert book.classroom.answers["correct"].count() == 3 * (len(expected) + 2)


@pytest.mark.parametrize("day", [5, 7])
def test_correcting_one_day_keeps_a_students_other_attempt(two, day):
    book = adding.add(arrive(two, "Quiz 1", ("007,Ada Quill,1,1,1",), 7), {"Quiz 1": "retake"})
    expected = scores(book) | {("007", 1 + (day == 7)): [0, 0, 1]}
    assert scores(adding.add(arrive(book, "Quiz 1", ("007,Ada Quill,0,0,1",), day), {})) == expected


def test_an_export_downloaded_again_with_a_late_paper_is_not_another_quiz(two):
    arrival = arrive(two, "Quiz 1 (1)", (*FIRST, "009,Cy Vane,1,0,0"))
    assert [(o.known_as, o.unclear) for o in arrival.overlaps] == [("Quiz 1", True)]
    assert len(scores(adding.add(arrival, {}))) == 3
    assert not arrive(two, "Quiz 1 (2)", day=19).overlaps


def test_one_student_may_score_the_same_on_two_quizzes_in_a_day():
    book = adding.add(arrive(Gradebook("Ada"), "Area", FIRST[:1]), {})
    assert len(quizzes.summary(adding.add(arrive(book, "Ratio", FIRST[:1]), {}))) == 2


def test_a_maximum_given_once_holds_for_everyone():
    text = b"student,date,item,score,max_score\na,2026-10-05,Q1,2,2\nb,2026-10-05,Q1,1,"
    arrival = adding.arrive(Gradebook("Year 7"), importers.read_file(text, "a.csv"), {})
    assert arrival.answers["max_score"].tolist() == [2, 2]


def test_a_confirmed_match_is_remembered(two):
    rows = ("Speedy,Speedy,1,1,0", "008,Bo Rook,0,0,1")
    book = adding.add(arrive(two, "Quiz 3", rows, 19, {"Speedy": "007"}), {})
    book = adding.add(arrive(book, "Quiz 4", rows, 26), {})
    assert list(book.roster["student"]) == ["007", "008"]
    assert scores(book, "Quiz 4")["007", 1] == [1, 1, 0]


def test_a_later_roster_adds_details_and_no_doubles(two):
    listed = importers.read_roster({"r.csv": b"ID,Name,Group\n007,Ada Quill,Red\n010,Di Wren,Blue"})
    roster = adding.add_roster(two, listed, {}).roster
    assert dict(roster[["student", "group"]].to_numpy()) == {"007": "Red", "008": "", "010": "Blue"}


def test_untagged_questions_hold_results_back_until_left_out(two):
    book = adding.add(arrive(two, "Quiz 3", day=19), {})
    with pytest.raises(InputError, match='3 questions of "Quiz 3"'):
        _ = book.classroom
    for settled in (
        tagging.ignore(book, book.untagged["question"]),
        quizzes.set_aside(book, "Quiz 3", True),
    ):
        assert settled.classroom.fingerprint == two.classroom.fingerprint


def test_linked_questions_are_one_and_share_their_tags(two):
    book = tagging.tag(tagging.link(two, ["Quiz 1: Q1", "Quiz 2: Q3"]), ["Quiz 2: Q3"], ["Area"])
    assert skills(book)["Quiz 1: Q1"] == ["Area"]
    (joined,) = book.classroom.tags.query("skill == 'Area'")["question"]
    assert tagging.ignore(book, [joined]).ignored == {"Quiz 1: Q1", "Quiz 2: Q3"}
    assert len(tagging.unlink(book, ["Quiz 1: Q1"]).classroom.tags) == 6
    with pytest.raises(InputError, match="one question from each quiz"):
        tagging.link(book, ["Quiz 1: Q2", "Quiz 2: Q3"])


def test_a_downloaded_map_tags_another_class_quiz_by_quiz(two):
    book = tagging.tag(two, ["Quiz 1: Q2"], ["=Area", "Ratio"])
    book = tagging.ignore(tagging.link(book, ["Quiz 1: Q1", "Quiz 2: Q3"]), ["Quiz 2: Q1"])
    other = tagging.use_map_file(Gradebook("Year 8"), to_csv(book.skill_map), "map.csv")
    other = adding.add(arrive(other, "Quiz 1"), {})
    other = adding.add(
        arrive(other, "Quiz 2", ("007,Ada Quill,1,1,0", "008,Bo Rook,0,0,1"), 12), {}
    )
    assert other.classroom.fingerprint == book.classroom.fingerprint


def test_a_map_of_bare_numbers_does_not_tag_next_weeks_quiz(two):
    book = tagging.use_map_file(two, b"item,skill\nQ1,Area\nQuiz 3: Q2,Area", "map.csv")
    assert skills(book)["Quiz 2: Q1"] == ["Area"]
    book = adding.add(arrive(book, "Quiz 3", day=19), {})
    assert list(book.untagged["question"]) == ["Quiz 3: Q1", "Quiz 3: Q3"]


def test_a_make_up_typed_on_an_undated_row_takes_the_date_shown():
    text = b"Name,Date,Q1\nAda,2026-10-05,1\nBo,,"
    book = adding.add(adding.arrive(Gradebook("7"), importers.read_file(text, "A.csv"), {}), {})
    book = quizzes.correct_paper(book, "A", quizzes.score_grid(book, "A").index[1], {"Q1": 0})
    assert tagging.tag(book, ["A: Q1"], ["Area"]).classroom.answers["correct"].tolist() == [1, 0]


def test_renaming_and_merging_skills(two):
    book = replace(
        tagging.tag(two, ["Quiz 1: Q1"], ["area", "RATIO"]), cuts=Cuts(0.5, {"area": 0.8})
    )
    renamed = tagging.merge_skills(book, ["area"], "Area")
    assert (renamed.skills, renamed.cuts.of("Area")) == (("Ratio", "Area"), 0.8)
    with pytest.raises(InputError, match="already a skill"):
        tagging.merge_skills(book, ["area"], "ratio")
    merged = tagging.merge_skills(book, ["area", "Ratio"], "Shape")
    assert set(map(tuple, skills(merged).values())) == {("Shape",)}
    assert merged.cuts == Cuts()


def test_pasted_standards_lose_their_bullets_only():
    pasted = "• 7.RP.1\tUnit rates\n\n2) Area\n3.2 Volume"
    assert tagging.pasted_skills(pasted) == ["7.RP.1 Unit rates", "Area", "3.2 Volume"]


def test_question_ranges():
    assert tagging.numbered("Q1 – Q3, 5 and 7 to 8", 8) == [0, 1, 2, 4, 6, 7]
    assert tagging.numbered("", 2) == tagging.numbered("All", 2) == [0, 1]
    for bad in ("0", "3-1", "9", "x"):
        with pytest.raises(InputError, match="1 to 8"):
            tagging.numbered(bad, 8)


def test_a_renamed_and_redated_quiz_keeps_its_tags_and_links(two):
    book = quizzes.rename(tagging.link(two, ["Quiz 1: Q1", "Quiz 2: Q1"]), "Quiz 1", "Pretest")
    book = quizzes.move(book, "Pretest", datetime.date(2026, 10, 20))
    assert list(book.classroom.assessments.index) == ["Quiz 2", "Pretest"]
    assert len(book.classroom.tags) == 5
    with pytest.raises(InputError, match="Another quiz"):
        quizzes.rename(book, "Pretest", "quiz 2")


def test_correcting_a_score_and_typing_in_a_make_up(two):
    book = adding.add_roster(two, importers.read_roster({"r.csv": b"ID,Name\n010,Di Wren"}), {})
    ada, _, di = quizzes.score_grid(book, "Quiz 1").index
    book = quizzes.set_maxima(book, "Quiz 1", {"Q2": 2})
    book = quizzes.correct_paper(book, "Quiz 1", ada, {"Q2": 2})
    book = quizzes.correct_paper(book, "Quiz 1", di, {"Q1": 1, "Q2": 1, "Q3": 0})
    assert scores(book) == {("007", 1): [1, 2, 1], ("008", 1): [0, 1, 1], ("010", 1): [1, 1, 0]}
    for credit, right in ((1.0, 1), (0.5, 2)):
        answers = replace(book, credit=credit).classroom.answers
        assert answers.query("student == '010'")["correct"].sum() == right
    with pytest.raises(InputError, match="out of 2"):
        quizzes.correct_paper(book, "Quiz 1", ada, {"Q2": 3})


def test_two_entries_for_one_student_join_and_are_deleted_together(two):
    book = adding.add(arrive(two, "Quiz 3", ("X1,Zed Oak,1,1,0", "008,Bo Rook,0,0,1"), 19), {})
    with pytest.raises(InputError, match="Both have scores"):
        students.merge(book, "X1", "008")
    book = students.merge(students.describe(book, {"X1": {"group": "Red"}}), "X1", "007")
    assert list(book.roster.loc[0, ["name", "group"]]) == ["Ada Quill", "Red"]
    assert scores(book, "Quiz 3")["007", 1] == [1, 1, 0]
    assert students.all_ids(book, "007") == {"007", "X1"}
    book = students.delete(book, "007")
    assert (list(book.roster["student"]), len(book.matches), len(book.former_ids)) == (
        ["008"],
        0,
        0,
    )


@pytest.mark.parametrize(("second", "questions"), [("Ratio", 2), ("Area", 3), ("(ignore)", 2)])
def test_a_tidy_table_gives_the_same_class_as_on_the_command_line(tmp_path, second, questions):
    rows = [
        f"{student},{quiz},{day},{item},{score}"
        for student, quiz, day in (("a", "A", 1), ("b", "A", 1), ("a", "A", 3), ("a", "B", 8))
        for item, score in (("Q1", day % 3 % 2), ("Q2", 1))
    ]
    answers, skill_map = tmp_path / "answers.csv", tmp_path / "map.csv"
    answers.write_text("\n".join(["student,assessment,time,item,score", *rows]))
    skill_map.write_text(f"assessment,item,skill\nA,Q1,Ratio\nA,Q2,Area\nB,Q1,{second}\nB,Q2,Area")
    reading = importers.read_file(answers.read_bytes(), answers.name)
    book = adding.add(adding.arrive(Gradebook("Year 7"), reading, {}), {})
    classroom = tagging.use_map_file(book, skill_map.read_bytes(), skill_map.name).classroom
    assert len(classroom.tags) == questions
    assert classroom.fingerprint == importers.read(answers, skill_map).fingerprint

    book = tagging.use_map_file(Gradebook("Year 7"), skill_map.read_bytes(), skill_map.name)
    for part in (rows[:-2], rows[-2:]):
        text = "\n".join(["student,assessment,time,item,score", *part])
        book = adding.add(adding.arrive(book, importers.read_file(text.encode(), "a.csv"), {}), {})
    assert book.classroom.fingerprint == classroom.fingerprint


def test_one_student_under_two_nicknames_has_made_two_attempts(two):
    rows = ("Speedy,Speedy,1,1,0", "Zoom,Zoom,0,0,1")
    book = adding.add(arrive(two, "Quiz 3", rows, 19, {"Speedy": "007", "Zoom": "007"}), {})
    assert scores(book, "Quiz 3") == {("007", 1): [1, 1, 0], ("007", 2): [0, 0, 1]}
