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
from mldcm_core.inference.messages import Checks, Register, Students
from mldcm_core.results.curves import Curves, logistic
from mldcm_core.results.fit import Diagnostics, Fit


@dataclass(frozen=True, eq=False)
class StudentResults:
    """`Students` without its padding, for students in the order of their codes."""

    cells: pd.DataFrame
    p_correct: NDArray[np.float32]
    mastery_bits: NDArray[np.uint8]
    terms: NDArray[np.float16]
    knots: NDArray[np.float32]
    """As `Curves` has them."""
    max_mc_error: float


def unpad(students: Students, layout: Layout, register: Register, course: Course) -> StudentResults:
    chances = {
        name: getattr(students.chances, name)[layout.cells["cell"]].clip(0, 1)
        for name in ("p_mastery", "p_before", "p_curve")
    }
    skills = len(course.skills)
    terms = students.terms.reshape(-1, course.padded_skills, *students.terms.shape[1:])
    terms = terms[:, :skills].take(layout.seats, axis=2)
    terms[1, ~course.grows] = 0
    return StudentResults(
        cells=layout.cells.drop(columns="cell").assign(**chances),
        p_correct=students.chances.p_correct[layout.slots],
        mastery_bits=students.mastery_bits[:, layout.seats],
        terms=terms,
        knots=register.knots[:, :skills, layout.seats],
        max_mc_error=float(students.chances.mc_error[register.answered].max(initial=0)),
    )


def assemble(
    classroom: Classroom,
    coded: Coded,
    results: StudentResults,
    calibration: Calibration,
    diagnostics: Diagnostics,
    delays: NDArray[np.float64],
) -> Fit:
    """`delays` are how long after the calibration's course each student's began."""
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
    own = shown[:, None], roster
    terms, knots = results.terms[:, *own], results.knots[:, *own]
    bits, delays = results.mastery_bits[:, roster], np.append(delays, np.median(delays))[roster]
    terms[:, :, roster < 0] = knots[:, :, roster < 0] = bits[:, roster < 0] = 0
    return Fit(
        classroom=classroom,
        sittings=sittings,
        p_correct=results.p_correct,
        occasions=occasions,
        mastery_bits=bits,
        curves=Curves(terms, knots, course.timeline.of(shown), delays),
        chances=_chances(calibration, classroom),
        parameters=calibration.parameters,
        correlations=_correlations(calibration, classroom),
        diagnostics=diagnostics,
        settings=course.settings,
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
    course, shared = calibration.course, calibration.shared
    question, pattern = np.nonzero(course.entries >= 0)
    logits = shared.logits[:, course.entries[question, pattern]]
    mean, _, low, high = parameters.describe_draws(logistic(logits.T.astype(float))).T
    names = pd.Index(course.questions)[question]
    table = pd.DataFrame({"question": names, "pattern": pattern, "p_right": mean})
    table = table.assign(low=low, high=high)
    at_least = logistic(
        logits[:, None] + shared.widths.cumsum(axis=1)[..., course.places[question]]
    )
    for mark, chance in enumerate(np.diff(at_least.mean(axis=0), axis=0, prepend=mean[None]), 1):
        table[f"p_mark{mark}"] = chance
    return table[names.isin(classroom.tags["question"])].reset_index(drop=True)


def _correlations(calibration: Calibration, classroom: Classroom) -> pd.DataFrame:
    course = calibration.course
    covariance = parameters.covariance_of(calibration.shared, course.reporting)
    effects = parameters.effects_of(course.skills, course.reporting)
    names = pd.Index([f"{kind}:{skill}" for kind, skill in effects])
    # Other models assume how skills go together, and that must not be shown as a finding.
    free = course.variant.model == "growth"
    shown = np.flatnonzero([free and skill in classroom.skills for _, skill in effects])
    a, b = (shown[side] for side in np.triu_indices(len(shown), 1))
    spread = np.sqrt(np.diagonal(covariance, axis1=1, axis2=2))
    draws = covariance[:, a, b] / (spread[:, a] * spread[:, b])
    mean, _, low, high = parameters.describe_draws(draws.T).T
    return pd.DataFrame({"a": names[a], "b": names[b], "mean": mean, "low": low, "high": high})
