"""A class with its names replaced by numbers, in an order that the file's order cannot change."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.data.classroom import Classroom
from mldcm_core.data.repeats import earlier_answers
from mldcm_core.data.scoring import part_marks
from mldcm_core.data.settings import DEFAULTS, Settings
from mldcm_core.inference.course import Course, course_of


@dataclass(frozen=True, eq=False)
class Coded:
    course: Course
    rows: pd.DataFrame
    """The answers: `student, assessment, question` as codes, with `attempt, time, correct`, the
    part `mark` or 0, and the `case` of full marks after the student's earlier answer."""
    occasions: pd.DataFrame
    """`skill, assessment` as codes, and `time`."""
    students: pd.Index
    """Those with a row of answers. A whole school's roster must not slow one class's fit."""
    assessments: pd.Index
    group: NDArray[np.intp]
    """Each student's place among the course's groups, or −1."""

    def only(self, chosen: NDArray[np.intp]) -> Self:
        """These students alone, in rising order and renumbered. Rows keep their index."""
        number = np.full(len(self.students), -1, np.int32)
        number[chosen] = np.arange(len(chosen))
        student = number[self.rows["student"]]
        rows = self.rows[student >= 0].assign(student=student[student >= 0])
        return replace(self, rows=rows, students=self.students[chosen], group=self.group[chosen])


def encode(classroom: Classroom, basis: Course | Settings = DEFAULTS) -> Coded:
    """By the questions and skills of a course, or else by the class's own under these settings."""
    answers = classroom.answers
    occasions = _occasions(classroom)
    course = basis if isinstance(basis, Course) else course_of(classroom, occasions, basis)
    students = pd.Index(answers["student"].unique()).sort_values()
    assessments = classroom.assessments.index
    rows = answers[["attempt", "time", "correct"]].assign(
        student=_codes(answers["student"], students),
        assessment=_codes(answers["assessment"], assessments),
        question=_codes(answers["question"], pd.Index(course.questions)),
        mark=part_marks(answers) if course.marks else np.int8(0),
    )
    rows["case"] = earlier_answers(rows) * (1 + course.marks) if course.remembers else np.int8(0)
    occasions = occasions[["time"]].assign(
        skill=_codes(occasions["skill"], pd.Index(course.skills)),
        assessment=_codes(occasions["assessment"], assessments),
    )
    occasions = occasions.sort_values(["skill", "assessment"], ignore_index=True)
    groups = classroom.roster.set_index("student")["group"].reindex(students)
    group = pd.Index(course.groups, dtype="str").get_indexer(groups)
    return Coded(course, rows, occasions, students, assessments, group)


def _codes(values: pd.Series, names: pd.Index) -> NDArray[np.int32]:
    codes, seen = pd.factorize(values)
    return names.get_indexer(seen).astype(np.int32)[codes]


def _occasions(classroom: Classroom) -> pd.DataFrame:
    """One `skill, assessment, time` row per assessment with an answer on the skill.

    `spread` is the standard deviation of the times at which the assessment was sat.
    """
    answered = classroom.answers[["assessment", "question", "time"]][
        classroom.answers["correct"].notna()
    ]
    asked = answered[["assessment", "question"]].drop_duplicates().merge(classroom.tags)
    table = asked[["skill", "assessment"]].drop_duplicates()
    return table.assign(
        time=table["assessment"].map(classroom.assessments),
        spread=table["assessment"].map(answered.groupby("assessment")["time"].std(ddof=0)),
    )
