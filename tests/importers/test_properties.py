"""Random classes survive every generic layout; mangled and oversized files get a message."""

import csv
import datetime as dt
import io
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mldcm_core.data.limits import MAX_FILE_BYTES
from mldcm_core.errors import InputError
from mldcm_core.importers import (
    Options,
    apply_matches,
    assemble,
    delimited,
    match_students,
    read,
    read_file,
    read_roster,
    read_skill_map,
)
from tests.importers.samples import FORMATS, as_workbook

NAMES = ["Zoé Muñoz", "Sam Lee", "O'Neil, Jr.", 'Ada "Addy" Roy', "小岚 欧阳", "NA", "Max", "a;b|c"]
DATE_FORMATS = ["%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%d.%m.%Y", "%Y/%m/%d 09:30"]


def quick(examples):
    return settings(max_examples=examples, derandomize=True, deadline=None, database=None)


@st.composite
def classes(draw):
    """Answers as (student, name, quiz, date, item, score, maximum); a score may be None."""
    ids = draw(st.lists(st.integers(0, 999), min_size=1, max_size=5, unique=True))
    students = [(f"{number:04}", draw(st.sampled_from(NAMES))) for number in ids]
    answers = []
    for quiz in range(draw(st.integers(1, 3))):
        date = draw(st.dates(dt.date(2020, 1, 1), dt.date(2030, 1, 1)))
        maxima = draw(st.lists(st.integers(1, 4), min_size=1, max_size=4))
        for place, (student, name) in enumerate(students):
            for number, maximum in enumerate(maxima, start=1):
                points = st.integers(0, 2 * maximum).map(lambda halves: halves / 2)
                score = draw(points | st.none() if place else points)
                answers.append((student, name, f"Quiz {quiz}", date, f"Q{number}", score, maximum))
    return answers


def long_sheets(answers):
    header = ["Student ID", "Name", "Assessment", "Date", "Item", "Score", "Max score"]
    return {"Answers": [header, *map(list, answers)]}


def wide_sheets(answers):
    headers, rows = {}, {}
    for student, name, quiz, date, item, score, maximum in answers:
        headers.setdefault(quiz, {})[f"{item} ({maximum} pts)"] = None
        rows.setdefault(quiz, {}).setdefault(student, [student, name, date]).append(score)
    return {quiz: [["ID", "Name", "Date", *headers[quiz]], *rows[quiz].values()] for quiz in rows}


def as_text(rows, separator, encoding, date_format, title):
    def cell(value):
        if isinstance(value, dt.date):
            return value.strftime(date_format)
        if isinstance(value, float):
            return f"{value:g}".replace(".", "," if separator == ";" else ".")
        return value

    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows([*title, *(map(cell, row) for row in rows)])
    return out.getvalue().encode(encoding)


def recovered(readings):
    assert all(reading.ready for reading in readings)
    table = pd.concat([reading.table for reading in readings])
    table = table.assign(date=table["date"].dt.date, score=table["score"].astype(object))
    table["score"] = table["score"].where(table["score"].notna(), None)
    columns = ["student", "name", "assessment", "date", "item", "score", "max_score"]
    return list(table[columns].itertuples(index=False, name=None))


@quick(40)
@given(
    classes(),
    st.sampled_from([long_sheets, wide_sheets]),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(DATE_FORMATS),
    st.sampled_from([[], [["Year 7, set 2"], []]]),
)
def test_text_round_trip(answers, layout, separator, encoding, date_format, title):
    readings = [
        read_file(as_text(rows, separator, encoding, date_format, title), f"{name}.csv")
        for name, rows in layout(answers).items()
    ]
    assert recovered(readings) == answers


@quick(20)
@given(classes(), st.sampled_from([long_sheets, wide_sheets]))
def test_workbook_round_trip(answers, layout):
    assert recovered([read_file(as_workbook(layout(answers)), "Quiz 0.xlsx")]) == answers


@quick(15)
@given(classes())
def test_dashboard_and_command_line_make_the_same_class(tmp_path_factory, answers):
    skills = pd.DataFrame({"item": [f"Q{n}" for n in range(1, 5)], "skill": list("abab")})
    path = tmp_path_factory.mktemp("class") / "Quiz 0.xlsx"
    path.write_bytes(as_workbook(wide_sheets(answers)))
    reading, nobody = read_file(path.read_bytes(), path.name), pd.DataFrame()
    remembered = {student: student for student, *_ in answers}
    matches = match_students(reading.students, nobody, remembered)
    table, roster = apply_matches(reading, matches, nobody)
    classroom = assemble([table], skills, roster)
    assert classroom.fingerprint == read(path, skills).fingerprint
    right = [score == maximum for *_, score, maximum in answers if score is not None]
    assert classroom.answers["correct"].dropna().tolist() == right


