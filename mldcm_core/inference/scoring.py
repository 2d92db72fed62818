"""Score any number of students from a calibration, a batch to a task."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.inference.assembly import StudentResults, unpad
from mldcm_core.inference.calibration import Calibration
from mldcm_core.inference.coding import Coded
from mldcm_core.inference.layout import lay_out, register_of
from mldcm_core.inference.messages import Ask, ScoreTask, draws_to_keep
from mldcm_core.model.design import lengthened

_SCORED_AT_ONCE = 1_024
_MOST_ALIKE = 0.05
"""Students with the same answers share a random stream, and so move in step. Where more than this
share do, the class's joint draws are made again with separate streams, or its intervals would be
too wide."""


def score_students(
    coded: Coded, calibration: Calibration, delays: NDArray[np.float64], ask: Ask, begin: float
) -> StudentResults:
    """Score a batch at a time, so that time is linear in students and memory is bounded."""
    count, course = len(coded.students), coded.course
    keep = draws_to_keep(count, len(course.skills), len(coded.occasions), course.variant)
    keep = min(keep, len(calibration.shared.gamma))
    usual = np.median(delays)
    p_correct = np.empty(len(coded.rows), np.float32)
    bits = np.empty((len(coded.occasions), count, keep // 8), np.uint8)
    cells, terms, knots, worst = [], [], [], 0.0
    seeds = _streams(coded)
    often_alike = pd.Index(seeds).duplicated().mean() > _MOST_ALIKE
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
        streams[layout.seats] = seeds[chosen]
        register = register_of(layout, batch)
        task = ScoreTask(course.variant, layout.design, register, calibration.shared, streams, keep)
        students = ask(task, *marks[number : number + 2])
        if often_alike:
            apart = replace(
                task,
                streams=np.random.default_rng(number).integers(
                    2**32, size=len(streams), dtype=np.uint32
                ),
            )
            joint = ask(apart, marks[number + 1], marks[number + 1]).mastery_bits
            students = replace(students, mastery_bits=joint)
        part = unpad(students, layout, register, course)
        own = chosen[part.cells["student"]]
        sat = coded.rows["time"].to_numpy()[part.cells["row"]]
        cells.append(part.cells.assign(student=own, time=sat))
        p_correct[batch.rows.index] = part.p_correct
        bits[:, chosen] = part.mastery_bits
        terms.append(part.terms)
        knots.append(part.knots)
        worst = max(worst, part.max_mc_error)
    return StudentResults(pd.concat(cells), p_correct, bits, _joined(terms), _joined(knots), worst)


def _joined(batches: list[NDArray]) -> NDArray:
    """Side by side on the students' axis. A batch with shorter histories repeats its last knot."""
    most = max(map(len, batches))
    return np.concatenate([lengthened(batch, most) for batch in batches], axis=2)


def _streams(coded: Coded) -> NDArray[np.uint32]:
    """Seed each student from their own answers, so that the same answers give the same result."""
    rows = coded.rows[coded.rows["correct"].notna()]
    sitting = rows.groupby("student")["time"].rank(method="dense")
    answers = rows[["question"]].assign(correct=rows["correct"] - rows["mark"], sitting=sitting)
    hashes = pd.util.hash_pandas_object(answers, index=False).to_numpy().astype(np.uint32)
    streams = np.zeros(len(coded.students), np.uint32)
    np.add.at(streams, rows["student"].to_numpy(), hashes)
    return streams
