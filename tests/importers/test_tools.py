"""Each tool's export, against its right reading and with the tool's quirks."""

import datetime as dt
import io
import zipfile

import pandas as pd
import pytest

from mldcm_core.errors import InputError
from mldcm_core.importers import Options, read_file, read_roster
from mldcm_core.importers.rosters import read_enrolments, roster_files
from tests.importers.samples import FORMATS, sample

EXPORTS = sorted(p.parent.name for p in FORMATS.glob("*/expected.csv") if "oneroster" not in str(p))


def read_sample(layout, *edits, **options):
    data = sample(layout).read_bytes()
    for old, new in edits:
        assert old.encode() in data
        data = data.replace(old.encode(), new.encode())
    return read_file(data, sample(layout).name, Options(**options))


def assert_reads_as_expected(table, layout):
    types = {"student": "str", "item": "str", "attempt": "Int64", "score": float}
    expected = pd.read_csv(FORMATS / layout / "expected.csv", dtype=types | {"max_score": float})
    expected["date"] = expected["date"].astype("str")
    found = table.assign(date=table["date"].dt.strftime("%Y-%m-%d").astype("str"))
    pd.testing.assert_frame_equal(found[expected.columns], expected)


def query(reading, option):
    return next(query for query in reading.queries if query.option == option)


@pytest.mark.parametrize("layout", EXPORTS)
def test_sample_reads_as_expected(layout):
    reading = read_sample(layout)
    assert_reads_as_expected(reading.table, layout)
    assert reading.table["assessment"].str.endswith("Fractions check 1").all()
    assert not reading.problems


@pytest.mark.parametrize("layout", EXPORTS)
def test_only_what_the_export_lacks_is_asked(layout):
    lacks = {
        "canvas_new_quizzes": ["max_score"],
        "microsoft_forms": ["max_score"],
        "zipgrade_standard": ["date"],
    }
    assert [q.option for q in read_sample(layout).open_queries] == lacks.get(layout, [])


@pytest.mark.parametrize("layout", [name for name in EXPORTS if sample(name).suffix == ".csv"])
def test_export_saved_again_with_semicolons_and_a_title(layout):
    cells = pd.read_csv(sample(layout), header=None, dtype=str, keep_default_na=False)
    text = "Results for 7B\n\n" + cells.to_csv(sep=";", header=False, index=False) + ";;;\n"
    assert_reads_as_expected(read_file(text.encode("utf-16"), "quiz.csv").table, layout)


@pytest.mark.parametrize("layout", ["oneroster_1_1", "oneroster_1_2"])
def test_oneroster_reads_as_expected(layout):
    expected = pd.read_csv(FORMATS / layout / "expected.csv", dtype="str", keep_default_na=False)
    files = roster_files(FORMATS / layout / "users.csv")
    pd.testing.assert_frame_equal(read_enrolments(files), expected)
    assert read_roster(files)["class"].tolist() == ["Maths 7B"] * 8
    assert read_roster(files, ["maths 7, extension"])["student"].tolist() == ["004217"]


def test_oneroster_keeps_no_password_phone_or_deleted_student():
    files = roster_files(FORMATS / "oneroster_1_1")
    users = files["users.csv"].replace(b",,,,07,", b",555-0100,555-0101,,07,hunter2")
    files["users.csv"] = users.replace(b"u-0002,,", b"u-0002,tobedeleted,")
    roster = read_roster({"bundle.zip": zipped(files)})
    assert len(roster) == 7
    assert "hunter2" not in roster.to_csv() and "555-01" not in roster.to_csv()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def test_google_download_is_read_inside_its_zip():
    path = sample("google_forms_csv")
    reading = read_file(zipped({path.name: path.read_bytes()}), f"{path.name}.zip")
    assert_reads_as_expected(reading.table, "google_forms_csv")


def test_linked_sheet_says_what_to_export_or_takes_a_key():
    reading = read_sample("google_forms_sheet")
    assert not reading.has_scores
    assert "Download responses" in query(reading, "key").text
    key = ["3/4", "35%", "5", "21", "18", ""]
    marked = read_sample("google_forms_sheet", key=key, day_first=False)
    assert marked.ready
    full = read_sample("google_forms_csv").table.query("not item.str.startswith('Explain')")
    assert marked.table["score"].tolist() == (full["score"] == full["max_score"]).tolist()
    assert marked.table["date"].tolist() == full["date"].tolist()


def test_missing_maximum_is_suggested_then_applied():
    asked = query(read_sample("microsoft_forms"), "max_score")
    assert list(asked.suggested.values()) == [1, 1, 1, 2, 1, 2]
    settled = read_sample("microsoft_forms", max_score=asked.suggested)
    assert settled.ready and query(settled, "max_score").answered
    assert settled.questions["max_score"].tolist() == [1, 1, 1, 2, 1, 2]


