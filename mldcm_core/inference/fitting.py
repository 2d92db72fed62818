"""The two ways from a class to a fit: estimate everything, or score from a calibration."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.data.classroom import Classroom
from mldcm_core.inference import parameters, placement
from mldcm_core.inference.assembly import StudentResults, assemble, diagnose, unpad
from mldcm_core.inference.calibration import Calibration, read_calibration, write_calibration
from mldcm_core.inference.coding import Coded, encode
from mldcm_core.inference.layout import lay_out, register_of
from mldcm_core.inference.messages import FitTask, Fitted, ScoreTask, draws_to_keep
from mldcm_core.model.design import Design
from mldcm_core.results.fit import Fit

Ask = Callable[[object, float, float], Any]
"""Have the worker do a task, while overall progress moves from one fraction to another."""

CALIBRATE_ON = 5_000
"""With more students than this, the model is fitted to a sample and everyone is scored."""
_SCORED_AT_ONCE = 1_024


def fit(classroom: Classroom, seed: int, calibrate_on: int, ask: Ask) -> Fit:
    started = time.perf_counter()
    coded = encode(classroom)
    sample = _sample(coded, calibrate_on, seed)
    layout = lay_out(sample)
    task = FitTask(layout.design, register_of(layout, sample), coded.course.reporting, seed)
    fitted: Fitted = ask(task, 0.0, 0.98 if sample is coded else 0.6)
    calibration = _calibration(classroom, coded, fitted, seed)
    if sample is coded:
        results = unpad(fitted.students, layout, coded.course)
        method, notes = "full", []
    else:
        results = _score(coded, calibration, np.zeros(len(coded.students)), ask, 0.6)
        method, notes = (
            "sample",
            [
                f"The model was fitted to a random {len(sample.students):,} of the "
                f"{len(coded.students):,} students, and everyone was then scored with it."
            ],
        )
    checks = replace(fitted.checks, max_mc_error=results.max_mc_error)
    diagnostics = diagnose(calibration, checks, method, time.perf_counter() - started, notes)
    result = assemble(classroom, coded, results, calibration, diagnostics)
    return replace(result, calibration=write_calibration(calibration))


def score(classroom: Classroom, file: bytes, course_start: float | None, ask: Ask) -> Fit:
    started = time.perf_counter()
    calibration = read_calibration(file)
    placement.check_questions(classroom, calibration)
    tags = calibration.tags[calibration.tags["question"].isin(classroom.tags["question"])]
    classroom = replace(classroom, tags=tags.reset_index(drop=True))
    coded = encode(classroom, calibration.course)
    delays = placement.delays(classroom, coded, calibration, course_start)
    results = _score(coded, calibration, delays, ask, 0.0)
    checks = replace(calibration.checks, max_mc_error=results.max_mc_error)
    diagnostics = diagnose(calibration, checks, "scored", time.perf_counter() - started, [])
    return assemble(classroom, coded, results, calibration, diagnostics, float(np.median(delays)))


def design_of(classroom: Classroom) -> Design:
    """Arrays of the shapes that fitting this class will use."""
    return lay_out(_sample(encode(classroom), CALIBRATE_ON, 0)).design


def _sample(coded: Coded, size: int, seed: int) -> Coded:
    answered = coded.rows["student"][coded.rows["correct"].notna()].unique()
    if len(answered) <= size:
        return coded
    chosen = np.random.default_rng(seed).choice(np.sort(answered), size, replace=False)
    return coded.only(np.sort(chosen))


def _calibration(classroom: Classroom, coded: Coded, fitted: Fitted, seed: int) -> Calibration:
    course = coded.course
    needs = {name: [course.skills[k] for k in skills] for name, skills in course.questions.items()}
    names = [*parameters.names(needs, course.skills, course.growing), *fitted.pooling_names]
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
        versions=fitted.versions,
    )


def _score(
    coded: Coded, calibration: Calibration, delays: NDArray[np.float64], ask: Ask, begin: float
) -> StudentResults:
    """Score a batch at a time, so that time is linear in students and memory is bounded."""
    count, course = len(coded.students), coded.course
    keep = draws_to_keep(count, len(course.skills), len(coded.occasions))
    keep = min(keep, len(calibration.shared.gamma))
    usual = np.median(delays)
    p_correct = np.empty(len(coded.rows), np.float32)
    bits = np.empty((len(coded.occasions), count, keep // 8), np.uint8)
    lines = np.empty((2, len(course.skills), count, keep), np.float16)
    cells, worst = [], 0.0
    batches = np.array_split(np.arange(count), -(-count // _SCORED_AT_ONCE))
    marks = np.linspace(begin, 0.98, len(batches) + 1)
    for number, chosen in enumerate(batches):
        batch = coded.only(chosen)
        batch = replace(
            batch,
            rows=batch.rows.assign(time=batch.rows["time"] - delays[chosen][batch.rows["student"]]),
            occasions=coded.occasions.assign(time=coded.occasions["time"] - usual),
        )
        layout = lay_out(batch)
        streams = np.zeros(layout.design.seated.size, np.uint32)
        streams[layout.seats] = _streams(batch)
        register = register_of(layout, batch)
        task = ScoreTask(layout.design, register, calibration.shared, streams, keep)
        part = unpad(ask(task, *marks[number : number + 2]), layout, course)
        # Back from each student's own calendar to the class's.
        early = (delays[chosen] - usual) / course.scale[:, None]
        part.lines[0] -= part.lines[1] * early[..., None]
        own = chosen[part.cells["student"]]
        sat = coded.rows["time"].to_numpy()[part.cells["row"]]
        cells.append(part.cells.assign(student=own, time=sat))
        p_correct[batch.rows.index] = part.p_correct
        bits[:, chosen], lines[:, :, chosen] = part.mastery_bits, part.lines
        worst = max(worst, part.max_mc_error)
    return StudentResults(pd.concat(cells), p_correct, bits, lines, worst)


def _streams(coded: Coded) -> NDArray[np.uint32]:
    """Seed each student from their own answers, so that the same answers give the same result."""
    rows = coded.rows[coded.rows["correct"].notna()]
    sitting = rows.groupby("student")["time"].rank(method="dense")
    answers = rows[["question", "correct"]].assign(sitting=sitting)
    hashes = pd.util.hash_pandas_object(answers, index=False).to_numpy().astype(np.uint32)
    streams = np.zeros(len(coded.students), np.uint32)
    np.add.at(streams, rows["student"].to_numpy(), hashes)
    return streams
