"""`calibration.mldcm`: all that scoring needs, and nothing of any student.

The file is a NumPy `.npz` archive without pickles. `header` is UTF-8 JSON; `logits`, `gamma` and
`covariance` (its lower triangle, row by row) have one row for each draw.
"""

import json
import zipfile
import zlib
from dataclasses import asdict, dataclass
from functools import cached_property
from io import BytesIO

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.errors import InputError, Problem
from mldcm_core.inference.course import Course
from mldcm_core.inference.messages import Checks, Shared

FORMAT = 1
_DRAWS_STEP = 64
"""Scoring takes the draws in whole batches, one for each chain."""
_MOST_BYTES = 200_000_000
_CALENDAR = ("first", "centre", "scale", "grows")


@dataclass(frozen=True, eq=False)
class Calibration:
    course: Course
    shared: Shared
    """Laid out for `course`, padding included."""
    dated: bool
    assessments: dict[str, float]
    """The usual time of each."""
    first_asked: NDArray[np.float64]
    """`[question]`: the usual time of its first assessment."""
    parameters: pd.DataFrame
    checks: Checks
    seed: int
    versions: dict[str, str]

    @cached_property
    def tags(self) -> pd.DataFrame:
        """One `question, skill` row for each skill of each question, skill by skill."""
        skill, question = np.nonzero(self.course.needs.T)
        questions, skills = pd.Index(self.course.questions), pd.Index(self.course.skills)
        return pd.DataFrame({"question": questions[question], "skill": skills[skill]})


def write_calibration(calibration: Calibration) -> bytes:
    course, shared = calibration.course, calibration.shared
    header = {
        "format": FORMAT,
        "model": "growth",
        "skills": course.skills,
        "questions": course.questions,
        **{name: getattr(course, name).tolist() for name in _CALENDAR},
        "dated": calibration.dated,
        "assessments": calibration.assessments,
        "first_asked": calibration.first_asked.tolist(),
        "parameters": calibration.parameters.to_dict("list"),
        "checks": asdict(calibration.checks),
        "seed": calibration.seed,
        "versions": calibration.versions,
    }
    entries, effects = _unpadded(course)
    file = BytesIO()
    np.savez(
        file,
        header=np.frombuffer(json.dumps(header).encode(), np.uint8),
        logits=shared.logits[:, entries],
        gamma=shared.gamma[:, effects],
        covariance=shared.covariance[:, *effects[np.array(np.tril_indices(len(effects)))]],
    )
    return file.getvalue()


def read_calibration(data: bytes) -> Calibration:
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
                raise ValueError("too large")
        with np.load(BytesIO(data), allow_pickle=False) as arrays:
            header = json.loads(arrays["header"].tobytes())
            if header["format"] > FORMAT or header["model"] != "growth":
                what = "This calibration was made by a newer mldcm."
                raise InputError([Problem(what, "Update mldcm to use it.")])
            return _calibration(header, Shared(*(arrays[name] for name in Shared._fields)))
    except (ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        what = "This is not a calibration file, or it is damaged."
        remedy = "Use the calibration.mldcm that a fit wrote."
        raise InputError([Problem(what, remedy)]) from error


def _calibration(header: dict, stored: Shared) -> Calibration:
    course = Course(
        skills=header["skills"],
        questions={question: tuple(skills) for question, skills in header["questions"].items()},
        **{name: np.array(header[name]) for name in _CALENDAR},
    )
    entries, effects = _unpadded(course)
    draws, size = len(stored.gamma), 2 * course.padded_skills
    if not draws or draws % _DRAWS_STEP or not all(np.isfinite(part).all() for part in stored):
        raise ValueError("unusable draws")
    shared = Shared(
        np.zeros((draws, sum(patterns * count for patterns, _, count in course.groups)), "f4"),
        np.zeros((draws, size), "f4"),
        np.zeros((draws, size, size), "f4"),
    )
    shared.logits[:, entries] = stored.logits
    shared.gamma[:, effects] = stored.gamma
    rows, columns = effects[np.array(np.tril_indices(len(effects)))]
    shared.covariance[:, rows, columns] = shared.covariance[:, columns, rows] = stored.covariance
    return Calibration(
        course=course,
        shared=shared,
        dated=header["dated"],
        assessments=header["assessments"],
        first_asked=np.array(header["first_asked"]),
        parameters=pd.DataFrame(header["parameters"]),
        checks=Checks(**header["checks"]),
        seed=header["seed"],
        versions=header["versions"],
    )


def _unpadded(course: Course) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
    """The places of real entries and effects. The file has no padding, so buckets may change."""
    skills = np.arange(len(course.skills))
    return course.entries[course.entries >= 0], np.concatenate(
        [skills, skills + course.padded_skills]
    )