SAMPLES = [
    *(p.read_bytes() for p in sorted(FORMATS.glob("*/*")) if p.name != "expected.csv"),
    b"student,assessment,date,item,score,max_score,attempt\na,q,2026-10-05,1,1,2,1\nb,q,,2,,2,\n",
    b"student,assessment,time,item,score\na,q,1,1,1\na,q,2,1,0\nb,r,3,2,1\n",
    b"Name,Class,Date,1,2\nKey,,,A,B\nAda,7B,3/4/2026,A,C\nAda,7C,3/4/2026,,B\n",
    b"Name,1,2\nOut of,1,2\nAda,1,2\nBen,TRUE,\nAda,0,1\n",
    b"assessment,item,add,take\nq,1,1,0\nq,2,0,1\n",
    b"item,skill,link\n1,add,x\n2,take,\n",
]
SPLINTERS = [
    b"",
    b",",
    b"\n",
    b'"',
    b"\0",
    b"\xff",
    b"-",
    b"9" * 30,
    b"/",
    b"{}",
    b"\r",
    b"\t",
    b"1",
]


@quick(120)
@given(
    st.sampled_from(SAMPLES),
    st.lists(
        st.tuples(
            st.integers(0, 999), st.sampled_from([0, 1, 5, 40, 10**6]), st.sampled_from(SPLINTERS)
        ),
        min_size=1,
        max_size=4,
    ),
)
def test_mangled_files_give_a_result_or_a_message(data, edits):
    for place, length, splinter in edits:
        start = place * len(data) // 1000
        data = data[:start] + splinter + data[start + length :]
    for reader in (read_whole, read_skill_map, lambda data, name: read_roster({name: data})):
        try:
            assert len(reader(data, "mangled.csv").columns)
        except InputError as error:
            assert error.problems and all(problem.what for problem in error.problems)


def read_whole(data, name):
    options = Options(date="2026-10-05", day_first=True, max_score="highest", same_name="different")
    reading, nobody = read_file(data, name, options), pd.DataFrame()
    table, roster = apply_matches(reading, match_students(reading.students, nobody), nobody)
    if reading.ready:
        assemble([table], reading.questions[["question"]].assign(skill="add"), roster)
    return reading.preview


def test_file_past_the_size_limit_is_refused_unread(tmp_path):
    path = tmp_path / "huge.csv"
    with path.open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 200 MB"):
        read(path, pd.DataFrame())


def test_zip_past_the_size_limit_is_refused_unpacked():
    out = io.BytesIO()
    with (
        zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/workbook.xml", "w") as member,
    ):
        for _ in range(201):
            member.write(bytes(2**20))
    with pytest.raises(InputError, match="200 MB when unpacked"):
        read_file(out.getvalue(), "huge.xlsx")


def test_too_many_students_are_refused():
    text = "student,Q1\n" + "".join(f"{n},1\n" for n in range(100_001))
    with pytest.raises(InputError, match="more than 100,000 students"):
        read_file(text.encode(), "crowd.csv")


def test_a_file_read_in_parts_equals_one_read_whole(monkeypatch):
    rows = (f"{n // 9:05},q,{n},{n % 9},{n % 2}" for n in range(3000))
    data = "\n".join(["Title", "student,assessment,time,item,score", *rows]).encode()
    whole = read_file(data, "year.csv").table
    monkeypatch.setattr(delimited, "_CELLS_AT_ONCE", 4000)
    pd.testing.assert_frame_equal(read_file(data, "year.csv").table, whole)
    assert len(whole) == 3000 and whole["student"].iloc[-1] == "00333"


def test_a_far_cell_is_refused_but_far_formatting_is_not():
    book = openpyxl.Workbook()
    book.active.append(["Name", "Q1"])
    book.active.append(["Ada", 1])
    far = book.active["XFD1048576"]
    far.number_format = "0.00"
    book.save(formatted := io.BytesIO())
    assert len(read_file(formatted.getvalue(), "quiz.xlsx").table) == 1
    far.value = 1
    book.save(stray := io.BytesIO())
    with pytest.raises(InputError, match="stray cells"):
        read_file(stray.getvalue(), "quiz.xlsx")
