"""What a class's questions and calendar are, apart from who answered: all that scoring shares."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.data.classroom import Classroom
from mldcm_core.data.limits import MAX_CHAINED_SKILLS, SMALLEST_GROUP
from mldcm_core.data.problems import Undecided, quoted
from mldcm_core.data.scoring import MARKS, part_marks
from mldcm_core.data.settings import Settings
from mldcm_core.data.timeline import Timeline
from mldcm_core.errors import InputError, Problem
from mldcm_core.inference.buckets import bucket
from mldcm_core.inference.messages import Reporting
from mldcm_core.model.design import FULL_COVARIANCE_SKILLS, Variant


@dataclass(frozen=True, eq=False)
class Course:
    skills: list[str]
    questions: dict[str, tuple[int, ...]]
    """Each question's skills, in rising order. Questions with fewer skills come first."""
    timeline: Timeline
    first: NDArray[np.float64]
    """`[skill]`: its clock at its first assessment."""
    grows: NDArray[np.bool_]
    """`[skill]`: whether its clock moved between assessments."""
    settings: Settings
    earned: NDArray[np.bool_]
    """`[mark, question]`: which part marks anyone earned. It has no rows if none count."""
    remembers: bool
    """Whether any earlier answers count."""
    groups: list[str]
    """Those that are predictors. Having no group, "", can be one."""

    @property
    def variant(self) -> Variant:
        """Choices that make no difference to this course do not call for another program."""
        settings = self.settings
        variant = Variant(settings.model, repeats=self.remembers)
        return variant._replace(
            rule=settings.rule if self.needs.sum(axis=1).max() > 1 else variant.rule,
            forgetting=settings.forgetting or not variant.markov,
        )

    @property
    def marks(self) -> int:
        return len(self.earned)

    @property
    def cases(self) -> int:
        return (1 + 2 * self.remembers) * (1 + self.marks)

    @cached_property
    def needs(self) -> NDArray[np.bool_]:
        """The Q-matrix, `[question, skill]`."""
        matrix = np.zeros((len(self.questions), len(self.skills)), bool)
        for row, skills in zip(matrix, self.questions.values(), strict=True):
            row[list(skills)] = True
        return matrix

    @cached_property
    def masks(self) -> NDArray[np.int64]:
        """`[question]`: its skills, a bit each."""
        return self.needs @ (1 << np.arange(len(self.skills)))

    @property
    def start(self) -> NDArray[np.float64]:
        """`[skill]`: the model's time at its first assessment."""
        return (self.first - self.timeline.centre) / self.timeline.scale

    def time(self, skill: NDArray[np.integer], time: NDArray[np.float64]) -> NDArray[np.float64]:
        """The model's, which stands still for a skill that cannot grow."""
        return self.timeline.at(skill, time) * self.grows[skill]

    def named(self, mask: int) -> list[str]:
        return [skill for bit, skill in enumerate(self.skills) if mask >> bit & 1]

    @property
    def reporting(self) -> Reporting:
        calendar = self.start, self.timeline.scale, self.grows
        return Reporting(self.variant, self.entries, self.places, self.earned, *calendar)

    @property
    def padded_skills(self) -> int:
        count = len(self.skills)
        return count if count <= FULL_COVARIANCE_SKILLS else bucket(count, 8, fine=True)

    @cached_property
    def kinds(self) -> list[tuple[int, NDArray[np.intp], int]]:
        """Per number of skills: its count of patterns, its questions, and their padded count."""
        sizes = self.needs.sum(axis=1)
        members = {int(size): np.flatnonzero(sizes == size) for size in np.unique(sizes)}
        return [
            (2**n, rows, bucket(len(rows), max(256 >> 2 * n, 4))) for n, rows in members.items()
        ]

    @cached_property
    def entries(self) -> NDArray[np.int32]:
        """`[question, pattern]`: places in the model's table of log-odds; −1 past the last."""
        table = np.full((len(self.questions), self.kinds[-1][0]), -1, np.int32)
        start = 0
        for patterns, rows, padded in self.kinds:
            places = start + np.arange(patterns * padded).reshape(patterns, padded)
            table[rows, :patterns] = places.T[: len(rows)]
            start += patterns * padded
        return table

    @property
    def padded_entries(self) -> int:
        return sum(patterns * padded for patterns, _, padded in self.kinds)

    @cached_property
    def places(self) -> NDArray[np.intp]:
        """`[question]`: its place on the model's padded axis of questions."""
        real = [np.arange(padded) < len(rows) for _, rows, padded in self.kinds]
        return np.flatnonzero(np.concatenate(real))


