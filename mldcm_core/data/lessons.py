"""Hours of teaching: a row a lesson, or a grid of days and skills either way up."""

import math
import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.data.classroom import Classroom
from mldcm_core.data.dates import read_dates
from mldcm_core.data.headers import KNOWN_ROLES, find_columns, names_role
from mldcm_core.data.numbers import UNOBSERVED, number, read_numbers
from mldcm_core.data.problems import FILE, ROW, Findings, located, quoted
from mldcm_core.data.sittings import whole_days
from mldcm_core.data.text import as_text, folded, is_summary
from mldcm_core.data.tidy import typed_when
from mldcm_core.errors import InputError, Problem

LESSON_ROLES = ("skill", "date", "time", "hours", "minutes")
_HOURS, _MINUTES = r"(?:hours?|hrs?|h)\.?", r"(?:minutes?|mins?|m)\.?"
_CLOCK = re.compile(r"(\d{1,3}):([0-5]\d)(?::00)?")
_IN_WORDS = re.compile(rf"(?:([\d.,]+) ?{_HOURS})? ?(?:([\d.,]+) ?(?:{_MINUTES})?)?")
_UNIT_AFTER_NAME = re.compile(rf"(.+?) ?[(\[] ?(?:in )?(?:{_HOURS}|({_MINUTES})) ?[)\]]", re.I)
_FORMS = "Give it the columns skill, date and hours, or a date column and a column for each skill."


def checked_lessons(
    table: pd.DataFrame,
    skills: Collection[str],
    needed: Collection[str],
    dated: bool,
    findings: Findings,
    day_first: bool | None = None,
) -> pd.DataFrame | None:
    """`skill, date` or `time, hours` rows; None, with the problems in `findings`, if unusable.

    The table may name any of `skills`, in any letter case, and must name all that are `needed`.
    `dated` is whether the answers have dates. A row of no hours may leave its day empty.
    """
    earlier = len(findings.problems)
    spelling = {_key(skill): skill for skill in skills}
    rows = _long_form(located(table, "Hours"), spelling, findings)
    if rows is None:
        return None
    skill = rows["skill"].map(lambda name: spelling.get(_key(name))).astype("str")
    findings.flag(rows, rows["skill"] == "", "The skill is empty.", "Fill it in on every row.")
    findings.flag(
        rows,
        skill.isna() & (rows["skill"] != ""),
        "There is no skill called {}.",
        f"Spell it as the class does: {quoted(skills, 12)}.",
        "skill",
    )
    if unlisted := [name for name in needed if not (skill == name).any()]:
        remedy = "List every skill, with 0 hours for one that was not taught."
        findings.add(rows, f"No hours of teaching are given for {quoted(unlisted)}.", remedy)
    hours = _hours(rows, findings)
    name, when = typed_when(rows, findings, day_first)
    undated = findings.unreported(rows, pd.isna(when) & (hours > 0))
    findings.flag(rows, undated, f"The {name} is empty.", "Fill in when the lesson was.")
    if (name == "date") != dated:
        theirs, ours = ("numbered times", "dates") if dated else ("dates", "numbered times")
        remedy = "Give each lesson " + ("a date." if dated else "a time, in the answers' own unit.")
        findings.add(rows, f"The lessons have {theirs}, but the answers have {ours}.", remedy)
    if len(findings.problems) > earlier:
        return None
    when = when.astype("datetime64[D]").astype("datetime64[us]") if dated else when
    return pd.DataFrame({"skill": skill, name: when, "hours": hours}).reset_index(drop=True)


def with_lessons(classroom: Classroom, lessons: pd.DataFrame, findings: Findings) -> Classroom:
    """The class, growing by the hours in a table from `checked_lessons`."""
    answers = classroom.answers[classroom.answers["correct"].notna()]
    time = whole_days(lessons["date"]) if classroom.dated else lessons["time"]
    rows = lessons.assign(time=time).fillna({"time": answers["time"].min()})
    rows = rows[rows["skill"].isin(classroom.skills)]
    rows = rows.groupby(["skill", "time"], as_index=False)["hours"].sum()

    tested = answers[["question", "assessment", "time"]].drop_duplicates().merge(classroom.tags)
    span = tested.groupby("skill").agg(
        first=("time", "min"), last=("time", "max"), assessments=("assessment", "nunique")
    )
    span = span[(span["assessments"] > 1) & (span["last"] > span["first"])]
    within = rows.join(span, on="skill").query("first < time <= last and hours > 0")
    idle = span.index.difference(within["skill"].unique())
    if len(span) and within.empty:
        what = "No hours of teaching fall between a skill's first assessment and its last."
        remedy = "Check the lessons' dates, or do without hours."
        findings.add(located(lessons, "Hours"), what, remedy)
    elif len(idle):
        findings.notes.append(
            f"No hours were taught on {quoted(idle)} between the first assessment and the last, "
            "so the model expects no growth there."
        )
    return replace(classroom, lessons=rows)


def unreached(days: pd.Series, last: object) -> pd.Series:
    """Of the assessments' days, those with no lesson since the assessment before."""
    reached = days[days >= last]
    return reached[reached > reached.min()]


def check_reach(classroom: Classroom) -> None:
    """A table that was not kept up to date would say that teaching, and so growth, had stopped."""
    if classroom.lessons is None:
        return
    if len(late := unreached(classroom.assessments, classroom.lessons["time"].max())):
        what = f"The hours of teaching stop before {quoted(late.index)}."
        remedy = "Add the later lessons or, if there were none, 0 hours on the last quiz's day."
        raise InputError([Problem(what, remedy)])


