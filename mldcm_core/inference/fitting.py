"""The two ways from a class to a fit: estimate everything, or score from a calibration."""

import time
from dataclasses import replace

import numpy as np
import pandas as pd

from mldcm_core import __version__
from mldcm_core.data.classroom import Classroom
from mldcm_core.data.problems import counted, quoted
from mldcm_core.data.scoring import part_marks
from mldcm_core.data.settings import Settings
from mldcm_core.inference import parameters, placement
from mldcm_core.inference.assembly import assemble, diagnose, unpad
from mldcm_core.inference.calibration import Calibration, read_calibration, write_calibration
from mldcm_core.inference.coding import Coded, encode
from mldcm_core.inference.layout import lay_out, register_of
from mldcm_core.inference.messages import Ask, FitTask, Fitted, WarmTask
from mldcm_core.inference.scoring import score_students
from mldcm_core.results.fit import Fit

CALIBRATE_ON = 5_000
"""With more students than this, the model is fitted to a sample and everyone is scored."""


def fit(
    classroom: Classroom,
    settings: Settings,
    seed: int,
    calibrate_on: int,
    ask: Ask,
    *,
    for_labels: bool = True,
) -> Fit:
    """Unless it is `for_labels`, sampling does not wait for students' chances to be precise."""
    started = time.perf_counter()
    coded = encode(classroom, settings)
    on_time = np.zeros(len(coded.students))
    sample = _sample(coded, calibrate_on, seed)
    layout = lay_out(sample)
    register = register_of(layout, sample)
    if sample is not coded or not for_labels:
        register = register._replace(answered=register.answered[:0])
    task = FitTask(layout.design, register, coded.course.reporting, seed)
    fitted: Fitted = ask(task, 0.0, 0.98 if sample is coded else 0.6)
    calibration = _calibration(classroom, coded, fitted, seed)
    if sample is coded:
        results = unpad(fitted.students, layout, register, coded.course)
        method, notes = "full", []
    else:
        results = score_students(coded, calibration, on_time, ask, 0.6)
        method, notes = (
            "sample",
            [
                f"The model was fitted to a random {len(sample.students):,} of the "
                f"{len(coded.students):,} students, and everyone was then scored with it."
            ],
        )
    checks = replace(fitted.checks, max_mc_error=results.max_mc_error)
    diagnostics = diagnose(calibration, checks, method, time.perf_counter() - started, notes)
    result = assemble(classroom, coded, results, calibration, diagnostics, on_time)
    return replace(result, calibration=write_calibration(calibration))


def score(classroom: Classroom, file: bytes, course_start: float | None, ask: Ask) -> Fit:
    started = time.perf_counter()
    calibration = read_calibration(file)
    placement.check_questions(classroom, calibration)
    tags = calibration.tags[calibration.tags["question"].isin(classroom.tags["question"])]
    classroom = replace(classroom, tags=tags.reset_index(drop=True), lessons=calibration.lessons)
    coded = encode(classroom, course := calibration.course)
    delays = placement.delays(classroom, coded, calibration, course_start)
    results = score_students(coded, calibration, delays, ask, 0.0)
    checks = replace(calibration.checks, max_mc_error=results.max_mc_error)
    notes, settings = [], course.settings
    if settings.partial_credit and not course.marks and part_marks(classroom.answers).any():
        notes.append("Part marks count as wrong, because the calibration's class had none.")
        settings = replace(settings, partial_credit=False)
    if course.groups and (outside := int((coded.group < 0).sum())):
        notes.append(
            f"The calibration allows for the groups {quoted(course.groups)}. It treats "
            f"{counted(outside, 'student')} in none of them as of an average group."
        )
    diagnostics = diagnose(calibration, checks, "scored", time.perf_counter() - started, notes)
    result = assemble(classroom, coded, results, calibration, diagnostics, delays)
    return replace(result, settings=settings)


def warm_task(classroom: Classroom, settings: Settings) -> WarmTask:
    """With arrays of the shapes that fitting this class will use."""
    coded = _sample(encode(classroom, settings), CALIBRATE_ON, 0)
    return WarmTask(coded.course.variant, lay_out(coded).design)


def _sample(coded: Coded, size: int, seed: int) -> Coded:
    answered = coded.rows["student"][coded.rows["correct"].notna()].unique()
    if len(answered) <= size:
        return coded
    chosen = np.random.default_rng(seed).choice(np.sort(answered), size, replace=False)
    return coded.only(np.sort(chosen))


def _calibration(classroom: Classroom, coded: Coded, fitted: Fitted, seed: int) -> Calibration:
    course = coded.course
    needs = {name: [course.skills[k] for k in skills] for name, skills in course.questions.items()}
    names = [
        *parameters.names(parameters.Names(needs, course.skills, course.groups), course.reporting),
        *(name.format(*course.skills) for name in fitted.pooling_names),
    ]
    table = pd.DataFrame(
        fitted.parameters,
        pd.Index(names, name="name"),
        ["mean", "sd", "low", "high", "r_hat", "ess_bulk"],
    )
    earliest = coded.rows.groupby("question")["assessment"].min()
    return Calibration(
        course=course,
        shared=fitted.shared,
        dated=classroom.dated,
        assessments=classroom.assessments.to_dict(),
        first_asked=classroom.assessments.to_numpy()[earliest],
        parameters=table.reset_index(),
        checks=fitted.checks,
        seed=seed,
        versions={"mldcm": __version__} | fitted.versions,
    )