@pytest.mark.parametrize("layout", ["zipgrade_standard", "zipgrade_full"])
def test_zipgrade_takes_the_teachers_date(layout):
    reading = read_sample(layout, date={"Fractions check 1": dt.date(2026, 11, 2)})
    assert reading.ready
    assert set(reading.table["date"]) == {pd.Timestamp("2026-11-02")}


def test_zipgrade_key_versions_are_different_questions():
    table = read_sample("zipgrade_standard", ("6,3,50,A", "6,3,50,B")).table
    assert table["question"].nunique() == 12
    assert set(table.loc[table["student"] == "118377", "item"].str[-7:]) == {"(key B)"}


def test_zipgrade_padding_of_zeros_is_no_question():
    assert len(read_sample("zipgrade_standard", (",,,,", ",0,0,0,0")).questions) == 6


def test_all_zero_student_is_queried_and_can_be_absent():
    edit = ("6,1,16.6667,A,0,1,", "6,0,0,A,0,0,")
    kept = read_sample("zipgrade_standard", edit)
    assert query(kept, "zero_students").subjects == {"118203": "Iñaki Peñalvora"}
    assert kept.table["score"].notna().all()
    table = read_sample("zipgrade_standard", edit, zero_students={"118203": "absent"}).table
    assert set(table.loc[table["score"].isna(), "student"]) == {"118203"}


def test_all_zero_question_is_queried_and_can_be_unmarked():
    edits = [("by 2,2.0", "by 2,0.0"), ("a half,1.0", "a half,0.0")]
    assert query(read_sample("canvas_classic", *edits), "zero_questions").waiting == (
        "Fractions check 1: 90416",
    )
    table = read_sample("canvas_classic", *edits, zero_questions="unmarked").table
    assert table.loc[table["item"] == "90416", "score"].isna().all()


def test_canvas_without_school_ids_uses_its_own():
    table = read_sample("canvas_classic", ("name,id,sis_id", "name,id,root_account")).table
    assert table["student"].iloc[0] == "5202"


def test_moodle_in_french_with_decimal_commas():
    text = (
        "Nom;Prénom;Adresse de courriel;État;Commencé le;Terminé;Temps utilisé;Note/2,00;"
        "Q. 1 /0,50;Q. 2 /1,50\n"
        "Aube;Léa;lea@example.org;Terminé;3 févr. 2026 09:00;3 févr. 2026 09:10;10 min;0,5;0,50;-\n"
        "Bois;Noé;noe@example.org;Terminé;3 févr. 2026 09:00;3 févr. 2026 09:10;10 min;-;-0,25;"
        "Nécessite évaluation\nMoyenne globale;;;;;;;0,5;0,5;0\n"
    )
    reading = read_file(text.encode("cp1252"), "notes.csv")
    assert reading.ready
    assert reading.students["name"].tolist() == ["Léa Aube", "Noé Bois"]
    assert reading.table["score"].fillna(9).tolist() == [0.5, 0, -0.25, 9]
    assert set(reading.table["date"]) == {pd.Timestamp("2026-02-03")}


def test_mistyped_id_on_a_form_is_not_a_retake():
    reading = read_sample("google_forms_csv", ('"118377"', '"118420"'))
    assert len(reading.students) == 8


def test_form_with_no_identity_question_asks_which_column():
    edits = [("Student ID", "Secret word"), ('"Name', '"Who')]
    assert query(read_sample("google_forms_csv", *edits), "columns").required
    reading = read_sample("google_forms_csv", *edits, columns={"student": "Secret word"})
    assert_reads_as_expected(reading.table, "google_forms_csv")


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("Name,SID,Email,Quiz 1,Quiz 1 - Max Points\nAda,1,a@example.org,3,5", "Review Grades"),
        ("Student,ID,SIS Login ID,Quiz 1 (55),Current Score\nAda,1,ada,3,60", "Student Analysis"),
        (
            "Surname,First name,State,Started on,Completed,Time taken,Grade/8.00,Response 1\n"
            "Lee,Ada,Finished,5 May 2026 9:00,5 May 2026 9:10,10 mins,3.00,3/4",
            "Marks for each question",
        ),
        ("Name,Score,Percent\nAda,7,70\nBen,8,80", "question by question"),
    ],
)
def test_file_without_question_scores_says_what_to_export(text, advice):
    with pytest.raises(InputError, match=advice):
        read_file(text.encode(), "grades.csv")


@pytest.mark.parametrize("layout", ["canvas_classic", "google_forms_csv", "gradescope"])
def test_averages_added_under_an_export_are_no_student(layout):
    data = sample(layout).read_bytes().rstrip() + b"\n\nAverage,,,,,,,,,0.5,,0.75\n"
    found = read_file(data, sample(layout).name)
    assert not found.problems
    assert_reads_as_expected(found.table, layout)
