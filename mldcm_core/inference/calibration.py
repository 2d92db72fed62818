"""`calibration.mldcm`: all that scoring needs, and nothing of any student.

The file is a NumPy `.npz` archive without pickles. `header` is UTF-8 JSON. The other members are
those of `Shared`, without padding, and `covariance` as its lower triangle, row by row.
"""

import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.data.settings import Settings
from mldcm_core.data.timeline import Timeline
from mldcm_core.errors import InputError, Problem
from mldcm_core.inference.course import Course
from mldcm_core.inference.messages import Checks, Shared

FORMAT = 2
_DRAWS_STEP = 64
"""Scoring takes the draws in whole batches, one for each chain."""
_MOST_BYTES = 200_000_000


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

    @property
    def lessons(self) -> pd.DataFrame | None:
        """As a `Classroom` has them."""
        timeline = self.course.timeline
        if not len(timeline.lessons):
            return None
        hours = pd.DataFrame(
            np.diff(timeline.hours, prepend=0), self.course.skills, timeline.lessons
        )
        return hours.rename_axis(index="skill", columns="time").stack().reset_index(name="hours")


def write_calibration(calibration: Calibration) -> bytes:
    course, shared = calibration.course, calibration.shared
    header = {
        "format": FORMAT,
        "settings": asdict(course.settings),
        "skills": course.skills,
        "questions": course.questions,
        **{name: values.tolist() for name, values in asdict(course.timeline).items()},
        **{name: getattr(course, name).tolist() for name in ("first", "grows", "earned")},
        "remembers": course.remembers,
        "groups": course.groups,
        "dated": calibration.dated,
        "assessments": calibration.assessments,
        "first_asked": calibration.first_asked.tolist(),
        "parameters": calibration.parameters.to_dict("list"),
        "checks": asdict(calibration.checks),
        "seed": calibration.seed,
        "versions": calibration.versions,
    }
    arrays = {name: getattr(shared, name)[:, *at] for name, (_, at) in _places(course).items()}
    file = BytesIO()
    np.savez(file, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)
    return file.getvalue()


def read_calibration(data: bytes) -> Calibration:
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
                raise ValueError("too large")
        with np.load(BytesIO(data), allow_pickle=False) as arrays:
            header = json.loads(arrays["header"].tobytes())
            if header["format"] > FORMAT:
                what = "This calibration was made by a newer mldcm."
                raise InputError([Problem(what, "Update mldcm to use it.")])
            return _calibration(_format_1(header) if header["format"] == 1 else header, arrays)
    except (ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        what = "This is not a calibration file, or it is damaged."
        remedy = "Use the calibration.mldcm that a fit wrote."
        raise InputError([Problem(what, remedy)]) from error


def _format_1(header: dict) -> dict:
    """It had the growth model alone, on the calendar, with answers right or wrong."""
    calendar: dict[str, list] = {"lessons": [], "hours": [[]] * len(header["skills"])}
    plain = {"settings": {"partial_credit": False}, "earned": [], "remembers": False, "groups": []}
    return header | calendar | plain


def _calibration(header: dict, stored: Mapping[str, NDArray]) -> Calibration:
    course = Course(
        skills=header["skills"],
        questions={question: tuple(skills) for question, skills in header["questions"].items()},
        timeline=Timeline(*(np.array(header[field.name], float) for field in fields(Timeline))),
        first=np.array(header["first"]),
        grows=np.array(header["grows"]),
        settings=Settings(**header["settings"]),
        earned=np.array(header["earned"], bool).reshape(-1, len(header["questions"])),
        remembers=header["remembers"],
        groups=header["groups"],
    )
    if not (draws := len(stored["gamma"])) or draws % _DRAWS_STEP:
        raise ValueError("unusable draws")
    parts = {}
    for name, (shape, at) in _places(course).items():
        parts[name] = np.ones((draws, *shape), "f4") * (name == "widths")
        if parts[name].size:
            parts[name][:, *at] = np.asarray_chkfinite(stored[name])
    parts["covariance"] += np.tril(parts["covariance"], -1).swapaxes(1, 2)
    shared = Shared(**parts)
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


def _places(course: Course) -> dict[str, tuple[tuple[int, ...], tuple[Any, ...]]]:
    """For each part of a draw, its padded shape and the index of what is real in it.

    The file has no padding, so that buckets may change.
    """
    kinds, questions = course.variant.effects, sum(padded for *_, padded in course.kinds)
    size, every = kinds * course.padded_skills, slice(None)
    effects = np.arange(size).reshape(kinds, -1)[:, : len(course.skills)].ravel()
    return {
        "logits": ((course.padded_entries,), (course.entries[course.entries >= 0],)),
        "widths": ((course.marks, questions), (every, course.places)),
        "memory": ((2 * course.remembers,), (every,)),
        "gamma": ((size,), (effects,)),
        "offsets": ((size, len(course.groups)), (effects, every)),
        "covariance": ((size, size), tuple(effects[np.array(np.tril_indices(len(effects)))])),
    }
