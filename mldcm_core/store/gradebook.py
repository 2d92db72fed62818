"""All that a teacher has put into a class, as they gave it. Edits return a new gradebook."""

from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain, count
from typing import Self

import pandas as pd

from mldcm_core import importers
from mldcm_core.data.classroom import Classroom
from mldcm_core.data.lessons import unreached
from mldcm_core.data.problems import counted, quoted
from mldcm_core.data.questions import LINKED
from mldcm_core.data.settings import DEFAULTS, Settings
from mldcm_core.data.skill_map import IGNORE
from mldcm_core.errors import InputError, Problem
from mldcm_core.importers.rosters import ROSTER_COLUMNS
from mldcm_core.inference.calibration import read_calibration
from mldcm_core.results.cuts import Cuts
from mldcm_core.results.overrides import no_overrides


def text_table(columns: list[str], rows: Iterable[Iterable[str]] = ()) -> pd.DataFrame:
    return pd.DataFrame(list(rows), columns=columns, dtype="str")


def refusal(what: str, remedy: str) -> InputError:
    return InputError([Problem(what, remedy)])


def unused(name: str, taken: Container[str]) -> str:
    """The name, numbered if it is taken."""
    numbered = (f"{name} ({number})" for number in count(2))
    return next(each for each in chain([name], numbered) if each not in taken)


def _empty(*columns: str) -> Callable[[], pd.DataFrame]:
    return partial(text_table, list(columns))


def _as_given(classroom: Classroom, table: pd.DataFrame) -> pd.DataFrame:
    when = classroom.when(table["time"])
    return table.drop(columns="time").assign(**{str(when.name): when})