def _key(skill: str) -> str:
    return folded(skill).removesuffix(".")


def _long_form(
    table: pd.DataFrame, spelling: Collection[str], findings: Findings
) -> pd.DataFrame | None:
    """Text `skill, date` or `time, amount` rows, each with its source and the `unit` of a bare
    number, in hours."""
    headers = [str(header) for header in table.columns.drop([FILE, ROW])]
    cells = table.drop(columns=[FILE, ROW]).set_axis(range(len(headers)), axis=1)
    cells = pd.DataFrame({at: as_text(column).astype("str") for at, column in cells.items()})
    # A skill may well be called "Time".
    named = [_key(_heading_skill(header, spelling)[0]) in spelling for header in headers]
    others = ["" if is_skill else header for header, is_skill in zip(headers, named, strict=True)]
    found = find_columns(others, (*LESSON_ROLES, "duration", "class"))
    if not {"date", "time"} & set(found):
        found = find_columns(headers, (*LESSON_ROLES, "duration", "class"))
    if "class" in found and len(set(cells[found["class"]]) - {""}) > 1:
        remedy = "Every student is given the same hours, so keep one class's lessons."
        findings.add(table, "The lessons are those of several classes.", remedy)
        return None
    labels = {role: cells[found[role]] for role in ("skill", "date", "time") if role in found}
    keys = table[[FILE, ROW]].assign(**labels)
    totals = cells.map(lambda cell: is_summary(cell) and _key(cell) not in spelling).any(axis=1)
    units = {"hours": 1.0, "minutes": 1 / 60, "duration": math.nan}
    amount = next((role for role in units if role in found), None)
    timed, free = "date" in found or "time" in found, set(cells) - set(found.values())
    parts = []
    if "skill" in found and timed and amount:
        rows = keys.assign(amount=cells[found[amount]], unit=units[amount])
        parts = [rows[(rows["skill"] != "") | (rows["amount"] != "")]]
    elif "skill" in found and not timed:
        for at in sorted(free):
            if when := _heading_time(headers[at]):
                parts.append(keys.assign(**when, amount=cells[at].replace("", "0"), unit=1.0))
        parts = [part[(part["skill"] != "") | (part["amount"] != "0")] for part in parts]
    elif timed and (any(named) or "skill" not in found):
        for at in sorted(free):
            skill, unit = _heading_skill(headers[at], spelling)
            if named[at] or _holds_hours(skill, cells[at]):
                parts.append(keys.assign(skill=skill, amount=cells[at].replace("", "0"), unit=unit))
    rows = pd.concat(parts) if parts else keys.iloc[:0]
    rows = rows[~totals[rows.index]].reset_index(drop=True)
    if rows.empty:
        findings.add(table, "No hours of teaching were found in this table.", _FORMS)
        return None
    return rows


def _heading_time(heading: str) -> dict[str, str] | None:
    if not np.isnan(read_dates(pd.Series([heading])).day[0]):
        return {"date": heading}
    time = re.sub(r"^(week|day|time) ?", "", folded(heading))
    return None if math.isnan(number(time)) else {"time": time}


def _heading_skill(heading: str, spelling: Collection[str]) -> tuple[str, float]:
    """The skill and the unit, from a heading such as "Ratio (minutes)"."""
    if _key(heading) in spelling or not (parts := _UNIT_AFTER_NAME.fullmatch(heading)):
        return heading, 1.0
    return parts[1], 1 / 60 if parts[2] else 1.0


def _holds_hours(heading: str, cells: pd.Series) -> bool:
    """Whether a column that names no skill was meant to, unlike one of notes or totals."""
    if not heading or is_summary(heading) or names_role(heading, KNOWN_ROLES):
        return False
    filled = cells[cells != ""]
    return not filled.empty and not any(math.isnan(_length(cell, 1.0)) for cell in filled)


def _hours(rows: pd.DataFrame, findings: Findings) -> NDArray[np.float64]:
    bare, _ = read_numbers(rows["amount"])
    spelt = [
        _length(cell, unit) if math.isnan(number(cell)) else math.nan
        for cell, unit in zip(rows["amount"], rows["unit"], strict=True)
    ]
    hours = np.where(np.isnan(bare), spelt, bare * rows["unit"])
    empty = rows["amount"].map(folded).isin(UNOBSERVED).to_numpy()
    dash = rows["amount"].map(folded).isin(["-", "--"]).to_numpy()
    hours[dash | (bare == 0)] = 0
    unitless = np.isnan(hours) & ~np.isnan(bare)
    for where, what, remedy in (
        (empty & ~dash, "The hours are empty.", "Fill them in, with 0 for none."),
        (
            unitless,
            "It is not said whether {} is hours or minutes.",
            "Call the column one or the other.",
        ),
        (
            np.isnan(hours) & ~empty & ~unitless,
            "The hours can't be read: {}.",
            "Write them like 1.5 or 45 min.",
        ),
        (hours < 0, "The hours are below zero: {}.", "Give the time spent, 0 or more."),
    ):
        findings.flag(rows, where, what, remedy, "amount")
    return hours


def _length(cell: str, unit: float) -> float:
    """Hours from "1.5", "1:30", "90 min" or "1h30"; NaN for anything else."""
    text = folded(cell)
    if not math.isnan(value := number(text)):
        return value * unit
    # Among minutes, 45:00 may be either 45 minutes or 45 hours.
    parts = (_CLOCK.fullmatch(text) if unit != 1 / 60 else None) or _IN_WORDS.fullmatch(text)
    if not (parts and text):
        return math.nan
    return number(parts[1] or "0") + number(parts[2] or "0") / 60
