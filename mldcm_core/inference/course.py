"""What a class's questions and calendar are, apart from who answered: all that scoring shares."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.data.classroom import Classroom
from mldcm_core.inference.buckets import bucket
from mldcm_core.inference.messages import Reporting
from mldcm_core.model.design import FULL_COVARIANCE_SKILLS


@dataclass(frozen=True, eq=False)
class Course:
    skills: list[str]
    questions: dict[str, tuple[int, ...]]
    """Each question's skills, in rising order. Questions with fewer skills come first."""
    first: NDArray[np.float64]
    """`[skill]`: the time of its first assessment."""
    centre: NDArray[np.float64]
    scale: NDArray[np.float64]
    """`[skill]`: the model's time is (time − centre) / scale."""
    grows: NDArray[np.bool_]
    """`[skill]`: whether it was assessed at two different times."""

    @cached_property
    def needs(self) -> NDArray[np.bool_]:
        """The Q-matrix, `[question, skill]`."""
        matrix = np.zeros((len(self.questions), len(self.skills)), bool)
        for row, skills in zip(matrix, self.questions.values(), strict=True):
            row[list(skills)] = True
        return matrix

    @property
    def growing(self) -> list[str]:
        return [skill for skill, grows in zip(self.skills, self.grows, strict=True) if grows]

    @property
    def reporting(self) -> Reporting:
        first = (self.first - self.centre) / self.scale
        return Reporting(self.entries, first, self.scale, self.grows)

    @property
    def padded_skills(self) -> int:
        count = len(self.skills)
        return count if count <= FULL_COVARIANCE_SKILLS else bucket(count, 8, fine=True)

    @cached_property
    def groups(self) -> list[tuple[int, NDArray[np.intp], int]]:
        """Per number of skills: its count of patterns, its questions, and their padded count."""
        sizes = self.needs.sum(axis=1)
        members = {int(size): np.flatnonzero(sizes == size) for size in np.unique(sizes)}
        return [
            (2**n, rows, bucket(len(rows), max(256 >> 2 * n, 4))) for n, rows in members.items()
        ]

    @cached_property
    def entries(self) -> NDArray[np.int32]:
        """`[question, pattern]`: places in the model's table of log-odds; −1 past the last."""
        table = np.full((len(self.questions), self.groups[-1][0]), -1, np.int32)
        start = 0
        for patterns, rows, padded in self.groups:
            places = start + np.arange(patterns * padded).reshape(patterns, padded)
            table[rows, :patterns] = places.T[: len(rows)]
            start += patterns * padded
        return table


def course_of(classroom: Classroom, occasions: pd.DataFrame) -> Course:
    skills = classroom.skills
    needs: dict[str, list[int]] = {}
    for question, skill in classroom.tags[["question", "skill"]].itertuples(index=False):
        needs.setdefault(question, []).append(skills.index(skill))
    ordered = sorted(needs, key=lambda question: (len(needs[question]), question))

    by_skill = occasions.groupby("skill")
    first = by_skill["time"].min().reindex(skills).fillna(0).to_numpy()
    last = by_skill["time"].max().reindex(skills).fillna(0).to_numpy()
    # In a self-paced course students' own dates can spread wider than the assessments' do.
    spread = by_skill["spread"].max().reindex(skills).fillna(0).to_numpy()
    grows = last > first
    return Course(
        skills=skills,
        questions={question: tuple(sorted(needs[question])) for question in ordered},
        first=first,
        centre=(first + last) / 2,
        scale=np.where(grows, np.maximum((last - first) / 2, spread), 1.0),
        grows=grows,
    )