@dataclass(frozen=True, eq=False)
class Gradebook:
    name: str
    answers: pd.DataFrame = field(
        default_factory=_empty("student", "assessment", "item", "question")
    )
    """Also `date` or `time`, `attempt`, `score` and `max_score`: raw points, every attempt.
    `question` is the name that the question came with, which linking does not change."""
    wording: pd.DataFrame = field(default_factory=_empty("question", "text"))
    roster: pd.DataFrame = field(default_factory=_empty(*ROSTER_COLUMNS))
    """One row for everyone who is listed or has ever answered."""
    matches: pd.DataFrame = field(default_factory=_empty("alias", "student"))
    """Other names under which the teacher has confirmed that a student appears in files."""
    former_ids: pd.DataFrame = field(default_factory=_empty("former", "student"))
    """IDs that were merged into another, and that snapshots may still hold."""
    skills: tuple[str, ...] = ()
    tags: pd.DataFrame = field(default_factory=_empty("question", "skill"))
    links: pd.DataFrame = field(default_factory=_empty("question", "link"))
    """Questions with the same `link` are one question."""
    plan: pd.DataFrame = field(default_factory=_empty("assessment", "item", "link", "skill"))
    """Uploaded skill maps, which go on to tag quizzes that are added later."""
    ignored: frozenset[str] = frozenset()
    set_aside: frozenset[str] = frozenset()
    """Assessments that are kept, but left out of results."""
    credit: float = 1.0
    """The share of a question's points that counts as right."""
    settings: Settings = DEFAULTS
    lessons: pd.DataFrame = field(default_factory=_empty("skill", "hours"))
    """Also `date` or `time`. With no rows, students grow by the calendar."""
    cuts: Cuts = field(default_factory=Cuts)
    overrides: pd.DataFrame = field(default_factory=no_overrides)
    """The teacher's own labels, which results do not depend on."""
    calibration: bytes | None = None
    """When given, the class is scored from it rather than fitted."""
    sample: bool = False

    @classmethod
    def of(
        cls, classroom: Classroom, name: str, sample: bool = False, settings: Settings = DEFAULTS
    ) -> Self:
        lessons = classroom.lessons
        return cls(
            name,
            answers=_as_given(classroom, classroom.answers.drop(columns="correct")),
            roster=classroom.roster.assign(email="")[ROSTER_COLUMNS],
            skills=tuple(classroom.skills),
            tags=classroom.tags,
            settings=settings,
            lessons=cls(name).lessons if lessons is None else _as_given(classroom, lessons),
            sample=sample,
        )

    @property
    def when(self) -> str:
        """The column of `answers` that says when: "date" or "time"."""
        return "time" if "time" in self.answers else "date"

    @cached_property
    def questions(self) -> pd.DataFrame:
        """One `assessment, item, question, text, skills, link, ignored` row per question asked."""
        asked = self.answers[["assessment", "item", "question"]].drop_duplicates(ignore_index=True)
        skills: dict[str, list[str]] = {}
        for question, skill in self.tags.to_numpy():
            skills.setdefault(question, []).append(skill)
        link, text = dict(self.links.to_numpy()), dict(self.wording.to_numpy())
        return asked.astype("str").assign(
            text=pd.Series([text.get(q, "") for q in asked["question"]], dtype="str"),
            skills=pd.Series([skills.get(q, []) for q in asked["question"]], dtype=object),
            link=pd.Series([link.get(q, "") for q in asked["question"]], dtype="str"),
            ignored=asked["question"].isin(self.ignored),
        )

    @cached_property
    def counted_questions(self) -> pd.DataFrame:
        asked = self.questions
        return asked[~asked["ignored"] & ~asked["assessment"].isin(self.set_aside)]

    @cached_property
    def untagged(self) -> pd.DataFrame:
        asked = self.counted_questions
        return asked[~asked["question"].isin(self.tags["question"])]

    @property
    def is_ready(self) -> bool:
        return not self.counted_questions.empty and self.untagged.empty

    @cached_property
    def skill_map(self) -> pd.DataFrame:
        """`assessment, item, link, skill` rows, as the command line and an upload take them."""
        return text_table(
            ["assessment", "item", "link", "skill"],
            (
                (row.assessment, row.item, row.link, skill)
                for row in self.questions.itertuples()
                for skill in ([IGNORE] if row.ignored else row.skills or [""])
            ),
        )

    @cached_property
    def known(self) -> importers.Known:
        """What tells a file's students from its questions."""
        tagged = self.tags.rename(columns={"question": "item"})
        return importers.Known(self.roster, pd.concat([self.plan, tagged]))

    @cached_property
    def classroom(self) -> Classroom:
        """What a fit takes, or an InputError that says what is missing."""
        if self.counted_questions.empty:
            raise refusal("This class has no scores to work from.", "Add a quiz.")
        if len(self.untagged):
            number, quizzes = self.untagged["question"].nunique(), self.untagged["assessment"]
            lack = "The calibration does not know" if self.calibration else "No skill is tagged on"
            what = f"{lack} {counted(number, 'question')} of {quoted(quizzes.unique())}."
            remedy = "leave them out" if self.calibration else "tag them or leave them out"
            raise refusal(what, f"On the Skills page, {remedy}.")
        answers = self.answers
        if self.set_aside or self.ignored:
            aside = answers["assessment"].isin(self.set_aside)
            answers = answers[~aside & ~answers["question"].isin(self.ignored)]
        if self.calibration:
            tags, hours = read_calibration(self.calibration).tags, None
        else:
            order = {skill: place for place, skill in enumerate(self.skills)}
            tags = self.skill_map.sort_values("skill", key=lambda s: s.map(order), kind="stable")
            hours = self._hours()
        return importers.assemble([answers], tags, self.roster, hours=hours, credit=self.credit)

    @cached_property
    def tested_skills(self) -> list[str]:
        tagged = set(self.counted_questions["skills"].explode())
        return [skill for skill in self.skills if skill in tagged]

    @cached_property
    def beyond_lessons(self) -> pd.Series:
        """The days of the quizzes that the hours do not reach: no row follows the quiz before."""
        answers = self.answers[~self.answers["assessment"].isin(self.set_aside)]
        days = answers.groupby("assessment")[self.when].median().sort_values()
        days = days.dt.normalize() if self.when == "date" else days
        if self.lessons.empty or self.when not in self.lessons:
            return days
        return unreached(days, self.lessons[self.when].max())

    def _hours(self) -> pd.DataFrame | None:
        if self.lessons.empty:
            return None
        listed = set(self.lessons["skill"])
        remedy = "Under Advanced options, save the hours, even if they are 0, or stop using them."
        if unlisted := [skill for skill in self.tested_skills if skill not in listed]:
            what = f"This class grows by hours of teaching, and {quoted(unlisted)} has none yet."
            raise refusal(what, remedy)
        if self.when in self.lessons and len(untaught := self.beyond_lessons):
            what = f"This class's hours of teaching stop before {quoted(untaught.index)}."
            raise refusal(what, remedy)
        return self.lessons[self.lessons["skill"].isin(self.tested_skills)]

    def linked(self, questions: list[str]) -> set[str]:
        """These questions and all that are linked to them. A fit's joined names will do too."""
        given = {*questions, *(part for name in questions for part in name.split(LINKED))}
        links = self.links.loc[self.links["question"].isin(given), "link"]
        given |= set(self.links.loc[self.links["link"].isin(links), "question"])
        return given & set(self.questions["question"])