def connected(masks: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each question, all the skills that these questions connect to its own."""
    masks = masks.copy()
    for mask in set(masks.tolist()):
        touching = masks & mask > 0
        masks[touching] = np.bitwise_or.reduce(masks[touching])
    return masks


def course_of(classroom: Classroom, occasions: pd.DataFrame, settings: Settings) -> Course:
    skills, answers = classroom.skills, classroom.answers
    needs: dict[str, list[int]] = {}
    for question, skill in classroom.tags[["question", "skill"]].itertuples(index=False):
        needs.setdefault(question, []).append(skills.index(skill))
    ordered = sorted(needs, key=lambda question: (len(needs[question]), question))
    counted = answers["correct"].notna()
    course = Course(
        skills,
        {question: tuple(sorted(needs[question])) for question in ordered},
        *_calendar(classroom, occasions),
        settings,
        earned=_earned(answers, ordered, settings),
        remembers=settings.repeats
        and bool(answers[counted].duplicated(["student", "question"]).any()),
        groups=_groups(classroom) if settings.groups else [],
    )
    if course.variant.markov:
        _check_chains(course)
    return course


def _calendar(
    classroom: Classroom, occasions: pd.DataFrame
) -> tuple[Timeline, NDArray[np.float64], NDArray[np.bool_]]:
    count = len(classroom.skills)
    timeline = Timeline.calendar(np.zeros(count), np.ones(count))
    if classroom.lessons is not None:
        hours = classroom.lessons.pivot_table("hours", "skill", "time", "sum")
        hours = hours.reindex(classroom.skills).fillna(0).cumsum(axis=1)
        timeline = replace(
            timeline, lessons=hours.columns.to_numpy(float), hours=hours.to_numpy(float)
        )
    skill = pd.Index(classroom.skills).get_indexer(occasions["skill"])
    usual, early, late = (
        pd.Series(timeline.clock(skill, occasions["time"] + side * occasions["spread"]), skill)
        for side in (0, -1, 1)
    )

    def by_skill(values: pd.Series, how: str) -> NDArray[np.float64]:
        return values.groupby(level=0).agg(how).reindex(range(count), fill_value=0).to_numpy()

    first, last = by_skill(usual, "min"), by_skill(usual, "max")
    # In a self-paced course students' own dates can spread wider than the assessments' do.
    half = np.maximum(last - first, by_skill(late - early, "max")) / 2
    grows = last > first
    return (
        replace(timeline, centre=(first + last) / 2, scale=np.where(grows, half, 1)),
        first,
        grows,
    )


def _earned(answers: pd.DataFrame, questions: list[str], settings: Settings) -> NDArray[np.bool_]:
    marks = part_marks(answers) * settings.partial_credit
    earned = np.zeros((MARKS * marks.any(), len(questions)), bool)
    earned[
        marks[marks > 0] - 1, pd.Index(questions).get_indexer(answers["question"][marks > 0])
    ] = 1
    return earned


def _groups(classroom: Classroom) -> list[str]:
    answers, roster = classroom.answers, classroom.roster
    tested = roster["student"].isin(answers.loc[answers["correct"].notna(), "student"].unique())
    sizes = roster.loc[tested, "group"].value_counts()
    if len(groups := sorted(sizes.index[sizes >= SMALLEST_GROUP])) < 2:
        what = f"Comparing groups needs two or more that each have {SMALLEST_GROUP} students."
        remedy = "Give the roster a group column, or fit without groups."
        raise InputError([Undecided(what, remedy, option="group_by")])
    return groups


def _check_chains(course: Course) -> None:
    widest = max(map(course.named, set(connected(course.masks).tolist())), key=len)
    if len(widest) > MAX_CHAINED_SKILLS:
        what = (
            f"The transition model can follow {MAX_CHAINED_SKILLS} connected skills. Questions on "
            f"several skills connect {len(widest)} here: {quoted(widest)}."
        )
        raise InputError([Problem(what, "Choose another model, or tag fewer skills together.")])
