"""A simulated class, together with the truth that made it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import pandas as pd

from mldcm_core.data.build import build_classroom
from mldcm_core.data.classroom import Classroom


@dataclass(frozen=True, eq=False)
class Simulation:
    """The three tables that a user would supply, and what a fit should find in them."""

    answers: pd.DataFrame
    skill_map: pd.DataFrame
    roster: pd.DataFrame
    truth: pd.DataFrame
    """One `student, assessment, skill, mastered` row per skill tested, absent students too."""
    parameters: dict[str, float] = field(default_factory=dict)
    """True values, named as in a fit's `parameters`."""
    questions: pd.DataFrame | None = None
    """One `item, skill, without, with` row for each true tag, with the question's log-odds."""
    lessons: pd.DataFrame | None = None

    @cached_property
    def classroom(self) -> Classroom:
        classroom = build_classroom(self.answers, self.skill_map, self.roster)
        return replace(classroom, lessons=self.lessons)

    def write(self, folder: Path) -> list[Path]:
        folder.mkdir(parents=True, exist_ok=True)
        tables = {
            "answers": self.answers,
            "skills": self.skill_map,
            "roster": self.roster,
            "truth": self.truth,
        }
        for name, table in tables.items():
            table.to_csv(folder / f"{name}.csv", index=False)
        return [folder / f"{name}.csv" for name in tables]
