import datetime as dt

import pandas as pd
import pytest

from mldcm_core.errors import InputError
from mldcm_core.importers import read

ANSWERS = pd.DataFrame(
    [
        (student, quiz, day, f"{quiz} {skill}", 1)
        for student in "ab"
        for quiz, day in (("One", "2026-09-04"), ("Two", "2026-09-25"))
        for skill in ("Ratio", "Time")
    ],
    columns=["student", "assessment", "date", "item", "score"],
)
SKILLS = pd.DataFrame(
    [(item, item.split()[1]) for item in ANSWERS["item"].unique()] + [("Later", "Area")],
    columns=["item", "skill"],
)
TAUGHT = {("Ratio", "2026-09-14"): 1.5, ("Ratio", "2026-09-21"): 0.75, ("Time", "2026-09-21"): 2}


@pytest.fixture
def reading(tmp_path):
    def go(text, answers=ANSWERS, **options):
        (tmp_path / "hours.csv").write_text(text.replace("|", "\n"), encoding="utf-8")
        return read(answers, SKILLS, hours=tmp_path / "hours.csv", **options)

    return go


def taught(classroom):
    lessons = classroom.lessons.query("hours > 0")
    when = classroom.when(lessons["time"]).astype(str)
    return dict(zip(zip(lessons["skill"], when, strict=True), lessons["hours"], strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "skill,date,hours|Ratio,2026-09-14,1.5|Ratio,2026-09-21,.75|Time,2026-09-21,2",
        "My plan||Date;Topic;Hours;Notes|14.09.2026;ratio.;1,5;x|;;;|21.09.2026;RATIO ;0,75;"
        "|21.09.2026;Time;1;|21.09.2026;Time;1;double|Total;;4,25;",
        "Skill,Date,Time,Minutes|Ratio,14 Sep 2026,9:00,90|Ratio,21 Sep 2026,9:00,45"
        "|Time,21 Sep 2026,10:00,2 hours|Area,28 Sep 2026,9:00,60|,26 Oct 2026,,",
        "skill,date,duration|Ratio,9/14/26,1:30|Ratio,9/21/26,45 min|Time,9/21/26,2h",
        "Week,Date,Ratio,Time,Total,Topic|2,2026-09-14,1h30,,1.5,intro|3,2026-09-21,0.75,2,2.75,",
        "date,Ratio (minutes),Time (hours)|2026-09-14,90,-|2026-09-21,45,2",
        "Skill,2026-09-14,2026-09-21,Total|Ratio,1.5,0.75,2.25|Time,,2,2",
    ],
)
def test_lessons_as_people_save_them(reading, text):
    assert taught(reading(text)) == TAUGHT


def test_a_workbook_and_a_frame_read_as_a_file_does(tmp_path):
    rows = [(skill, dt.date.fromisoformat(day), hours) for (skill, day), hours in TAUGHT.items()]
    frame = pd.DataFrame(rows, columns=["skill", "date", "hours"])
    with pd.ExcelWriter(tmp_path / "plan.xlsx", engine="xlsxwriter") as book:
        ANSWERS.to_excel(book, sheet_name="Scores", index=False)
        frame.to_excel(book, sheet_name="Sheet2", index=False, startrow=2, startcol=1)
    for source in (tmp_path / "plan.xlsx", frame, frame.pivot_table("hours", "date", "skill")):
        assert taught(read(ANSWERS, SKILLS, hours=source)) == TAUGHT


def test_numbered_times_and_a_skill_that_was_not_taught(reading):
    weekly = ANSWERS.drop(columns="date").assign(time=(ANSWERS["assessment"] == "Two") * 3)
    classroom = reading("week,skill,hours|2,Ratio,4|,Time,0", weekly)
    assert classroom.lessons.to_numpy().tolist() == [["Ratio", 2, 4], ["Time", 0, 0]]
    assert any('No hours were taught on "Time"' in note for note in classroom.notes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("skill,date,hours|Ratio,2026-09-14,1", 'given for "Time"'),
        ("skill,date,hours|Ratio,2026-09-14,1|Tmie,2026-09-14,1", 'row 3: .* called "Tmie"'),
        ("date,Ratio,Time,Shape|2026-09-14,1,1,1", 'called "Shape"'),
        ("date,Ratio,Time|2026-09-14,1,-2", 'row 2: .* below zero: "-2"'),
        ("date,Ratio,Time|2026-09-14,1,lots", 'read: "lots"'),
        ("date,Ratio,Time|,1,1|2026-09-14,1,1", "row 2: The date is empty"),
        (
            "date,Ratio,Time|2025-09-14,1,1",
            "No hours .* fall",
        ),
        ("week,Ratio,Time|1,1,1", "numbered times, but the answers have dates"),
        ("date,Ratio,Time|09/10/2026,1,1", "either way round"),
        ("skill,date,hours|Ratio,2026-09-14,|Time,2026-09-14,1", "hours are empty"),
        ("skill,date,length|Ratio,2026-09-14,45|Time,2026-09-14,1", "hours or minutes"),
        ("class,date,Ratio,Time|7A,2026-09-14,1,1|7B,2026-09-14,1,1", "several classes"),
        ("skill,hours|Ratio,1|Time,1", "No hours of teaching were found"),
    ],
)
def test_what_cannot_be_used_is_named(reading, text, message):
    with pytest.raises(InputError, match=message):
        reading(text)


def test_the_order_of_day_and_month_can_be_given(reading):
    classroom = reading("date,Ratio,Time|10/09/2026,1,0", day_first=True)
    assert taught(classroom) == {("Ratio", "2026-09-10"): 1}


def test_hours_must_reach_the_last_assessment(reading):
    third = ANSWERS[ANSWERS["assessment"] == "Two"].assign(assessment="Three", date="2026-10-09")
    answers, text = pd.concat([ANSWERS, third]), "date,Ratio,Time|2026-09-14,1,1"
    with pytest.raises(InputError, match='stop before "Three"'):
        reading(text, answers)
    assert reading(f"{text}|2026-10-09,0,0", answers).lessons["hours"].sum() == 2
