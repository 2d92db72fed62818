"""The validated class: the one input of every fit."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from mldcm_core.data.scoring import part_marks

EPOCH = pd.Timestamp("1970-01-01")


@dataclass(frozen=True, eq=False)
class Classroom:
    """Answers, skill tags and roster that agree with one another.

    `answers` has one row per input row, in input order, on a default index:

    - `student`, `assessment`, `item`: text, as the file has them.
    - `question`: text; equal wherever the model should see one and the same question.
    - `time`: float; days since `EPOCH` when `dated`, else the user's own unit. Never missing: an
      empty score with no date of its own takes its assessment's usual one.
    - `attempt`: integer from 1.
    - `score`, `max_score`: raw points; `score` is NaN when unobserved.
    - `correct`: 1.0 or 0.0 for an answer that counts, NaN for one that is unobserved or that an
      earlier attempt on the same day supersedes.

    A sitting is one `student, assessment, time`. It has at most one counted answer a question.

    `tags` has one `question, skill` row for each skill of each question in `answers`, and no other.

    `roster` has one `student, name, class, group` row (all text) for everyone in `answers` and
    everyone listed with no answers. `name` falls back to the ID, `class` and `group` to "".
    """

    answers: pd.DataFrame
    tags: pd.DataFrame
    roster: pd.DataFrame
    dated: bool
    notes: tuple[str, ...] = ()
    """What was assumed or left out while reading, in plain sentences."""
    lessons: pd.DataFrame | None = None
    """`skill, time, hours` rows, for every skill. When given, students grow by the hours taught up
    to and including a sitting's time, and not by the calendar."""

    @cached_property
    def skills(self) -> list[str]:
        """In the order of the skill map."""
        return list(self.tags["skill"].unique())

    @cached_property
    def assessments(self) -> pd.Series:
        """The usual (median) time of each assessment, earliest first."""
        return self.answers.groupby("assessment")["time"].median().sort_values(kind="stable")

    @cached_property
    def fingerprint(self) -> str:
        """A hash of all that a fit depends on, whatever the order of the rows."""
        digest = hashlib.sha256()
        counted = self.answers[["student", "assessment", "time", "question", "correct"]]
        if (marks := part_marks(self.answers)).any():
            counted = counted.assign(mark=marks)
        grouped = self.roster.loc[self.roster["group"] != "", ["student", "group"]]
        lessons = [] if self.lessons is None else [self.lessons]
        for table in (counted, self.tags, grouped, *lessons):
            rows = pd.util.hash_pandas_object(table, index=False)
            digest.update(rows.sort_values().to_numpy().tobytes())
        return digest.hexdigest()

    def when(self, time: pd.Series) -> pd.Series:
        """Times as the user gave them: a `date` column or a `time` column."""
        if self.dated:
            return (EPOCH + pd.to_timedelta(time.round(), unit="D")).rename("date")
        return time.rename("time")
