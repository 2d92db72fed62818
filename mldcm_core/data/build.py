"""Checking answers, skill map and roster against one another."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from mldcm_core.data import limits, scoring, sittings
from mldcm_core.data.classroom import Classroom
from mldcm_core.data.lessons import checked_lessons, with_lessons
from mldcm_core.data.problems import FILE, ROW, Findings, Undecided, quoted
from mldcm_core.data.questions import identify, past_limits, question_name
from mldcm_core.data.roster import full_roster, listed_students
from mldcm_core.data.skill_map import IGNORE, skill_rows
from mldcm_core.data.text import combine, constant, from_codes, plain
from mldcm_core.data.tidy import check_identities, named_columns, typed_columns
from mldcm_core.errors import InputError, Problem


def build_classroom(
    answers: pd.DataFrame,
    skill_map: pd.DataFrame,
    roster: pd.DataFrame | None = None,
    *,
    hours: pd.DataFrame | None = None,
    credit: float = 1.0,
    day_first: bool | None = None,
    set_aside: bool = False,
    ignore: Collection[str] = (),
    allow_out_of_range: bool = False,
    findings: Findings | None = None,
) -> Classroom:
    """The class that a tidy table and a skill map describe, or an InputError with every problem.

    An answer is right with at least the share `credit` of its maximum. `set_aside` consents to
    leaving out assessments past the skill limits, and `ignore` names questions to leave out.
    `hours` is a table of lessons, by which students then grow.
    `findings` holds what was already noticed while the tables were read from files.
    """
    findings = findings or Findings()
    if not 0 < credit <= 1:
        what = f"The share of points that counts as right is {credit:g}."
        findings.problems.append(Problem(what, "Give a share above 0 and up to 1, such as 0.5."))
    table = named_columns(answers, findings)
    rows = skill_rows(skill_map, findings)
    listed = None if roster is None else listed_students(roster, findings)
    if table is None:
        raise InputError(findings.problems)
    check_identities(table, findings)
    table = typed_columns(table, findings, day_first)
    students = full_roster(table, listed, findings.notes)
    table, asked = _tagged(_worth_points(table, findings), rows, ignore, set_aside, findings)
    if table["score"].isna().all():
        if not findings.problems:
            what = "There are no scores to fit."
            findings.add(table, what, "Add scores for at least one question that has a skill.")
        findings.raise_if_any()
    table["max_score"] = scoring.known_maxima(table)
    correct = scoring.right_or_wrong(table, credit, allow_out_of_range, findings)
    table["time"] = sittings.times(table, findings)
    table["attempt"] = sittings.attempts(table)
    correct[~sittings.counting(table, findings)] = np.nan
    findings.raise_if_any()
    assert rows is not None and asked is not None
    tags = _tags(asked, rows, findings)
    final = {name: plain(table[name]) for name in ("student", "assessment", "item", "question")}
    final |= {name: table[name] for name in ("time", "attempt", "score", "max_score")}
    classroom = Classroom(
        pd.DataFrame(final | {"correct": correct}, copy=False),
        tags,
        students,
        dated="date" in table,
    )
    if hours is not None:
        needed, dated = classroom.skills, classroom.dated
        lessons = checked_lessons(hours, _mapped_skills(rows), needed, dated, findings, day_first)
        if lessons is not None:
            classroom = with_lessons(classroom, lessons, findings)
        findings.raise_if_any()
    return replace(classroom, notes=tuple(dict.fromkeys(findings.notes)))


def _worth_points(table: pd.DataFrame, findings: Findings) -> pd.DataFrame:
    worthless = table["max_score"] == 0
    if not worthless.any():
        return table
    items = quoted(table.loc[worthless, "item"].unique())
    findings.notes.append(f"Left out as worth no points: {items}.")
    return table[~worthless].reset_index(drop=True)


def _tagged(
    table: pd.DataFrame,
    rows: pd.DataFrame | None,
    ignore: Collection[str],
    set_aside: bool,
    findings: Findings,
) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    """The answers that stay, each with its `question`, and the questions that they are to."""
    if rows is None or table.empty:
        return table.assign(question=table["item"]), None
    if "question" not in table:
        table["question"] = constant("", table.index)
    position, first = combine(table["assessment"], table["item"], table["question"])
    asked = table[["assessment", "item", "question", FILE, ROW]].iloc[first]
    asked = identify(asked.reset_index(drop=True), rows, frozenset(ignore), findings)
    table["question"] = from_codes(position, asked["question"])
    known = {
        *asked["item"],
        *asked["question"],
        *map(question_name, asked["assessment"], asked["item"]),
    }
    if unknown := [name for name in ignore if name not in known]:
        what = f"There is no question {quoted(unknown)} to leave out."
        findings.problems.append(Problem(what, f"Name it like {quoted(asked['question'][:1])}."))
    ignored = np.array([IGNORE in skills for skills in asked["skills"]])
    if ignored.any():
        names = quoted(asked.loc[ignored, "question"].unique())
        findings.notes.append(f"Left out at your request: {names}.")
    beyond = _past_limits(asked[~ignored], set_aside, findings)
    keep = ~ignored & ~asked["assessment"].isin(beyond).to_numpy()
    if (count := len(frozenset().union(*asked.loc[keep, "skills"]))) > limits.MAX_SKILLS:
        what = f"There are {count} skills, and the limit is {limits.MAX_SKILLS}."
        findings.add(rows, what, "Merge related skills, or fit one term at a time.")
    if not keep.all():
        table = table[keep[position]].reset_index(drop=True)
    return table, asked[keep]


def _past_limits(asked: pd.DataFrame, set_aside: bool, findings: Findings) -> list[str]:
    """The assessments to set aside. Without consent, each is a problem instead."""
    beyond = []
    for assessment, part in asked.groupby("assessment", sort=False):
        if not (why := past_limits(dict(zip(part["item"], part["skills"], strict=True)))):
            continue
        if set_aside:
            beyond.append(str(assessment))
            findings.notes.append(f"{quoted([assessment])} was set aside: it has {why}.")
        else:
            remedy = "Tag its questions with fewer skills, or set it aside and fit the rest."
            what, file = f"{quoted([assessment])} has {why}.", str(part[FILE].iloc[0])
            findings.problems.append(Undecided(what, remedy, file, option="set_aside"))
    return beyond


def _mapped_skills(rows: pd.DataFrame) -> list[str]:
    return [skill for skill in rows["skill"].unique() if skill not in ("", IGNORE)]


def _tags(asked: pd.DataFrame, rows: pd.DataFrame, findings: Findings) -> pd.DataFrame:
    order = _mapped_skills(rows)
    needs = dict(zip(asked["question"], asked["skills"], strict=True))
    pairs = [(q, skill) for skill in order for q, skills in needs.items() if skill in skills]
    tested = {skill for _, skill in pairs}
    if untested := [skill for skill in order if skill not in tested]:
        findings.notes.append(f"None of these answers is to a question on {quoted(untested)}.")
    return pd.DataFrame(pairs, columns=["question", "skill"], dtype="str")
