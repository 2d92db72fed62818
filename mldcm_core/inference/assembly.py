"""Put the names back on what the worker returns."""

from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.data.classroom import Classroom
from mldcm_core.inference import convergence, parameters
from mldcm_core.inference.calibration import Calibration
from mldcm_core.inference.coding import Coded
from mldcm_core.inference.course import Course
from mldcm_core.inference.layout import Layout
from mldcm_core.inference.messages import Checks, Students
from mldcm_core.results.curves import Curves
from mldcm_core.results.fit import Diagnostics, Fit


@dataclass(frozen=True, eq=False)
class StudentResults:
    """`Students` without its padding, for students in the order of their codes."""

    cells: pd.DataFrame
    p_correct: NDArray[np.float32]
    mastery_bits: NDArray[np.uint8]
    lines: NDArray[np.float16]
    """`[level or slope, skill, student, draw]`"""
    max_mc_error: float


def unpad(students: Students, layout: Layout, course: Course) -> StudentResults:
    chances = {
        name: getattr(students.chances, name)[layout.cells["cell"]].clip(0, 1)
        for name in ("p_mastery", "p_before", "p_curve")
    }
    lines = students.lines.reshape(2, -1, *students.lines.shape[1:])
    lines = lines[:, : len(course.skills)].take(layout.seats, axis=2)
    lines[1, ~course.grows] = 0
    return StudentResults(
        cells=layout.cells.drop(columns="cell").assign(**chances),
        p_correct=students.chances.p_correct[layout.slots],
        mastery_bits=students.mastery_bits[:, layout.seats],
        lines=lines,
        max_mc_error=float(students.chances.mc_error[layout.answered["cell"]].max(initial=0)),
    )


def assemble(
    classroom: Classroom,
    coded: Coded,
    results: StudentResults,
    calibration: Calibration,
    diagnostics: Diagnostics,
    later_by: float = 0.0,
) -> Fit:
    """`later_by` is how long after the calibration's course this class's began."""
    course = coded.course
    skills = pd.Index(course.skills)
    shown = skills.get_indexer(classroom.skills)
    roster = coded.students.get_indexer(classroom.roster["student"])
    cells = results.cells.sort_values(["student", "time", "assessment", "skill"], ignore_index=True)
    counts = ["n_correct", "n_questions", "p_mastery", "p_before", "p_curve"]
    sittings = cells[["student", "assessment", "attempt", "time", "skill", *counts]].assign(
        student=coded.students[cells["student"]],
        assessment=coded.assessments[cells["assessment"]],
        skill=skills[cells["skill"]],
    )
    occasions = coded.occasions[["skill", "assessment", "time"]].assign(
        skill=skills[coded.occasions["skill"]],
        assessment=coded.assessments[coded.occasions["assessment"]],
    )
    level, slope = results.lines[:, shown[:, None], roster]
    bits = results.mastery_bits[:, roster]
    level[:, roster < 0] = slope[:, roster < 0] = bits[:, roster < 0] = 0
    return Fit(
        classroom=classroom,
        sittings=sittings,
        p_correct=results.p_correct,
        occasions=occasions,
        mastery_bits=bits,
        curves=Curves(level, slope, course.centre[shown] + later_by, course.scale[shown]),
        chances=_chances(calibration, classroom),
        parameters=calibration.parameters,
        correlations=_correlations(calibration, classroom),
        diagnostics=diagnostics,
    )


def diagnose(
    calibration: Calibration, checks: Checks, method: str, seconds: float, notes: list[str]
) -> Diagnostics:
    missed = convergence.missed(checks)
    return Diagnostics(
        converged=not missed,
        **asdict(checks),
        seconds=seconds,
        seed=calibration.seed,
        method=method,
        warnings=(*missed, *notes),
        versions=calibration.versions,
    )


def _chances(calibration: Calibration, classroom: Classroom) -> pd.DataFrame:
    entries = calibration.course.entries
    question, pattern = np.nonzero(entries >= 0)
    draws = 0.5 + 0.5 * np.tanh(calibration.shared.logits[:, entries[question, pattern]].T / 2)
    mean, _, low, high = parameters.describe_draws(draws.astype(float)).T
    names = pd.Index(calibration.course.questions)[question]
    table = pd.DataFrame({"question": names, "pattern": pattern, "p_right": mean})
    table = table.assign(low=low, high=high)
    return table[names.isin(classroom.tags["question"])].reset_index(drop=True)


def _correlations(calibration: Calibration, classroom: Classroom) -> pd.DataFrame:
    course = calibration.course
    _, covariance = parameters.on_users_scale(calibration.shared, course.reporting)
    names = pd.Index(parameters.effect_names(course.skills, course.growing))
    shown = np.flatnonzero(names.isin(parameters.effect_names(classroom.skills, classroom.skills)))
    a, b = (shown[side] for side in np.triu_indices(len(shown), 1))
    spread = np.sqrt(np.diagonal(covariance, axis1=1, axis2=2))
    draws = covariance[:, a, b] / (spread[:, a] * spread[:, b])
    mean, _, low, high = parameters.describe_draws(draws.T).T
    return pd.DataFrame({"a": names[a], "b": names[b], "mean": mean, "low": low, "high": high})
